// Package review walks a person through an audit's findings, a key for each decision.
package review

import (
	"context"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/git-easylink/git-easylink/easylink"
	"github.com/git-easylink/git-easylink/internal/record/finding"
	"github.com/git-easylink/git-easylink/internal/release/audit"
	"github.com/git-easylink/git-easylink/internal/text/term"
	"github.com/git-easylink/git-easylink/rank/evidence"
)

// session is one review. What is settled follows from its steps, so undoing one is dropping it.
type session struct {
	ctx      context.Context
	review   *easylink.Review
	terminal *terminal
	findings []audit.Finding
	left     int // issues that are still being guessed at

	evidence map[[2]string]*evidence.Evidence // by issue and commit

	at, chosen int // the finding, and the guess in it
	steps      []step
	status     string
	prompt     string // the reason, while it is being typed
}

// step is what one key did.
type step struct {
	at     int
	guess  audit.Candidate // for a link or a rejection
	made   []easylink.Decision
	waived finding.Kind // the kind whose remaining findings were all waived
}

func (s step) is(verb easylink.Verb) bool { return len(s.made) > 0 && s.made[0].Verb == verb }

func (s step) summary() string {
	if d := s.made[0]; s.waived == "" {
		return strings.Join(strings.Fields(fmt.Sprintf("%s %s %.12s", d.Verb, d.Issue, d.Commit)), " ")
	}
	return term.Count(len(s.made), "waiver") + " of " + string(s.waived)
}

// At returns a function that holds a review on some streams, where one is Possible.
func At(ctx context.Context, in io.Reader, out io.Writer, style term.Style) func(*easylink.Review) error {
	return func(review *easylink.Review) error {
		t, err := openTerminal(in, out, style)
		if err != nil {
			return err
		}
		return errors.Join(run(ctx, review, t), t.close())
	}
}

// run shows each finding in turn, and saves each decision as it is made.
func run(ctx context.Context, review *easylink.Review, t *terminal) (err error) {
	s := &session{ctx: ctx, review: review, terminal: t, evidence: map[[2]string]*evidence.Evidence{}}
	s.add(review.Report.Findings)
	if err := s.start(); err != nil {
		return err
	}
	for going := len(s.findings)+s.left > 0; going && err == nil; {
		var pressed key
		t.draw(s.view())
		if pressed, err = t.readKeyOr(ctx, s.refresh()); err == nil {
			going, err = s.press(pressed)
		}
		if going && err == nil {
			err = s.collect()
		}
	}
	return err
}

func (s *session) press(pressed key) (going bool, err error) {
	s.status = ""
	switch {
	case pressed == "q" || pressed == interrupt:
		return false, nil
	case pressed == "u":
		return true, s.undo()
	case s.at == len(s.findings):
		return pressed != enter || s.left > 0, nil
	case (pressed == "W" || pressed == "M") && s.left > 0:
		s.status = "Some issues are still being guessed at; waive them all once that is done."
		return true, nil
	}
	guesses := s.guesses()
	switch pressed {
	case "a", "y":
		err = s.decide(easylink.Linked)
	case "r", "n":
		err = s.decide(easylink.Rejected)
	case "w", "W":
		err = s.waive(pressed == "W", "")
	case "m", "M":
		var reason string
		if reason, err = s.askReason(); reason != "" {
			err = s.waive(pressed == "M", reason)
		}
	case "s", " ":
		s.steps = append(s.steps, step{at: s.at})
		s.advance()
	case "d", "c":
		err = s.showDiff(pressed == "c")
	case "j", down:
		s.chosen = max(0, min(s.chosen+1, len(guesses)-1))
	case "k", up:
		s.chosen = max(s.chosen-1, 0)
	}
	return true, err
}

// guesses lists the present finding's guesses that have not been decided.
func (s *session) guesses() []audit.Candidate {
	return slices.DeleteFunc(slices.Clone(s.findings[s.at].Candidates), func(c audit.Candidate) bool {
		return slices.ContainsFunc(s.steps, func(done step) bool { return done.guess.Key == c.Key && s.same(done.guess.Commit, c.Commit) })
	})
}

func (s *session) same(a, b string) bool {
	return s.review.Report.Commits[a].Change == s.review.Report.Commits[b].Change
}

// linkOf returns the step that linked a commit.
func (s *session) linkOf(id string) (step, bool) {
	at := slices.IndexFunc(s.steps, func(done step) bool { return done.is(easylink.Linked) && s.same(done.guess.Commit, id) })
	if at < 0 {
		return step{}, false
	}
	return s.steps[at], true
}

// isAnswered reports a finding that a decision on another one has settled too.
func (s *session) isAnswered(f audit.Finding) bool {
	return slices.ContainsFunc(s.steps, func(done step) bool {
		switch {
		case !done.is(easylink.Linked):
			return done.waived == f.Kind
		case f.Kind == finding.NoIssue:
			return slices.ContainsFunc(f.Commits, func(id string) bool { return s.same(done.guess.Commit, id) })
		}
		return f.Kind.SeeksCommit() && done.guess.Key == f.Key
	})
}

func (s *session) advance() {
	for s.at, s.chosen = s.at+1, 0; s.at < len(s.findings) && s.isAnswered(s.findings[s.at]); {
		s.at++
	}
}

func (s *session) decide(verb easylink.Verb) error {
	f, guesses := s.findings[s.at], s.guesses()
	if len(guesses) == 0 {
		s.status = "There is no guess here; waive the finding, or skip it."
		return nil
	}
	guess := guesses[s.chosen]
	made := []easylink.Decision{{Verb: verb, Issue: guess.Key, Commit: guess.Commit}}
	if f.Kind == finding.UnknownKey && verb == easylink.Linked {
		made = append(made, easylink.Decision{Verb: easylink.Rejected, Issue: f.Key, Commit: guess.Commit})
	}
	if err := s.save(step{at: s.at, guess: guess, made: made}); err != nil {
		return err
	}
	// A fix may be several commits, so a good guess keeps its issue on the screen.
	const good = 0.5
	left := s.guesses()
	isGone := f.Kind == finding.AlreadyFixed && len(left) == 0
	if s.chosen = 0; isGone || verb == easylink.Linked && (len(left) == 0 || left[0].Confidence < good) {
		s.advance()
	}
	return nil
}

// waive waives the present finding, or every one of its kind from here on.
func (s *session) waive(remaining bool, reason string) error {
	done, kind := step{at: s.at}, s.findings[s.at].Kind
	for i, f := range s.findings[s.at:] {
		waiver := easylink.Decision{Verb: easylink.Waived, Issue: f.Key, Kinds: []finding.Kind{kind}, Note: reason}
		switch {
		case i > 0 && (!remaining || f.Kind != kind || s.isAnswered(f)):
		case f.Key != "":
			done.made = append(done.made, waiver)
		default:
			for _, waiver.Commit = range f.Commits {
				done.made = append(done.made, waiver)
			}
		}
	}
	if remaining {
		done.waived = kind
	}
	err := s.save(done)
	s.advance()
	return err
}

// askReason reads a line. It is empty if the person thinks better of it.
func (s *session) askReason() (string, error) {
	defer func() { s.prompt = "" }()
	for typed := []rune{}; ; {
		s.prompt = "Reason: " + string(typed) + "_"
		s.terminal.draw(s.view())
		pressed, err := s.terminal.readKey(s.ctx)
		switch pasted, isPaste := strings.CutPrefix(string(pressed), string(pasteStart)); {
		case err != nil || pressed == escape || pressed == interrupt:
			return "", err
		case pressed == enter:
			return strings.TrimSpace(string(typed)), nil
		case pressed == backspace || pressed == "\b":
			typed = typed[:max(len(typed)-1, 0)]
		case isPaste:
			typed = append(typed, []rune(term.Line(pasted))...)
		case len([]rune(pressed)) == 1 && pressed >= " ":
			typed = append(typed, []rune(pressed)...)
		}
	}
}

func (s *session) save(done step) error {
	err := s.review.Decide(done.made...)
	if err == nil {
		s.steps, s.status = append(s.steps, done), "Saved: "+done.summary()
	}
	return err
}

func (s *session) undo() error {
	if len(s.steps) == 0 {
		s.status = "There is nothing to undo."
		return nil
	}
	last := s.steps[len(s.steps)-1]
	if len(last.made) > 0 {
		if err := s.review.Undo(); err != nil {
			return err
		}
		s.status = "Took back: " + last.summary()
	}
	s.steps, s.at, s.chosen = s.steps[:len(s.steps)-1], last.at, 0
	return nil
}
