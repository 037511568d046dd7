package release

import (
	"slices"

	"github.com/git-easylink/git-easylink/index"
	"github.com/git-easylink/git-easylink/internal/release/catalog"
)

// Shipping is where a fix that is on record has got to. Each list of releases has the first of each line, in version order.
type Shipping struct {
	Releases   []string    `json:"releases"`              // those with the whole fix
	AllFrom    string      `json:"all_from,omitempty"`    // one of them, if it starts a line and every later release has the fix too
	PartlyIn   []string    `json:"partly_in,omitempty"`   // those with only some of it
	RevertedIn []string    `json:"reverted_in,omitempty"` // those without it after a release that had it
	Branches   []BranchFix `json:"branches,omitempty"`    // the maintained ones, and the default branch last
}

// BranchFix is what a branch has of a fix.
type BranchFix struct {
	Branch   string `json:"branch"`
	State    State  `json:"state"`
	Released bool   `json:"released"` // it has the fix, and so has a release of its line
}

// Shipping tells which releases and branches have a fix.
func (c *Checker) Shipping(fix Fix) *Shipping {
	s := &Shipping{Releases: []string{}}
	if len(fix.Changes) == 0 {
		return s
	}
	h := c.history
	var paths []string
	for _, change := range fix.Changes {
		paths = append(paths, h.Commit(change.Change).Paths()...)
	}
	product := c.releases.ProductOf(paths)
	branches := slices.DeleteFunc(c.releases.Branches(), func(b catalog.Branch) bool { return !b.Maintained || !b.Default && b.Product != product })
	states := c.states(fix, c.releases.Of(product), branches)
	firsts := func(wanted func(index.Pos) bool) ([]catalog.Release, []string) {
		found, names := c.releases.FirstOfEachLine(product, wanted), []string{}
		for _, r := range found {
			names = append(names, r.Text)
		}
		return found, names
	}
	var whole []catalog.Release
	whole, s.Releases = firsts(func(tip index.Pos) bool { return states[tip] == Present })
	_, s.PartlyIn = firsts(func(tip index.Pos) bool { return states[tip] == Partly })
	_, s.RevertedIn = firsts(func(tip index.Pos) bool {
		return states[tip] == Reverted && slices.ContainsFunc(whole, func(r catalog.Release) bool { return h.IsAncestor(r.Commit, tip) })
	})
	s.AllFrom = allFrom(c.releases.Of(product), states)
	for _, branch := range branches {
		// A release of the default branch may be tagged on a branch of its own, which then starts after the fix.
		isOurs := func(r catalog.Release) bool {
			if branch.Line != "" {
				return r.OnLine(branch.Line)
			}
			return slices.ContainsFunc(fix.Changes, func(change Change) bool {
				return h.IsAncestor(change.Last(c.amongMany(branch.Commit).Has, true), r.Commit)
			})
		}
		state := states[branch.Commit]
		s.Branches = append(s.Branches, BranchFix{branch.Name, state, state == Present && slices.ContainsFunc(whole, isOurs)})
	}
	return s
}

// allFrom names the first release of the earliest line from which on every final release has the fix.
func allFrom(releases []catalog.Release, states map[index.Pos]State) (name string) {
	finals := slices.DeleteFunc(slices.Clone(releases), func(r catalog.Release) bool { return !r.Final() })
	for i := len(finals) - 1; i >= 0 && states[finals[i].Commit] == Present; i-- {
		if i == 0 || finals[i-1].Line() != finals[i].Line() {
			name = finals[i].Text
		}
	}
	return name
}

// amongMany is At for one of hundreds of commits, which are asked about the same few ancestors.
func (c *Checker) amongMany(tip index.Pos) Revision {
	return Revision{tip, func(p index.Pos) bool { return c.Links.Descendants(p).Has(tip) }}
}

// states tells how much of a fix each release and branch has. Of a long run of a line's releases that are alike on
// record, the files of the first and the last stand for the others, if they agree.
func (c *Checker) states(fix Fix, releases []catalog.Release, branches []catalog.Branch) map[index.Pos]State {
	const shortRun = 4
	var runs [][]Revision
	var last string
	for _, release := range releases {
		r := c.amongMany(release.Commit)
		if run := release.Line() + string(c.Presence(fix, Revision{index.None, r.Has}).State); run != last {
			runs, last = append(runs, nil), run
		}
		runs[len(runs)-1] = append(runs[len(runs)-1], r)
	}
	for _, branch := range branches {
		runs = append(runs, []Revision{c.amongMany(branch.Commit)})
	}
	states := map[index.Pos]State{}
	check := func(revisions []Revision) {
		c.Prepare([]Fix{fix}, revisions...)
		for _, r := range revisions {
			states[r.Tip] = c.Presence(fix, r).State
		}
	}
	var ends, between []Revision
	for _, run := range runs {
		if len(run) > shortRun {
			run = []Revision{run[0], run[len(run)-1]}
		}
		ends = append(ends, run...)
	}
	check(ends)
	for _, run := range runs {
		for _, r := range run {
			if state := states[run[0].Tip]; states[r.Tip] == "" && state == states[run[len(run)-1].Tip] {
				states[r.Tip] = state
			} else if states[r.Tip] == "" {
				between = append(between, r)
			}
		}
	}
	check(between)
	return states
}
