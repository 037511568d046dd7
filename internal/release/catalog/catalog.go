// Package catalog places a repository's releases and their branches in its history.
package catalog

import (
	"cmp"
	"slices"
	"sync"
	"time"

	"github.com/git-easylink/git-easylink/index"
	"github.com/git-easylink/git-easylink/internal/versions"
)

// Release is a tag that is a release, and its commit.
type Release struct {
	versions.Tag
	Commit index.Pos
}

// Catalog is the releases of one History. It is safe for concurrent use.
type Catalog struct {
	*versions.Tags
	history *index.History

	byName    map[string]Release
	byProduct map[string][]Release // in version order

	mu    sync.Mutex
	match *versions.Match // for Named
}

// New reads a history's tags. The patterns are those of the setting that names release tags.
func New(h *index.History, patterns []string) *Catalog {
	tags := h.Tags()
	selected := versions.Select(len(tags), func(i int) (string, int) { return tags[i].Name, int(tags[i].Commit) }, patterns)
	c := &Catalog{Tags: selected, history: h, byProduct: map[string][]Release{}}
	c.byName = make(map[string]Release, len(c.All))
	for _, tag := range c.All {
		r := Release{tag, tags[tag.Place].Commit}
		c.byName[tag.Text], c.byProduct[tag.Product] = r, append(c.byProduct[tag.Product], r)
	}
	for _, releases := range c.byProduct {
		slices.SortStableFunc(releases, func(a, b Release) int { return a.Compare(b.Version) })
	}
	return c
}

// Of lists a product's releases in version order. The caller must not change them.
func (c *Catalog) Of(product string) []Release { return c.byProduct[product] }

// Tagged returns the release that a tag is.
func (c *Catalog) Tagged(tag string) (Release, bool) {
	r, ok := c.byName[tag]
	return r, ok
}

// Named returns the release that a tag or a version names, however that is spelled.
func (c *Catalog) Named(name string) (Release, bool) {
	if r, ok := c.byName[name]; ok {
		return r, true
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.match == nil {
		c.match = c.Match(nil)
	}
	tag, _ := c.match.TagOf(c.match.Read(name))
	return c.Tagged(tag)
}

// On returns the release that a commit is tagged as: that of a product if there is one, and final if one is.
func (c *Catalog) On(p index.Pos, product string) (found Release, ok bool) {
	for _, tag := range c.All {
		if r := c.byName[tag.Text]; r.Commit == p && c.Counts(r.Product) && (!ok || r.Product == product || found.Product != product) {
			found, ok = r, true
		}
	}
	return found, ok
}

// FirstOfEachLine lists, in version order, the first of a product's releases on each line whose commit
// passes a test. Release candidates count only while no final release passes.
func (c *Catalog) FirstOfEachLine(product string, has func(index.Pos) bool) (firsts []Release) {
	for _, final := range []bool{true, false} {
		lines := map[string]bool{}
		for _, r := range c.Of(product) {
			if line := r.Line(); r.Final() == final && !lines[line] && has(r.Commit) {
				lines[line], firsts = true, append(firsts, r)
			}
		}
		if firsts != nil {
			break
		}
	}
	return firsts
}

// Previous returns the release before one, by version order. It passes over release
// candidates, and over patches to older lines that came out later.
func (c *Catalog) Previous(end Release) (Release, bool) {
	inEnd, afterEnd := c.history.Ancestry(end.Commit), c.history.Descendants(end.Commit)
	isLower := func(r Release) bool { return r.Compare(end.Version) < 0 && (!r.Variant() || inEnd.Has(r.Commit)) }
	isAncestor := func(r Release) bool { return inEnd.Has(r.Commit) && r.Commit != end.Commit }
	newest := func(a, b Release) int { return a.Place - b.Place }
	own := c.Of(end.Product)
	if r, ok := lastFinal(own, nil, func(r Release) bool { return isLower(r) && r.Place <= end.Place }); ok {
		return r, true
	}
	// Names leave it open where they have no number, or where the count began again.
	if r, ok := lastFinal(own, newest, func(r Release) bool { return isAncestor(r) && (r.Numbers == nil || r.Compare(end.Version) != 0) }); ok {
		return r, true
	}
	if r, ok := lastFinal(own, nil, func(r Release) bool { return isLower(r) && !afterEnd.Has(r.Commit) }); ok {
		return r, true
	}
	// A package's first release follows the last of the whole, and so does the first under a new scheme.
	began := slices.MinFunc(own, newest).Place
	var former []Release
	for product, releases := range c.byProduct {
		if c.Counts(product) && (product == "" || !releases[0].IsPackage() && slices.MaxFunc(releases, newest).Place < began) {
			former = append(former, releases...)
		}
	}
	return lastFinal(former, func(a, b Release) int { return cmp.Or(newest(a, b), cmp.Compare(a.Text, b.Text)) }, isAncestor)
}

// lastFinal returns the last final release that passes a test, by an order or else as they are listed.
func lastFinal(releases []Release, order func(a, b Release) int, wanted func(Release) bool) (last Release, ok bool) {
	for _, r := range releases {
		if r.Final() && wanted(r) && (!ok || order == nil || order(r, last) >= 0) {
			last, ok = r, true
		}
	}
	return last, ok
}

// Latest returns the release that an untagged commit follows. Releases are often made on
// branches, so it is the newest of the line that left the commit's history last.
func (c *Catalog) Latest(product string, end index.Pos) (Release, bool) {
	inEnd, afterEnd := c.history.Ancestry(end), c.history.Descendants(end)
	forkOf := forkPoints(c.history, inEnd)
	// A newer line may have been branched from an older one, whose own branch then tells them apart.
	line := ""
	for _, branch := range c.Branches() {
		if branch.Commit == end {
			line = branch.Line
		}
	}
	isBefore := func(r Release) bool {
		return inEnd.Has(r.Commit) || !afterEnd.Has(r.Commit) && forkOf(r.Commit) != index.None && !r.Variant() && (line == "" || r.OnLine(line))
	}
	last, ok := lastFinal(c.Of(product), func(a, b Release) int { return int(forkOf(a.Commit) - forkOf(b.Commit)) }, isBefore)
	if !ok {
		return last, false
	}
	return lastFinal(c.Of(product), nil, func(r Release) bool {
		// Where old lines are merged forward, one of those may have left last.
		return isBefore(r) && (inEnd.Has(r.Commit) || forkOf(r.Commit) == forkOf(last.Commit) && r.SameLine(last.Version))
	})
}

// forkPoints returns a function that finds where a commit's line of first parents leaves a set.
func forkPoints(h *index.History, set index.CommitSet) func(index.Pos) index.Pos {
	future, known := h.Since(time.Now().Unix()), map[index.Pos]index.Pos{}
	var fork func(index.Pos) index.Pos
	fork = func(p index.Pos) index.Pos {
		// A commit that is dated in the future would pass for the latest, so its parent stands for it.
		if set.Has(p) && p < future {
			return p
		}
		if _, seen := known[p]; !seen {
			known[p] = index.None
			if parents := h.Parents(p); len(parents) > 0 {
				known[p] = fork(parents[0])
			}
		}
		return known[p]
	}
	return fork
}
