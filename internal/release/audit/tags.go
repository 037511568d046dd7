package audit

import (
	"context"
	"maps"
	"slices"
	"strings"

	"github.com/git-easylink/git-easylink/index"
	"github.com/git-easylink/git-easylink/internal/git"
	"github.com/git-easylink/git-easylink/internal/release"
)

// tags are the tags that name releases.
type tags struct {
	release.Names
	history *index.History
	commit  map[string]index.Pos
}

func readTags(ctx context.Context, repo *git.Repo, h *index.History) (tags, error) {
	refs, err := repo.Refs(ctx)
	t := tags{history: h, commit: map[string]index.Pos{}}
	for _, ref := range refs {
		if name, isTag := strings.CutPrefix(ref.Name, "refs/tags/"); isTag && h.Lookup(ref.ID) != index.None {
			t.commit[name] = h.Lookup(ref.ID)
		}
	}
	t.Names = release.Read(slices.Collect(maps.Keys(t.commit)))
	return t, err
}

// on returns the release that a commit is tagged as; a final one, if it is also a candidate.
func (t tags) on(p index.Pos) (release.Name, bool) {
	here := t.Where(func(n release.Name) bool { return t.commit[n.Text] == p })
	if own, ok := here.Of(t.mainProduct()).Last(); ok {
		return own, true
	}
	return here.Last()
}

// mainProduct is what the repository itself releases, beside its modules and tools.
func (t tags) mainProduct() (product string) {
	const recent = 20
	latest := slices.SortedFunc(slices.Values(t.Names), func(a, b release.Name) int { return int(t.commit[b.Text] - t.commit[a.Text]) })
	counts := map[string]int{}
	for _, n := range latest[:min(len(latest), recent)] {
		counts[n.Product]++
		// Modules are tagged whenever the whole is, and often in between.
		if n.Product == "" {
			counts[""]++
		}
		if counts[n.Product] > counts[product] {
			product = n.Product
		}
	}
	return product
}

// previous returns the release before one, by version order. It passes over release
// candidates, and over patches to older lines that came out later.
func (t tags) previous(v release.Version, end index.Pos) (release.Name, bool) {
	h, inEnd := t.history, t.history.Ancestry(end)
	lower := t.Where(func(n release.Name) bool { return n.Final() && n.Compare(v) < 0 })
	earlier := lower.Where(func(n release.Name) bool { p := t.commit[n.Text]; return inEnd.Has(p) || h.Time(p) <= h.Time(end) })
	for _, choice := range []release.Names{earlier.Of(v.Product), lower.Of(v.Product), earlier.Of(""), t.renamed(earlier, v.Product)} {
		if found, ok := choice.Last(); ok {
			return found, true
		}
	}
	return release.Name{}, false
}

// renamed keeps the names whose way of tagging ended before a product's began.
func (t tags) renamed(names release.Names, product string) release.Names {
	began := index.Pos(t.history.Len())
	for _, n := range t.Of(product) {
		began = min(began, t.commit[n.Text])
	}
	current := map[string]bool{}
	for _, n := range t.Names {
		current[n.Product] = current[n.Product] || t.commit[n.Text] >= began
	}
	return names.Where(func(n release.Name) bool { return !current[n.Product] })
}

// latest returns the release that an untagged commit follows. Releases are often made on
// branches, so it is the newest of the line that left the commit's history last.
func (t tags) latest(product string, end index.Pos) (release.Name, bool) {
	inEnd := t.history.Ancestry(end)
	fork := forkPoints(t.history, inEnd)
	forkOf := func(n release.Name) index.Pos { return fork(t.commit[n.Text]) }
	before := t.Of(product).Where(func(n release.Name) bool {
		return n.Final() && forkOf(n) != index.None && (forkOf(n) != end || t.commit[n.Text] == end)
	})
	if len(before) == 0 {
		return release.Name{}, false
	}
	last := slices.MaxFunc(before, func(a, b release.Name) int { return int(forkOf(a) - forkOf(b)) })
	return before.Where(func(n release.Name) bool {
		// Where old lines are merged forward, one of those may have left last.
		return inEnd.Has(t.commit[n.Text]) || forkOf(n) == forkOf(last) && n.SameLine(last.Version)
	}).Last()
}
