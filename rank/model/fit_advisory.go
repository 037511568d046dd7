package model

import (
	"context"
	"slices"

	"github.com/git-easylink/git-easylink/index"
	"github.com/git-easylink/git-easylink/rank/learn"
	"github.com/git-easylink/git-easylink/rank/signal"
)

// notOfAdvisories are the groups that an advisory says nothing of.
var notOfAdvisories = []string{"time", "people", "rivals", "number", "comments", "issues", "links", "vectors"}

// SawAdvisories reports a history whose advisories the model learned from.
func (m *Model) SawAdvisories(h *index.History) bool {
	return (&Model{origin: origin{Histories: m.Advised}}).Saw(h)
}

// historiesOf lists those of some examples, or else the ones that the weights already have.
func historiesOf(examples []Example, before []string) (histories []string) {
	if len(examples) == 0 {
		return before
	}
	for _, e := range examples {
		if !slices.Contains(histories, e.History) {
			histories = append(histories, e.History)
		}
	}
	return histories
}

// fitAdvisories has a few hundred cases to go by, too few for hidden units. A net that starts from zero never gains any.
// The calibrator learns from the scores on projects that the scorer did not see, since each words its fixes in its own way.
func (s Stage) fitAdvisories(ctx context.Context, examples []Example, f Fitting) (fitted Stage, err error) {
	if len(examples) == 0 {
		return s, nil
	}
	linear := func(questions []learn.Question, plan learn.Plan) (learn.Ensemble, error) {
		plan.Seed = f.Seed
		nets, err := learn.Ensemble{{In: make([]learn.Weights, len(inputs))}}.Fit(ctx, questions, plan)
		return rounded(nets), err
	}
	scorerWithout := func(history string) (learn.Ensemble, error) {
		var questions []learn.Question
		for i, e := range examples {
			if e.History != history {
				questions = append(questions, e.forScorer(i+i/4))
			}
		}
		unused := func(c signal.Column) bool { return c.Group == f.Without || slices.Contains(notOfAdvisories, c.Group) }
		return linear(questions, learn.Plan{Loss: learn.Choice, Epochs: 10, Rate: 0.02, Decay: 0.5, Frozen: frozenInputs(questions, false, unused)})
	}
	if fitted.Scorer, err = scorerWithout(""); err != nil {
		return s, err
	}
	heldOut, scorers := make([]learn.Question, len(examples)), map[string]learn.Ensemble{}
	for i, e := range examples {
		if scorers[e.History] == nil {
			if scorers[e.History], err = scorerWithout(e.History); err != nil {
				return s, err
			}
		}
		heldOut[i] = e.forCalibrator(&Stage{Scorer: scorers[e.History]}, i, e.Weight)
	}
	unused := func(c signal.Column) bool {
		return c.Name != "bias" && (c.Group != "advisory" && c.Group != "bounds" || c.Group == f.Without)
	}
	fitted.Calibrator, err = linear(heldOut, learn.Plan{Loss: learn.Each, Epochs: 20, Rate: 0.08, Frozen: frozenInputs(heldOut, true, unused)})
	return fitted, err
}
