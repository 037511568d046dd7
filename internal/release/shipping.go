package release

import (
	"slices"

	"github.com/git-easylink/git-easylink/index"
	"github.com/git-easylink/git-easylink/internal/record/links"
	"github.com/git-easylink/git-easylink/internal/release/catalog"
)

// Shipping is where a fix that is on record has got to. Each list of releases has the first of each line, in version order.
type Shipping struct {
	Releases   []string    `json:"releases"`              // those with the whole fix
	PartlyIn   []string    `json:"partly_in,omitempty"`   // those with only some of it
	RevertedIn []string    `json:"reverted_in,omitempty"` // those without it after a release that had it
	Branches   []BranchFix `json:"branches,omitempty"`    // the maintained ones, and the default branch last
}

// BranchFix is what a branch has of a fix.
type BranchFix struct {
	Branch   string      `json:"branch"`
	State    links.State `json:"state"`
	Released bool        `json:"released"` // it has the fix, and so has a release of its line
}

// Shipping tells which releases and branches have a fix.
func (c *Checker) Shipping(timelines []links.Timeline) *Shipping {
	s := &Shipping{Releases: []string{}}
	if len(timelines) == 0 {
		return s
	}
	h, releases, stateAt := c.history, c.releases, statesOf(c.Links, timelines)
	var paths []string
	for _, t := range timelines {
		for _, file := range h.Commit(t.Change).Files {
			paths = append(paths, file.Path)
		}
	}
	product := releases.ProductOf(paths)
	firsts := func(wanted func(index.Pos) bool) ([]catalog.Release, []string) {
		found, names := releases.FirstOfEachLine(product, wanted), []string{}
		for _, r := range found {
			names = append(names, r.Text)
		}
		return found, names
	}
	var whole []catalog.Release
	whole, s.Releases = firsts(func(tip index.Pos) bool { return stateAt(tip) == links.Present })
	_, s.PartlyIn = firsts(func(tip index.Pos) bool { return stateAt(tip) == links.Partly })
	_, s.RevertedIn = firsts(func(tip index.Pos) bool {
		return stateAt(tip) == links.Reverted && slices.ContainsFunc(whole, func(r catalog.Release) bool { return h.IsAncestor(r.Commit, tip) })
	})
	for _, branch := range releases.Branches() {
		if !branch.Maintained || !branch.Default && branch.Product != product {
			continue
		}
		// A release of the default branch may be tagged on a branch of its own, which then starts after the fix.
		isOurs := func(r catalog.Release) bool {
			if branch.Line != "" {
				return r.OnLine(branch.Line)
			}
			return slices.ContainsFunc(timelines, func(t links.Timeline) bool {
				p := t.Last(func(p index.Pos) bool { return h.IsAncestor(p, branch.Commit) }, true)
				return h.IsAncestor(p, r.Commit)
			})
		}
		state := stateAt(branch.Commit)
		s.Branches = append(s.Branches, BranchFix{branch.Name, state, state == links.Present && slices.ContainsFunc(whole, isOurs)})
	}
	return s
}

// statesOf returns a function that tells how much of a fix a commit has, and is quick for hundreds of commits.
func statesOf(linkSet *links.Set, timelines []links.Timeline) func(tip index.Pos) links.State {
	states := map[index.Pos]links.State{}
	return func(tip index.Pos) links.State {
		if states[tip] == "" {
			states[tip] = linkSet.PresenceIn(timelines, func(p index.Pos) bool { return linkSet.Descendants(p).Has(tip) }).State
		}
		return states[tip]
	}
}
