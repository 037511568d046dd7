package audit

import (
	"cmp"
	"context"
	"maps"
	"slices"

	"github.com/git-easylink/git-easylink/index"
	"github.com/git-easylink/git-easylink/internal/record/links"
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

	inStart, inEnd index.CommitSet

	stored    map[issues.Key]*issues.Issue // without bodies
	subTasks  map[issues.Key][]*issues.Issue
	cited     map[issues.Key][]links.Link // the links of the range's commits
	unknown   map[issues.Key][]index.Pos  // the keys that the tracker lacks, and who cites them
	unstored  map[issues.Key]bool         // the cited keys that it may have
	fixStates map[issues.Key]fixState
}

// Clone is what an audit needs beyond the record. Any of it may be left out.
type Clone struct {
	CommitURL func(id string) string
	IssueURL  func(issues.Key) string
	Forge     forge.Remote

	// FixInSibling returns the sibling clone that has an issue's fix, and the ids of its commits.
	FixInSibling func(*issues.Issue) (repository string, commits []string)
}

func newAudit(ctx context.Context, clone Clone, linkSet *links.Set, scope *Scope, rules Rules) *Audit {
	h := linkSet.History
	a := &Audit{
		Report: newReport(scope), History: h, ctx: ctx, linkSet: linkSet, clone: clone, scope: scope, rules: rules,
		inStart: h.Ancestry(scope.start), inEnd: h.Ancestry(scope.end),
		stored: make(map[issues.Key]*issues.Issue, len(scope.issues)), subTasks: map[issues.Key][]*issues.Issue{},
		cited: map[issues.Key][]links.Link{}, unknown: map[issues.Key][]index.Pos{}, unstored: map[issues.Key]bool{},
		fixStates: map[issues.Key]fixState{},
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
	a.gatherCommits()
	a.checkCommits()
	var planned []issues.Key
	for _, issue := range scope.issues {
		if a.scope.unlinked && a.isPlainlyLinked(issue) {
			a.Totals.FixedIssues++
			a.Totals.LinkedIssues++
		} else if a.isPlanned(issue) {
			planned = append(planned, issue.Key)
		}
	}
	a.eachIssue(planned, func(issue *issues.Issue, f fixState) {
		a.addShipment(issue, f)
		a.checkIssue(issue, f)
	})
	a.warn()
	a.listUnchecked()
	for _, u := range a.Unchecked {
		a.Warnings = append(a.Warnings, u.Sentences())
	}
	a.sort()
	return a, cmp.Or(ctx.Err(), linkSet.Err())
}

// Contents is the part of Check that says what the range holds, with no findings.
func Contents(ctx context.Context, clone Clone, linkSet *links.Set, scope *Scope, rules Rules) (*Audit, error) {
	a := newAudit(ctx, clone, linkSet, scope, rules)
	a.gatherCommits()
	a.eachIssue(nil, a.addShipment)
	a.warnOfContents()
	return a, cmp.Or(ctx.Err(), linkSet.Err())
}

// eachIssue visits, in order, the issues that the range has a link to and some more, if they are of the audited part.
func (a *Audit) eachIssue(more []issues.Key, visit func(*issues.Issue, fixState)) {
	keys := slices.AppendSeq(slices.AppendSeq(more, maps.Keys(a.cited)), maps.Keys(a.scope.inSubmodules))
	slices.SortFunc(keys, issues.Key.Compare)
	var list []*issues.Issue
	for _, key := range slices.Compact(keys) {
		if issue := a.issue(key); a.hasIssue(issue) {
			list = append(list, issue)
		}
	}
	a.linkSet.PrepareIssues(list)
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

func (a *Audit) fixState(issue *issues.Issue) fixState {
	f, known := a.fixStates[issue.Key]
	if known {
		return f
	}
	// A revert that names its target by subject alone is found only from its own side.
	linked := slices.Concat(a.linkSet.OfIssue(issue), a.cited[issue.Key])
	slices.SortStableFunc(linked, func(a, b links.Link) int { return cmp.Compare(a.Commit, b.Commit) })
	linked = slices.CompactFunc(linked, func(a, b links.Link) bool { return a.Commit == b.Commit })
	work := slices.DeleteFunc(slices.Clone(linked), func(l links.Link) bool { return l.Relation == links.Mentions })
	inPart := slices.DeleteFunc(slices.Clone(work), func(l links.Link) bool { return !a.scope.part.hasCommit(a.History.Commit(l.Commit)) })
	// A line in the release notes must not pass for a fix that was made elsewhere.
	inPart = a.withoutIfMore(inPart, isBookkeeping)
	f = a.fixStateOf(inPart)
	// Nor must a test that outlived its fix, or came ahead of it.
	if !wantsTests(issue) && a.all(slices.Concat(f.shipped, f.earlier), changesOnlyTests) {
		f = a.fixStateOf(a.withoutIfMore(inPart, changesOnlyTests))
	}
	f.outsidePart = len(work) > 0 && len(inPart) == 0
	if at := slices.IndexFunc(linked, func(l links.Link) bool { return l.Relation == links.Mentions }); at >= 0 {
		f.mention = a.History.ID(linked[at].Commit)
	}
	a.addSubmoduleFix(issue.Key, &f)
	a.fixStates[issue.Key] = f
	return f
}

// withoutIfMore leaves out the links to commits of some sort that no person recorded, unless that leaves no fix.
func (a *Audit) withoutIfMore(linked []links.Link, isOfSort func(*index.Commit) bool) []links.Link {
	rest := slices.DeleteFunc(slices.Clone(linked), func(l links.Link) bool {
		return l.Source != links.FromDecision && l.Relation.IsFix() && isOfSort(a.History.Commit(l.Commit))
	})
	if slices.ContainsFunc(rest, func(l links.Link) bool { return l.Relation.IsFix() }) {
		return rest
	}
	return linked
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
		s.Commits, s.FollowUp, s.TestsOnly = a.Name(f.shipped...), a.isFollowUp(issue, f), a.all(f.shipped, changesOnlyTests) && !wantsTests(issue)
		a.Shipped = append(a.Shipped, s)
	} else {
		s.Commits = a.Name(f.earlier...)
		a.Earlier = append(a.Earlier, s)
	}
}

// isFollowUp reports an issue that was fixed before the range. One that the tracker has only in this version was merely begun.
func (a *Audit) isFollowUp(issue *issues.Issue, f fixState) bool {
	return len(f.earlier) > 0 && issue.Outcome() != issues.Open && (!a.isPlanned(issue) || anyIn(issue.FixVersions, a.scope.older)) &&
		(wantsTests(issue) || !a.all(f.earlier, changesOnlyTests))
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
