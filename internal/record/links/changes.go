package links

import (
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/git-easylink/git-easylink/index"
	"github.com/git-easylink/git-easylink/internal/patch"
	"github.com/git-easylink/git-easylink/internal/text/cite"
)

const (
	// maxAdapted is the most commits of one issue among which adapted backports are sought. More make an umbrella issue.
	maxAdapted = 60
	// portSeconds is how long before the default branch's fix a branch may get its own.
	portSeconds = 30 * 24 * 60 * 60
)

// changes tells which changes each of one issue's commits is about.
type changes struct {
	*Set
	commits  []index.Pos // oldest first
	applies  map[index.Pos]bool
	sources  map[index.Pos][]index.Pos // the commits that one reverts or copies; none for the first of a change
	standsIn map[index.Pos]bool
}

func (s *Set) newChanges(linked []Link) *changes {
	c := &changes{Set: s, applies: map[index.Pos]bool{}, sources: map[index.Pos][]index.Pos{}, standsIn: map[index.Pos]bool{}}
	for _, link := range linked {
		if link.Relation != Mentions {
			c.commits, c.applies[link.Commit] = append(c.commits, link.Commit), link.Relation.IsFix()
		}
	}
	var firsts []index.Pos
	for _, p := range slices.SortedFunc(slices.Values(c.commits), c.mainFirst) {
		if c.sources[p] = c.recordedSources(p); c.sources[p] == nil && c.applies[p] {
			firsts = append(firsts, p)
		}
	}
	for i, p := range firsts {
		if len(c.commits) <= maxAdapted {
			c.sources[p] = c.adaptedFrom(p, slices.DeleteFunc(slices.Clone(firsts[:i]), func(q index.Pos) bool { return c.sources[q] != nil }))
		}
	}
	for _, p := range c.commits {
		if len(c.commits) <= maxAdapted && c.applies[p] && c.sources[p] != nil && !c.isMain(p) {
			c.sources[p] = append(c.sources[p], c.takenAlong(p, firsts)...)
		}
	}
	for _, p := range c.commits {
		// "Revert APP-1" names no commit, so it takes back all that came before it.
		if !c.applies[p] && c.sources[p] == nil {
			c.sources[p] = slices.DeleteFunc(slices.Clone(c.commits), func(q index.Pos) bool { return !c.applies[q] || !s.descends(p, q) })
		}
	}
	return c
}

// isMain reports a commit that reached the default branch, and not only its history.
func (c *changes) isMain(p index.Pos) bool {
	return c.History.OnDefault(p) && !slices.ContainsFunc(c.History.DroppedBy(p), c.History.OnDefault)
}

func (c *changes) mainFirst(a, b index.Pos) int {
	if c.isMain(a) == c.isMain(b) {
		return int(a - b)
	}
	if c.isMain(a) {
		return -1
	}
	return +1
}

// those keeps the commits that apply the changes, or else those that take them back.
func (c *changes) those(commits []index.Pos, applying bool) (kept []index.Pos) {
	for _, p := range commits {
		if applies, ours := c.applies[p]; ours && applies == applying {
			kept = append(kept, p)
		}
	}
	return kept
}

// recordedSources finds what a commit reverts, what it has among other changes, and the twin that it follows.
func (c *changes) recordedSources(p index.Pos) []index.Pos {
	applies := c.applies[p]
	sources := slices.Concat(c.those(c.Undoes(p), !applies), c.pieces(p))
	twins := c.those(c.Twins(p), applies)
	// A squash that is a twin of its first commit follows that one, whichever is on the default branch.
	if pieces := slices.DeleteFunc(slices.Clone(twins), func(q index.Pos) bool { return c.pieces(q) != nil }); len(pieces) > 0 {
		twins = pieces
	}
	if first := slices.MinFunc(twins, c.mainFirst); first != p {
		sources = append(sources, first)
	}
	return sources
}

// pieces lists the commits that p has among other changes. One that was written after a fix is a copy of a part of it.
func (c *changes) pieces(p index.Pos) []index.Pos {
	isFix := slices.ContainsFunc(c.directOf(p), func(l Link) bool { return l.Relation.IsFix() })
	return c.those(slices.DeleteFunc(c.carried(p), func(q index.Pos) bool { return isFix && c.History.Commit(q).Authored > c.History.Time(p) }), c.applies[p])
}

// adaptedFrom finds the changes of which a commit is its branch's own version. Nothing but the issue ties them:
// Subversion and "git am" give each copy a date of its own, and an old branch may need another patch.
func (c *changes) adaptedFrom(p index.Pos, others []index.Pos) []index.Pos {
	h := c.History
	had, isReverted := map[index.Pos]bool{}, false // the changes that p's line has so far
	for _, q := range c.commits {
		if q != p && c.descends(p, q) {
			isReverted = isReverted || !c.applies[q]
			for _, change := range c.of(q) {
				had[change] = c.applies[q]
			}
		}
	}
	isFirstOnLine := !slices.Contains(slices.Collect(maps.Values(had)), true)
	lacking := slices.DeleteFunc(slices.Clone(others), func(q index.Pos) bool { return had[q] || c.isMain(p) && !isReverted })
	if isReverted {
		for _, q := range others {
			if h.Mark(q) == h.Mark(p) { // picked again on the line that reverted it
				return []index.Pos{q}
			}
		}
	}
	var alike, namesakes []index.Pos
	for i, verdict := range c.verdicts(lacking, p) {
		q := lacking[i]
		_, body, _ := strings.Cut(h.Commit(p).Message, "\n")
		if subject := cite.Subject(h.Commit(q).Message); verdict.Is(patch.MostlyHas) || c.gist(q) != "" && strings.Contains(body, subject) {
			alike = append(alike, q)
		}
		if c.gist(q) == c.gist(p) {
			namesakes = append(namesakes, q)
		}
	}
	switch {
	case len(namesakes) > 0 && !slices.ContainsFunc(namesakes, func(q index.Pos) bool { return slices.Contains(alike, q) }):
		return append(alike, namesakes[0])
	case len(alike) > 0 || !isFirstOnLine || c.isMain(p):
		return alike
	}
	earlier := slices.DeleteFunc(lacking, func(q index.Pos) bool { return !c.isMain(q) || c.isWithdrawn(q) || h.Time(q) > h.Time(p)+portSeconds })
	if sharing := slices.DeleteFunc(slices.Clone(earlier), func(q index.Pos) bool { return !c.shareFile(p, q) }); len(sharing) > 0 {
		earlier = sharing
	}
	// What came later follows up on the first fix, which is all that p can stand for.
	for len(earlier) > 1 && h.Time(earlier[len(earlier)-1]) > h.Time(p) {
		earlier = earlier[:len(earlier)-1]
	}
	if len(earlier) == 0 {
		return nil
	}
	c.standsIn[p] = true
	return earlier
}

// takenAlong finds the other changes that a backport has whole, however small a part of it they are.
func (c *changes) takenAlong(backport index.Pos, firsts []index.Pos) (along []index.Pos) {
	had := c.of(backport)
	others := slices.DeleteFunc(slices.Clone(firsts), func(q index.Pos) bool {
		return c.sources[q] != nil || slices.Contains(had, q) || !c.shareFile(backport, q) || !c.areParallel(backport, q)
	})
	for i, verdict := range c.verdicts(others, backport) {
		if verdict.Is(patch.Has) {
			along = append(along, others[i])
		}
	}
	return along
}

// isWithdrawn reports a change whose last commit on the default branch takes it back.
func (c *changes) isWithdrawn(change index.Pos) bool {
	for _, p := range slices.Backward(c.commits) {
		if c.isMain(p) && slices.Contains(c.of(p), change) {
			return !c.applies[p]
		}
	}
	return false
}

func (s *Set) shareFile(a, b index.Pos) bool {
	others := s.coreFiles(b)
	return slices.ContainsFunc(s.coreFiles(a), func(file string) bool {
		return slices.ContainsFunc(others, func(other string) bool { return path.Base(other) == path.Base(file) })
	})
}

// of lists the changes that a commit applies or takes back, each by its first commit.
func (c *changes) of(p index.Pos) (firsts []index.Pos) {
	queue, seen := []index.Pos{p}, map[index.Pos]bool{p: true}
	for i := 0; i < len(queue); i++ {
		if at := queue[i]; len(c.sources[at]) == 0 && c.applies[at] {
			firsts = append(firsts, at)
		}
		for _, source := range c.sources[queue[i]] {
			if !seen[source] {
				queue, seen[source] = append(queue, source), true
			}
		}
	}
	// Commits may name each other in a circle, as when the first of some twins is the one that was applied again.
	if circle := c.those(queue, true); firsts == nil && circle != nil {
		return []index.Pos{slices.Min(circle)}
	}
	return firsts
}

// replacedBy lists the changes that a second attempt takes back.
func (c *changes) replacedBy(p index.Pos) (replaced []index.Pos) {
	for _, undone := range c.those(c.Undoes(p), true) {
		if c.applies[p] {
			replaced = append(replaced, slices.DeleteFunc(c.of(undone), func(change index.Pos) bool { return slices.Contains(c.of(p), change) })...)
		}
	}
	return replaced
}
