package review

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/mattn/go-runewidth"

	"github.com/git-easylink/git-easylink/internal/release/audit"
	"github.com/git-easylink/git-easylink/internal/text/term"
	"github.com/git-easylink/git-easylink/issues"
	"github.com/git-easylink/git-easylink/rank/evidence"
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
	// evidence, if set, marks the words that the line shares with the issue.
	evidence *evidence.Evidence
}

func (l line) painted(style term.Style) string {
	if l.evidence != nil {
		return l.evidence.Paint(style, l.ink, l.text)
	}
	return style.Paint(l.ink, l.text)
}

func (p *pane) add(ink term.Ink, indent, text string) {
	for _, wrapped := range term.Wrap(term.Line(text), p.width-len(indent)) {
		p.lines = append(p.lines, line{ink: ink, text: term.Fit(indent+wrapped, p.width)})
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
		if s.left > 0 {
			head.add(term.Bold, "", "Looking for the next finding: "+term.Count(s.left, "issue")+" left to guess at.")
		} else {
			head.add(term.Bold, "", "That was the last finding.")
		}
		foot.add(term.Cyan, "", "u undo · q quit")
		return s.frame(head, nil, foot)
	}
	f := s.findings[s.at]
	place := fmt.Sprintf("%d of %d", s.at+1, len(s.findings))
	if s.left > 0 {
		place += fmt.Sprintf(" so far, %d to guess at", s.left)
	}
	head.add(term.Bold, "", fmt.Sprintf("%s · %s · %s", place, f.Kind, f.Kind.Meaning()))
	head.lines = append(head.lines, line{ink: term.Dim, text: strings.Repeat("─", width)})
	s.addKeys(foot, f)
	rows := max(height-len(head.lines)-len(foot.lines)-1, 0)

	var body []string
	if width >= sideBySideFrom {
		left := s.findingPane(f, width*2/5, rows)
		right := s.guessPane(f, width-left.width-runewidth.StringWidth(gutter), rows)
		for row := range rows {
			l, r := left.at(row), right.at(row)
			body = append(body, paint(l.ink, runewidth.FillRight(l.text, left.width))+paint(term.Dim, gutter)+r.painted(s.terminal.style))
		}
		return s.frame(head, body, foot)
	}
	above, below := s.findingPane(f, width, rows/3), s.guessPane(f, width, rows*2/3)
	above.lines = above.lines[:min(len(above.lines), max(rows/3, rows-len(below.lines)-1))]
	above.gap()
	above.lines = append(above.lines, below.lines...)
	for row := range rows {
		body = append(body, above.at(row).painted(s.terminal.style))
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

// addKeys says what can be pressed now.
func (s *session) addKeys(foot *pane, f audit.Finding) {
	if s.prompt != "" {
		// The end of a long reason stays in sight.
		foot.add(term.Bold, "", runewidth.TruncateLeft(s.prompt, runewidth.StringWidth(s.prompt)-foot.width, ""))
		foot.add(term.Cyan, "", "enter waive · esc back")
		return
	}
	keys := "s skip · u undo · d diff · q quit"
	if len(s.guesses()) > 0 {
		if keys = "a accept · r reject · ↑↓ choose · " + keys; f.Kind.SeeksCommit() && len(f.Commits) > 0 && f.Basis != audit.OnRecord {
			keys += " · c its own commit"
		}
	}
	foot.add(term.Cyan, "", keys)
	foot.add(term.Cyan, "", "w waive · m with a reason · W, M all "+string(f.Kind)+" left")
}

// findingPane shows what a finding is about: its issue and its own commits, or else those alone.
func (s *session) findingPane(f audit.Finding, width, rows int) *pane {
	p, issue := &pane{width: width}, s.review.Issue(f.Key)
	switch {
	case issue != nil || len(f.Commits) == 0:
		p.add(term.Bold, "", string(f.Key)+" "+f.Title)
		p.add(term.Dim, "", facts(issue))
	case f.Pull != nil && len(f.Commits) > 1:
		p.add(term.Bold, "", "Pull request "+f.Pull.Name+" "+f.Pull.Title)
	}
	p.add(term.Yellow, "", f.Detail)
	p.add(term.Cyan, "", f.Opinion())
	for _, id := range f.Commits {
		if f.Basis == audit.OnRecord { // they are shown as the choices
			break
		}
		if len(p.lines) == 0 {
			s.commit(p, term.Bold, "", id)
		} else {
			s.commit(p, term.Plain, "  ", id)
		}
	}
	if issue != nil {
		p.discussion(issue, rows)
	} else if len(f.Commits) > 0 {
		commit := s.review.Commit(f.Commits[0])
		_, body, _ := strings.Cut(commit.Message, "\n")
		p.prose(body)
		p.gap()
		for _, file := range commit.Files {
			p.add(term.Dim, "", file.Path)
		}
	}
	return p
}

// guessPane shows the guesses, scrolled so that the chosen one is within some rows.
func (s *session) guessPane(f audit.Finding, width, rows int) *pane {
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
		p.add(term.Plain, "", f.Next)
	}
	p.lines = p.lines[top:]
	return p
}

func (s *session) guess(p *pane, f audit.Finding, guess audit.Candidate, chosen bool) {
	const indent = "       "
	mark, ink, first := " ", term.Plain, len(p.lines)
	if chosen {
		mark, ink = ">", term.Bold
	}
	if f.Kind.SeeksCommit() {
		s.commit(p, ink, indent, guess.Commit)
	} else {
		p.add(ink, indent, string(guess.Key)+" "+guess.Title)
		p.add(term.Dim, indent, facts(s.review.Issue(guess.Key)))
	}
	label := term.Chance(guess.Confidence)
	if f.Basis == audit.OnRecord {
		label = "fix"
	}
	p.lines[first].text = fmt.Sprintf("%s %3s  %s", mark, label, p.lines[first].text[len(indent):])
	if done, linked := s.linkOf(guess.Commit); linked {
		p.add(term.Yellow, indent, "you have just linked this commit to "+string(done.guess.Key))
	}
	p.add(term.Plain, indent, strings.Join(guess.Reasons, " · "))
	s.changes(p, indent, guess, chosen)
}

func (s *session) commit(p *pane, ink term.Ink, indent, id string) {
	commit := s.review.Report.Commits[id]
	p.add(ink, indent, fmt.Sprintf("%.10s %s", id, term.Fit(commit.Headline, 2*p.width)))
	p.add(term.Dim, indent, fmt.Sprintf("%s, %s, %s", commit.Author, day(commit.Date), term.Count(s.review.Commit(id).FileCount, "file")))
}

func facts(issue *issues.Issue) string {
	if issue == nil {
		return ""
	}
	all := []string{issue.Type, issue.State(), day(issue.Resolved), issue.Assignee, strings.Join(issue.FixVersions, " ")}
	return strings.Join(slices.DeleteFunc(all, func(fact string) bool { return fact == "" }), ", ")
}

func day(t time.Time) string {
	if t.IsZero() {
		return ""
	}
	return t.UTC().Format(time.DateOnly)
}
