package index

import (
	"cmp"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/git-easylink/git-easylink/internal/versions"
)

// Ref is a tag or a branch, and its commit.
type Ref struct {
	Name    string
	Commit  Pos
	Default bool // it is the default branch
}

// refs is what follows from the names of the tips. It is worked out when first
// asked for, and not stored, since a setting and the date of today bear on it.
type refs struct {
	tips

	lineage lineage

	tagsOnce sync.Once
	ordered  []Ref

	releasesOnce sync.Once
	releases     *versions.Tags
	firsts       sync.Map // by product: a func that returns its releasesOf
}

// Tags lists the tags of our commits, oldest first. Whatever the dates say, none comes
// before a tag that it descends from. The caller must not change them.
func (h *History) Tags() []Ref {
	h.refs.tagsOnce.Do(func() { h.refs.ordered = h.orderTags() })
	return h.refs.ordered
}

func (h *History) orderTags() (ordered []Ref) {
	g, future := h.graph, h.Since(time.Now().Unix())
	names, dates := map[Pos][]string{}, map[Pos]Pos{}
	var tagged []Pos
	for _, tag := range h.refs.tags {
		p := g.find(raw(tag.ID))
		if p == None || h.isForeignTag(p) { // a tag may be of a tree or a blob
			continue
		}
		if names[p] = append(names[p], tag.Name); len(names[p]) == 1 {
			// A commit that is dated in the future, or before its parent, goes by its parent's date.
			if dates[p], tagged = p, append(tagged, p); g.firstParent(p) != None && g.firstParent(p) < future && (p >= future || p < g.firstParent(p)) {
				dates[p] = g.firstParent(p)
			}
		}
	}
	parsed := map[Pos]versions.Version{}
	versionOf := func(p Pos) versions.Version {
		if _, known := parsed[p]; !known {
			parsed[p], _ = versions.Parse(names[p][0])
		}
		return parsed[p]
	}
	slices.SortFunc(tagged, func(a, b Pos) int {
		if byTime := cmp.Compare(h.Time(dates[a]), h.Time(dates[b])); byTime != 0 {
			return byTime
		}
		// A script makes several releases in one second.
		return cmp.Or(versionOf(a).Compare(versionOf(b)), cmp.Compare(a, b))
	})
	reached := g.reachOf(tagged)
	slices.SortFunc(tagged, func(a, b Pos) int { return cmp.Or(reached.firstTip(a)-reached.firstTip(b), h.Order(a, b)) })
	for _, p := range tagged {
		for _, name := range names[p] {
			ordered = append(ordered, Ref{Name: name, Commit: p})
		}
	}
	return ordered
}

// Branches lists the branches here and at origin. Of two with one name it gives
// the local one, unless origin's is ahead of it; that is named "origin/NAME".
func (h *History) Branches() (branches []Ref) {
	local := map[string]int{}
	for _, ref := range h.refs.branches {
		name, isLocal := strings.CutPrefix(ref.Name, localPrefix)
		short := strings.TrimPrefix(name, originPrefix)
		branch := Ref{strings.TrimPrefix(name, "refs/remotes/"), h.graph.find(raw(ref.ID)), slices.Contains(h.refs.defaultNames, short)}
		switch at, known := local[short]; {
		case branch.Commit == None:
		case isLocal || !known:
			local[short], branches = len(branches), append(branches, branch)
		case branch.Commit != branches[at].Commit && h.IsAncestor(branches[at].Commit, branch.Commit):
			branches[at] = branch
		}
	}
	return branches
}

// Mainlines lists the tips of the default branch and of the others where work goes on, as develop or upstream/main.
func (h *History) Mainlines() (tips []Pos) {
	for _, id := range slices.Concat(h.refs.defaults, h.refs.mainlines) {
		if p := h.graph.find(raw(id)); p != None && !slices.Contains(tips, p) {
			tips = append(tips, p)
		}
	}
	return tips
}

// Release names the first release tag that holds p or a twin of it, or is "". A release candidate counts only
// while no final release does. In a monorepo, the tags of the package that p changes come before any others.
func (h *History) Release(p Pos) string {
	releases := h.releases()
	product := releases.Main
	if releases.HasPackages() {
		product = releases.ProductOf(h.Commit(p).Paths())
	}
	load, known := h.refs.firsts.Load(product)
	if !known {
		load, _ = h.refs.firsts.LoadOrStore(product, sync.OnceValues(func() ([]string, *reach) { return h.releasesOf(product) }))
	}
	names, reached := load.(func() ([]string, *reach))()
	earliest := len(names) - 1
	for _, twin := range h.Twins(p) {
		earliest = min(earliest, reached.firstTip(twin))
	}
	return names[earliest]
}

func (h *History) releases() *versions.Tags {
	h.refs.releasesOnce.Do(func() {
		tags := h.Tags()
		h.refs.releases = versions.Select(len(tags), func(i int) (string, int) { return tags[i].Name, int(tags[i].Commit) }, h.options.ReleaseTags)
	})
	return h.refs.releases
}

// releasesOf lists a product's releases, the final ones first, with what they hold. The last name is "", for none.
func (h *History) releasesOf(product string) (names []string, _ *reach) {
	var finals, candidates []versions.Tag
	for _, tag := range h.refs.releases.All {
		if tag.Product == product && tag.Final() {
			finals = append(finals, tag)
		} else if tag.Product == product {
			candidates = append(candidates, tag)
		}
	}
	var tips []Pos
	for _, tag := range slices.Concat(finals, candidates) {
		names, tips = append(names, tag.Text), append(tips, h.Tags()[tag.Place].Commit)
	}
	return append(names, ""), h.graph.reachOf(tips)
}
