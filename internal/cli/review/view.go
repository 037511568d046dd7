package review

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/mattn/go-runewidth"

	"github.com/git-easylink/git-easylink/index"
	"github.com/git-easylink/git-easylink/internal/record/cite"
	"github.com/git-easylink/git-easylink/internal/release/audit"
	"github.com/git-easylink/git-easylink/internal/text/term"
	"github.com/git-easylink/git-easylink/issues"
	"github.com/git-easylink/git-easylink/rank"
)

const (
	sideBySideFrom = 100 // columns
	gutter         = " │ "
)

// pane is a column of text, whose lines are painted only when they are laid out.
type pane struct {
	width int
	lines []line
}

type line struct {
	ink  term.Ink
	text string
}

func (p *pane) add(ink term.Ink, indent, text string) {
	for _, wrapped := range term.Wrap(term.Line(text), p.width-len(indent)) {
		p.lines = append(p.lines, line{ink, term.Fit(indent+wrapped, p.width)})
	}
}

func (p *pane) gap() {
	if len(p.lines) > 0 && p.lines[len(p.lines)-1].text != "" {
		p.lines = append(p.lines, line{})
	}
}

// prose adds as much of a long text as a screen could show.
func (p *pane) prose(text string) {
	const screenful = 8 << 10
	p.gap()
	for paragraph := range strings.Lines(strings.ToValidUTF8(text[:min(len(text), screenful)], "")) {
		if p.add(term.Plain, "", paragraph); strings.TrimSpace(paragraph) == "" {
			p.gap()
		}
	}
}

func (p *pane) at(row int) line {
	if row < len(p.lines) {
		return p.lines[row]
	}
	return line{}
}

func (s *session) view() []string {
	width, height := s.terminal.size()
	paint := s.terminal.style.Paint
	head, foot := &pane{width: width}, &pane{width: width}
	foot.add(term.Green, "", s.status)
	if s.at == len(s.findings) {
		head.add(term.Bold, "", "That was the last finding.")
		foot.add(term.Cyan, "", "u undo · q quit")
		return s.frame(head, nil, foot)
	}
	f := s.findings[s.at]
	head.add(term.Bold, "", fmt.Sprintf("%d of %d · %s · %s", s.at+1, len(s.findings), f.Kind, f.Kind.Meaning()))
	head.lines = append(head.lines, line{term.Dim, strings.Repeat("─", width)})
	if len(s.guesses()) > 0 {
		foot.add(term.Cyan, "", "a accept · r reject · w waive · s skip · u undo · d diff · ↑↓ choose · q quit")
	} else {
		foot.add(term.Cyan, "", "w waive · s skip · u undo · d diff · q quit")
	}
	rows := max(height-len(head.lines)-len(foot.lines)-1, 0)

	var body []string
	if width >= sideBySideFrom {
		left := s.findingPane(f, width*2/5)
		right := s.guessPane(f, width-left.width-runewidth.StringWidth(gutter), rows)
		for row := range rows {
			l, r := left.at(row), right.at(row)
			body = append(body, paint(l.ink, runewidth.FillRight(l.text, left.width))+paint(term.Dim, gutter)+paint(r.ink, r.text))
		}
		return s.frame(head, body, foot)
	}
	above, below := s.findingPane(f, width), s.guessPane(f, width, rows*2/3)
	above.lines = above.lines[:min(len(above.lines), max(rows/3, rows-len(below.lines)-1))]
	above.gap()
	above.lines = append(above.lines, below.lines...)
	for row := range rows {
		body = append(body, paint(above.at(row).ink, above.at(row).text))
	}
	return s.frame(head, body, foot)
}

func (s *session) frame(head *pane, body []string, foot *pane) []string {
	painted := func(p *pane) (lines []string) {
		for _, l := range p.lines {
			lines = append(lines, s.terminal.style.Paint(l.ink, l.text))
		}
		return lines
	}
	return slices.Concat(painted(head), body, []string{""}, painted(foot))
}

// findingPane shows what a finding is about: its issue, or else its commit.
func (s *session) findingPane(f *audit.Finding, width int) *pane {
	p := &pane{width: width}
	if f.Issue == nil || f.Issue.Title == "" && len(f.Commits) > 0 {
		commit := s.linkSet.History.Commit(f.Commits[0])
		_, body, _ := strings.Cut(commit.Message, "\n")
		s.commit(p, term.Bold, "", f.Commits[0])
		p.add(term.Yellow, "", f.Remarks())
		p.prose(body)
		p.gap()
		for _, file := range commit.Files {
			p.add(term.Dim, "", file.Path)
		}
		return p
	}
	p.add(term.Bold, "", string(f.Issue.Key)+" "+f.Issue.Title)
	p.add(term.Dim, "", facts(f.Issue))
	p.add(term.Yellow, "", f.Remarks())
	if whole, err := s.linkSet.Store.Get(f.Issue.Key); err == nil {
		p.prose(whole.Body)
	}
	return p
}

// guessPane shows the guesses, scrolled so that the chosen one is within some rows, and then the commits on record.
func (s *session) guessPane(f *audit.Finding, width, rows int) *pane {
	p, guesses, top := &pane{width: width}, s.guesses(), 0
	for i, guess := range guesses {
		start := len(p.lines)
		if s.guess(p, f, guess, i == s.chosen); i == s.chosen && len(p.lines) > rows {
			top = start
		}
		p.gap()
	}
	if len(guesses) == 0 {
		p.add(term.Plain, "", f.Kind.Remedy())
		p.gap()
	}
	if f.Issue != nil && len(f.Commits) > 0 {
		p.add(term.Dim, "", "On record:")
		for _, commit := range f.Commits {
			s.commit(p, term.Plain, "  ", commit)
		}
	}
	p.lines = p.lines[top:]
	return p
}

func (s *session) guess(p *pane, f *audit.Finding, guess rank.Candidate, chosen bool) {
	const indent = "       "
	mark, ink, first := " ", term.Plain, len(p.lines)
	if chosen {
		mark, ink = ">", term.Bold
	}
	if f.SeeksCommit() {
		s.commit(p, ink, indent, guess.Commit)
	} else {
		p.add(ink, indent, string(guess.Issue.Key)+" "+guess.Issue.Title)
		p.add(term.Dim, indent, facts(guess.Issue))
	}
	p.lines[first].text = fmt.Sprintf("%s %3s  %s", mark, term.Chance(guess.Confidence), p.lines[first].text[len(indent):])
	if done, linked := s.linkOf(guess.Commit); linked {
		p.add(term.Yellow, indent, "you have just linked this commit to "+string(done.guess.Issue.Key))
	}
	p.add(term.Plain, indent, strings.Join(guess.Reasons, " · "))
}

func (s *session) commit(p *pane, ink term.Ink, indent string, at index.Pos) {
	h := s.linkSet.History
	commit := h.Commit(at)
	p.add(ink, indent, fmt.Sprintf("%.10s %s", h.ID(at), term.Fit(cite.Headline(commit.Message), 2*p.width)))
	p.add(term.Dim, indent, fmt.Sprintf("%s, %s, %s", commit.Author, day(time.Unix(h.Time(at), 0)), term.Count(commit.FileCount, "file")))
}

func facts(issue *issues.Issue) string {
	all := []string{issue.Type, issue.State(), day(issue.Resolved), issue.Assignee, strings.Join(issue.FixVersions, " ")}
	return strings.Join(slices.DeleteFunc(all, func(fact string) bool { return fact == "" }), ", ")
}

func day(t time.Time) string {
	if t.IsZero() {
		return ""
	}
	return t.UTC().Format(time.DateOnly)
}
