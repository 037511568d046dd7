package audit

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/git-easylink/git-easylink/index"
	"github.com/git-easylink/git-easylink/internal/patch"
	"github.com/git-easylink/git-easylink/internal/record/finding"
	"github.com/git-easylink/git-easylink/internal/record/links"
	"github.com/git-easylink/git-easylink/internal/release"
	"github.com/git-easylink/git-easylink/issues"
)

// checkIssue holds what became of an issue's fix against what the tracker says.
func (a *Audit) checkIssue(issue *issues.Issue, f fixState) {
	planned, outcome := a.isPlanned(issue), issue.Outcome()
	if !planned && a.onlyIgnoredPaths(slices.Concat(f.shipped, f.withdrawn)) {
		a.foldAway(issue.Key, slices.Concat(f.shipped, f.withdrawn), Ignored)
		return
	}
	// An issue whose source gave no state counts as fixed by the version that it names.
	claimed := planned && outcome != issues.Open && outcome != issues.Declined && !hasLabel(issue, a.rules.Labels)
	reverted := a.checkWithdrawal(issue, f, claimed)
	if claimed {
		a.checkClaim(issue, f)
	}
	if outcome == issues.Unknown && a.stored[issue.Key] != nil && !hasLabel(issue, a.rules.Labels) {
		a.stateless = append(a.stateless, issue.Key)
	}
	if claimed && !f.inEffect() || !a.checkLoss(issue, f) {
		a.checkWhole(issue, f, claimed || outcome == issues.Fixed && len(issue.FixVersions) == 0 && len(f.shipped) > 0)
	}
	onlyTests := a.all(f.shipped, release.ChangesOnlyTests) && !release.WantsTests(issue)
	switch {
	case outcome == issues.Open && onlyTests && !planned:
		a.foldAway(issue.Key, f.shipped, "only a test for an open issue")
		return
	case outcome == issues.Open && len(f.shipped) > 0 && !onlyTests:
		a.report(Finding{Kind: finding.StillOpen, issue: issue, commits: f.shipped, Detail: "shipped in the range" + f.where})
	case outcome == issues.Open && planned && len(f.earlier) > 0:
		a.report(Finding{Kind: finding.StillOpen, issue: issue, commits: f.earlier, Detail: "shipped before the range"})
	case outcome == issues.Open && planned && !reverted:
		a.report(Finding{Kind: finding.StillOpen, issue: issue, Detail: "planned for this version"})
	case outcome == issues.Declined && planned:
		a.report(Finding{Kind: finding.NotAFix, issue: issue, commits: f.shipped})
	}
	if len(f.shipped) > 0 && !planned {
		a.checkVersion(issue, f)
	}
}

func (a *Audit) foldAway(key issues.Key, commits []index.Pos, reason string) {
	for _, id := range a.Name(commits...) {
		a.Folded = append(a.Folded, Folded{id, key, reason})
	}
}

// checkWithdrawal reports a fix that the range took out, or that the release is said to have and has lost before.
func (a *Audit) checkWithdrawal(issue *issues.Issue, f fixState, isClaimed bool) bool {
	reverted := !f.inEffect() && (f.undoneInRange || isClaimed && len(f.withdrawn) > 0)
	if reverted && (isClaimed || !a.onlyIgnoredPaths(f.withdrawn)) {
		a.report(Finding{Kind: finding.Reverted, issue: issue, commits: f.withdrawn, Detail: a.withdrawal(f)})
	}
	return reverted
}

func (a *Audit) withdrawal(f fixState) string {
	switch first := a.History.Release(f.withdrawn[0]); {
	case f.where != "":
		return "undone" + f.where
	case f.wasInStart && first != "":
		return "an earlier fix was withdrawn; it first shipped in " + first
	case f.wasInStart:
		return "an earlier fix was withdrawn"
	case f.undoneInRange:
		return "applied and undone before the release"
	}
	return "undone before the range began"
}

// checkClaim looks for the fix of an issue that the tracker calls fixed in this version.
func (a *Audit) checkClaim(issue *issues.Issue, f fixState) {
	a.Totals.FixedIssues++
	switch {
	case a.isFixed(issue):
		a.Totals.LinkedIssues++
	case len(f.withdrawn) > 0:
	case a.settleOnOwnBranch(issue, f.elsewhere):
		a.Totals.LinkedIssues++
	case len(f.elsewhere) > 0:
		detail := "in no release yet"
		if first := a.History.Release(f.elsewhere[0]); first != "" {
			detail = "first released in " + first
		}
		if len(f.droppedBy) > 0 {
			detail = fmt.Sprintf("the merge %.10s brought in none of its change", a.History.ID(f.droppedBy[0]))
		}
		detail = cmp.Or(a.checker.Reason(f.fix, f.atEnd), detail)
		a.report(Finding{Kind: finding.NotInRange, issue: issue, commits: f.elsewhere, Detail: detail})
	case a.settleInSibling(issue), slices.ContainsFunc(a.family(issue), a.isFixed):
		a.Totals.LinkedIssues++
	default:
		a.report(Finding{Kind: finding.NoCommit, issue: issue, Next: a.nextStep(issue)})
	}
}

// settleOnOwnBranch reports a fix that was made on a branch with a history and files of its own, as a web site has, and notes it.
func (a *Audit) settleOnOwnBranch(issue *issues.Issue, commits []index.Pos) bool {
	h := a.History
	mayBelong := func(p index.Pos) bool {
		root := p
		for len(h.Parents(root)) > 0 && !a.inEnd.Has(root) {
			root = h.Parents(root)[0]
		}
		return a.inEnd.Has(root) || h.OnDefault(p) || h.Release(p) != "" || a.linkSet.InFiles(links.Sought{Change: p, In: a.inEnd.Tip})[0].Is(patch.HasOldCode)
	}
	if len(commits) == 0 || slices.ContainsFunc(commits, mayBelong) {
		return false
	}
	for _, branch := range h.Branches() {
		if h.IsAncestor(commits[0], branch.Commit) {
			a.Siblings = append(a.Siblings, SiblingFix{a.issueInfo(issue), branch.Name, links.IDs(h, commits)})
			return true
		}
	}
	return false
}

// settleInSibling reports whether another repository has the fix of an issue that has none here, and notes it.
func (a *Audit) settleInSibling(issue *issues.Issue) bool {
	if a.clone.FixInSibling == nil {
		return false
	}
	repository, commits := a.clone.FixInSibling(issue)
	if commits != nil {
		a.Siblings = append(a.Siblings, SiblingFix{a.issueInfo(issue), repository, commits})
	}
	return commits != nil
}

// nextStep says what to try for an issue with no commit.
func (a *Audit) nextStep(issue *issues.Issue) string {
	name := commandName(issue.Key)
	for _, d := range a.linkSet.LostOf(issue.Key) {
		if successor := a.linkSet.Successor(d); successor != index.None {
			return fmt.Sprintf("Its linked commit is gone; if %.10s took its place, run git easylink link %s %.10[1]s.", a.History.ID(successor), name)
		}
	}
	for _, relation := range issue.Related {
		other := a.stored[relation.Key]
		if other == nil || relation.Kind() != issues.Duplicate && relation.Kind() != issues.Clone {
			continue
		}
		if theirs := a.fixState(other); theirs.inEffect() {
			id := a.History.ID(slices.Concat(theirs.shipped, theirs.earlier)[0])
			return fmt.Sprintf("The tracker ties it to %s; if that one's fix is also this one's, run git easylink link %s %.10s.", other.Key, name, id)
		}
	}
	for _, link := range a.linkSet.OfIssue(issue) {
		if link.Relation == links.Mentions {
			return fmt.Sprintf("%.10s mentions it; if that is the fix, run git easylink link %s %.10[1]s.", a.History.ID(link.Commit), name)
		}
	}
	return fmt.Sprintf("Try git easylink find %s, or find --text with its symptom. If it needed no commit here, run git easylink waive %[1]s -m REASON.", name)
}

// commandName spells a key for a shell, which would take "#12" for a comment.
func commandName(key issues.Key) string { return strings.TrimPrefix(string(key), "#") }

// isPlainlyLinked reports a fixed issue with a fix on record. With no release to look in, no patch could make that a finding.
func (a *Audit) isPlainlyLinked(issue *issues.Issue) bool {
	return issue.Outcome() == issues.Fixed && a.hasIssue(issue) && !hasLabel(issue, a.rules.Labels) &&
		slices.ContainsFunc(a.linkSet.FixesOf(issue), func(p index.Pos) bool { return a.scope.part.hasCommit(a.History.Commit(p)) })
}

func (a *Audit) isFixed(issue *issues.Issue) bool {
	f := a.fixState(issue)
	return f.inEffect() || a.scope.unlinked && len(f.elsewhere) > 0
}

// family lists the issues whose commits may stand for an issue's: its sub-tasks, or the task that it is part of.
func (a *Audit) family(issue *issues.Issue) []*issues.Issue {
	if parent := a.parent(issue); parent != nil {
		return append(slices.Clip(a.subTasks[issue.Key]), parent)
	}
	return a.subTasks[issue.Key]
}

// parent returns the task that an issue is a sub-task of, or nil. An epic is too wide to speak for its stories.
func (a *Audit) parent(issue *issues.Issue) *issues.Issue {
	if issue.Parent == "" || strings.EqualFold(a.issue(issue.Parent).Type, "epic") {
		return nil
	}
	return a.issue(issue.Parent)
}

// checkVersion looks at a shipped issue that lacks the audited version.
func (a *Audit) checkVersion(issue *issues.Issue, f fixState) {
	versions := issue.FixVersions
	if parent := a.parent(issue); parent != nil && len(versions) == 0 {
		versions = parent.FixVersions
	}
	// A fix that was ported by hand has no twin, yet the previous release had it.
	portedBefore := slices.ContainsFunc(f.elsewhere, func(p index.Pos) bool { return a.holds(a.inStart, p) })
	// An open issue gets its version when it is resolved.
	unset := len(versions) == 0 && issue.Outcome() == issues.Open
	// As in "APP-9 Mend the test of APP-1", long after APP-1 shipped.
	onlyNamed := len(f.earlier) > 0 && !slices.ContainsFunc(f.shipped, func(p index.Pos) bool { return !a.isLedByAnother(p, issue.Key) })
	if len(a.scope.Versions) == 0 || a.stored[issue.Key] == nil || overlap(versions, a.scope.Versions) || anyIn(versions, a.scope.passed) ||
		portedBefore || unset || onlyNamed {
		return
	}
	// A test is mended long after its fix, or comes ahead of it, and neither changes what the release does.
	followUp := a.isFollowUp(issue, f)
	if a.all(f.shipped, release.ChangesOnlyTests) && (!release.WantsTests(issue) || followUp || anyIn(versions, a.scope.older)) {
		a.foldAway(issue.Key, f.shipped, "only a test for an issue of another version")
		return
	}
	detail := "has no version"
	if len(versions) > 0 {
		detail = "has " + nameSome(versions)
	}
	if followUp {
		detail += fmt.Sprintf("; follows up a fix that shipped in %s", cmp.Or(a.History.Release(f.earlier[0]), "an earlier release"))
	}
	a.report(Finding{Kind: finding.WrongVersion, issue: issue, commits: f.shipped, Detail: detail, FollowUp: followUp})
}

// isOnlyOfCopies reports an issue such as "Backport APP-1 to 1.0", which has the range's commits only through their twins.
func (a *Audit) isOnlyOfCopies(issue *issues.Issue, f fixState) bool {
	return !a.isPlanned(issue) && len(f.shipped) > 0 && len(f.withdrawn) == 0 &&
		!slices.ContainsFunc(f.shipped, func(p index.Pos) bool {
			return !a.isLedByAnother(p, issue.Key) || a.linkSet.Names(p, issue.Key) || len(a.linkSet.Twins(p)) == 1 || a.linkSet.Names(a.linkSet.Change(p), issue.Key)
		})
}

// isLedByAnother reports a commit whose first link is the fix of another issue.
func (a *Audit) isLedByAnother(p index.Pos, key issues.Key) bool {
	linked := a.linkSet.OfCommit(p)
	return len(linked) > 0 && linked[0].Issue != key && linked[0].Relation.IsFix()
}
