// Package judge has a language model read the evidence on some guesses, and weighs what it says.
package judge

import (
	"context"
	"errors"
	"fmt"
	"sync/atomic"

	"github.com/git-easylink/git-easylink/index"
	"github.com/git-easylink/git-easylink/internal/llm"
	"github.com/git-easylink/git-easylink/internal/web"
	"github.com/git-easylink/git-easylink/issues"
	"github.com/git-easylink/git-easylink/rank"
	"github.com/git-easylink/git-easylink/rank/evidence"
)

// Judgement is what a model makes of the guess that it puts first.
type Judgement string

// The judgements.
const (
	Shown     Judgement = "shown" // a line of the commit shows that it does what the issue asks
	Plausible Judgement = "plausible"
	None      Judgement = "none" // nor does any other guess fit
)

// Opinion is a model's answer. Without an order it is no answer, and the ranker's stands.
type Opinion struct {
	Model     string    `json:"model"`
	Standing  Standing  `json:"standing"`
	Offered   int       `json:"offered"`
	Placed    int       `json:"placed"`          // how many it put in order
	First     string    `json:"first,omitempty"` // the commit, or the issue, that it judges
	Judgement Judgement `json:"judgement,omitempty"`
	Reason    string    `json:"reason,omitempty"`  // in the model's own words
	Quote     string    `json:"quote,omitempty"`   // a line that it was shown of the commit
	Problem   string    `json:"problem,omitempty"` // why there is no answer

	order    []rank.Candidate
	ofCommit bool // the candidates are issues
}

// Summary words the judgement.
func (o Opinion) Summary() string {
	first := o.First
	if !o.ofCommit {
		first = fmt.Sprintf("%.10s", first)
	}
	return map[Judgement]string{Shown: "shown for " + first, Plausible: first + " is plausible", None: "none of these fits"}[o.Judgement]
}

// DefaultBudget is the most tokens in a prompt.
const DefaultBudget = 6000

// Judge asks one model. It is safe for concurrent use.
type Judge struct {
	// Ask returns the model's answer, which should keep to the JSON schema and need not.
	Ask     func(ctx context.Context, system, user string, schema []byte) (string, error)
	Model   string // its name
	Source  evidence.Source
	Include Include
	Budget  int    // the most tokens in a prompt
	Depth   int    // the most guesses in it
	Worth   *Worth // nil for a model that has not been measured

	lowered atomic.Int64 // the budget, once a server has had no room for it
}

// Lowered is the budget that the server's context has forced, or 0.
func (j *Judge) Lowered() int { return int(j.lowered.Load()) }

// NoOpinion is an opinion that only names the model.
func (j *Judge) NoOpinion() Opinion { return Opinion{Model: j.Model, Standing: j.Worth.Standing()} }

// OnIssue asks which of an issue's candidates fixed it.
func (j *Judge) OnIssue(ctx context.Context, issue *issues.Issue, candidates []rank.Candidate) (Opinion, error) {
	candidates = candidates[:min(len(candidates), j.Depth)]
	e, err := j.source().ForIssue(ctx, issue, candidates)
	if err != nil {
		return Opinion{}, err
	}
	return j.opinion(ctx, e, candidates)
}

// OnCommit asks which of a commit's candidates it was for.
func (j *Judge) OnCommit(ctx context.Context, commit index.Pos, candidates []rank.Candidate) (Opinion, error) {
	candidates = candidates[:min(len(candidates), j.Depth)]
	e, err := j.source().ForCommit(ctx, commit, candidates)
	if err != nil {
		return Opinion{}, err
	}
	return j.opinion(ctx, e, candidates)
}

func (j *Judge) source() evidence.Source {
	source := j.Source
	source.NoDiffs = !j.Include.Diffs
	return source
}

// IsUnanswered reports a failure of one question, after which the next may still be answered.
func IsUnanswered(err error) bool {
	return errors.Is(err, llm.ErrTooLong) || errors.Is(err, web.ErrTimeout) || errors.Is(err, llm.ErrSpent)
}

// leastBudget leaves an issue and a few commits some lines each.
const leastBudget = 1500

// opinion asks again with a shorter prompt while the server has no room.
func (j *Judge) opinion(ctx context.Context, e *evidence.Evidence, candidates []rank.Candidate) (Opinion, error) {
	if len(candidates) == 0 {
		return j.NoOpinion(), nil
	}
	for budget := j.Budget; ; budget /= 2 {
		if j.Lowered() > 0 {
			budget = min(budget, j.Lowered())
		}
		q, err := questionWithin(e, j.Include, budget)
		if err != nil {
			return Opinion{}, err
		}
		o := j.NoOpinion()
		o.Offered, o.ofCommit = len(q.ids), e.Commit != nil
		if q.addressesModel() {
			o.Problem = instructed
			return o, nil
		}
		answer, err := j.Ask(ctx, q.instructions, q.text, q.schema())
		switch {
		case errors.Is(err, llm.ErrTooLong) && budget/2 >= leastBudget:
			j.lowered.Store(int64(budget / 2))
			continue
		case IsUnanswered(err):
			o.Problem, err = err.Error(), nil
		case err == nil:
			q.read(answer, candidates, &o)
		}
		return o, err
	}
}
