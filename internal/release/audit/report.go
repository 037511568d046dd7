// Package audit holds a release's history against its tracker: what shipped, and where the two disagree.
//
// Resolve works out what to audit, Check finds the disagreements in what is on
// record, and Guess adds the ranker's candidates. Package report prints the result.
package audit

import (
	"slices"
	"strings"

	"github.com/git-easylink/git-easylink/index"
	"github.com/git-easylink/git-easylink/internal/release/finding"
	"github.com/git-easylink/git-easylink/issues"
	"github.com/git-easylink/git-easylink/rank"
)

// Report is the result of an audit.
type Report struct {
	*Scope
	History  *index.History
	Warnings []string // why the result may be incomplete, a sentence each

	Findings []*Finding // the most useful first
	Shipped  []Shipment
	Earlier  []Shipment // fixes in the range or the version that the start had already
	Folded   []Folded
	Totals   Totals
}

// Finding is one disagreement.
type Finding struct {
	Kind       finding.Kind
	Issue      *issues.Issue // nil for no-issue; with only a key if it is not stored
	Commits    []index.Pos
	Detail     string     // what is wrong in this case, where the kind does not say it all
	Suggestion issues.Key // what a mistyped key may have meant
	Candidates []rank.Candidate
	Fails      bool // its kind fails the build

	nearMisses []issues.Key
}

// Remarks is the Detail and the Suggestion, as one phrase.
func (f *Finding) Remarks() string {
	if f.Suggestion == "" {
		return f.Detail
	}
	return strings.TrimPrefix(f.Detail+"; did it mean "+string(f.Suggestion)+"?", "; ")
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
	Commits   []index.Pos
	Withdrawn []index.Pos // parts of the fix that were reverted, with their reverts
}

// Folded is a commit that needs no issue.
type Folded struct {
	Commit index.Pos
	Reason string
}

// Totals measure how much of a release is accounted for.
type Totals struct {
	Commits       int `json:"commits"` // in the range: merges and changes that the start had are left out, and twins count once
	LinkedCommits int `json:"linked_commits"`
	FixedIssues   int `json:"fixed_issues"`  // fixed in the version
	LinkedIssues  int `json:"linked_issues"` // those whose fix is in effect at the range's end
	Waived        int `json:"waived"`        // findings
	Unstored      int `json:"unstored_keys"` // keys that commits cite and the store lacks, though the tracker may have them
}

// Fails reports a finding of a kind that fails the build.
func (r *Report) Fails() bool {
	return slices.ContainsFunc(r.Findings, func(f *Finding) bool { return f.Fails })
}

// WantsGuesses reports a finding that Guess could add to.
func (r *Report) WantsGuesses() bool {
	return slices.ContainsFunc(r.Findings, (*Finding).wantsGuess)
}

func (f *Finding) wantsGuess() bool {
	return f.SeeksCommit() || f.Kind == finding.NoIssue || f.Kind == finding.UnknownKey
}

// SeeksCommit reports a finding whose candidates are commits. Those of the others are issues.
func (f *Finding) SeeksCommit() bool {
	return f.Kind == finding.NoCommit || f.Kind == finding.NotInRange
}
