package links

import (
	"slices"

	"github.com/git-easylink/git-easylink/index"
	"github.com/git-easylink/git-easylink/internal/patch"
	"github.com/git-easylink/git-easylink/issues"
)

// likeness is how another commit's patch and ours stand to each other.
type likeness struct {
	other   index.Pos
	toOther patch.Verdict // what ours does to the other's change
	toOurs  patch.Verdict
}

// Prepare compares at once the patches that questions about these commits will need, to spare a run of git for each.
func (s *Set) Prepare(commits []index.Pos) {
	if s.patches == nil {
		return
	}
	const atOnce = 2000 // commits, between which a failure or the end of the context is noticed
	for some := range slices.Chunk(commits, atOnce) {
		if err := s.prepare(some); err != nil {
			s.fail(err)
			return
		}
	}
}

func (s *Set) prepare(commits []index.Pos) error {
	var pairs []patch.Pair
	var order []index.Pos
	lists, ahead := map[index.Pos][]likeness{}, map[index.Pos]int{}
	for _, p := range commits {
		if _, known := s.alike.known(p); known || lists[p] != nil {
			continue
		}
		order, lists[p] = append(order, p), []likeness{}
		for _, other := range s.History.Alike(p) {
			if s.History.Change(other) != s.History.Change(p) {
				lists[p], pairs = append(lists[p], likeness{other: other}), append(pairs, s.pair(other, p), s.pair(p, other))
			}
		}
		// These are asked for later, when a large batch has long dropped their patches.
		around := s.pairsAround(p, lists[p])
		pairs, ahead[p] = append(pairs, around...), len(around)
	}
	verdicts, err := s.patches.Compare(pairs)
	for _, p := range order {
		for i := range lists[p] {
			lists[p][i].toOther, lists[p][i].toOurs, verdicts = verdicts[0], verdicts[1], verdicts[2:]
		}
		verdicts = verdicts[ahead[p]:]
		s.alike.values.Store(p, lists[p])
	}
	return err
}

// PrepareIssues is Prepare for the commits that are on record for some issues, and their twins.
func (s *Set) PrepareIssues(list []*issues.Issue) {
	var commits []index.Pos
	for _, issue := range list {
		for _, p := range s.naming(issue) {
			commits = append(commits, s.History.Twins(p)...)
		}
	}
	s.Prepare(commits)
	var copies []index.Pos
	for _, p := range commits {
		for _, like := range s.likenesses(p) {
			if s.isSamePatch(p, like) {
				copies = append(copies, s.History.Twins(like.other)...)
			}
		}
	}
	s.Prepare(copies)
}

// likenesses lists, oldest first, the commits whose patch was compared with p's.
func (s *Set) likenesses(p index.Pos) []likeness {
	list, known := s.alike.known(p)
	if !known {
		s.Prepare(s.History.Twins(p))
		list, _ = s.alike.known(p)
	}
	return list
}

func (s *Set) pair(part, whole index.Pos) patch.Pair {
	return patch.Pair{Part: s.History.ID(part), Whole: s.History.ID(whole)}
}

func (s *Set) compare(pairs ...patch.Pair) []patch.Verdict {
	verdicts, err := s.patches.Compare(pairs)
	s.fail(err)
	return verdicts
}

// verdicts tells what a commit does to the change of each of some others.
func (s *Set) verdicts(parts []index.Pos, whole index.Pos) []patch.Verdict {
	pairs := make([]patch.Pair, len(parts))
	for i, part := range parts {
		pairs[i] = s.pair(part, whole)
	}
	return s.compare(pairs...)
}

func (s *Set) verdict(part, whole index.Pos) patch.Verdict { return s.compare(s.pair(part, whole))[0] }

func (s *Set) coreFiles(p index.Pos) []string { return s.History.Commit(p).CoreFiles() }

// areParallel reports two commits of which neither descends from the other.
func (s *Set) areParallel(a, b index.Pos) bool {
	return !s.History.IsAncestor(a, b) && !s.History.IsAncestor(b, a)
}

// Cosmetic returns those of some commits that change only comments, line ends and file modes.
func (s *Set) Cosmetic(commits []index.Pos) map[index.Pos]bool {
	answers, err := s.patches.AreCosmetic(IDs(s.History, commits))
	s.fail(err)
	cosmetic := map[index.Pos]bool{}
	for i, p := range commits {
		cosmetic[p] = answers[i]
	}
	return cosmetic
}

// HasPatch reports that a commit changes every line that another does.
func (s *Set) HasPatch(whole, part index.Pos) bool { return s.verdict(part, whole).Is(patch.Has) }
