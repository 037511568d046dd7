// Package review walks a person through an audit's findings, a key for each decision.
package review

import (
	"context"
	"slices"

	"github.com/git-easylink/git-easylink/index"
	"github.com/git-easylink/git-easylink/internal/git"
	"github.com/git-easylink/git-easylink/internal/record/decisions"
	"github.com/git-easylink/git-easylink/internal/record/links"
	"github.com/git-easylink/git-easylink/internal/release/audit"
	"github.com/git-easylink/git-easylink/internal/release/finding"
	"github.com/git-easylink/git-easylink/rank"
)

// session is one review. What is settled follows from its steps, so undoing one is dropping it.
type session struct {
	ctx      context.Context
	repo     *git.Repo
	linkSet  *links.Set
	terminal *Terminal
	findings []*audit.Finding

	at, chosen int // the finding, and the guess in it
	steps      []step
	status     string
}

// step is what one key did.
type step struct {
	at             int
	guess          rank.Candidate // for a link or a rejection
	made, replaced []decisions.Decision
}

func (s step) is(verb decisions.Verb) bool { return len(s.made) > 0 && s.made[0].Verb == verb }

// Run shows each finding in turn, and saves each decision as it is made. It returns those that stand.
func Run(ctx context.Context, repo *git.Repo, linkSet *links.Set, findings []*audit.Finding, t *Terminal) (made []decisions.Decision, err error) {
	s := &session{ctx: ctx, repo: repo, linkSet: linkSet, terminal: t, findings: findings}
	for going := true; going && err == nil; {
		var pressed key
		t.draw(s.view())
		if pressed, err = t.readKey(ctx); err == nil {
			going, err = s.press(pressed)
		}
	}
	for _, step := range s.steps {
		made = append(made, step.made...)
	}
	return made, err
}

func (s *session) press(pressed key) (going bool, err error) {
	s.status = ""
	switch {
	case pressed == "q" || pressed == interrupt:
		return false, nil
	case pressed == "u":
		return true, s.undo()
	case s.at == len(s.findings):
		return pressed != enter, nil
	}
	guesses := s.guesses()
	switch pressed {
	case "a", "y":
		err = s.decide(decisions.Link)
	case "r", "n":
		err = s.decide(decisions.Reject)
	case "w":
		err = s.waive()
	case "s", " ":
		s.steps = append(s.steps, step{at: s.at})
		s.advance()
	case "d":
		err = s.showDiff()
	case "j", down:
		s.chosen = max(0, min(s.chosen+1, len(guesses)-1))
	case "k", up:
		s.chosen = max(s.chosen-1, 0)
	}
	return true, err
}

// guesses lists the present finding's guesses that have not been decided.
func (s *session) guesses() []rank.Candidate {
	return slices.DeleteFunc(slices.Clone(s.findings[s.at].Candidates), func(c rank.Candidate) bool {
		return slices.ContainsFunc(s.steps, func(done step) bool {
			return done.guess.Issue != nil && done.guess.Issue.Key == c.Issue.Key && s.same(done.guess.Commit, c.Commit)
		})
	})
}

func (s *session) same(a, b index.Pos) bool {
	return s.linkSet.History.Change(a) == s.linkSet.History.Change(b)
}

// linkOf returns the step that linked a commit.
func (s *session) linkOf(p index.Pos) (step, bool) {
	at := slices.IndexFunc(s.steps, func(done step) bool { return done.is(decisions.Link) && s.same(done.guess.Commit, p) })
	if at < 0 {
		return step{}, false
	}
	return s.steps[at], true
}

// isAnswered reports a finding that a link made for another one has settled too.
func (s *session) isAnswered(f *audit.Finding) bool {
	if f.Kind == finding.NoIssue {
		_, linked := s.linkOf(f.Commits[0])
		return linked
	}
	return f.SeeksCommit() && slices.ContainsFunc(s.steps, func(done step) bool {
		return done.is(decisions.Link) && done.guess.Issue.Key == f.Issue.Key
	})
}

func (s *session) advance() {
	for s.at, s.chosen = s.at+1, 0; s.at < len(s.findings) && s.isAnswered(s.findings[s.at]); {
		s.at++
	}
}

func (s *session) decide(verb decisions.Verb) error {
	f, guesses := s.findings[s.at], s.guesses()
	if len(guesses) == 0 {
		s.status = "There is no guess here; waive the finding, or skip it."
		return nil
	}
	guess := guesses[s.chosen]
	made := []decisions.Decision{s.linkSet.Decide(verb, guess.Issue.Key, guess.Commit)}
	if f.Kind == finding.UnknownKey && verb == decisions.Link {
		made = append(made, s.linkSet.Decide(decisions.Reject, f.Issue.Key, guess.Commit))
	}
	if err := s.save(step{at: s.at, guess: guess, made: made}); err != nil {
		return err
	}
	// A fix may be several commits, so a good guess keeps its issue on the screen.
	const good = 0.5
	left := s.guesses()
	if s.chosen = 0; verb == decisions.Link && (len(left) == 0 || left[0].Confidence < good) {
		s.advance()
	}
	return nil
}

func (s *session) waive() error {
	f := s.findings[s.at]
	var d decisions.Decision
	if f.Issue != nil {
		d = decisions.Decision{Verb: decisions.Waive, Issue: f.Issue.Key, Note: f.Issue.Title}
	} else {
		d = s.linkSet.Decide(decisions.Waive, "", f.Commits[0])
	}
	d.Kinds = []finding.Kind{f.Kind}
	err := s.save(step{at: s.at, made: []decisions.Decision{d}})
	s.advance()
	return err
}

func (s *session) save(done step) (err error) {
	if done.replaced, err = s.linkSet.Save(s.ctx, s.repo, done.made...); err == nil {
		s.steps, s.status = append(s.steps, done), "Saved: "+done.made[0].Summary()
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
		s.status = "Took back: " + last.made[0].Summary()
		err := decisions.Edit(s.ctx, s.repo, s.linkSet.Syntax, func(f *decisions.File) error {
			f.Remove(func(d decisions.Decision) bool {
				return slices.ContainsFunc(last.made, func(made decisions.Decision) bool {
					return made.Summary() == d.Summary() && slices.Equal(made.Kinds, d.Kinds)
				})
			})
			f.Add(last.replaced...)
			return nil
		})
		if err != nil {
			return err
		}
	}
	s.steps, s.at, s.chosen = s.steps[:len(s.steps)-1], last.at, 0
	return nil
}
