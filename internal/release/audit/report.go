// Package audit holds a release's history against its tracker: what shipped, and where the two disagree.
//
// Resolve works out what to audit, Check finds the disagreements in what is on
// record, and Guess adds the ranker's candidates. Package report prints the result.
package audit

import (
	"net/url"
	"slices"
	"strings"

	"github.com/git-easylink/git-easylink/index"
	"github.com/git-easylink/git-easylink/internal/record/links"
	"github.com/git-easylink/git-easylink/issues"
)

// Report is where a tracker and a history disagree, and what shipped. It names commits by their ids.
type Report struct {
	Version     int                          `json:"version"`
	Range       string                       `json:"range"`          // empty for an audit of a whole backlog
	Open        bool                         `json:"open,omitempty"` // it is an audit of the open issues
	FixVersions []string                     `json:"fix_versions"`
	Assumed     []string                     `json:"assumed"`  // what the request left unsaid, a sentence each
	Warnings    []string                     `json:"warnings"` // why it may be incomplete, with what is Unchecked
	Unchecked   []Unchecked                  `json:"unchecked"`
	Fails       bool                         `json:"fails"`
	Totals      Totals                       `json:"totals"`
	Findings    []Finding                    `json:"findings"` // the most useful first
	Shipped     []Shipment                   `json:"shipped"`
	Earlier     []Shipment                   `json:"shipped_earlier"` // fixes that the range's start had already
	Siblings    []SiblingFix                 `json:"in_siblings,omitempty"`
	Folded      []Folded                     `json:"folded"`
	Commits     map[string]*links.CommitInfo `json:"commits"` // by id, each that the rest names

	BadLines []string `json:"-"` // of the file of decisions; they were notified too

	doubted map[pair]bool
}

func newReport(s *Scope) *Report {
	return &Report{
		Version: 1, Range: s.Range, FixVersions: append([]string{}, s.Versions...), Assumed: append([]string{}, s.Assumed...),
		Warnings: append([]string{}, s.Warnings...), Unchecked: []Unchecked{}, Findings: []Finding{}, Shipped: []Shipment{},
		Earlier: []Shipment{}, Folded: []Folded{}, Commits: map[string]*links.CommitInfo{}, doubted: map[pair]bool{},
	}
}

// Totals measure how much of a release is accounted for.
type Totals struct {
	Commits       int `json:"commits"` // in the range: merges and changes that the start had are left out, and twins count once
	LinkedCommits int `json:"linked_commits"`
	FixedIssues   int `json:"fixed_issues"`          // fixed in the version
	LinkedIssues  int `json:"linked_issues"`         // those whose fix is in effect at the range's end
	Waived        int `json:"waived"`                // findings
	Unstored      int `json:"unstored_keys"`         // keys that commits cite and the store lacks, though the tracker may have them
	OpenIssues    int `json:"open_issues,omitempty"` // in an audit of those
}

// IssueInfo is what a report shows of an issue. Its Key is empty where there is none.
type IssueInfo struct {
	Key   issues.Key `json:"issue"`
	Title string     `json:"title,omitempty"`
	State string     `json:"state,omitempty"`
	URL   string     `json:"url,omitempty"`
}

// remarks puts the issue's state before a phrase, unless that state goes without saying.
func (i IssueInfo) remarks(more string) string {
	if i.State == "" || slices.Contains([]string{"fixed", "done", "completed", "closed"}, strings.ToLower(i.State)) {
		return more
	}
	return strings.TrimSuffix(i.State+"; "+more, "; ")
}

// Pull is a pull or merge request that landed some commits.
type Pull struct {
	Number int    `json:"number"`
	Name   string `json:"name"` // as the forge spells it: "#12", or "!12" on GitLab
	Title  string `json:"title"`
	URL    string `json:"url,omitempty"`
}

// Shipment is an issue whose fix is in effect.
type Shipment struct {
	IssueInfo
	Type       string   `json:"type,omitempty"`
	Priority   string   `json:"priority,omitempty"`
	Components []string `json:"components,omitempty"`
	FollowUp   bool     `json:"follow_up,omitempty"`  // the Commits add to a fix that had shipped before
	TestsOnly  bool     `json:"tests_only,omitempty"` // they change only tests, and the issue is not about tests
	Commits    []string `json:"commits"`
	Withdrawn  []string `json:"withdrawn"` // parts of the fix that were reverted, with their reverts

	// For the notes.
	Issue   *issues.Issue `json:"-"`
	Parent  *issues.Issue `json:"-"` // the task that it is a sub-task of, or nil
	Before  []index.Pos   `json:"-"` // the parts that the range's start had already
	Planned bool          `json:"-"` // the tracker has it in this version
}

// Remarks is the issue's state, and whether its commits are less than a whole fix.
func (s Shipment) Remarks() string {
	switch {
	case len(s.Withdrawn) > 0:
		return s.remarks("partly reverted")
	case s.TestsOnly:
		return s.remarks("only tests")
	}
	return s.remarks("")
}

// SiblingFix is an issue of the version that was fixed in a sibling clone, or on a branch with a history of its own. Its commits are not among the report's.
type SiblingFix struct {
	IssueInfo
	Repository string   `json:"repository"`
	Commits    []string `json:"commits"`
}

// Folded is a commit that needs no issue or, if it has an Issue, one that asks for no change in the tracker.
type Folded struct {
	Commit string     `json:"commit"`
	Issue  issues.Key `json:"issue,omitempty"`
	Reason string     `json:"reason"`
}

// Name adds some commits to the report's, and returns their ids.
func (a *Audit) Name(commits ...index.Pos) []string {
	ids := links.IDs(a.History, commits)
	for i, id := range ids {
		if a.Commits[id] == nil {
			a.Commits[id] = a.linkSet.Describe(commits[i])
			a.Commits[id].URL = address(a.clone.CommitURL, id)
		}
	}
	return ids
}

func (a *Audit) issueInfo(issue *issues.Issue) IssueInfo {
	if issue == nil {
		return IssueInfo{}
	}
	return IssueInfo{issue.Key, issue.Title, issue.State(), address(a.clone.IssueURL, issue.Key)}
}

func address[T any](of func(T) string, name T) string {
	if of == nil {
		return ""
	}
	return webOnly(of(name))
}

// webOnly drops an address that a link must not lead to; an export can hold any.
func webOnly(address string) string {
	if u, err := url.Parse(address); err == nil && slices.Contains([]string{"http", "https"}, u.Scheme) && u.Host != "" {
		return u.String()
	}
	return ""
}
