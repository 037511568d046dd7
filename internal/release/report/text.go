package report

import (
	"bytes"
	"fmt"
	"io"
	"strings"

	"github.com/mattn/go-runewidth"

	"github.com/git-easylink/git-easylink/internal/release/finding"
	"github.com/git-easylink/git-easylink/internal/text/term"
)

const (
	// Unless all is asked for, a long list is cut, so that the other kinds stay in sight.
	findingsListed = 25
	commitsListed  = 3
	widest         = 140
)

type screen struct {
	bytes.Buffer
	style term.Style
	all   bool
}

// Text prints for a terminal. With all, it cuts no list, and adds what shipped and what was folded away.
func (d *Document) Text(w io.Writer, style term.Style, all bool) error {
	style.Width = min(style.Width, widest)
	s := &screen{style: style, all: all}
	s.paragraph(term.Bold, "", d.Heading())
	s.paragraph(term.Dim, "", strings.Join(d.Assumed, " "))
	s.WriteString("\n")
	s.summary(d)
	for _, section := range d.Sections() {
		s.section(d, section)
	}
	if all {
		s.shipments("Shipped", d.Shipped)
		s.shipments("Shipped before", d.Earlier)
		s.folded(d.Folded)
	}
	if len(d.Findings) > 0 {
		s.WriteString("\n")
		s.paragraph(term.Dim, "", "Add --review to settle these one by one, or use git easylink link, reject and waive.")
	}
	_, err := s.WriteTo(w)
	return err
}

func (s *screen) summary(d *Document) {
	s.paragraph(term.Plain, "  ", d.Contents())
	for _, c := range d.Coverages() {
		s.paragraph(term.Plain, "  ", c.Sentence)
	}
	for _, warning := range d.Warnings {
		s.paragraph(term.Yellow, "  ", warning)
	}
	s.WriteString("\n")
	ink := term.Green
	if d.Fails {
		ink = term.Red
	}
	s.paragraph(ink, "", d.Verdict())
	for _, section := range d.Sections() {
		s.row(fmt.Sprintf("%6d  %-13s", len(section.Findings), section.Kind), term.Plain, section.Kind.Meaning(), "")
	}
}

func (s *screen) section(d *Document, section Section) {
	s.title(string(section.Kind), section.Kind.Remedy())
	findings, paired := d.unpaired(section)
	listed := len(findings)
	if !s.all && d.Range != "" && listed > findingsListed+1 {
		listed = findingsListed
	}
	for _, f := range findings[:listed] {
		s.finding(f)
	}
	if more := len(findings) - listed; more > 0 {
		s.paragraph(term.Dim, "  ", fmt.Sprintf("… and %d more; --all lists them", more))
	}
	s.paragraph(term.Dim, "  ", paired)
}

func (s *screen) title(name, advice string) {
	s.WriteString("\n")
	s.row(name, term.Bold, advice, "")
}

func (s *screen) finding(f Finding) {
	if f.Kind == finding.NoIssue {
		s.commit("  ", f.Commits[0])
		s.paragraph(term.Dim, "      ", f.Remarks())
	} else {
		s.issue("  ", f.Issue, f.Remarks())
		s.commits(f.Commits)
	}
	for _, c := range f.Shown() {
		lead := fmt.Sprintf("      %3s  ", c.Percent())
		if f.SeeksCommit {
			s.commit(lead, c.Commit)
		} else {
			s.issue(lead, c.Issue, c.Remarks())
		}
		s.paragraph(term.Dim, strings.Repeat(" ", len(lead)), c.Why())
	}
}

func (s *screen) shipments(title string, list []Shipment) {
	for i, shipment := range list {
		if i == 0 {
			s.title(title, "")
		}
		s.issue("  ", shipment.Issue, shipment.Remarks())
		s.commits(shipment.Commits)
	}
}

func (s *screen) folded(list []Folded) {
	for i, f := range list {
		if i == 0 {
			s.title("Folded away", "")
		}
		s.row("  "+f.Commit.Short(), term.Yellow, f.Commit.Headline, "("+f.Reason+")")
	}
}

func (s *screen) commits(list []Ref) {
	for i, c := range list {
		if i == commitsListed && len(list) > i+1 && !s.all {
			s.paragraph(term.Dim, "      ", fmt.Sprintf("… and %d more", len(list)-i))
			return
		}
		s.commit("      ", c)
	}
}

func (s *screen) commit(lead string, c Ref) {
	s.row(lead+c.Short(), term.Yellow, c.Headline, "("+c.Byline()+")")
}

// issue puts remarks that do not fit beside the title beneath it, since they say what is wrong.
func (s *screen) issue(lead string, issue Issue, remarks string) {
	if remarks != "" {
		remarks = "(" + remarks + ")"
	}
	if name := lead + string(issue.Key); runewidth.StringWidth(name+issue.Title+remarks)+4 <= s.style.Width || len(remarks) < s.style.Width/4 {
		s.row(name, term.Cyan, issue.Title, remarks)
	} else {
		s.row(name, term.Cyan, issue.Title, "")
		s.paragraph(term.Dim, "      ", remarks)
	}
}

// row prints one line. Its text is cut to fit, and a narrow screen does without the facts.
func (s *screen) row(name string, ink term.Ink, text, facts string) {
	const gap, leastText = "  ", 24
	facts = term.Line(facts)
	room := s.style.Width - len(name+gap)
	if beside := room - runewidth.StringWidth(gap+facts); facts != "" && beside >= leastText {
		room = beside
	} else {
		facts = ""
	}
	s.WriteString(s.style.Paint(ink, name))
	if text = term.Fit(term.Line(text), max(room, 1)); text != "" {
		s.WriteString(gap + text)
	}
	if facts != "" {
		s.WriteString(gap + s.style.Paint(term.Dim, facts))
	}
	s.WriteString("\n")
}

func (s *screen) paragraph(ink term.Ink, indent, text string) {
	for _, line := range term.Wrap(term.Line(text), s.style.Width-len(indent)) {
		s.WriteString(indent + s.style.Paint(ink, line) + "\n")
	}
}
