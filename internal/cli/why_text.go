package cli

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/git-easylink/git-easylink/easylink"
	"github.com/git-easylink/git-easylink/internal/text/term"
	"github.com/git-easylink/git-easylink/issues"
	"github.com/git-easylink/git-easylink/rank"
)

// recordOnly prints a commit that was not guessed at.
func (p *page) recordOnly(a *easylink.Answer) {
	if p.heading(answer{a}); len(a.Recorded) == 0 {
		p.WriteString("\nNo issue is on record.\n")
		return
	}
	p.WriteString("\nOn record:\n")
	p.recorded(a.Recorded)
}

// label is what sets a link on record apart from a guess, with or without colour.
func label(m easylink.Match) (string, term.Ink) {
	switch {
	case m.Confidence != nil:
		return "guess " + term.Chance(*m.Confidence), term.Yellow
	case m.Relation == easylink.Reverts:
		return string(m.Relation), term.Red
	case m.Relation == easylink.Mentions:
		return string(m.Relation), term.Dim
	}
	return string(m.Relation), term.Green
}

const widestLabel = len("guess 99%")

func (p *page) rangeByIssue(a *easylink.RangeAnswer) {
	fmt.Fprintf(p, "%s  (%s, %s)\n", p.style.Paint(term.Bold, term.Line(a.Range)), term.Count(a.Commits, "commit"), term.Count(len(a.Issues), "issue"))
	if a.Commits == 0 {
		p.WriteString("\nThe range is empty. Give the older end first.\n")
	}
	p.labelWidth = widestLabel
	for _, issue := range a.Issues {
		p.WriteString("\n")
		heading := []string{p.style.Paint(term.Cyan, string(issue.Issue)), p.style.Paint(term.Bold, term.Line(issue.Title))}
		if issue.State != "" {
			heading = append(heading, "("+term.Line(issue.State)+")")
		}
		p.WriteString(joinFilled(heading, "  ") + "\n")
		for _, m := range slices.Concat(issue.Recorded, issue.Candidates) {
			text, ink := label(m)
			p.row(text, ink, m)
			p.details(m.Reasons)
		}
	}
	if len(a.Unlinked) > 0 {
		lead := "No issue on record, and no convincing guess:"
		if a.Unguessed > 0 {
			lead = "No issue on record:"
		}
		p.WriteString("\n" + lead + "\n")
	}
	for _, commit := range a.Unlinked {
		p.row("", term.Plain, easylink.Match{CommitInfo: commit})
	}
}

// fileByIssue prints each run of lines under its issues.
func (p *page) fileByIssue(a *easylink.FileAnswer) {
	if len(a.Runs) == 0 {
		fmt.Fprintf(p, "%s is empty.\n", term.Line(a.File))
		return
	}
	last := a.Runs[len(a.Runs)-1].Last
	fmt.Fprintf(p, "%s  (lines %d-%d, from %s)\n", p.style.Paint(term.Bold, term.Line(a.File)), a.Runs[0].First, last, term.Count(len(a.Commits), "commit"))
	isBinary := slices.ContainsFunc(a.Runs, func(run easylink.Run) bool { return strings.Contains(strings.Join(run.Lines, ""), "\x00") })
	for _, run := range a.Runs {
		p.WriteString("\n")
		if p.runHeading(a, run); isBinary {
			fmt.Fprintf(p, "  lines %d-%d of a binary file\n", run.First, run.Last)
			continue
		}
		for i, line := range run.Lines {
			number := p.style.Paint(term.Dim, fmt.Sprintf("%*d", len(strconv.Itoa(last))+2, run.First+i))
			p.WriteString(strings.TrimRight(number+"  "+term.Text(line), " \t") + "\n")
		}
	}
}

func (p *page) runHeading(a *easylink.FileAnswer, run easylink.Run) {
	if len(run.Commits) == 0 {
		p.WriteString(p.style.Paint(term.Dim, "not committed yet") + "\n")
		return
	}
	commit := a.Commits[run.Commits[0]]
	facts := fmt.Sprintf("%.10s, %s", commit.Commit, commit.Date.Format(time.DateOnly))
	if more := len(run.Commits) - 1; more > 0 {
		facts = fmt.Sprintf("%.10s and %d more", commit.Commit, more)
	}
	line := func(label string, ink term.Ink, key issues.Key, title string) {
		room := max(p.style.Width-len(label)-len(key)-len(facts)-len("      ()"), 20)
		p.WriteString(joinFilled([]string{
			p.style.Paint(ink, label), p.style.Paint(term.Cyan, string(key)), term.Fit(term.Line(title), room), p.style.Paint(term.Dim, "("+facts+")"),
		}, "  ") + "\n")
	}
	for _, m := range slices.Concat(run.Recorded, run.Candidates) {
		text, ink := label(m)
		line(text, ink, m.Issue, cmp.Or(m.Title, commit.Headline))
	}
	if run.Verdict == rank.None {
		line("no issue", term.Dim, "", commit.Headline)
	}
}
