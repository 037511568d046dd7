package audit

import (
	"cmp"
	"maps"
	"slices"
	"time"

	"github.com/git-easylink/git-easylink/index"
	"github.com/git-easylink/git-easylink/internal/record/finding"
	"github.com/git-easylink/git-easylink/internal/record/links"
	"github.com/git-easylink/git-easylink/internal/text/cite"
	"github.com/git-easylink/git-easylink/issues"
)

// Change is a commit with no issue, or those of one pull request.
type Change struct {
	Commits []index.Pos
	Pull    *Pull
	Reason  string // why it needs no issue, or ""
}

// commitsOfRange lists the commits that are audited, oldest first.
func (a *Audit) commitsOfRange() (commits []index.Pos) {
	for p := range index.Pos(a.History.Len()) {
		if a.inRange(p) && !a.History.IsMerge(p) && a.ctx.Err() == nil && a.scope.part.hasCommit(a.History.Commit(p)) {
			commits = append(commits, p)
		}
	}
	return commits
}

// gatherCommits gathers the links of the range, and the changes that have none or a false one.
func (a *Audit) gatherCommits() {
	commits := a.commitsOfRange()
	a.linkSet.Prepare(commits)
	var unlinked []index.Pos
	counted, linkedPulls := map[index.Pos]bool{}, map[index.Pos]bool{}
	for _, p := range commits {
		if a.ctx.Err() != nil {
			return
		}
		isNew := !counted[a.linkSet.Change(p)] && !a.holds(a.inStart, p)
		counted[a.linkSet.Change(p)] = true
		linked, inPart := a.gatherLinks(p, isNew)
		if linked && a.History.LandedBy(p) != index.None {
			_, merge := a.linkSet.PullOf(p)
			linkedPulls[merge] = merge != index.None
		}
		if !isNew || linked && !inPart {
			continue
		}
		if a.Totals.Commits++; linked {
			a.Totals.LinkedCommits++
		} else {
			unlinked = append(unlinked, p)
		}
	}
	a.Totals.Unstored = len(a.unstored)
	a.groupUnlinked(unlinked, a.cancelled(commits), linkedPulls)
}

// gatherLinks reports whether a commit is linked to an issue, and whether to one of the audited components.
func (a *Audit) gatherLinks(p index.Pos, isNew bool) (linked, inPart bool) {
	for _, link := range a.linkSet.OfCommit(p) {
		switch status := a.keyStatus(link); {
		case status == noIssue:
		case status == lacking:
			if isNew {
				a.unknown[link.Issue] = append(a.unknown[link.Issue], p)
			}
		case link.Relation != links.Mentions:
			linked, a.cited[link.Issue] = true, append(a.cited[link.Issue], link)
			inPart = inPart || a.hasIssue(a.issue(link.Issue))
			if status == unproven && isNew && !a.rules.Paths.coverAll(a.History.Commit(p)) {
				a.unstored[link.Issue] = true
			}
		}
	}
	for key, fix := range a.scope.inSubmodules {
		if fix.pointer == p {
			linked, inPart = true, inPart || a.hasIssue(a.issue(key))
		}
	}
	return linked, inPart
}

// keyStatus is what is known of a cited key.
type keyStatus int

const (
	known    keyStatus = iota
	unproven           // not stored, but the tracker may have it
	lacking            // the tracker has no such key
	noIssue            // a pull request, or a number that only looks like a reference
)

func (a *Audit) keyStatus(link links.Link) keyStatus {
	info, key := a.linkSet.Store.Info(), link.Issue
	synced := info.Syncs[key.Project()].Finished
	switch {
	case a.stored[key] != nil:
		return known
	case !info.Whole(key.Project()):
		return unproven
	case key.Project() == "" && (!info.Lacks(key) || link.Relation == links.Mentions):
		return noIssue
	case time.Unix(a.History.Time(link.Commit), 0).After(synced):
		return unproven
	}
	return lacking
}

// groupUnlinked folds what needs no issue, and makes one change of the rest of each pull request.
func (a *Audit) groupUnlinked(commits []index.Pos, cancelled, linkedPulls map[index.Pos]bool) {
	type group struct {
		merge  index.Pos
		reason string
	}
	reasons := map[index.Pos]string{}
	for _, p := range commits {
		switch _, title, merge := a.landing(p); {
		case a.ctx.Err() != nil:
			return
		case cancelled[a.linkSet.Change(p)]:
			reasons[p] = Undone
		case linkedPulls[merge]:
			reasons[p] = InLinkedPull
		default:
			reasons[p] = a.fold(a.History.Commit(p), title)
		}
	}
	// Only the commits that would be findings are worth reading.
	cosmetic := a.linkSet.Cosmetic(slices.DeleteFunc(slices.Clone(commits), func(p index.Pos) bool {
		return reasons[p] != "" || a.rules.Paths.exceptAny(a.History.Commit(p))
	}))
	groups := map[group]int{}
	for _, p := range commits {
		_, merge := a.linkSet.PullOf(p)
		reason := reasons[p]
		if cosmetic[p] {
			reason = Cosmetic
		}
		if at, known := groups[group{merge, reason}]; known && merge != index.None {
			a.Unlinked[at].Commits = append(a.Unlinked[at].Commits, p)
		} else {
			groups[group{merge, reason}], a.Unlinked = len(a.Unlinked), append(a.Unlinked, Change{[]index.Pos{p}, a.PullOf(p), reason})
		}
	}
}

// PullOf returns the pull request that landed a commit, or nil.
func (a *Audit) PullOf(p index.Pos) *Pull {
	number, title, _ := a.landing(p)
	if number == 0 {
		return nil
	}
	name, address := a.clone.Forge.PullRequest(number)
	return &Pull{number, name, title, webOnly(address)}
}

func (a *Audit) landing(p index.Pos) (number int, title string, merge index.Pos) {
	number, merge = a.linkSet.PullOf(p)
	if number == 0 {
		return 0, "", index.None
	}
	if merge != index.None {
		title = cite.Title(a.History.Commit(merge).Message)
	}
	return number, cmp.Or(title, cite.Title(a.History.Commit(p).Message)), merge
}

// cancelled returns the changes of the range that it also reverts or merges without their files, and those reverts.
func (a *Audit) cancelled(commits []index.Pos) map[index.Pos]bool {
	cancelled := map[index.Pos]bool{}
	for _, p := range slices.Backward(commits) {
		change := a.linkSet.Change(p)
		if cancelled[change] || a.ctx.Err() != nil {
			continue
		}
		undone := a.linkSet.Undoes(p)
		fresh := slices.DeleteFunc(slices.Clone(undone), func(target index.Pos) bool { return !a.holds(a.inEnd, target) || a.holds(a.inStart, target) })
		for _, target := range fresh {
			cancelled[a.linkSet.Change(target)] = true
		}
		cancelled[change] = len(fresh) > 0 && len(fresh) == len(undone) || a.isDropped(p)
	}
	return cancelled
}

// isDropped reports a commit that came into the range's history, and not into its files.
func (a *Audit) isDropped(p index.Pos) bool {
	if !slices.ContainsFunc(a.History.DroppedBy(p), a.inEnd.Has) {
		return false
	}
	var copies []links.Link
	for _, twin := range a.linkSet.Twins(p) {
		copies = append(copies, links.Link{Commit: twin, Relation: links.Fixes})
	}
	return !slices.ContainsFunc(a.linkSet.Timelines(copies), func(t links.Timeline) bool { return t.InEffect(a.inEnd.Has) })
}

// checkCommits reports the commits that have no link or a false one.
func (a *Audit) checkCommits() {
	mistyped := map[index.Pos]bool{}
	for _, key := range slices.SortedFunc(maps.Keys(a.unknown), issues.Key.Compare) {
		for _, p := range a.unknown[key] {
			mistyped[p] = true
		}
		if !a.onlyIgnoredPaths(a.unknown[key]) {
			a.report(a.suggest(Finding{Kind: finding.UnknownKey, issue: a.issue(key), commits: a.unknown[key]}, a.nearMisses(key)))
		}
	}
	for _, change := range a.Unlinked {
		switch commits := slices.DeleteFunc(slices.Clone(change.Commits), func(p index.Pos) bool { return mistyped[p] }); {
		case len(commits) == 0:
		case change.Reason == "":
			a.report(a.suggest(Finding{Kind: finding.NoIssue, commits: commits, Pull: change.Pull}, a.misspelled(commits[0])))
		default:
			a.foldAway("", commits, change.Reason)
		}
	}
	slices.SortStableFunc(a.Folded, func(x, y Folded) int { return cmp.Compare(a.History.Lookup(x.Commit), a.History.Lookup(y.Commit)) })
}

func (a *Audit) onlyIgnoredPaths(commits []index.Pos) bool {
	return len(a.rules.Paths) > 0 && a.all(commits, a.rules.Paths.coverAll)
}

// all reports some commits, each of which passes a test.
func (a *Audit) all(commits []index.Pos, test func(*index.Commit) bool) bool {
	return len(commits) > 0 && !slices.ContainsFunc(commits, func(p index.Pos) bool { return !test(a.History.Commit(p)) })
}
