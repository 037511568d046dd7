package audit

import (
	"cmp"
	"context"
	"io"
	"maps"
	"slices"

	"github.com/git-easylink/git-easylink/index"
	"github.com/git-easylink/git-easylink/internal/record/links"
	"github.com/git-easylink/git-easylink/internal/release"
	"github.com/git-easylink/git-easylink/issues"
	"github.com/git-easylink/git-easylink/issues/forge"
)

// Audit is a report with what it was made from.
type Audit struct {
	*Report
	History  *index.History
	Unlinked []Change // what shipped with no issue, whether or not it needs one

	ctx     context.Context
	linkSet *links.Set
	clone   Clone
	scope   *Scope
	rules   Rules

	checker        *release.Checker
	inStart, inEnd release.Revision

	stored    map[issues.Key]*issues.Issue // without bodies
	subTasks  map[issues.Key][]*issues.Issue
	cited     map[issues.Key][]links.Link // the links of the range's commits
	unknown   map[issues.Key][]index.Pos  // the keys that the tracker lacks, and who cites them
	unstored  map[issues.Key]bool         // the cited keys that it may have
	stateless []issues.Key                // the audited issues of which it is not known whether they are resolved
	fixStates map[issues.Key]*fixState
	unsettled []*issues.Issue     // the open issues that are left to guess at
	skipped   map[issues.Key]bool // not to be guessed at
	failure   error               // the first issue that could not be read
}

// Clone is what an audit needs beyond the record. Any of it may be left out.
type Clone struct {
	CommitURL func(id string) string
	IssueURL  func(issues.Key) string
	Forge     forge.Remote
	Progress  io.Writer

	// FixInSibling returns the sibling clone that has an issue's fix, and the ids of its commits.
	FixInSibling func(*issues.Issue) (repository string, commits []string)
}

func newAudit(ctx context.Context, clone Clone, linkSet *links.Set, scope *Scope, rules Rules) *Audit {
	h, checker := linkSet.History, release.NewChecker(linkSet, nil)
	a := &Audit{
		Report: newReport(scope), History: h, ctx: ctx, linkSet: linkSet, clone: clone, scope: scope, rules: rules,
		checker: checker, inStart: checker.At(scope.start), inEnd: checker.At(scope.end),
		stored: make(map[issues.Key]*issues.Issue, len(scope.issues)), subTasks: map[issues.Key][]*issues.Issue{},
		cited: map[issues.Key][]links.Link{}, unknown: map[issues.Key][]index.Pos{}, unstored: map[issues.Key]bool{},
		fixStates: map[issues.Key]*fixState{},
	}
	for _, issue := range scope.issues {
		if a.stored[issue.Key] = issue; issue.Parent != "" {
			a.subTasks[issue.Parent] = append(a.subTasks[issue.Parent], issue)
		}
	}
	return a
}

// Check audits what is on record, and guesses nothing.
func Check(ctx context.Context, clone Clone, linkSet *links.Set, scope *Scope, rules Rules) (*Audit, error) {
	if err := scope.readIssues(linkSet.Store); err != nil {
		return nil, err
	}
	a := newAudit(ctx, clone, linkSet, scope, rules)
	if scope.open != nil {
		a.checkOpen()
	} else if err := a.checkRelease(); err != nil {
		return a, err
	}
	a.warn()
	a.listUnchecked()
	for _, u := range a.Unchecked {
		a.Warnings = append(a.Warnings, u.Sentences())
	}
	a.sort()
	return a, cmp.Or(ctx.Err(), linkSet.Err(), a.failure)
}

func (a *Audit) checkRelease() error {
	a.gatherCommits()
	a.checkCommits()
	var planned []issues.Key
	for _, issue := range a.scope.issues {
		if a.scope.unlinked && a.isPlainlyLinked(issue) {
			a.Totals.FixedIssues++
			a.Totals.LinkedIssues++
		} else if a.isPlanned(issue) {
			planned = append(planned, issue.Key)
		} else if a.scope.unlinked && issue.Outcome() == issues.Unknown && a.hasIssue(issue) {
			a.stateless = append(a.stateless, issue.Key)
		}
	}
	checked := map[issues.Key]bool{}
	a.eachIssue(append(planned, a.linkedKeys()...), func(issue *issues.Issue, f fixState) {
		checked[issue.Key] = true
		a.addShipment(issue, f)
		a.checkIssue(issue, f)
	})
	return a.checkLosses(checked)
}

// Contents is the part of Check that says what the range holds, with no findings.
func Contents(ctx context.Context, clone Clone, linkSet *links.Set, scope *Scope, rules Rules) (*Audit, error) {
	a := newAudit(ctx, clone, linkSet, scope, rules)
	a.gatherCommits()
	a.eachIssue(a.linkedKeys(), a.addShipment)
	a.warnOfContents()
	return a, cmp.Or(ctx.Err(), linkSet.Err())
}

// linkedKeys lists the issues that the range has a link to.
func (a *Audit) linkedKeys() []issues.Key {
	return slices.AppendSeq(slices.Collect(maps.Keys(a.cited)), maps.Keys(a.scope.inSubmodules))
}

// eachIssue visits some issues in order, if they are of the audited part.
func (a *Audit) eachIssue(keys []issues.Key, visit func(*issues.Issue, fixState)) {
	slices.SortFunc(keys, issues.Key.Compare)
	var list []*issues.Issue
	for _, key := range slices.Compact(keys) {
		if issue := a.issue(key); a.hasIssue(issue) {
			list = append(list, issue)
		}
	}
	a.prepare(list)
	for _, issue := range list {
		if a.ctx.Err() != nil {
			return
		}
		if f := a.fixState(issue); !f.outsidePart && !a.isOnlyOfCopies(issue, f) {
			visit(issue, f)
		}
	}
}

func (a *Audit) inRange(p index.Pos) bool { return a.inEnd.Has(p) && !a.inStart.Has(p) }

func (a *Audit) issue(key issues.Key) *issues.Issue {
	return cmp.Or(a.stored[key], &issues.Issue{Key: key})
}

func (a *Audit) isPlanned(issue *issues.Issue) bool {
	return a.scope.unlinked && issue.Outcome() == issues.Fixed || overlap(issue.FixVersions, a.scope.Versions)
}

func overlap(some, others []string) bool {
	return slices.ContainsFunc(some, func(s string) bool { return slices.Contains(others, s) })
}

func anyIn(some []string, set map[string]bool) bool {
	return slices.ContainsFunc(some, func(s string) bool { return set[s] })
}

func (a *Audit) addShipment(issue *issues.Issue, f fixState) {
	if !f.inEffect() {
		return
	}
	s := Shipment{
		IssueInfo: a.issueInfo(issue), Type: issue.Type, Priority: issue.Priority, Components: issue.Components, Withdrawn: a.Name(f.withdrawn...),
		Issue: issue, Parent: a.parent(issue), Planned: a.isPlanned(issue), Before: f.earlier,
	}
	if len(f.shipped) > 0 {
		s.Commits, s.FollowUp, s.TestsOnly = a.Name(f.shipped...), a.isFollowUp(issue, f), a.all(f.shipped, release.ChangesOnlyTests) && !release.WantsTests(issue)
		a.Shipped = append(a.Shipped, s)
	} else {
		s.Commits = a.Name(f.earlier...)
		a.Earlier = append(a.Earlier, s)
	}
}

// isFollowUp reports an issue that was fixed before the range. One that the tracker has only in this version was merely begun.
func (a *Audit) isFollowUp(issue *issues.Issue, f fixState) bool {
	return len(f.earlier) > 0 && issue.Outcome() != issues.Open && (!a.isPlanned(issue) || anyIn(issue.FixVersions, a.scope.older)) &&
		(release.WantsTests(issue) || !a.all(f.earlier, release.ChangesOnlyTests))
}

// Doubted lists the issues for which a commit is sought.
func (a *Audit) Doubted() (list []*issues.Issue) {
	for _, f := range a.Findings {
		if f.Kind.SeeksCommit() {
			list = append(list, f.issue)
		}
	}
	return list
}
