package audit

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/git-easylink/git-easylink/index"
	"github.com/git-easylink/git-easylink/internal/record/links"
	"github.com/git-easylink/git-easylink/internal/release/finding"
	"github.com/git-easylink/git-easylink/issues"
)

// auditor is one run of Check.
type auditor struct {
	*Report
	linkSet *links.Set
	history *index.History
	rules   Rules

	inStart, inEnd index.CommitSet

	stored    map[issues.Key]*issues.Issue // without bodies
	subTasks  map[issues.Key][]*issues.Issue
	cited     map[issues.Key][]links.Link // the links of the range's commits
	fixStates map[issues.Key]fixState
}

// Check audits what is on record, and guesses nothing.
func Check(linkSet *links.Set, scope *Scope, rules Rules) (*Report, error) {
	h := linkSet.History
	a := &auditor{
		Report: &Report{Scope: scope, History: h}, linkSet: linkSet, history: h, rules: rules,
		inStart: h.Ancestry(scope.start), inEnd: h.Ancestry(scope.end),
		stored: map[issues.Key]*issues.Issue{}, subTasks: map[issues.Key][]*issues.Issue{},
		cited: map[issues.Key][]links.Link{}, fixStates: map[issues.Key]fixState{},
	}
	var planned []issues.Key
	for issue, err := range linkSet.Store.All() {
		if err != nil {
			return nil, err
		}
		if a.stored[issue.Key] = issue; issue.Parent != "" {
			a.subTasks[issue.Parent] = append(a.subTasks[issue.Parent], issue)
		}
		if a.isPlanned(issue) {
			planned = append(planned, issue.Key)
		}
	}
	a.checkCommits()
	keys := slices.AppendSeq(planned, maps.Keys(a.cited))
	slices.SortFunc(keys, issues.Key.Compare)
	for _, key := range slices.Compact(keys) {
		a.checkIssue(a.issue(key))
	}
	a.warn()
	a.sort()
	return a.Report, linkSet.Err()
}

func (a *auditor) inRange(p index.Pos) bool { return a.inEnd.Has(p) && !a.inStart.Has(p) }

func (a *auditor) issue(key issues.Key) *issues.Issue {
	return cmp.Or(a.stored[key], &issues.Issue{Key: key})
}

func (a *auditor) isPlanned(issue *issues.Issue) bool {
	return a.unlinked && issue.Outcome() == issues.Fixed || overlap(issue.FixVersions, a.Versions)
}

func overlap(some, others []string) bool {
	return slices.ContainsFunc(some, func(s string) bool { return slices.Contains(others, s) })
}

func (a *auditor) fixState(issue *issues.Issue) fixState {
	f, known := a.fixStates[issue.Key]
	if !known {
		// A revert that names its target by subject alone is found only from its own side.
		linked := slices.Concat(a.linkSet.OfIssue(issue), a.cited[issue.Key])
		slices.SortStableFunc(linked, func(a, b links.Link) int { return cmp.Compare(a.Commit, b.Commit) })
		linked = slices.CompactFunc(linked, func(a, b links.Link) bool { return a.Commit == b.Commit })
		// A line in the release notes must not pass for a fix that was made elsewhere.
		work := slices.DeleteFunc(slices.Clone(linked), func(l links.Link) bool {
			return l.Relation == links.Mentions || l.Source != links.FromDecision && isBookkeeping(a.history.Commit(l.Commit))
		})
		if len(work) > 0 {
			linked = work
		}
		f = a.fixStateOf(linked)
		a.fixStates[issue.Key] = f
	}
	return f
}

func (a *auditor) checkIssue(issue *issues.Issue) {
	f, planned, outcome := a.fixState(issue), a.isPlanned(issue), issue.Outcome()
	if len(f.shipped) > 0 {
		a.Shipped = append(a.Shipped, Shipment{issue, f.shipped, f.withdrawn})
	} else if len(f.earlier) > 0 {
		a.Earlier = append(a.Earlier, Shipment{issue, f.earlier, f.withdrawn})
	}
	// An issue whose source gave no state counts as fixed by the version that it names.
	claimed := planned && outcome != issues.Open && outcome != issues.Declined && !a.rules.ignoresIssue(issue)
	reverted := !f.inEffect() && (f.undoneInRange || claimed && len(f.withdrawn) > 0)
	if reverted {
		a.report(&Finding{Kind: finding.Reverted, Issue: issue, Commits: f.withdrawn, Detail: a.withdrawal(f)})
	}
	if claimed {
		a.checkClaim(issue, f)
	}
	switch {
	case outcome == issues.Open && len(f.shipped) > 0:
		a.report(&Finding{Kind: finding.StillOpen, Issue: issue, Commits: f.shipped, Detail: "shipped in the range"})
	case outcome == issues.Open && planned && len(f.earlier) > 0:
		a.report(&Finding{Kind: finding.StillOpen, Issue: issue, Commits: f.earlier, Detail: "shipped before the range"})
	case outcome == issues.Open && planned && !reverted:
		a.report(&Finding{Kind: finding.StillOpen, Issue: issue, Detail: "planned for this version"})
	case outcome == issues.Declined && planned:
		a.report(&Finding{Kind: finding.NotAFix, Issue: issue, Commits: f.shipped})
	}
	if len(f.shipped) > 0 && !planned {
		a.checkVersion(issue, f)
	}
}

func (a *auditor) withdrawal(f fixState) string {
	switch first := a.history.Release(f.withdrawn[0]); {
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
func (a *auditor) checkClaim(issue *issues.Issue, f fixState) {
	a.Totals.FixedIssues++
	switch {
	case a.isFixed(issue):
		a.Totals.LinkedIssues++
	case len(f.withdrawn) > 0:
	case len(f.elsewhere) > 0:
		detail := "in no release yet"
		if first := a.history.Release(f.elsewhere[0]); first != "" {
			detail = "first released in " + first
		}
		if len(f.droppedBy) > 0 {
			detail = fmt.Sprintf("the merge %.10s brought in none of its change", a.history.ID(f.droppedBy[0]))
		}
		a.report(&Finding{Kind: finding.NotInRange, Issue: issue, Commits: f.elsewhere, Detail: detail})
	case slices.ContainsFunc(a.family(issue), a.isFixed):
		a.Totals.LinkedIssues++
	default:
		a.report(&Finding{Kind: finding.NoCommit, Issue: issue})
	}
}

func (a *auditor) isFixed(issue *issues.Issue) bool {
	f := a.fixState(issue)
	return f.inEffect() || a.unlinked && len(f.elsewhere) > 0
}

// family lists the issues whose commits may stand for an issue's: its sub-tasks, or the task that it is part of.
func (a *auditor) family(issue *issues.Issue) []*issues.Issue {
	if parent := a.parent(issue); parent != nil {
		return append(slices.Clip(a.subTasks[issue.Key]), parent)
	}
	return a.subTasks[issue.Key]
}

// parent returns the task that an issue is a sub-task of, or nil. An epic is too wide to speak for its stories.
func (a *auditor) parent(issue *issues.Issue) *issues.Issue {
	if issue.Parent == "" || strings.EqualFold(a.issue(issue.Parent).Type, "epic") {
		return nil
	}
	return a.issue(issue.Parent)
}

// checkVersion looks at a shipped issue that lacks the audited version.
func (a *auditor) checkVersion(issue *issues.Issue, f fixState) {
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
	if len(a.Versions) == 0 || a.stored[issue.Key] == nil || overlap(versions, a.Versions) || slices.ContainsFunc(versions, func(v string) bool { return a.passed[v] }) ||
		portedBefore || unset || onlyNamed {
		return
	}
	detail := "has no version"
	if len(versions) > 0 {
		detail = "has " + nameSome(versions)
	}
	if len(f.earlier) > 0 {
		detail += fmt.Sprintf("; follows up a fix that shipped in %s", cmp.Or(a.history.Release(f.earlier[0]), "an earlier release"))
	}
	a.report(&Finding{Kind: finding.WrongVersion, Issue: issue, Commits: f.shipped, Detail: detail})
}

// isLedByAnother reports a commit whose first link is the fix of another issue.
func (a *auditor) isLedByAnother(p index.Pos, key issues.Key) bool {
	linked := a.linkSet.OfCommit(p)
	return len(linked) > 0 && linked[0].Issue != key && linked[0].Relation.IsFix()
}

// report adds a finding, unless its issue or each of its commits is waived.
func (a *auditor) report(f *Finding) {
	unwaived := func(p index.Pos) bool { return !a.linkSet.CommitWaived(p, f.Kind) }
	switch {
	case f.Issue != nil && a.rules.ignoresIssue(f.Issue):
	case f.Issue != nil && a.linkSet.IssueWaived(f.Issue.Key, f.Kind), len(f.Commits) > 0 && !slices.ContainsFunc(f.Commits, unwaived):
		a.Totals.Waived++
	default:
		f.Fails = slices.Contains(a.rules.Failing, f.Kind)
		a.Findings = append(a.Findings, f)
	}
}

// sort puts what fails the build first, then the gravest kind, then what is quickest to settle, then what has commits.
func (r *Report) sort() {
	weight := func(f *Finding) int {
		if f.Fails {
			return slices.Index(finding.Kinds, f.Kind)
		}
		return slices.Index(finding.Kinds, f.Kind) + len(finding.Kinds)
	}
	slices.SortStableFunc(r.Findings, func(a, b *Finding) int {
		return cmp.Or(cmp.Compare(weight(a), weight(b)), cmp.Compare(b.Confidence(), a.Confidence()),
			cmp.Compare(min(len(b.Commits), 1), min(len(a.Commits), 1)))
	})
}
