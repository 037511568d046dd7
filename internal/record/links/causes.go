package links

import (
	"slices"

	"github.com/git-easylink/git-easylink/index"
	"github.com/git-easylink/git-easylink/internal/text/cite"
	"github.com/git-easylink/git-easylink/issues"
)

// Blame is one end of a record that the work on one issue brought about another's fault. It has an issue, a commit or both.
type Blame struct {
	Issue  *issues.Issue // only its key, if it is not stored
	Commit index.Pos     // the first of that issue's fixes, or None
	Source string
}

func (b Blame) key() issues.Key {
	if b.Issue == nil {
		return ""
	}
	return b.Issue.Key
}

const fromRelation = "a link in the tracker"

// CausesOf lists what the tracker, or the message of one of its fixes, gives as the cause of an issue.
func (s *Set) CausesOf(issue *issues.Issue) (causes []Blame) {
	for _, other := range s.related(issue, false) {
		if cause := s.blameOf(other, fromRelation); s.mayHaveCaused(other, cause.Commit, issue) {
			causes = addBlame(causes, cause, issue)
		}
	}
	for _, p := range s.FixesOf(issue) {
		message := s.History.Commit(p).Message
		for _, name := range cite.Blamed(message) {
			if commits := s.resolve(name); len(commits) > 0 {
				causes = addBlame(causes, s.blameOfCommit(commits[0], FromMessage), issue)
			}
		}
		cited, _ := s.citations(p)
		for _, c := range cited {
			if c.Cause && (c.Key.Project() != "" || s.isIssue(c.Key.Number())) {
				causes = addBlame(causes, s.blameOf(s.storedOrBare(c.Key), FromMessage), issue)
			}
		}
	}
	return causes
}

// EffectsOf lists the faults that an issue's fix is on record as having brought about, each with the commit that mends it.
func (s *Set) EffectsOf(issue *issues.Issue) (caused []Blame) {
	fixes := s.FixesOf(issue)
	if len(fixes) == 0 {
		return nil
	}
	for _, other := range s.related(issue, true) {
		if s.mayHaveCaused(issue, fixes[0], other) {
			caused = addBlame(caused, s.blameOf(other, fromRelation), issue)
		}
	}
	var mending []index.Pos
	for _, link := range s.plain().OfIssue(issue) {
		if link.Cause && link.Relation == Mentions && link.Commit > fixes[0] {
			mending = append(mending, link.Commit)
		}
	}
	for _, fix := range fixes {
		mending = append(mending, slices.DeleteFunc(s.mayContinue(fix), func(p index.Pos) bool {
			return !slices.ContainsFunc(cite.Blamed(s.History.Commit(p).Message), func(n cite.Name) bool { return slices.Contains(s.resolve(n), fix) })
		})...)
	}
	for _, p := range mending {
		caused = addBlame(caused, s.blameOfCommit(p, FromMessage), issue)
	}
	return caused
}

// related returns the issues that the tracker says an issue caused, or else was caused by.
func (s *Set) related(issue *issues.Issue, outward bool) (others []*issues.Issue) {
	if s.Store == nil {
		return nil
	}
	relations, err := s.Store.RelatedTo(issue.Key)
	s.fail(err)
	for _, relation := range relations {
		if relation.Kind() == issues.Cause && relation.Outward == outward {
			others = append(others, s.storedOrBare(relation.Key))
		}
	}
	return others
}

// mayHaveCaused goes by the dates, since people link the wrong way round, and also say that a fault causes another.
func (s *Set) mayHaveCaused(cause *issues.Issue, fix index.Pos, fault *issues.Issue) bool {
	const day = 24 * 60 * 60
	since := cause.Created.Unix()
	if fix != index.None {
		since = s.History.Time(fix)
	}
	return fault.Created.IsZero() || since <= fault.Created.Unix()+day
}

func (s *Set) blameOf(issue *issues.Issue, source string) Blame {
	blame := Blame{issue, index.None, source}
	if fixes := s.FixesOf(issue); len(fixes) > 0 {
		blame.Commit = s.History.Change(fixes[0])
	}
	return blame
}

func (s *Set) blameOfCommit(p index.Pos, source string) Blame {
	blame := Blame{Commit: s.History.Change(p), Source: source}
	if keys := s.FixedBy(p); len(keys) > 0 {
		blame.Issue = s.storedOrBare(keys[0])
	}
	return blame
}

// addBlame leaves out what is listed already, and a fix that mends an earlier one of its own issue.
func addBlame(list []Blame, blame Blame, of *issues.Issue) []Blame {
	if blame.key() == of.Key || slices.ContainsFunc(list, func(b Blame) bool { return b.key() == blame.key() && (b.Issue != nil || b.Commit == blame.Commit) }) {
		return list
	}
	return append(list, blame)
}
