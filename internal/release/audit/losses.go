package audit

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/git-easylink/git-easylink/index"
	"github.com/git-easylink/git-easylink/internal/patch"
	"github.com/git-easylink/git-easylink/internal/record/finding"
	"github.com/git-easylink/git-easylink/internal/record/links"
	"github.com/git-easylink/git-easylink/internal/release"
	"github.com/git-easylink/git-easylink/internal/text/cite"
	"github.com/git-easylink/git-easylink/issues"
)

// checkLosses looks for what the range's start had and its end lacks, though no commit of the range says so:
// work on the start's own branch that was never merged back or that the merge left out, and old fixes whose lines were taken out.
func (a *Audit) checkLosses(checked map[issues.Key]bool) error {
	if a.scope.start == index.None {
		return nil
	}
	undone, err := a.checker.Undone(a.ctx, a.inStart, a.inEnd, func(key issues.Key) bool { return !checked[key] })
	var unmerged []index.Pos
	isShared := a.sharedAllAlong()
	for p := range index.Pos(a.History.Len()) {
		if a.inStart.Has(p) && !isShared(p) && !a.History.IsMerge(p) && (a.inEnd.Has(p) || !slices.ContainsFunc(a.History.Twins(p), a.inEnd.Has)) &&
			a.scope.part.hasCommit(a.History.Commit(p)) {
			unmerged = append(unmerged, p)
		}
	}
	a.linkSet.Prepare(unmerged)
	keys, unlinked := map[issues.Key]bool{}, []index.Pos{}
	for _, p := range slices.Concat(undone, unmerged) {
		linked := slices.DeleteFunc(slices.Clone(a.linkSet.OfCommit(p)), func(l links.Link) bool { return l.Relation == links.Mentions || a.keyStatus(l) == noIssue })
		for _, link := range linked {
			keys[link.Issue] = true
		}
		if len(linked) == 0 && !a.holds(a.inEnd, p) && a.fold(a.History.Commit(p), "") == "" && !isAboutBuild(a.subject(p)) {
			unlinked = append(unlinked, p)
		}
	}
	maps.DeleteFunc(keys, func(key issues.Key, _ bool) bool { return checked[key] })
	a.eachIssue(slices.Collect(maps.Keys(keys)), func(issue *issues.Issue, f fixState) {
		if !a.checkWithdrawal(issue, f, false) && !a.checkLoss(issue, f) {
			a.checkWhole(issue, f, false)
		}
	})
	a.checkUnlinkedLosses(unlinked)
	return err
}

// sharedAllAlong tells the start's commits that no merge had to bring to the range's end, since a merge may leave a change out.
// Where the end is itself a merge, as of a branch for development, that holds for each of its sides.
func (a *Audit) sharedAllAlong() func(index.Pos) bool {
	var forks []func(index.Pos) bool
	for _, p := range a.History.Parents(a.inEnd.Tip) {
		for !a.inStart.Has(p) && len(a.History.Parents(p)) > 0 {
			p = a.History.Parents(p)[0]
		}
		if a.inStart.Has(p) {
			forks = append(forks, a.History.Ancestry(p).Has)
		}
	}
	return func(p index.Pos) bool {
		return a.inEnd.Has(p) && !slices.ContainsFunc(forks, func(has func(index.Pos) bool) bool { return !has(p) })
	}
}

// checkLoss reports a fix that was made for the release before on its own branch, and that the range's end lacks.
func (a *Audit) checkLoss(issue *issues.Issue, f fixState) bool {
	var lost []index.Pos
	for i, before := range f.atStart.Parts {
		if part := f.atEnd.Parts[i]; before.IsHeld() && !part.IsHeld() && part.State != release.Reverted && !before.Aside &&
			a.isMissed(before.Commit, part.Lacking && f.atEnd.State != release.Present) {
			lost = append(lost, before.Commit)
		}
	}
	if lost != nil && !a.onlyIgnoredPaths(lost) {
		a.report(Finding{Kind: finding.Lost, issue: issue, commits: lost, Detail: a.lossDetail()})
	}
	return lost != nil
}

// isMissed reports that the range's end could use a commit's change: its files have the text from before that or,
// if the record says that it lacks the fix, they do not show that the code has gone.
func (a *Audit) isMissed(p index.Pos, isLacking bool) bool {
	commit := a.History.Commit(p)
	if release.IsAside(commit, nil) || release.IsBookkeeping(commit) {
		return false
	}
	seen := a.linkSet.InFiles(links.Sought{Change: p, In: a.inEnd.Tip})[0]
	return seen.Is(patch.MostlyOut) || isLacking && (!seen.Is(patch.Readable) || seen.Is(patch.HasOldCode) && !seen.Is(patch.SomeIn))
}

// checkUnlinkedLosses goes by the files alone, since an old branch has many commits that only it needs.
func (a *Audit) checkUnlinkedLosses(commits []index.Pos) {
	var sought []links.Sought
	for _, p := range commits {
		sought = append(sought, links.Sought{Change: p, In: a.inEnd.Tip})
	}
	for i, seen := range a.linkSet.InFiles(sought...) {
		if p := commits[i]; seen.Is(patch.MostlyOut) && release.ChangesSource(a.History.Commit(p)) &&
			a.checker.Presence(a.checker.FixAt(p), a.inStart).State == release.Present {
			a.report(Finding{Kind: finding.Lost, commits: []index.Pos{p}, Detail: a.lossDetail()})
		}
	}
}

func (a *Audit) lossDetail() string {
	start, _, _ := strings.Cut(a.Range, "..")
	return start + " had it"
}

// checkWhole reports a fix of which the range's end has only a part: one that it is said to have, or of which it has lost some.
func (a *Audit) checkWhole(issue *issues.Issue, f fixState, isClaimed bool) {
	if detail, commits := a.partlyOf(issue, f, isClaimed); commits != nil {
		a.report(Finding{Kind: finding.Partly, issue: issue, commits: commits, Detail: detail})
	}
}

func (a *Audit) partlyOf(issue *issues.Issue, f fixState, isClaimed bool) (detail string, commits []index.Pos) {
	if f.atEnd.State != release.Partly {
		return "", nil
	}
	missed := slices.DeleteFunc(f.atEnd.Missed(), func(part release.Part) bool {
		return isClaimed && a.isAfterthought(issue, part) || !isClaimed && !a.isOversight(part)
	})
	if len(missed) == 0 && (!isClaimed || len(f.atEnd.Missed()) > 0) {
		return "", nil
	}
	var phrases []string
	for _, part := range missed {
		switch commits = append(commits, part.Timeline.Change); part.State {
		case release.Absent:
			phrases = append(phrases, fmt.Sprintf("lacks %.10s", a.History.ID(part.Timeline.Change)))
		case release.Reverted:
			phrases = append(phrases, fmt.Sprintf("%.10s took back %.10s", a.History.ID(part.TakenBy), a.History.ID(part.Timeline.Change)))
		}
	}
	if reason := a.checker.Reason(f.fix, f.atEnd); reason != "" {
		phrases = append(phrases, reason)
	}
	if commits == nil {
		commits = f.atEnd.Held()
	}
	return strings.Join(phrases, "; "), commits
}

// isOversight reports a part that the range takes out, unless the work on another issue does so: old code is edited all the time.
func (a *Audit) isOversight(part release.Part) bool {
	return a.inRange(part.TakenBy) && (len(a.linkSet.FixedBy(part.TakenBy)) == 0 || cite.SpeaksOfReverting(a.subject(part.TakenBy)))
}

// isAfterthought reports a commit that nobody could have put into the release, and that does not say that the fix had failed.
func (a *Audit) isAfterthought(issue *issues.Issue, part release.Part) bool {
	made := a.History.Time(part.Events[0].Commit)
	return part.State == release.Absent && !part.Retry && a.scope.isTagged && made > a.History.Time(a.scope.end) &&
		!issue.Resolved.IsZero() && made > issue.Resolved.Unix()
}
