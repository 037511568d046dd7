// Package audit holds a release's history against its tracker: what shipped, and where the two disagree.
//
// Resolve works out what to audit, Check finds the disagreements in what is on
// record, and Guess adds the ranker's candidates. Package report prints the result.
package audit

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/git-easylink/git-easylink/index"
	"github.com/git-easylink/git-easylink/internal/record/finding"
	"github.com/git-easylink/git-easylink/issues"
	"github.com/git-easylink/git-easylink/rank"
)

// Report is the result of an audit.
type Report struct {
	*Scope
	History   *index.History
	Warnings  []string // why the result may be incomplete, a sentence each
	Unchecked []Unchecked

	Findings []*Finding // the most useful first
	Shipped  []Shipment
	Earlier  []Shipment // fixes in the range or the version that the start had already
	Unlinked []Change   // what shipped with no issue, whether or not it needs one
	Siblings []SiblingFix
	Folded   []Folded
	Totals   Totals
}

// Finding is one disagreement.
type Finding struct {
	Kind       finding.Kind
	Issue      *issues.Issue // nil for no-issue; with only a key if it is not stored
	Commits    []index.Pos
	Pull       Pull       // for no-issue: that of the Commits
	FollowUp   bool       // the Commits add to a fix that had shipped before
	Detail     string     // what is wrong in this case, where the kind does not say it all
	Suggestion issues.Key // what a mistyped key may have meant
	Candidates []rank.Candidate
	Fails      bool // its kind fails the build

	nearMisses []issues.Key
	lead       string // where the record points, for no-commit
}

// Remarks is the Detail and the Suggestion, as one phrase.
func (f *Finding) Remarks() string {
	if f.Suggestion == "" {
		return f.Detail
	}
	return strings.TrimPrefix(f.Detail+"; did it mean "+string(f.Suggestion)+"?", "; ")
}

// NextStep says what to try for an issue with no commit and no guess worth showing.
func (f *Finding) NextStep() string {
	if f.Kind != finding.NoCommit || f.Confidence() >= rank.UnsureFrom {
		return ""
	}
	return cmp.Or(f.lead, fmt.Sprintf("Try git easylink find %s, or find --text with its symptom. If it needed no commit here, run git easylink waive %[1]s -m REASON.",
		commandName(f.Issue.Key)))
}

// Confidence is that of the best candidate.
func (f *Finding) Confidence() float64 {
	if len(f.Candidates) == 0 {
		return 0
	}
	return f.Candidates[0].Confidence
}

// Shipment is an issue and the commits by which its fix is in effect.
type Shipment struct {
	Issue     *issues.Issue
	Parent    *issues.Issue // the task that it is a sub-task of, or nil
	Commits   []index.Pos
	Before    []index.Pos // the parts that the range's start had already
	Withdrawn []index.Pos // parts of the fix that were reverted, with their reverts
	Pull      Pull        // that of the first commit
	Planned   bool        // the tracker has it in this version
	FollowUp  bool        // the Commits add to a fix that had shipped before
	TestsOnly bool        // they change only tests, and the issue is not about tests
}

// SiblingFix is an issue of the version that was fixed in another repository.
type SiblingFix struct {
	Issue      *issues.Issue
	Repository string
	Commits    []string
}

// Change is a commit with no issue, or those of one pull request.
type Change struct {
	Commits []index.Pos
	Pull    Pull
	Reason  string // why it needs no issue, or ""
}

// Pull is a pull request. The zero Pull is none.
type Pull struct {
	Number int
	Title  string
}

// Folded is a commit that needs no issue or, if it has one, asks for no change in the tracker.
type Folded struct {
	Commit index.Pos
	Issue  issues.Key
	Reason string
}

// Totals measure how much of a release is accounted for.
type Totals struct {
	Commits       int // in the range: merges and changes that the start had are left out, and twins count once
	LinkedCommits int
	FixedIssues   int // fixed in the version
	LinkedIssues  int // those whose fix is in effect at the range's end
	Waived        int // findings
	Unstored      int // keys that commits cite and the store lacks, though the tracker may have them
}

// Fails reports a finding, or something unchecked, that fails the build.
func (r *Report) Fails() bool {
	return slices.ContainsFunc(r.Findings, func(f *Finding) bool { return f.Fails }) ||
		slices.ContainsFunc(r.Unchecked, func(u Unchecked) bool { return u.Fails })
}

// Date is that of the range's last commit.
func (r *Report) Date() time.Time { return time.Unix(r.History.Time(r.end), 0).UTC() }

// WantsGuesses reports a finding that Guess could add to.
func (r *Report) WantsGuesses() bool {
	return slices.ContainsFunc(r.Findings, (*Finding).wantsGuess)
}

func (f *Finding) wantsGuess() bool {
	return f.SeeksCommit() || f.Kind == finding.NoIssue || f.Kind == finding.UnknownKey
}

// SeeksCommit reports a finding whose candidates are commits. Those of the others are issues.
func (f *Finding) SeeksCommit() bool { return f.Kind.SeeksCommit() }
