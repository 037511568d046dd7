package index

import (
	"slices"

	"github.com/git-easylink/git-easylink/internal/versions"
)

// Window is what a release added to those before it.
type Window struct {
	From, To string // the tags; From is "" for the first release, and To for one that is still to come
	Commits  []Pos  // but for merges, the last first
}

// mostInWindow bounds the walk. More commits than this bound nothing.
const mostInWindow = 20_000

// WindowOf returns the commits that were new in a version, or in the next release if it has no tag.
// It has none if the text is no version, or nothing here is released.
func (h *History) WindowOf(version string) Window { return h.window(version, false) }

// WindowAfter returns the commits that were new in the release after a version.
func (h *History) WindowAfter(version string) Window { return h.window(version, true) }

func (h *History) window(text string, after bool) (w Window) {
	releases := h.releases()
	match := releases.Match([]string{text})
	version := match.Read(text).Version
	product := match.ProductOf(version)
	tags := slices.DeleteFunc(slices.Clone(releases.All), func(t versions.Tag) bool { return t.Product != product })
	if version.Numbers == nil || len(tags) == 0 {
		return w
	}
	slices.SortStableFunc(tags, func(a, b versions.Tag) int { return a.Compare(b.Version) })
	// Release candidates divide a release only for one who names them.
	tags = slices.DeleteFunc(tags, func(t versions.Tag) bool { return !t.Final() && version.Final() })
	isBefore := func(t versions.Tag) bool { return t.Compare(version) < 0 || after && t.Compare(version) == 0 }
	end, place := h.Lookup(h.refs.defaults[0]), len(h.Tags())
	if next := slices.IndexFunc(tags, func(t versions.Tag) bool { return !isBefore(t) }); next >= 0 {
		w.To, place = tags[next].Text, tags[next].Place
		end = h.Tags()[place].Commit
	}
	tags = slices.DeleteFunc(tags, func(t versions.Tag) bool { return !isBefore(t) || t.Place >= place })
	var earlier []Pos
	for _, t := range tags {
		// Where lines are merged upwards, a patch release is the first of its line to have what an older line has released.
		if t.SameLine(version) || !tags[len(tags)-1].SameLine(version) {
			w.From, earlier = t.Text, append(earlier, h.Tags()[t.Place].Commit)
		}
	}
	w.Commits = h.between(h.Ancestry(earlier...), end)
	return w
}

func (h *History) between(before CommitSet, end Pos) (commits []Pos) {
	seen := map[Pos]bool{None: true}
	for stack := []Pos{end}; len(stack) > 0; {
		p := stack[len(stack)-1]
		if stack = stack[:len(stack)-1]; seen[p] || before.Has(p) {
			continue
		}
		if seen[p], stack = true, h.graph.appendParents(stack, p); len(seen) > mostInWindow {
			return nil
		}
		if !h.IsMerge(p) {
			commits = append(commits, p)
		}
	}
	slices.SortFunc(commits, func(a, b Pos) int { return h.Order(b, a) })
	return commits
}
