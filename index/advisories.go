package index

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"github.com/git-easylink/git-easylink/internal/text/cite"
	"github.com/git-easylink/git-easylink/internal/text/paths"
)

func advisoryTerm(id string) uint32 { return nameTerms | uint32(hashOf(id)) }

// NamingAdvisory lists, oldest first, the commits whose message has an advisory's id.
func (h *History) NamingAdvisory(id string) []Pos {
	return slices.DeleteFunc(h.graph.posted(advisoryTerm(id)), func(p Pos) bool { return !hasAdvisory(h.Commit(p).Message, id) })
}

func hasAdvisory(text, id string) bool {
	for found := range cite.Advisories(text) {
		if found.ID == id {
			return true
		}
	}
	return false
}

// Naming is a commit that has an advisory's id: in its message or, if there is a Path, in a line that it adds.
type Naming struct {
	Commit  Pos
	Path    string
	Entry   string // the paragraph or the item of a list that has the id
	Version string // in a change log, that of the heading above it; "" for none
}

// Phrase says where the id is.
func (n Naming) Phrase() string {
	switch {
	case n.Path == "":
		return "its message names the advisory"
	case n.Version == "":
		return "adds the advisory's id to " + n.Path
	}
	return fmt.Sprintf("adds the advisory's id to %s, under %s", n.Path, n.Version)
}

const mostNamings = 60

// Namings lists, oldest first, the commits that have any of the ids in a text.
func (h *History) Namings(ctx context.Context, ids string) ([]Naming, error) {
	var known []string
	for id := range cite.Advisories(ids) {
		known = append(known, id.ID)
	}
	found, err := h.addingAdvisory(ctx, known)
	for _, id := range known {
		for _, p := range h.NamingAdvisory(id) {
			found = append(found, Naming{Commit: p})
		}
	}
	slices.SortFunc(found, compareNamings)
	found = slices.Compact(found)
	return found[:min(len(found), mostNamings)], err
}

func compareNamings(a, b Naming) int {
	return cmp.Or(cmp.Compare(a.Commit, b.Commit), cmp.Compare(a.Path, b.Path))
}

// PointedRelease is the version under which a change log first had an id, or else the first release of the first commit to name it, or "".
func (h *History) PointedRelease(namings []Naming) string {
	if len(namings) == 0 {
		return ""
	}
	first := namings[max(0, slices.IndexFunc(namings, func(n Naming) bool { return paths.IsReleaseNote(n.Path) }))]
	return cmp.Or(first.Version, h.Release(first.Commit))
}
