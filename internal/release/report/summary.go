// Package report prints an audit as text, JSON, Markdown, CSV or HTML, and release notes as Markdown, text or a user's template.
package report

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/git-easylink/git-easylink/internal/record/finding"
	"github.com/git-easylink/git-easylink/internal/record/links"
	"github.com/git-easylink/git-easylink/internal/release/audit"
	"github.com/git-easylink/git-easylink/internal/text/term"
)

// Audit is a report with what the formats for people share. That is exported for the page's template.
type Audit struct{ *audit.Report }

// Heading names the audit.
func (d Audit) Heading() string {
	switch {
	case d.Open && d.Range == "":
		return "Open issues that look fixed"
	case d.Open:
		return "Open issues that look fixed in " + d.Range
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
	if len(d.Findings) > 0 && !slices.ContainsFunc(d.Findings, func(f audit.Finding) bool { return f.Fails }) {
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
		return slices.ContainsFunc(d.Unchecked, func(u audit.Unchecked) bool { return warning == u.Sentences() })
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
		if f.Kind == kind && f.IsLikely() {
			count++
		}
	}
	return count
}

// Contents says what shipped, and what was left out of the count.
func (d Audit) Contents() string {
	if d.Open {
		return d.backlog()
	} else if d.Range == "" {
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

// backlog counts the open issues by what makes them look fixed.
func (d Audit) backlog() string {
	counts := map[audit.Basis]int{}
	for _, f := range d.Findings {
		counts[f.Basis]++
	}
	return fmt.Sprintf("Of %s: %d with a fix on record, %d with a guess, %d like a fixed issue",
		term.Count(d.Totals.OpenIssues, "open issue"), counts[audit.OnRecord], counts[audit.Guessed], counts[audit.AsDuplicate])
}

// Section is the findings of one kind.
type Section struct {
	Kind     finding.Kind
	Findings []audit.Finding
}

// Sections groups the findings, in their order.
func (d Audit) Sections() (sections []Section) {
	for _, f := range d.Findings {
		if len(sections) == 0 || sections[len(sections)-1].Kind != f.Kind {
			sections = append(sections, Section{Kind: f.Kind})
		}
		last := &sections[len(sections)-1]
		last.Findings = append(last.Findings, f)
	}
	return sections
}

// followUpsLead stands before the follow-ups of a section, which come last in it.
const followUpsLead = "Follow-ups to fixes that had shipped before:"

func startsFollowUps(findings []audit.Finding, at int) bool {
	return findings[at].FollowUp && (at == 0 || !findings[at-1].FollowUp)
}

// unpaired leaves out the commits with no issue that are shown as the likely fix of an issue, and says so.
func (d Audit) unpaired(s Section) (rest []audit.Finding, note string) {
	offered := map[string]bool{}
	for _, f := range d.Findings {
		for _, c := range f.Candidates {
			offered[c.Commit] = offered[c.Commit] || f.Kind.SeeksCommit() && c.IsLikely()
		}
	}
	rest = slices.DeleteFunc(slices.Clone(s.Findings), func(f audit.Finding) bool {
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
	List  []audit.Shipment
}

// ShipmentLists sets follow-ups and earlier fixes apart, and leaves out what there is none of.
func (d Audit) ShipmentLists() []Shipments {
	lists := []Shipments{{Title: "Shipped"}, {Title: "Follow-ups"}, {"Shipped before", d.Earlier}}
	for _, s := range d.Shipped {
		list := &lists[0]
		if s.FollowUp {
			list = &lists[1]
		}
		list.List = append(list.List, s)
	}
	return slices.DeleteFunc(lists, func(s Shipments) bool { return len(s.List) == 0 })
}

func short(id string) string { return id[:min(len(id), 10)] }

// byline is who made a commit, and when.
func byline(c *links.CommitInfo) string {
	return term.Fit(term.Line(c.Author), 20) + ", " + c.Date.Format(time.DateOnly)
}

// linkCommand records a guess. A shell would take "#12" for a comment.
func linkCommand(c audit.Candidate) string {
	return fmt.Sprintf("git easylink link %s %s", strings.TrimPrefix(string(c.Key), "#"), short(c.Commit))
}
