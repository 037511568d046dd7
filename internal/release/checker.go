// Package release tells what a revision holds: whether it has a fix, which releases and branches do, and what
// is left to backport. The packages below it audit a release and write its notes.
package release

import (
	"errors"

	"github.com/git-easylink/git-easylink/index"
	"github.com/git-easylink/git-easylink/internal/record/links"
	"github.com/git-easylink/git-easylink/internal/release/catalog"
	"github.com/git-easylink/git-easylink/issues"
)

// Checker answers for one history and one state of the record.
type Checker struct {
	Links    *links.Set
	history  *index.History
	releases *catalog.Catalog
}

// NewChecker returns a checker of the link set's history.
func NewChecker(linkSet *links.Set, releases *catalog.Catalog) *Checker {
	return &Checker{Links: linkSet, history: linkSet.History, releases: releases}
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

// Landed lists the commits that fix an issue on the default branch, or else in a tag. A proposal on a branch is no fix yet.
func Landed(s *links.Set, issue *issues.Issue) []index.Pos {
	timelines := s.FixOf(issue)
	if len(timelines) == 0 {
		return nil
	}
	presence := s.PresenceIn(timelines, s.History.OnDefault)
	if presence.State != links.Absent {
		return presence.Commits
	}
	var tips []index.Pos
	for _, tag := range s.History.Tags() {
		tips = append(tips, tag.Commit)
	}
	return s.PresenceIn(timelines, s.History.Ancestry(tips...).Has).Commits
}
