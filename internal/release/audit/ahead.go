package audit

import (
	"context"
	"slices"

	"github.com/git-easylink/git-easylink/internal/text/term"
	"github.com/git-easylink/git-easylink/issues"
)

// Ahead guesses in the background, while a person looks at the findings that are ready. It serves one goroutine.
type Ahead struct {
	audit   *Audit
	waiting map[issues.Key]bool
	ranked  chan *guesses // closed when the guessing ends
	err     error         // why it ended early; set before that
	stop    context.CancelFunc
}

// GuessAhead starts to guess for an audit of a backlog, and returns the findings that need no guess.
func (a *Audit) GuessAhead(ranker Ranker) (*Ahead, []Finding) {
	questions := a.questions()
	ctx, stop := context.WithCancel(a.ctx)
	ahead := &Ahead{audit: a, waiting: map[issues.Key]bool{}, ranked: make(chan *guesses, len(questions)), stop: stop}
	for _, g := range questions {
		ahead.waiting[g.Key] = true
	}
	ready := slices.DeleteFunc(slices.Clone(a.Findings), wantsGuess)
	go func() {
		defer close(ahead.ranked)
		ahead.err = a.rankAll(ctx, ranker, questions, nil, func(g *guesses) { ahead.ranked <- g })
	}()
	return ahead, ready
}

// Take returns the findings that have been guessed since the last call, and how many issues are left. It does not wait.
func (h *Ahead) Take() (found []Finding, left int, err error) {
	var batch []*guesses
	for more := true; more; {
		select {
		case g, running := <-h.ranked:
			if more = running; running {
				batch = append(batch, g)
				delete(h.waiting, g.Key)
			} else {
				err = h.err
			}
		default:
			more = false
		}
	}
	if err != nil {
		return nil, len(h.waiting), err
	}
	a, before := h.audit, len(h.audit.Findings)
	err = a.offerAll(batch, nil, nil)
	for _, g := range batch {
		if a.scope.open == nil {
			found = append(found, *g.Finding)
		}
	}
	return append(found, a.Findings[before:]...), len(h.waiting), err
}

// Stop ends the guessing, and returns the issues that it did not reach.
func (h *Ahead) Stop() (unguessed map[issues.Key]bool) {
	h.stop()
	for g := range h.ranked {
		delete(h.waiting, g.Key)
	}
	return h.waiting
}

// Skip keeps Guess from some issues, and says so.
func (a *Audit) Skip(unguessed map[issues.Key]bool) {
	if a.skipped = unguessed; len(unguessed) == 0 {
		return
	}
	detail, remedy := "The review ended with "+term.Count(len(unguessed), "issue")+" left to guess at.", "Audit again, which goes on from there."
	if a.Warnings = append(a.Warnings, detail+" "+remedy); a.scope.open != nil {
		a.addUnchecked(notGuessed, detail, remedy)
	}
}
