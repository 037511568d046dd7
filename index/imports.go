package index

import (
	"slices"
	"strings"
	"sync"
)

// lineage is the commits that descend from the one which the default branch's first parents lead back to.
type lineage struct {
	once sync.Once
	has  func(Pos) bool
}

func (h *History) isOfOurLineage(p Pos) bool {
	h.refs.lineage.once.Do(func() {
		root, roots := None, 0
		for p := range Pos(h.Len()) {
			if h.graph.firstParent(p) == None {
				roots++
			}
		}
		for _, branch := range h.Branches() {
			for p := branch.Commit; roots > 1 && branch.Default && p != None; p = h.graph.firstParent(p) {
				root = p
			}
		}
		if h.refs.lineage.has = func(Pos) bool { return true }; root != None {
			h.refs.lineage.has = h.Descendants(root).Has
		}
	})
	return h.refs.lineage.has(p)
}

// ImportedFrom reports a commit of another repository's history, as a subtree or a second remote brings it.
// The source is that repository, if the merge which brought the commit names it.
func (h *History) ImportedFrom(p Pos) (source string, imported bool) {
	if h.isOfOurLineage(p) {
		return "", false
	}
	join := h.LandedBy(p)
	for join != None && !h.isOfOurLineage(join) {
		join = h.LandedBy(join)
	}
	if join == None { // a branch of ours may start from nothing too, as one for a web site does
		return "", !slices.ContainsFunc(h.Branches(), func(branch Ref) bool { return h.IsAncestor(p, branch.Commit) })
	}
	// Someone may have started afresh, and then pulled our history in.
	subject, _, _ := strings.Cut(h.Commit(join).Message, "\n")
	_, source, _ = strings.Cut(subject, " of ")
	source, _, _ = strings.Cut(source, " ")
	return source, !strings.Contains(subject, "'origin/")
}

// isForeignTag reports a tag of another repository. One that was left behind when our history was rewritten has twins in it.
func (h *History) isForeignTag(p Pos) bool {
	const looked = 20 // commits, since a release's own last few are on no branch
	if _, imported := h.ImportedFrom(p); !imported {
		return false
	}
	for range looked {
		if slices.ContainsFunc(h.Twins(p), h.isOfOurLineage) {
			return false
		}
		if p = h.graph.firstParent(p); p == None {
			break
		}
	}
	return true
}
