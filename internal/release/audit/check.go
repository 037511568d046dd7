package audit

import (
	"cmp"
	"context"
	"maps"
	"slices"

	"github.com/git-easylink/git-easylink/index"
	"github.com/git-easylink/git-easylink/internal/record/finding"
	"github.com/git-easylink/git-easylink/internal/record/links"
	"github.com/git-easylink/git-easylink/issues"
)

// auditor is one run of Check or Contents.
type auditor struct {
	*Report
	ctx     context.Context
	linkSet *links.Set
	history *index.History
	rules   Rules

	inStart, inEnd index.CommitSet

	stored    map[issues.Key]*issues.Issue // without bodies
	subTasks  map[issues.Key][]*issues.Issue
	cited     map[issues.Key][]links.Link // the links of the range's commits
	unknown   map[issues.Key][]index.Pos  // the keys that the tracker lacks, and who cites them
	unstored  map[issues.Key]bool         // the cited keys that it may have
	fixStates map[issues.Key]fixState
}

func newAuditor(ctx context.Context, linkSet *links.Set, scope *Scope, rules Rules) *auditor {
	h := linkSet.History
	a := &auditor{
		Report: &Report{Scope: scope, History: h}, ctx: ctx, linkSet: linkSet, history: h, rules: rules,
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
func Check(ctx context.Context, linkSet *links.Set, scope *Scope, rules Rules) (*Report, error) {
	if err := scope.readIssues(linkSet.Store); err != nil {
		return nil, err
	}
	a := newAuditor(ctx, linkSet, scope, rules)
	a.gatherCommits()
	a.checkCommits()
	var planned []issues.Key
	for _, issue := range scope.issues {
		if a.unlinked && a.isPlainlyLinked(issue) {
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
	a.sort()
	return a.Report, cmp.Or(ctx.Err(), linkSet.Err())
}

// Contents is the part of Check that says what the range holds, with no findings.
func Contents(ctx context.Context, linkSet *links.Set, scope *Scope, rules Rules) (*Report, error) {
	a := newAuditor(ctx, linkSet, scope, rules)
	a.gatherCommits()
	a.eachIssue(nil, a.addShipment)
	for i := range a.Shipped {
		a.Shipped[i].Pull, _ = a.pullOf(a.Shipped[i].Commits[0])
	}
	a.warnOfContents()
	return a.Report, cmp.Or(ctx.Err(), linkSet.Err())
}

// eachIssue visits, in order, the issues that the range has a link to and some more, if they are of the audited part.
func (a *auditor) eachIssue(more []issues.Key, visit func(*issues.Issue, fixState)) {
	keys := slices.AppendSeq(slices.AppendSeq(more, maps.Keys(a.cited)), maps.Keys(a.inSubmodules))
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

func anyIn(some []string, set map[string]bool) bool {
	return slices.ContainsFunc(some, func(s string) bool { return set[s] })
}

func (a *auditor) fixState(issue *issues.Issue) fixState {
	f, known := a.fixStates[issue.Key]
	if known {
		return f
	}
	// A revert that names its target by subject alone is found only from its own side.
	linked := slices.Concat(a.linkSet.OfIssue(issue), a.cited[issue.Key])
	slices.SortStableFunc(linked, func(a, b links.Link) int { return cmp.Compare(a.Commit, b.Commit) })
	linked = slices.CompactFunc(linked, func(a, b links.Link) bool { return a.Commit == b.Commit })
	work := slices.DeleteFunc(slices.Clone(linked), func(l links.Link) bool { return l.Relation == links.Mentions })
	inPart := slices.DeleteFunc(slices.Clone(work), func(l links.Link) bool { return !a.part.hasCommit(a.history.Commit(l.Commit)) })
	// A line in the release notes must not pass for a fix that was made elsewhere.
	inPart = a.withoutIfMore(inPart, isBookkeeping)
	f = a.fixStateOf(inPart)
	// Nor must a test that outlived its fix, or came ahead of it.
	if !wantsTests(issue) && a.all(slices.Concat(f.shipped, f.earlier), changesOnlyTests) {
		f = a.fixStateOf(a.withoutIfMore(inPart, changesOnlyTests))
	}
	f.outsidePart = len(work) > 0 && len(inPart) == 0
	if at := slices.IndexFunc(linked, func(l links.Link) bool { return l.Relation == links.Mentions }); at >= 0 {
		f.mention = a.history.ID(linked[at].Commit)
	}
	a.addSubmoduleFix(issue.Key, &f)
	a.fixStates[issue.Key] = f
	return f
}

// withoutIfMore leaves out the links to commits of some sort that no person recorded, unless that leaves no fix.
func (a *auditor) withoutIfMore(linked []links.Link, isOfSort func(*index.Commit) bool) []links.Link {
	rest := slices.DeleteFunc(slices.Clone(linked), func(l links.Link) bool {
		return l.Source != links.FromDecision && l.Relation.IsFix() && isOfSort(a.history.Commit(l.Commit))
	})
	if slices.ContainsFunc(rest, func(l links.Link) bool { return l.Relation.IsFix() }) {
		return rest
	}
	return linked
}

func (a *auditor) addShipment(issue *issues.Issue, f fixState) {
	s := Shipment{Issue: issue, Parent: a.parent(issue), Planned: a.isPlanned(issue), Commits: f.shipped, Before: f.earlier, Withdrawn: f.withdrawn}
	if len(f.shipped) > 0 {
		s.FollowUp, s.TestsOnly = a.isFollowUp(issue, f), a.all(f.shipped, changesOnlyTests) && !wantsTests(issue)
		a.Shipped = append(a.Shipped, s)
	} else if len(f.earlier) > 0 {
		s.Commits = f.earlier
		a.Earlier = append(a.Earlier, s)
	}
}

// isFollowUp reports an issue that was fixed before the range. One that the tracker has only in this version was merely begun.
func (a *auditor) isFollowUp(issue *issues.Issue, f fixState) bool {
	return len(f.earlier) > 0 && issue.Outcome() != issues.Open && (!a.isPlanned(issue) || anyIn(issue.FixVersions, a.older)) &&
		(wantsTests(issue) || !a.all(f.earlier, changesOnlyTests))
}

// report adds a finding, unless its issue or each of its commits is waived.
func (a *auditor) report(f *Finding) {
	unwaived := func(p index.Pos) bool { return !a.linkSet.CommitWaived(p, f.Kind) }
	switch {
	case f.Issue != nil && HasLabel(f.Issue, a.rules.Labels):
	case f.Issue != nil && a.linkSet.IssueWaived(f.Issue.Key, f.Kind), len(f.Commits) > 0 && !slices.ContainsFunc(f.Commits, unwaived):
		a.Totals.Waived++
	default:
		f.Fails = slices.Contains(a.rules.Failing, f.Kind)
		a.Findings = append(a.Findings, f)
	}
}

// sort puts what fails the build first, then the gravest kind, with its follow-ups
// last, then what is quickest to settle, then what has commits.
func (r *Report) sort() {
	weight := func(f *Finding) int {
		weight := 2 * slices.Index(finding.Kinds, f.Kind)
		if !f.Fails {
			weight += 2 * len(finding.Kinds)
		}
		if f.FollowUp {
			weight++
		}
		return weight
	}
	slices.SortStableFunc(r.Findings, func(a, b *Finding) int {
		return cmp.Or(cmp.Compare(weight(a), weight(b)), cmp.Compare(b.Confidence(), a.Confidence()),
			cmp.Compare(min(len(b.Commits), 1), min(len(a.Commits), 1)))
	})
}
