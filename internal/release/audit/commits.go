package audit

import (
	"maps"
	"slices"
	"time"

	"github.com/git-easylink/git-easylink/index"
	"github.com/git-easylink/git-easylink/internal/record/links"
	"github.com/git-easylink/git-easylink/internal/release/finding"
	"github.com/git-easylink/git-easylink/issues"
)

// checkCommits gathers the links of the range, and reports the commits that have none or a false one.
func (a *auditor) checkCommits() {
	h := a.history
	var unlinked []index.Pos
	unknown, unstored, counted := map[issues.Key][]index.Pos{}, map[issues.Key]bool{}, map[index.Pos]bool{}
	for p := range index.Pos(h.Len()) {
		if !a.inRange(p) || h.IsMerge(p) {
			continue
		}
		isNew := !counted[h.Change(p)] && !a.holds(a.inStart, p)
		counted[h.Change(p)] = true
		var linked, mistyped bool
		for _, link := range a.linkSet.OfCommit(p) {
			switch status := a.keyStatus(link); {
			case status == noIssue:
			case status == lacking:
				if mistyped = true; isNew {
					unknown[link.Issue] = append(unknown[link.Issue], p)
				}
			case link.Relation != links.Mentions:
				linked, a.cited[link.Issue] = true, append(a.cited[link.Issue], link)
				if status == unproven && isNew {
					unstored[link.Issue] = true
				}
			}
		}
		if !isNew {
			continue
		}
		if a.Totals.Commits++; linked {
			a.Totals.LinkedCommits++
		} else if !mistyped {
			unlinked = append(unlinked, p)
		}
	}
	a.Totals.Unstored = len(unstored)
	for _, key := range slices.SortedFunc(maps.Keys(unknown), issues.Key.Compare) {
		a.report(a.suggest(&Finding{Kind: finding.UnknownKey, Issue: a.issue(key), Commits: unknown[key]}, a.nearMisses(key)))
	}
	a.checkUnlinked(unlinked)
}

// keyStatus is what is known of a cited key.
type keyStatus int

const (
	known    keyStatus = iota
	unproven           // not stored, but the tracker may have it
	lacking            // the tracker has no such key
	noIssue            // a pull request, or a number that only looks like a reference
)

func (a *auditor) keyStatus(link links.Link) keyStatus {
	info, key := a.linkSet.Store.Info(), link.Issue
	synced := info.Syncs[key.Project()].Finished
	switch {
	case a.stored[key] != nil:
		return known
	case !info.Whole(key.Project()):
		return unproven
	case key.Project() == "" && (!info.Lacks(key) || link.Relation == links.Mentions):
		return noIssue
	case time.Unix(a.history.Time(link.Commit), 0).After(synced):
		return unproven
	}
	return lacking
}

func (a *auditor) checkUnlinked(commits []index.Pos) {
	cancelled := a.cancelled(commits)
	for _, p := range commits {
		reason := a.rules.fold(a.history.Commit(p))
		if cancelled[a.history.Change(p)] {
			reason = "undone within the range"
		}
		if reason != "" {
			a.Folded = append(a.Folded, Folded{p, reason})
		} else {
			a.report(a.suggest(&Finding{Kind: finding.NoIssue, Commits: []index.Pos{p}}, a.misspelled(p)))
		}
	}
}

// cancelled returns the changes that a revert among them cancels, and those reverts.
func (a *auditor) cancelled(commits []index.Pos) map[index.Pos]bool {
	h, cancelled := a.history, map[index.Pos]bool{}
	for _, p := range commits {
		cancelled[h.Change(p)] = false
	}
	for _, p := range slices.Backward(commits) {
		if cancelled[h.Change(p)] {
			continue
		}
		for _, undone := range a.linkSet.Undoes(p) {
			if _, among := cancelled[h.Change(undone)]; among {
				cancelled[h.Change(p)], cancelled[h.Change(undone)] = true, true
			}
		}
	}
	return cancelled
}
