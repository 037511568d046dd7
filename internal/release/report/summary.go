package report

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/git-easylink/git-easylink/internal/release/finding"
	"github.com/git-easylink/git-easylink/internal/text/term"
	"github.com/git-easylink/git-easylink/rank"
)

// What the formats for people share. It is exported for the page's template.

// Heading names the audit.
func (d *Document) Heading() string {
	switch {
	case d.Range == "":
		return "Fixed issues with no commit"
	case len(d.FixVersions) == 0:
		return "Audit of " + d.Range
	}
	return fmt.Sprintf("Audit of version %s (%s)", d.FixVersions[0], d.Range)
}

// Verdict is the result in a sentence.
func (d *Document) Verdict() string {
	verdict := term.Count(len(d.Findings), "finding")
	if len(d.Findings) == 0 {
		verdict = "No findings"
	} else if !d.Fails {
		verdict += ", of no kind that fails the build"
	}
	if d.Totals.Waived > 0 {
		verdict += fmt.Sprintf("; %d waived", d.Totals.Waived)
	}
	return verdict + "."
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
func (d *Document) Coverages() []Coverage {
	t, needed := d.Totals, d.Totals.Commits-len(d.Folded)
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

func (d *Document) likely(kind finding.Kind) (count int) {
	for _, f := range d.Findings {
		if f.Kind == kind && f.IsLikely() {
			count++
		}
	}
	return count
}

// Contents says what shipped, and what was left out of the count.
func (d *Document) Contents() string {
	if d.Range == "" {
		return ""
	}
	text := term.Count(len(d.Shipped), "issue") + " shipped in " + term.Count(d.Totals.Commits, "commit")
	if len(d.Earlier) > 0 {
		text += fmt.Sprintf("; %d more had shipped before", len(d.Earlier))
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
func (d *Document) Sections() (sections []Section) {
	for _, f := range d.Findings {
		if len(sections) == 0 || sections[len(sections)-1].Kind != f.Kind {
			sections = append(sections, Section{Kind: f.Kind})
		}
		last := &sections[len(sections)-1]
		last.Findings = append(last.Findings, f)
	}
	return sections
}

// unpaired leaves out the commits with no issue that are shown as the likely fix of an issue, and says so.
func (d *Document) unpaired(s Section) (rest []Finding, note string) {
	offered := map[Ref]bool{}
	for _, f := range d.Findings {
		for _, c := range f.Candidates {
			offered[c.Commit] = offered[c.Commit] || f.SeeksCommit && c.IsLikely()
		}
	}
	rest = slices.DeleteFunc(slices.Clone(s.Findings), func(f Finding) bool { return f.Kind == finding.NoIssue && offered[f.Commits[0]] })
	if paired := len(s.Findings) - len(rest); paired > 0 {
		note = term.Count(paired, "commit") + " already listed as the likely fix of an issue"
	}
	return rest, note
}

// IsLikely reports a finding whose best guess is.
func (f Finding) IsLikely() bool { return len(f.Candidates) > 0 && f.Candidates[0].IsLikely() }

// Shown is the guesses that are worth a reader's time.
func (f Finding) Shown() []Candidate {
	const most = 3
	shown := slices.DeleteFunc(slices.Clone(f.Candidates), func(c Candidate) bool { return c.Confidence < rank.UnsureFrom })
	return shown[:min(len(shown), most)]
}

// Remarks is what is unusual in the issue's state, and what is wrong, as one phrase.
func (f Finding) Remarks() string { return f.remark(f.Detail) }

// Remarks is the issue's state, unless that goes without saying.
func (i Issue) Remarks() string { return i.remark("") }

func (i Issue) remark(more string) string {
	if i.State == "" || slices.Contains([]string{"fixed", "done", "completed", "closed"}, strings.ToLower(i.State)) {
		return more
	}
	return strings.TrimSuffix(i.State+"; "+more, "; ")
}

// IsLikely reports a confidence that is high enough to be called so.
func (c Candidate) IsLikely() bool { return c.Confidence >= rank.LikelyFrom }

// Percent spells the confidence.
func (c Candidate) Percent() string { return term.Chance(c.Confidence) }

// Why is the reasons, as one phrase.
func (c Candidate) Why() string { return strings.Join(c.Reasons, " · ") }

// Command records the guess. A shell would take "#12" for a comment.
func (c Candidate) Command() string {
	return fmt.Sprintf("git easylink link %s %s", strings.TrimPrefix(string(c.Key), "#"), c.Commit.Short())
}

// Short is the id as it is shown.
func (c *Commit) Short() string { return c.ID[:10] }

// Byline is who made the commit, and when.
func (c *Commit) Byline() string {
	return term.Fit(term.Line(c.Author), 20) + ", " + c.Date.Format(time.DateOnly)
}

// Remarks adds whether some of the fix was taken back.
func (s Shipment) Remarks() string {
	if len(s.Withdrawn) > 0 {
		return s.remark("partly reverted")
	}
	return s.Issue.Remarks()
}
