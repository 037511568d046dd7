package links

import (
	"fmt"
	"regexp"
	"slices"
	"sort"
	"strings"

	"github.com/git-easylink/git-easylink/index"
	"github.com/git-easylink/git-easylink/internal/patch"
	"github.com/git-easylink/git-easylink/internal/text/cite"
	"github.com/git-easylink/git-easylink/internal/text/words"
	"github.com/git-easylink/git-easylink/issues"
)

var (
	// What stands before the key in "Revert APP-1" or "[APP-2] Back out the fix for APP-1".
	undoLead = regexp.MustCompile(`(?i)^(\W*\w+-\d+\W+)?(revert(s|ed|ing)?|back(ed|ing)? ?out|undo|roll(ed|ing)? ?back)\W+` +
		`((the )?(fix(es)?|changes?|commits?|patch(es)?)( (for|of|from))?\W*)?$`)
	keyList = regexp.MustCompile(`^\S*([\s,&]+(and\s+)?\S*[-#]\d+)*`)

	conventionalRevert = regexp.MustCompile(`^revert(\([^)]*\))?!?:`)
	// After "Revert", these announce a change of its own, or the undoing of a detail.
	partWords = regexp.MustCompile(`(?i)^(back )?to\b|\bto v?\d|\b(part(s|ial\w*|ly)?|some|one|accident\w*|unintend\w*|unintention\w*|unrelated|unnecessary|mistaken\w*)\b`)
	// These say nothing of what is reverted.
	vagueWords = words.Count("change changes commit fix patch previous last earlier temporarily now again")
)

// Undoes lists the commits that a commit reverts, by its word or by its patch; for a reverted merge,
// those that it brought in. The caller must not change the list.
func (s *Set) Undoes(p index.Pos) []index.Pos {
	return s.undone.get(p, func(p index.Pos) []index.Pos {
		h := s.History
		if h.IsMerge(p) {
			return nil
		}
		names := cite.Reverted(h.Commit(p).Message)
		unsure := slices.IndexFunc(names, func(n cite.Name) bool { return n.Subject != "" })
		if unsure < 0 {
			unsure = len(names)
		}
		undone := slices.Concat(s.named(p, names[:unsure]), s.undoneByPatch(p))
		if undone == nil {
			undone = s.undoneByMerge(p)
		}
		for i := unsure; i < len(names) && undone == nil; i++ {
			undone = s.named(p, names[i:i+1])
		}
		if undone == nil {
			undone = s.undoneOfSameIssue(p)
		}
		// Whatever its words, a commit that makes a change again does not undo it.
		undone = slices.DeleteFunc(undone, func(q index.Pos) bool { return s.HasPatch(p, q) && !s.verdict(q, p).Is(anyUndoing) })
		slices.Sort(undone)
		return slices.Compact(undone)
	})
}

// named resolves what a revert names.
func (s *Set) named(revert index.Pos, names []cite.Name) (undone []index.Pos) {
	h := s.History
	for _, name := range names {
		if name.Subject != "" {
			undone = append(undone, s.ancestorWithSubject(revert, name)...)
			continue
		}
		for _, p := range s.resolve(name) {
			if h.Change(p) != h.Change(revert) && !h.IsAncestor(revert, p) {
				undone = append(undone, p)
			}
		}
	}
	return undone
}

// ancestorWithSubject serves where a rebase left the id stale, or a forge's squash left it out.
func (s *Set) ancestorWithSubject(revert index.Pos, name cite.Name) []index.Pos {
	h := s.History
	object, _ := cite.RevertObject(cite.Subject(h.Commit(revert).Message))
	quoted := s.Syntax.Citations(strings.TrimPrefix(object, `"`))
	quoted = slices.DeleteFunc(quoted, func(c issues.Citation) bool { return !c.Fixes })
	for _, p := range slices.Backward(h.Named(name.String())) {
		own := s.Syntax.Citations(cite.Subject(h.Commit(p).Message))
		agrees := len(quoted) == 0 || len(own) == 0 || slices.ContainsFunc(own, func(c issues.Citation) bool { return slices.Contains(quoted, c) })
		if p != revert && agrees && h.IsAncestor(p, revert) {
			return s.Work(p)
		}
	}
	return nil
}

// undoneByMerge reads the merge of a forge's revert branch, for the one commit that it brings or for those that are reverts.
func (s *Set) undoneByMerge(p index.Pos) []index.Pos {
	h := s.History
	by := h.LandedBy(p)
	if by == index.None {
		return nil
	}
	names := slices.DeleteFunc(cite.Reverted(h.Commit(by).Message), func(n cite.Name) bool { return n.Subject != "" })
	if len(names) == 0 || len(s.brought(by)) == 0 || len(s.brought(by)) > 1 && !cite.SpeaksOfReverting(cite.Subject(h.Commit(p).Message)) {
		return nil
	}
	return s.named(p, names)
}

// undoneByPatch lists the ancestors whose change p takes back. A larger commit that does so by the way is a rework,
// and counts only if its subject speaks of reverting.
func (s *Set) undoneByPatch(p index.Pos) (undone []index.Pos) {
	h := s.History
	candidates := slices.DeleteFunc(slices.Clone(s.likenesses(p)), func(l likeness) bool { return !l.toOther.Is(anyUndoing) })
	if len(candidates) == 0 {
		return nil
	}
	worded := cite.SpeaksOfReverting(cite.Subject(h.Commit(p).Message))
	var matches []likeness
	explained := map[string]bool{}
	for _, like := range slices.Backward(candidates) {
		files := s.coreFiles(like.other)
		// An older commit may have made the same change, which was taken back before.
		if !worded && !like.toOther.Is(patch.Undoes|patch.Restores) ||
			slices.ContainsFunc(files, func(file string) bool { return explained[file] }) || !h.IsAncestor(like.other, p) {
			continue
		}
		matches = append(matches, like)
		for _, file := range files {
			explained[file] = like.toOther.Is(patch.Fills | patch.Restores)
		}
	}
	whollyExplained := !slices.ContainsFunc(s.coreFiles(p), func(file string) bool { return !explained[file] })
	for _, like := range matches {
		if worded || (whollyExplained || like.toOther.Is(patch.Dominates)) && !s.Reworks(p, like.other) {
			if undone = append(undone, like.other); like.toOther.Is(patch.Restores) {
				undone = append(undone, s.overwritten(like.other, p)...)
			}
		}
	}
	return undone
}

const anyUndoing = patch.Undoes | patch.MostlyUndoes | patch.Restores

// overwritten lists the commits that are lost when a revert restores the files from before an earlier one.
func (s *Set) overwritten(first, revert index.Pos) (lost []index.Pos) {
	h, restored := s.History, s.coreFiles(first)
	for _, like := range s.likenesses(revert) {
		if p := like.other; p > first && !slices.ContainsFunc(s.coreFiles(p), func(file string) bool { return !slices.Contains(restored, file) }) &&
			h.IsAncestor(first, p) && h.IsAncestor(p, revert) && len(s.Undoes(p)) == 0 {
			lost = append(lost, p)
		}
	}
	return lost
}

// undoneOfSameIssue reads a subject such as "APP-1: Revert the price cache", which takes back that issue's
// earlier commits if their patches or their subjects bear it out. Otherwise the revert is the issue's fix.
func (s *Set) undoneOfSameIssue(p index.Pos) (undone []index.Pos) {
	h := s.History
	subject := cite.Subject(h.Commit(p).Message)
	object, announced := cite.RevertObject(subject)
	if !announced {
		return nil
	}
	var earlier []index.Pos
	cited, _ := s.citations(p)
	for _, c := range cited {
		for _, q := range s.citing(c.Key) {
			fixes := slices.ContainsFunc(s.directOf(q), func(l Link) bool { return l.Issue == c.Key && l.Relation.IsFix() })
			if q != p && fixes && (c.Fixes || c.Key.Project() == "") && h.IsAncestor(q, p) {
				earlier = append(earlier, q)
			}
		}
	}
	for i, verdict := range s.verdicts(earlier, p) {
		if verdict.Is(anyUndoing) {
			undone = append(undone, earlier[i])
		}
	}
	if undone != nil || partWords.MatchString(object) {
		return undone
	}
	earlier = slices.DeleteFunc(earlier, func(q index.Pos) bool {
		_, isRevert := cite.RevertObject(cite.Subject(h.Commit(q).Message))
		return isRevert
	})
	undone = slices.DeleteFunc(slices.Clone(earlier), func(q index.Pos) bool { return !describes(cite.Gist(object), s.gist(q)) })
	if len(undone) == 0 && conventionalRevert.MatchString(subject) {
		undone = earlier
	}
	return undone
}

// describes reports that a subject has most of the telling words of a phrase.
func describes(phrase, subject string) bool {
	has := func(bag words.Bag, term words.Term) bool {
		return slices.ContainsFunc(bag, func(e words.Entry) bool { return e.Term == term })
	}
	telling, shared, own := 0, 0, words.Count(subject)
	for _, entry := range words.Count(phrase) {
		if !has(vagueWords, entry.Term) {
			if telling++; has(own, entry.Term) {
				shared++
			}
		}
	}
	return telling == 0 || 2*shared > telling
}

// inherited returns the links that a revert has from its targets. It undoes their fixes,
// whether or not it repeats their keys, and restores what they undid.
func (s *Set) inherited(p index.Pos, targets []index.Pos, followed map[index.Pos][]Link) (found []Link) {
	for _, undone := range slices.Backward(targets) {
		for _, link := range s.gather(undone, followed) {
			if link.Relation.IsFix() && s.replaces(p, undone) {
				if slices.ContainsFunc(s.directOf(p), func(l Link) bool { return l.Issue == link.Issue && l.Relation.IsFix() }) {
					continue
				}
				link.Source = fmt.Sprintf("its rework of %.10s", s.History.ID(undone))
			} else if link.Relation.IsFix() {
				link.Relation, link.Source = Reverts, fmt.Sprintf("its revert of %.10s", s.History.ID(undone))
			} else if link.Relation == Reverts {
				link.Relation, link.Source = Fixes, fmt.Sprintf("its revert of the revert %.10s", s.History.ID(undone))
			}
			link.Commit = p
			found = merge(found, link)
		}
	}
	return found
}

// replaces reports a second attempt at an issue, which takes the first back and does more besides.
func (s *Set) replaces(p, first index.Pos) bool {
	sharesIssue := slices.ContainsFunc(s.directOf(p), func(own Link) bool {
		return slices.ContainsFunc(s.directOf(first), func(l Link) bool { return l.Issue == own.Issue && l.Relation.IsFix() && own.Relation.IsFix() })
	})
	return sharesIssue && len(s.Undoes(p)) == 1 &&
		!cite.SpeaksOfReverting(cite.Subject(s.History.Commit(p).Message)) && (s.verdict(first, p).Is(patch.AddsMore) || s.changesOldCode(p, first))
}

// changesOldCode reports that p edits code as it stood before another commit, which only taking that back would not.
func (s *Set) changesOldCode(p, first index.Pos) bool {
	parents := s.History.Parents(first)
	return len(parents) == 1 && s.InFiles(Sought{Change: p, In: parents[0]})[0].Is(patch.SomeOut)
}

// undoneInSubject returns the issues that a subject says it takes back.
func (s *Set) undoneInSubject(subject string) (keys []issues.Key) {
	text, undone := cite.Unwrap(subject)
	if undone == 0 {
		for ref := range cite.Scan(subject) {
			if undoLead.MatchString(subject[:ref.Start]) {
				text, undone = keyList.FindString(subject[ref.Start:]), 1
				break
			}
		}
	}
	// As in "revert: APP-1: Revert the cache".
	if object, _ := cite.RevertObject(subject); undone == 1 {
		if _, again := cite.RevertObject(strings.TrimPrefix(object, `"`)); again {
			undone++
		}
	}
	if undone%2 == 0 {
		return nil
	}
	for _, c := range s.Syntax.Citations(text) {
		// "Revert #5" names a pull request, unless the store knows better.
		if isNumber := c.Key.Project() == ""; c.Fixes && (!isNumber || !strings.HasPrefix(text, "#")) || isNumber && s.stored(c.Key) != nil && strings.HasPrefix(text, "#") {
			keys = append(keys, s.CurrentKey(c.Key))
		}
	}
	return keys
}

// touchedByRevert returns the second issue of "APP-2 Revert a detail of APP-1", which is not fixed by that.
func (s *Set) touchedByRevert(subject string) (keys []issues.Key) {
	object, announced := cite.RevertObject(subject)
	if _, again := cite.RevertObject(strings.TrimPrefix(object, `"`)); !announced || again {
		return nil
	}
	own := s.Syntax.Citations(strings.TrimSuffix(subject, object))
	for _, c := range s.Syntax.Citations(object) {
		if len(own) > 0 && c.Key.Project() != "" && !slices.ContainsFunc(own, func(o issues.Citation) bool { return o.Key == c.Key }) {
			keys = append(keys, s.CurrentKey(c.Key))
		}
	}
	return keys
}

// reverters lists the commits that may revert p.
func (s *Set) reverters(p index.Pos) []index.Pos {
	commits := s.mayRevert(p)
	for _, like := range s.likenesses(p) {
		if like.toOurs.Is(anyUndoing) {
			commits = append(commits, like.other)
		}
	}
	// One that restores the files from before an earlier commit overwrites p too.
	pairs := s.pairsAround(p, s.likenesses(p))
	for i, verdict := range s.compare(pairs...) {
		if verdict.Is(patch.Restores) {
			commits = append(commits, s.History.Lookup(pairs[i].Whole))
		}
	}
	return commits
}

// pairsAround pairs the nearest of the commits that are alike p, each earlier one with each later one.
func (s *Set) pairsAround(p index.Pos, alike []likeness) (pairs []patch.Pair) {
	const nearest = 4
	at := sort.Search(len(alike), func(i int) bool { return alike[i].other > p })
	for _, first := range alike[max(0, at-nearest):at] {
		for _, later := range alike[at:min(len(alike), at+nearest)] {
			pairs = append(pairs, s.pair(first.other, later.other))
		}
	}
	return pairs
}
