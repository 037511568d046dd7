package easylink

import (
	"math"
	"net/url"
	"slices"
	"time"

	"github.com/git-easylink/git-easylink/index"
	"github.com/git-easylink/git-easylink/internal/record/finding"
	"github.com/git-easylink/git-easylink/internal/release/audit"
	"github.com/git-easylink/git-easylink/internal/text/cite"
	"github.com/git-easylink/git-easylink/issues"
	"github.com/git-easylink/git-easylink/issues/forge"
	"github.com/git-easylink/git-easylink/rank"
)

// AuditReport is where a tracker and a history disagree, and what shipped. It names commits by their ids.
type AuditReport struct {
	Version     int                     `json:"version"`
	Range       string                  `json:"range"` // empty for an audit of every unlinked issue
	FixVersions []string                `json:"fix_versions"`
	Assumed     []string                `json:"assumed"`  // what the request left unsaid, a sentence each
	Warnings    []string                `json:"warnings"` // why it may be incomplete, with what is Unchecked
	Unchecked   []Unchecked             `json:"unchecked"`
	Fails       bool                    `json:"fails"`
	Totals      AuditTotals             `json:"totals"`
	Findings    []Finding               `json:"findings"` // the most useful first
	Shipped     []Shipment              `json:"shipped"`
	Earlier     []Shipment              `json:"shipped_earlier"` // fixes that the range's start had already
	Siblings    []SiblingFix            `json:"in_siblings,omitempty"`
	Folded      []Folded                `json:"folded"`
	Commits     map[string]*AuditCommit `json:"commits"` // by id, each that the rest names

	BadLines []string `json:"-"` // of the DecisionsFile; they were notified too
}

// Unchecked is something that an audit could not tell. A report with any is no clean bill.
type Unchecked struct {
	Reason string `json:"reason"` // no-version, unstored-issues, lost-decision or submodule; later releases may add more
	Detail string `json:"detail"` // what was not checked, in a sentence
	Remedy string `json:"remedy"` // how to have it checked, in a sentence
	Fails  bool   `json:"fails"`
}

// AuditTotals measure how much of a release is accounted for.
type AuditTotals struct {
	Commits       int `json:"commits"` // in the range: merges and changes that the start had are left out, and twins count once
	LinkedCommits int `json:"linked_commits"`
	FixedIssues   int `json:"fixed_issues"`  // fixed in the version
	LinkedIssues  int `json:"linked_issues"` // those whose fix is in effect at the range's end
	Waived        int `json:"waived"`        // findings
	Unstored      int `json:"unstored_keys"` // keys that commits cite and the store lacks, though the tracker may have them
}

// AuditIssue is what a report shows of an issue. Its Key is empty where there is none.
type AuditIssue struct {
	Key   issues.Key `json:"issue"`
	Title string     `json:"title,omitempty"`
	State string     `json:"state,omitempty"`
	URL   string     `json:"url,omitempty"`
}

// AuditCommit is what a report shows of a commit.
type AuditCommit struct {
	Subject string    `json:"subject"`
	Author  string    `json:"author"`
	Date    time.Time `json:"date"`
	Release string    `json:"release,omitempty"` // the first that has the commit or a twin
	URL     string    `json:"url,omitempty"`

	Headline string `json:"-"` // for people to read: the subject, unless that is only references
	Change   string `json:"-"` // the id of the twin that stands for it
}

// PullRequest is a pull or merge request that landed some commits.
type PullRequest struct {
	Number int    `json:"number"`
	Name   string `json:"name"` // as the forge spells it: "#12", or "!12" on GitLab
	Title  string `json:"title"`
	URL    string `json:"url,omitempty"`
}

// FindingKind is a way to disagree, such as "no-commit".
type FindingKind = finding.Kind

// Finding is one disagreement.
type Finding struct {
	Kind FindingKind `json:"kind"`
	AuditIssue
	Pull       *PullRequest     `json:"pull_request,omitempty"` // for no-issue: that of the Commits
	Detail     string           `json:"detail,omitempty"`
	Suggestion issues.Key       `json:"suggestion,omitempty"` // what a mistyped key may have meant
	FollowUp   bool             `json:"follow_up,omitempty"`  // the Commits add to a fix that had shipped before
	Next       string           `json:"next,omitempty"`       // what to try, where there is no guess worth showing
	Fails      bool             `json:"fails"`
	Commits    []string         `json:"commits"`
	Candidates []AuditCandidate `json:"candidates"`
}

// AuditCandidate is a guessed pair.
type AuditCandidate struct {
	AuditIssue
	Commit     string   `json:"commit"`
	Subject    string   `json:"subject"`
	Confidence float64  `json:"confidence"`
	Reasons    []string `json:"reasons"`
}

// Shipment is an issue whose fix is in effect.
type Shipment struct {
	AuditIssue
	Type       string   `json:"type,omitempty"`
	Priority   string   `json:"priority,omitempty"`
	Components []string `json:"components,omitempty"`
	FollowUp   bool     `json:"follow_up,omitempty"`  // the Commits add to a fix that had shipped before
	TestsOnly  bool     `json:"tests_only,omitempty"` // they change only tests, and the issue is not about tests
	Commits    []string `json:"commits"`
	Withdrawn  []string `json:"withdrawn"` // parts of the fix that were reverted, with their reverts
}

// SiblingFix is an issue of the version that was fixed in a sibling clone. Its commits are not among the report's.
type SiblingFix struct {
	AuditIssue
	Repository string   `json:"repository"`
	Commits    []string `json:"commits"`
}

// Folded is a commit that needs no issue or, if it has an Issue, one that asks for no change in the tracker.
type Folded struct {
	Commit string     `json:"commit"`
	Issue  issues.Key `json:"issue,omitempty"`
	Reason string     `json:"reason"`
}

// report gathers what the formats show.
func (run *auditRun) report() *AuditReport {
	r, g := run.result, run.gatherer()
	report := &AuditReport{
		Version: 1, Range: r.Range, FixVersions: listOf(r.Versions), Assumed: listOf(slices.Concat(r.Assumed, run.settings.assumed())),
		Warnings: listOf(slices.Concat(r.Warnings, run.settings.warnings)), Fails: r.Fails(), Totals: AuditTotals(r.Totals),
		Findings: mapList(r.Findings, g.finding), Shipped: mapList(r.Shipped, g.shipment), Earlier: mapList(r.Earlier, g.shipment),
		Folded:  mapList(r.Folded, func(f audit.Folded) Folded { return Folded{g.commit(f.Commit), f.Issue, f.Reason} }),
		Commits: g.commits, BadLines: run.badLines,
	}
	report.Siblings = mapList(r.Siblings, func(s audit.SiblingFix) SiblingFix { return SiblingFix{g.issue(s.Issue), s.Repository, s.Commits} })
	report.Unchecked = mapList(r.Unchecked, func(u audit.Unchecked) Unchecked { return Unchecked(u) })
	for _, u := range r.Unchecked {
		report.Warnings = append(report.Warnings, u.Detail+" "+u.Remedy)
	}
	return report
}

// gatherer turns issues and commits into what a report shows of them.
type gatherer struct {
	*call
	history *index.History
	forge   forge.Remote
	commits map[string]*AuditCommit
}

func (run *auditRun) gatherer() gatherer {
	remote := run.clone().Forge()
	remote.GitLab = remote.GitLab || run.linkSet.Syntax.GitLab != ""
	return gatherer{run.call, run.linkSet.History, remote, map[string]*AuditCommit{}}
}

func (g gatherer) commit(p index.Pos) string {
	h, id := g.history, g.history.ID(p)
	if g.commits[id] == nil {
		c := h.Commit(p)
		g.commits[id] = &AuditCommit{
			Subject: cite.Subject(c.Message), Author: c.Author, Date: time.Unix(h.Time(p), 0).UTC(), Release: h.Release(p),
			URL: webOnly(g.commitURL(id)), Headline: cite.Headline(c.Message), Change: h.ID(h.Change(p)),
		}
	}
	return id
}

func (g gatherer) issue(issue *issues.Issue) AuditIssue {
	if issue == nil {
		return AuditIssue{}
	}
	return AuditIssue{issue.Key, issue.Title, issue.State(), webOnly(g.issueURL(issue.Key))}
}

func (g gatherer) pull(pull audit.Pull) *PullRequest {
	if pull.Number == 0 {
		return nil
	}
	name, address := g.forge.PullRequest(pull.Number)
	return &PullRequest{pull.Number, name, pull.Title, webOnly(address)}
}

func (g gatherer) finding(f *audit.Finding) Finding {
	return Finding{
		Kind: f.Kind, AuditIssue: g.issue(f.Issue), Pull: g.pull(f.Pull), Detail: f.Remarks(), Suggestion: f.Suggestion, FollowUp: f.FollowUp,
		Next: f.NextStep(), Fails: f.Fails, Commits: mapList(f.Commits, g.commit), Candidates: mapList(f.Candidates, g.candidate),
	}
}

func (g gatherer) candidate(c rank.Candidate) AuditCandidate {
	id := g.commit(c.Commit)
	// Rounded down, so that no figure looks likely unless it is.
	return AuditCandidate{g.issue(c.Issue), id, g.commits[id].Subject, math.Floor(c.Confidence*1e4) / 1e4, listOf(c.Reasons)}
}

func (g gatherer) shipment(s audit.Shipment) Shipment {
	return Shipment{
		AuditIssue: g.issue(s.Issue), Type: s.Issue.Type, Priority: s.Issue.Priority, Components: s.Issue.Components,
		FollowUp: s.FollowUp, TestsOnly: s.TestsOnly, Commits: mapList(s.Commits, g.commit), Withdrawn: mapList(s.Withdrawn, g.commit),
	}
}

// webOnly drops an address that a link must not lead to; an export can hold any.
func webOnly(address string) string {
	if u, err := url.Parse(address); err == nil && slices.Contains([]string{"http", "https"}, u.Scheme) && u.Host != "" {
		return u.String()
	}
	return ""
}

// mapList maps a list to one that is never nil.
func mapList[A, B any](list []A, convert func(A) B) []B {
	converted := make([]B, len(list))
	for i, item := range list {
		converted[i] = convert(item)
	}
	return converted
}

func listOf(texts []string) []string { return append([]string{}, texts...) }
