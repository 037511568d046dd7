package review

import (
	"github.com/git-easylink/git-easylink/internal/release/audit"
	"github.com/git-easylink/git-easylink/internal/text/limit"
	"github.com/git-easylink/git-easylink/internal/text/term"
	"github.com/git-easylink/git-easylink/issues"
	"github.com/git-easylink/git-easylink/rank/evidence"
)

// discussion adds an issue's description, and leaves up to half of the rows for its last comments.
func (p *pane) discussion(issue *issues.Issue, rows int) {
	const lastComments, linesAComment = 3, 6
	comments := &pane{width: p.width}
	for _, comment := range issue.Comments[max(0, len(issue.Comments)-lastComments):] {
		one := &pane{width: p.width}
		one.add(term.Cyan, "", evidence.Heading(comment)+":")
		one.add(term.Plain, "", limit.Text(comment.Body, linesAComment*p.width))
		comments.lines = append(comments.lines, one.lines[:min(len(one.lines), linesAComment)]...)
	}
	heading := len(p.lines)
	if p.prose(issue.Body); len(comments.lines) > 0 {
		last := comments.lines[max(0, len(comments.lines)-max(rows/2, linesAComment)):]
		p.lines = p.lines[:min(len(p.lines), max(heading+3, rows-len(last)-1))]
		p.gap()
		p.lines = append(p.lines, last...)
	}
}

// changes adds the changed lines that bear on a guess: all that there are for the chosen one, and a few for the others.
func (s *session) changes(p *pane, indent string, guess audit.Candidate, chosen bool) {
	pair := [2]string{string(guess.Key), guess.Commit}
	e, known := s.evidence[pair]
	if !known {
		e, _ = s.review.Evidence(guess.Key, guess.Commit) // the key for the diff tells what is wrong
		s.evidence[pair] = e
	}
	if e == nil {
		return
	}
	commit := e.Commits[0]
	if !chosen {
		commit.Windows = commit.Windows[:min(len(commit.Windows), 1)]
	}
	for ink, text := range commit.Changes(p.width - len(indent)) {
		p.lines = append(p.lines, line{ink, indent + text, e})
	}
}
