// Package report prints an audit as text, JSON, Markdown, CSV or HTML, and release notes as Markdown, text or a user's template.
package report

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/git-easylink/git-easylink/easylink"
	"github.com/git-easylink/git-easylink/internal/record/finding"
	"github.com/git-easylink/git-easylink/internal/text/term"
	"github.com/git-easylink/git-easylink/rank"
)

// Audit is a report with what the formats for people share. That is exported for the page's template.
type Audit struct{ *easylink.AuditReport }

// Heading names the audit.
func (d Audit) Heading() string {
	switch {
	case d.Range == "":
		return "Fixed issues with no commit"
	case len(d.FixVersions) == 0:
		return "Audit of " + d.Range
	}
	return fmt.Sprintf("Audit of version %s (%s)", d.FixVersions[0], d.Range)
}

// Verdict is the result in a sentence.
func (d Audit) Verdict() string {
	verdict := term.Count(len(d.Findings), "finding")
	if len(d.Findings) > 0 && !slices.ContainsFunc(d.Findings, func(f easylink.Finding) bool { return f.Fails }) {
		verdict += ", of no kind that fails the build"
	}
	switch {
	case len(d.Findings) == 0 && len(d.Unchecked) > 0:
		verdict = "Cannot tell: not everything was checked"
	case len(d.Findings) == 0:
		verdict = "No findings"
	case len(d.Unchecked) > 0:
		verdict += "; not everything was checked"
	}
	if d.Totals.Waived > 0 {
		verdict += fmt.Sprintf("; %d waived", d.Totals.Waived)
	}
	return verdict + "."
}

// OtherWarnings leaves out those that repeat what is unchecked.
func (d Audit) OtherWarnings() []string {
	return slices.DeleteFunc(slices.Clone(d.Warnings), func(warning string) bool {
		return slices.ContainsFunc(d.Unchecked, func(u easylink.Unchecked) bool { return warning == u.Detail+" "+u.Remedy })
	})
}

// Coverage is how many of the issues, or of the commits, are accounted for.
type Coverage struct {
	Name                  string
	Linked, Likely, Total int
	Sentence              string
}

// Percent is the linked share, rounded down.
func (c Coverage) Percent() int { return 100 * c.Linked / c.Total }

// Coverages leaves out what there is none of.
func (d Audit) Coverages() []Coverage {
	t, needed := d.Totals, d.Totals.Commits
	for _, f := range d.Folded {
		if f.Issue == "" {
			needed--
		}
	}
	all := []Coverage{
		{"Issues", t.LinkedIssues, d.likely(finding.NoCommit), t.FixedIssues, "fixed issues have their fix in the release"},
		{"Commits", t.LinkedCommits, d.likely(finding.NoIssue), needed, "commits are linked to an issue"},
	}
	if d.Range == "" {
		all[0].Sentence = "fixed issues have a commit"
	}
	for i, c := range all {
		if all[i].Sentence = fmt.Sprintf("%d of %d %s", c.Linked, c.Total, c.Sentence); c.Likely > 0 {
			all[i].Sentence += fmt.Sprintf("; a likely link was found for %d more", c.Likely)
		}
	}
	return slices.DeleteFunc(all, func(c Coverage) bool { return c.Total == 0 })
}

func (d Audit) likely(kind finding.Kind) (count int) {
	for _, f := range d.Findings {
		if f.Kind == kind && (Finding{f}).IsLikely() {
			count++
		}
	}
	return count
}

// Contents says what shipped, and what was left out of the count.
func (d Audit) Contents() string {
	if d.Range == "" {
		return ""
	}
	text := term.Count(len(d.Shipped), "issue") + " shipped in " + term.Count(d.Totals.Commits, "commit")
	if len(d.Earlier) > 0 {
		text += fmt.Sprintf("; %d more had shipped before", len(d.Earlier))
	}
	var repositories []string
	keys := map[string][]string{}
	for _, s := range d.Siblings {
		if keys[s.Repository] = append(keys[s.Repository], string(s.Key)); len(keys[s.Repository]) == 1 {
			repositories = append(repositories, s.Repository)
		}
	}
	for _, repository := range repositories {
		const mostNamed = 5
		fixed := strings.Join(keys[repository], ", ")
		if len(keys[repository]) > mostNamed {
			fixed = term.Count(len(keys[repository]), "issue")
		}
		text += fmt.Sprintf("; %s fixed in the repository %s", fixed, term.Line(repository))
	}
	if len(d.Folded) > 0 {
		text += "; " + term.Count(len(d.Folded), "chore") + " folded away"
	}
	return text
}

// Section is the findings of one kind.
type Section struct {
	Kind     finding.Kind
	Findings []Finding
}

// Sections groups the findings, in their order.
func (d Audit) Sections() (sections []Section) {
	for _, f := range d.Findings {
		if len(sections) == 0 || sections[len(sections)-1].Kind != f.Kind {
			sections = append(sections, Section{Kind: f.Kind})
		}
		last := &sections[len(sections)-1]
		last.Findings = append(last.Findings, Finding{f})
	}
	return sections
}

// followUpsLead stands before the follow-ups of a section, which come last in it.
const followUpsLead = "Follow-ups to fixes that had shipped before:"

func startsFollowUps(findings []Finding, at int) bool {
	return findings[at].FollowUp && (at == 0 || !findings[at-1].FollowUp)
}

// unpaired leaves out the commits with no issue that are shown as the likely fix of an issue, and says so.
func (d Audit) unpaired(s Section) (rest []Finding, note string) {
	offered := map[string]bool{}
	for _, f := range d.Findings {
		for _, c := range f.Candidates {
			offered[c.Commit] = offered[c.Commit] || f.Kind.SeeksCommit() && Guess{c}.IsLikely()
		}
	}
	rest = slices.DeleteFunc(slices.Clone(s.Findings), func(f Finding) bool {
		return f.Kind == finding.NoIssue && slices.ContainsFunc(f.Commits, func(id string) bool { return offered[id] })
	})
	if paired := len(s.Findings) - len(rest); paired > 0 {
		note = term.Count(paired, "commit") + " already listed as the likely fix of an issue"
	}
	return rest, note
}

// Shipments is the fixes, or the follow-ups, among what shipped.
type Shipments struct {
	Title string
	List  []Shipment
}

// ShipmentLists sets follow-ups and earlier fixes apart, and leaves out what there is none of.
func (d Audit) ShipmentLists() []Shipments {
	lists := []Shipments{{Title: "Shipped"}, {Title: "Follow-ups"}, {Title: "Shipped before"}}
	for _, s := range d.Shipped {
		list := &lists[0]
		if s.FollowUp {
			list = &lists[1]
		}
		list.List = append(list.List, Shipment{s})
	}
	for _, s := range d.Earlier {
		lists[2].List = append(lists[2].List, Shipment{s})
	}
	return slices.DeleteFunc(lists, func(s Shipments) bool { return s.List == nil })
}

// Finding is a finding as people are shown it.
type Finding struct{ easylink.Finding }

// IsLikely reports a finding whose best guess is.
func (f Finding) IsLikely() bool { return len(f.Candidates) > 0 && Guess{f.Candidates[0]}.IsLikely() }

// IsGroup reports a finding that stands for several commits of a pull request.
func (f Finding) IsGroup() bool { return f.Pull != nil && len(f.Commits) > 1 }

// Shown is the guesses that are worth a reader's time.
func (f Finding) Shown() (shown []Guess) {
	const most = 3
	for _, c := range f.Candidates {
		if c.Confidence >= rank.UnsureFrom && len(shown) < most {
			shown = append(shown, Guess{c})
		}
	}
	return shown
}

// Remarks is what is unusual in the issue's state, and what is wrong, as one phrase.
func (f Finding) Remarks() string { return remarks(f.AuditIssue, f.Detail) }

func remarks(issue easylink.AuditIssue, more string) string {
	if issue.State == "" || slices.Contains([]string{"fixed", "done", "completed", "closed"}, strings.ToLower(issue.State)) {
		return more
	}
	return strings.TrimSuffix(issue.State+"; "+more, "; ")
}

// Guess is a candidate as people are shown it.
type Guess struct{ easylink.AuditCandidate }

// IsLikely reports a confidence that is high enough to be called so.
func (g Guess) IsLikely() bool { return g.Confidence >= rank.LikelyFrom }

// Percent spells the confidence.
func (g Guess) Percent() string { return term.Chance(g.Confidence) }

// Why is the reasons, as one phrase.
func (g Guess) Why() string { return strings.Join(g.Reasons, " · ") }

// Remarks is the issue's state, unless that goes without saying.
func (g Guess) Remarks() string { return remarks(g.AuditIssue, "") }

// Command records the guess. A shell would take "#12" for a comment.
func (g Guess) Command() string {
	return fmt.Sprintf("git easylink link %s %s", strings.TrimPrefix(string(g.Key), "#"), short(g.Commit))
}

func short(id string) string { return id[:min(len(id), 10)] }

// Commit is a commit as people are shown it.
type Commit struct {
	*easylink.AuditCommit
	Short string // its id
}

// Commit returns one of the report's commits.
func (d Audit) Commit(id string) Commit { return Commit{d.Commits[id], short(id)} }

// Byline is who made the commit, and when.
func (c Commit) Byline() string {
	return term.Fit(term.Line(c.Author), 20) + ", " + c.Date.Format(time.DateOnly)
}

// Shipment is a shipped issue as people are shown it.
type Shipment struct{ easylink.Shipment }

// Remarks is the issue's state, and whether its commits are less than a whole fix.
func (s Shipment) Remarks() string {
	switch {
	case len(s.Withdrawn) > 0:
		return remarks(s.AuditIssue, "partly reverted")
	case s.TestsOnly:
		return remarks(s.AuditIssue, "only tests")
	}
	return remarks(s.AuditIssue, "")
}
