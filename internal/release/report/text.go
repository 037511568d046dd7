package report

import (
	"bytes"
	"fmt"
	"io"
	"strings"

	"github.com/mattn/go-runewidth"

	"github.com/git-easylink/git-easylink/internal/release/audit"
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
	audit Audit
	style term.Style
	all   bool
}

// Text prints for a terminal. With all, it cuts no list, and adds what shipped and what was folded away.
func (d Audit) Text(w io.Writer, style term.Style, all bool) error {
	style.Width = min(style.Width, widest)
	s := &screen{audit: d, style: style, all: all}
	s.paragraph(term.Bold, "", d.Heading())
	s.paragraph(term.Dim, "", strings.Join(d.Assumed, " "))
	s.WriteString("\n")
	s.summary()
	for i, u := range d.Unchecked {
		if i == 0 {
			s.title("unchecked", "")
		}
		s.paragraph(term.Yellow, "  ", u.Detail)
		s.paragraph(term.Plain, "      ", u.Remedy)
	}
	for _, section := range d.Sections() {
		s.section(section)
	}
	if all {
		for _, shipments := range d.ShipmentLists() {
			s.shipments(shipments)
		}
		s.folded(d.Folded)
	}
	if len(d.Findings) > 0 {
		s.WriteString("\n")
		s.paragraph(term.Dim, "", "Add --review to settle these one by one, or use git easylink link, reject and waive.")
	}
	_, err := s.WriteTo(w)
	return err
}

func (s *screen) summary() {
	d := s.audit
	s.paragraph(term.Plain, "  ", d.Contents())
	for _, c := range d.Coverages() {
		s.paragraph(term.Plain, "  ", c.Sentence)
	}
	for _, warning := range d.OtherWarnings() {
		s.paragraph(term.Yellow, "  ", warning)
	}
	s.WriteString("\n")
	ink := term.Green
	if d.Fails {
		ink = term.Red
	} else if len(d.Unchecked) > 0 {
		ink = term.Yellow
	}
	s.paragraph(ink, "", d.Verdict())
	for _, section := range d.Sections() {
		s.row(fmt.Sprintf("%6d  %-13s", len(section.Findings), section.Kind), term.Plain, section.Kind.Meaning(), "")
	}
}

func (s *screen) section(section Section) {
	s.title(string(section.Kind), section.Kind.Remedy())
	findings, paired := s.audit.unpaired(section)
	listed := len(findings)
	if !s.all && s.audit.Range != "" && listed > findingsListed+1 {
		listed = findingsListed
	}
	for i, f := range findings[:listed] {
		if startsFollowUps(findings, i) {
			s.paragraph(term.Dim, "  ", followUpsLead)
		}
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

func (s *screen) finding(f audit.Finding) {
	switch {
	case f.IsGroup():
		s.row("  pull request "+f.Pull.Name, term.Yellow, f.Pull.Title, "("+term.Count(len(f.Commits), "commit")+")")
		if s.paragraph(term.Dim, "      ", f.Remarks()); s.all {
			s.commits(f.Commits)
		}
	case f.Key == "":
		s.commit("  ", f.Commits[0])
		s.paragraph(term.Dim, "      ", f.Remarks())
	default:
		s.issue("  ", f.IssueInfo, f.Remarks())
		s.commits(f.Commits)
	}
	for _, c := range f.Shown() {
		lead := fmt.Sprintf("      %3s  ", term.Chance(c.Confidence))
		if f.Kind.SeeksCommit() {
			s.commit(lead, c.Commit)
		} else {
			s.issue(lead, c.IssueInfo, c.Remarks())
		}
		s.paragraph(term.Dim, strings.Repeat(" ", len(lead)), c.Why())
	}
	s.paragraph(term.Plain, "      ", f.Opinion())
	s.paragraph(term.Dim, "      ", f.Next)
}

func (s *screen) shipments(shipments Shipments) {
	s.title(shipments.Title, "")
	for _, shipment := range shipments.List {
		s.issue("  ", shipment.IssueInfo, shipment.Remarks())
		s.commits(shipment.Commits)
	}
}

func (s *screen) folded(list []audit.Folded) {
	for i, f := range list {
		if i == 0 {
			s.title("Folded away", "")
		}
		s.row("  "+short(f.Commit), term.Yellow, s.audit.Commits[f.Commit].Headline, "("+f.Reason+")")
	}
}

func (s *screen) commits(list []string) {
	for i, c := range list {
		if i == commitsListed && len(list) > i+1 && !s.all {
			s.paragraph(term.Dim, "      ", fmt.Sprintf("… and %d more", len(list)-i))
			return
		}
		s.commit("      ", c)
	}
}

func (s *screen) commit(lead, id string) {
	c := s.audit.Commits[id]
	s.row(lead+short(id), term.Yellow, c.Headline, "("+byline(c)+")")
}

// issue puts remarks that do not fit beside the title beneath it, since they say what is wrong.
func (s *screen) issue(lead string, issue audit.IssueInfo, remarks string) {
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
