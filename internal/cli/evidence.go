package cli

import (
	"slices"
	"strings"
	"time"

	"github.com/git-easylink/git-easylink/easylink"
	"github.com/git-easylink/git-easylink/internal/text/term"
	"github.com/git-easylink/git-easylink/rank/evidence"
)

// proseWidth keeps a text readable in a wide terminal.
const proseWidth = 110

// guessesRead is how many guesses have their evidence shown as text, unless -n is given.
const guessesRead = 5

// wrapped prints a text of some lines under an indent.
func (p *page) wrapped(indent string, ink term.Ink, text string) {
	p.wrappedBy(indent, text, func(line string) string { return p.style.Paint(ink, line) })
}

func (p *page) wrappedBy(indent, text string, paint func(string) string) {
	width := max(min(p.style.Width, proseWidth)-len(indent), 20)
	for paragraph := range strings.Lines(text) {
		for _, line := range term.Wrap(term.Line(paragraph), width) {
			p.WriteString(indent + paint(term.Fit(line, width)) + "\n")
		}
	}
}

// issueEvidence prints the issue that was asked about, and the end of its discussion.
func (p *page) issueEvidence() {
	if p.evidence == nil || p.evidence.Issue.Key == "" {
		return
	}
	issue := p.evidence.Issue
	var facts []string
	if !issue.Created.IsZero() {
		facts = append(facts, "opened on "+issue.Created.UTC().Format(time.DateOnly))
	}
	if issue.Reporter != "" {
		facts = append(facts, "reported by "+issue.Reporter)
	}
	if issue.Assignee != "" {
		facts = append(facts, "assigned to "+issue.Assignee)
	}
	p.wrapped("  ", term.Dim, strings.Join(facts, " · "))
	if issue.Body != "" {
		p.WriteString("\n")
		p.wrapped("  ", term.Plain, issue.Body)
	}
	for _, comment := range issue.Comments {
		p.WriteString("\n")
		p.wrapped("  ", term.Cyan, evidence.Heading(comment)+":")
		p.wrapped("    ", term.Plain, comment.Body)
	}
}

// commitEvidence prints, under a commit's row, the rest of its message and the changed lines that bear on the issue.
func (p *page) commitEvidence(match easylink.Match) {
	if p.evidence == nil {
		return
	}
	at := slices.IndexFunc(p.evidence.Commits, func(c evidence.Commit) bool { return c.ID == match.Commit })
	if at < 0 {
		return
	}
	c, indent := p.evidence.Commits[at], strings.Repeat(" ", p.labelWidth+4)
	paint := func(ink term.Ink) func(string) string {
		return func(text string) string { return p.evidence.Paint(p.style, ink, text) }
	}
	if closed := p.evidence.Issue.Resolved; !closed.IsZero() {
		p.wrapped(indent, term.Dim, "landed "+c.Against(closed))
	}
	// The row has room for only the start of a long subject.
	const inRow = 40
	subject, body, _ := strings.Cut(c.Message, "\n")
	if len(subject) > max(inRow, p.style.Width-60) {
		body = c.Message
	}
	p.wrappedBy(indent+"  ", body, paint(term.Plain))
	if c.Merge != "" {
		p.wrappedBy(indent+"  ", "Merged as: "+term.Line(c.Merge), paint(term.Dim))
	}
	for ink, line := range c.Changes(p.style.Width - len(indent)) {
		p.WriteString(indent + paint(ink)(line) + "\n")
	}
	p.WriteString("\n")
}
