// Package release tells what a revision holds: whether it has a fix, which releases and branches do, and what
// is left to backport. The packages below it audit a release and write its notes.
package release

import (
	"errors"
	"slices"
	"sync"

	"github.com/git-easylink/git-easylink/index"
	"github.com/git-easylink/git-easylink/internal/record/links"
	"github.com/git-easylink/git-easylink/internal/release/catalog"
	"github.com/git-easylink/git-easylink/issues"
)

// Checker answers for one history and one state of the record. It serves one goroutine.
type Checker struct {
	Links    *links.Set
	history  *index.History
	releases *catalog.Catalog

	mainline func() Revision // all the lines of development, with the files of the default branch
	losses   map[loss][]index.Pos
}

// NewChecker returns a checker of the link set's history. Only Shipping, Contains and Backports need the releases.
func NewChecker(linkSet *links.Set, releases *catalog.Catalog) *Checker {
	h := linkSet.History
	mainline := sync.OnceValue(func() Revision {
		tips := slices.DeleteFunc(h.Mainlines(), func(tip index.Pos) bool { return !h.OnDefault(tip) && linkSet.IsImported(tip) })
		tip := tips[0]
		for _, branch := range h.Branches() {
			if branch.Default {
				tip = branch.Commit
			}
		}
		return Revision{tip, h.Ancestry(tips...).Has}
	})
	return &Checker{Links: linkSet, history: h, releases: releases, mainline: mainline, losses: map[loss][]index.Pos{}}
}

// Ready refuses a store on which an audit would be all false findings.
func Ready(info issues.Info) error {
	switch {
	case !info.Synced().IsZero() || !info.Imported.IsZero() && info.Count() > 0:
		return nil
	case len(info.Syncs) > 0:
		return errors.New("the first sync has not finished, so the audit cannot be trusted; run 'git easylink sync'")
	}
	return errors.New("the issues were never synced, so there is nothing to audit against; " +
		"run 'git easylink init' and 'git easylink sync', or 'git easylink import FILE'")
}

// OnDefault tells what the default branch has of a fix.
func (c *Checker) OnDefault(fix Fix) Presence { return c.Presence(fix, c.Default()) }

// Default is the revision of the default branch.
func (c *Checker) Default() Revision { return Revision{c.mainline().Tip, c.history.OnDefault} }

// Landed lists the commits that fix an issue on the default branch, or else in a tag. A proposal on a branch is no fix yet.
func (c *Checker) Landed(issue *issues.Issue) []index.Pos {
	fix := c.FixOf(issue)
	if len(fix.Changes) == 0 {
		return nil
	}
	return c.Landing(fix).Held()
}

// Landing tells what the default branch has of a fix, or else what the tags have.
func (c *Checker) Landing(fix Fix) Presence {
	presence := c.OnDefault(fix)
	if presence.State != Absent {
		return presence
	}
	var tips []index.Pos
	for _, tag := range c.history.Tags() {
		tips = append(tips, tag.Commit)
	}
	return c.Presence(fix, Revision{index.None, c.history.Ancestry(tips...).Has})
}
