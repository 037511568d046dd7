package audit

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/git-easylink/git-easylink/index"
	"github.com/git-easylink/git-easylink/internal/git"
	"github.com/git-easylink/git-easylink/internal/record/decisions"
	"github.com/git-easylink/git-easylink/internal/record/finding"
	"github.com/git-easylink/git-easylink/internal/record/links"
	"github.com/git-easylink/git-easylink/internal/release"
	"github.com/git-easylink/git-easylink/internal/text/cite"
	"github.com/git-easylink/git-easylink/internal/text/term"
	"github.com/git-easylink/git-easylink/issues"
	"github.com/git-easylink/git-easylink/rank"
	"github.com/git-easylink/git-easylink/rank/judge"
)

// Basis is what makes an open issue look fixed.
type Basis string

// The bases.
const (
	OnRecord    Basis = "record"
	Guessed     Basis = "guess"
	AsDuplicate Basis = "duplicate" // of a fixed issue
)

var surestFirst = []Basis{OnRecord, Guessed, AsDuplicate}

// backlog narrows an audit of the open issues.
type backlog struct {
	least   float64 // the confidence from which a guess is listed
	planned bool    // an issue that is planned for the audited version counts, wherever its fix is
}

// Open is the scope of the open issues, whose guesses count from some confidence. A range or a version keeps to the fixes in it.
func Open(ctx context.Context, repo *git.Repo, linkSet *links.Set, request Request, least float64) (*Scope, error) {
	resolve := Resolve
	if request.Revisions+request.Version == "" {
		resolve = Unlinked
	}
	scope, err := resolve(ctx, repo, linkSet, request)
	if err == nil {
		scope.unlinked, scope.unmatched, scope.unread = false, nil, nil
		scope.open = &backlog{least: least, planned: request.Version != ""}
	}
	return scope, err
}

// checkOpen reports the open issues that are fixed on record, and leaves the others to be guessed.
func (a *Audit) checkOpen() {
	var open []*issues.Issue
	for _, issue := range a.scope.issues {
		switch outcome := issue.Outcome(); {
		case !a.hasIssue(issue) || hasLabel(issue, a.rules.Labels):
		case outcome == issues.Unknown:
			a.stateless = append(a.stateless, issue.Key)
		case outcome != issues.Open:
		case a.linkSet.IssueWaived(issue.Key, finding.AlreadyFixed), a.linkSet.IssueWaived(issue.Key, finding.StillOpen):
			a.Totals.Waived++
		default:
			open = append(open, issue)
		}
	}
	slices.SortFunc(open, func(a, b *issues.Issue) int { return a.Key.Compare(b.Key) })
	a.Open, a.Totals.OpenIssues = true, len(open)+a.Totals.Waived
	a.checkRecords(open)
	rejections := 0
	for _, issue := range open {
		for _, d := range a.linkSet.DecidedOf(issue.Key) {
			if d.Verb == decisions.Reject && d.Automatic {
				rejections++
			}
		}
	}
	if rejections > 0 {
		a.Warnings = append(a.Warnings, fmt.Sprintf("%s has %s, which no person has seen; each keeps a guess off this list.",
			decisions.Name, term.Count(rejections, "automatic rejection")))
	}
}

// checkRecords compares patches only for the few issues that may have a fix, in batches that share their runs of git.
func (a *Audit) checkRecords(open []*issues.Issue) {
	const batchSize = 25
	var linked []*issues.Issue
	for _, issue := range open {
		isLink := func(d decisions.Decision) bool { return d.Verb == decisions.Link }
		if len(a.linkSet.FixesOf(issue)) > 0 || slices.ContainsFunc(a.linkSet.DecidedOf(issue.Key), isLink) {
			linked = append(linked, issue)
		} else {
			a.unsettled = append(a.unsettled, issue)
		}
	}
	bar := term.NewProgress(a.clone.Progress, "Checking the fixes on record", len(linked))
	defer bar.Done()
	for batch := range slices.Chunk(linked, batchSize) {
		if a.ctx.Err() != nil {
			return
		}
		a.linkSet.PrepareIssues(batch)
		fixes := make([]release.Fix, len(batch))
		for i, issue := range batch {
			fixes[i] = a.checker.FixOf(issue)
		}
		a.checker.Prepare(fixes, a.checker.Default())
		for i, issue := range batch {
			if !a.checkRecord(issue, fixes[i]) {
				a.unsettled = append(a.unsettled, issue)
			}
		}
		bar.Add(len(batch))
	}
}

// checkRecord reports whether an open issue has a fix on record that stands, and lists it if that is in the scope.
func (a *Audit) checkRecord(issue *issues.Issue, fix release.Fix) bool {
	if len(fix.Changes) == 0 {
		return false
	}
	commits, flaw := a.standing(issue, fix)
	if flaw == "" && a.isOnlyAnEarlierFix(issue, commits) {
		flaw = "older than the issue"
	}
	if !a.covers(issue, commits) {
		return flaw == ""
	}
	if flaw != "" {
		a.foldAway(issue.Key, commits, fmt.Sprintf("for %s, but %s", issue.Key, flaw))
		return false
	}
	f := Finding{Kind: finding.AlreadyFixed, Basis: OnRecord, issue: issue, commits: commits, doubt: 1}
	var sources []string
	for _, link := range a.linkSet.OfIssue(issue) {
		if link.Relation.IsFix() && slices.Contains(commits, link.Commit) && !slices.Contains(sources, link.Source) {
			sources = append(sources, link.Source)
			// Where an issue has stayed open, a comment's "fixed in" is often about a part of it.
			if !link.Automatic && link.Source != issues.FromComment {
				f.doubt = 0
			}
		}
	}
	facts := []string{strings.TrimSuffix("on record from "+strings.Join(sources, " and "), " from "), a.releaseOf(&f, commits)}
	// People who go on talking after a fix have often not had all that they asked for.
	if since := len(a.commentsAfter(issue, a.landedAt(commits))); since > 0 {
		facts, f.doubt = append(facts, term.Count(since, "comment")+" since"), f.doubt+1-1/float64(since+1)
	}
	f.Detail = strings.Join(facts, "; ")
	a.report(f)
	return true
}

// isOnlyAnEarlierFix reports commits from before an issue was filed that only its comments name, as a rule in passing.
func (a *Audit) isOnlyAnEarlierFix(issue *issues.Issue, commits []index.Pos) bool {
	return a.landedAt(commits) < issue.Created.Unix() &&
		!slices.ContainsFunc(a.linkSet.OfIssue(issue), func(link links.Link) bool { return link.Relation.IsFix() && link.Source != issues.FromComment })
}

// standing returns the commits by which a fix has landed, and why it does not settle an open issue, or "".
func (a *Audit) standing(issue *issues.Issue, fix release.Fix) (commits []index.Pos, flaw string) {
	presence := a.checker.Landing(fix)
	switch commits = presence.Held(); {
	case len(commits) == 0:
		for _, change := range fix.Changes {
			commits = append(commits, change.Change)
		}
		return commits, cmp.Or(map[release.State]string{release.Reverted: "reverted"}[presence.State], "not merged")
	case presence.State != release.Present:
		return commits, "only a part"
	case a.all(commits, release.ChangesOnlyTests) && !release.WantsTests(issue):
		return commits, "only a test"
	case a.isReopenedAfter(issue, a.landedAt(commits)):
		return commits, "reopened or disputed since"
	}
	return commits, ""
}

// landedAt is when the last of some commits reached its branch.
func (a *Audit) landedAt(commits []index.Pos) (last int64) {
	for _, p := range commits {
		if last = max(last, a.History.Time(p)); a.History.LandedBy(p) != index.None {
			last = max(last, a.History.Time(a.History.LandedBy(p)))
		}
	}
	return last
}

func (a *Audit) comments(issue *issues.Issue) []issues.Comment {
	whole, err := a.linkSet.Store.Get(issue.Key)
	if a.failure = cmp.Or(a.failure, err); err != nil {
		return nil
	}
	return whole.Comments
}

func (a *Audit) commentsAfter(issue *issues.Issue, moment int64) []issues.Comment {
	return slices.DeleteFunc(a.comments(issue), func(c issues.Comment) bool { return c.Created.Unix() <= moment })
}

// isReopenedAfter also counts a comment that the fault is still there, and a reopening of which the date is not known.
func (a *Audit) isReopenedAfter(issue *issues.Issue, moment int64) bool {
	isUndated := issue.IsReopened() && (issue.Updated.IsZero() || issue.Updated.Unix() > moment)
	for _, link := range issue.Links {
		if p := a.History.Lookup(link.Commit); link.Source == issues.FromUndoneClosing && p != index.None {
			if isUndated = false; a.landedAt([]index.Pos{p}) >= moment {
				return true
			}
		}
	}
	for _, comment := range a.comments(issue) {
		switch left := cite.Leaves(comment.Body); {
		case left != cite.Firm && comment.Created.Unix() > moment:
			return true
		case left == cite.Denied && !comment.Created.IsZero():
			isUndated = false
		}
	}
	return isUndated
}

// covers reports a fix that is in the audited range and paths.
func (a *Audit) covers(issue *issues.Issue, commits []index.Pos) bool {
	isAnywhere := a.scope.end == index.None || a.scope.open.planned && overlap(issue.FixVersions, a.scope.Versions)
	return slices.ContainsFunc(commits, func(p index.Pos) bool {
		return a.scope.part.hasCommit(a.History.Commit(p)) && (isAnywhere || a.holds(a.inEnd, p) && !a.holds(a.inStart, p))
	})
}

// releaseOf gives a finding the first release with the last of some commits, and words that.
func (a *Audit) releaseOf(f *Finding, commits []index.Pos) string {
	if f.Release = a.History.Release(slices.Max(commits)); f.Release == "" {
		return "in no release yet"
	}
	return "first released in " + f.Release
}

// offerFix lists an open issue that has a good guess, or else one that repeats a fixed issue. It reports whether it did.
func (a *Audit) offerFix(g *guesses) bool {
	f, least := g.Finding, a.scope.open.least
	// A guess from before a fix that failed has not mended it either.
	failed := a.linkSet.FixesOf(f.issue)
	stands := func(fix release.Fix) []index.Pos {
		commits, flaw := a.standing(f.issue, fix)
		if flaw != "" || !a.covers(f.issue, commits) || len(failed) > 0 && a.landedAt(commits) <= a.History.Time(slices.Min(failed)) {
			return nil
		}
		return commits
	}
	list := slices.DeleteFunc(slices.Clone(g.list), func(c rank.Candidate) bool {
		return c.Confidence < least || stands(a.checker.FixBy(f.issue, []index.Pos{c.Commit})) == nil
	})
	if f.Basis = Guessed; len(list) == 0 {
		f.Basis, list = AsDuplicate, a.duplicateOf(g, stands)
	}
	if len(list) == 0 {
		return false
	}
	f.Detail, f.doubt = a.releaseOf(f, []index.Pos{list[0].Commit}), 1-list[0].Confidence
	if f.Basis == AsDuplicate {
		f.Detail = fmt.Sprintf("looks like a duplicate of %s; %s", f.DuplicateOf, f.Detail)
	}
	if f.LLM != nil && f.LLM.Judgement == judge.None && f.LLM.Standing != judge.Worthless {
		f.doubt++
	}
	a.report(*f)
	a.offer(&a.Findings[len(a.Findings)-1], list)
	return true
}

// duplicateOf finds the likeliest fixed issue that an open one repeats, and returns its fix as a guess.
func (a *Audit) duplicateOf(g *guesses, stands func(release.Fix) []index.Pos) []rank.Candidate {
	isRuledOut := func(p index.Pos) bool { return a.linkSet.RuledOut(g.Key, p) }
	for _, similar := range g.similar {
		original := a.issue(similar.Issue.Key)
		if similar.Confidence < a.scope.open.least || original.Outcome() != issues.Fixed {
			continue
		}
		// A fault that was reported after the fix is seldom the one that it mended, however alike they read.
		commits := stands(a.checker.FixOf(original))
		if len(commits) == 0 || slices.ContainsFunc(commits, isRuledOut) || a.landedAt(commits) < g.issue.Created.Unix() {
			continue
		}
		main := max(slices.IndexFunc(commits, func(p index.Pos) bool { return !release.IsAside(a.History.Commit(p), original) }), 0)
		g.DuplicateOf = original.Key
		reason := fmt.Sprintf("fixed %s: %s", original.Key, original.Title)
		return []rank.Candidate{{Commit: commits[main], Issue: g.issue, Confidence: similar.Confidence, Reasons: []string{reason}}}
	}
	return nil
}

// warnOfOpinions names the open issues that only a model's word speaks for, which counts once the model is measured.
func (a *Audit) warnOfOpinions(unlisted []*guesses) {
	var shown []issues.Key
	for _, g := range unlisted {
		if g.LLM != nil && g.LLM.Judgement == judge.Shown && g.LLM.Standing == judge.Unmeasured {
			shown = append(shown, g.Key)
		}
	}
	if len(shown) > 0 {
		a.Warnings = append(a.Warnings, fmt.Sprintf("The LLM also takes %s for fixed. Its word lists no issue until 'git easylink train --llm' has measured it.", nameSome(shown)))
	}
}
