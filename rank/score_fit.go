package rank

import (
	"context"
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/git-easylink/git-easylink/index"
	"github.com/git-easylink/git-easylink/internal/model/learn"
)

// Example is a query's shortlist, with the right answers marked.
type Example struct {
	featureRows
	right   []bool
	history string // the start of its oldest commit's id
}

// Example gathers the evidence for a query as Find does. A fix that misses the shortlist
// is not forced in: that would teach that weak candidates are right.
func (r *Ranker) Example(ctx context.Context, q Query, isFix func(index.Pos) bool) (Example, error) {
	in, err := r.retrieve(ctx, q)
	if err == nil {
		err = in.gatherEvidence(ctx)
	}
	if err != nil {
		return Example{}, err
	}
	e := Example{featureRows: in.featureRows(), history: r.history.ID(0)[:16]}
	for _, s := range in.shortlist {
		e.right = append(e.right, isFix(s.pos))
	}
	return e, nil
}

// Fitting says how to fit a model.
type Fitting struct {
	Seed    uint64
	From    *Model // a model to adjust; nil starts afresh
	Without string // one of Groups, to leave out
}

const (
	members = 2
	// The calibrator learns from the candidates that have any real chance, and from a few of the rest.
	calibratedShare = 1e-3
	calibratedEvery = 8
)

// Fit learns a model. The same examples and seed give the same one.
func Fit(ctx context.Context, examples []Example, f Fitting) (*Model, error) {
	if len(examples) == 0 {
		return nil, errors.New("there is nothing to learn from")
	}
	if f.Without != "" && !slices.Contains(Groups(), f.Without) {
		return nil, fmt.Errorf("%q is not a group of signals; choose from %s", f.Without, strings.Join(Groups(), ", "))
	}
	frozen := make([]bool, len(allInputs))
	for _, s := range features {
		for input := s.start; input < s.end(); input++ {
			frozen[input] = s.group == f.Without
		}
	}
	unscored := slices.Concat(frozen[:len(featureInputs)], slices.Repeat([]bool{true}, len(calibratorInputs)))
	// Weaker decay makes a model too sure of itself on projects that it never saw.
	scoring := learn.Plan{Loss: learn.Choice, Epochs: 8, Rate: 0.006, Decay: 0.2, Seed: f.Seed, Frozen: unscored}
	calibrating := learn.Plan{Loss: learn.Each, Epochs: 6, Rate: 0.004, Decay: 1, Seed: f.Seed, Frozen: frozen}
	start := f.From
	if start == nil {
		start = &Model{scorer: learn.NewEnsemble(members, unscored, f.Seed), calibrator: learn.NewEnsemble(members, frozen, f.Seed+1)}
	} else {
		scoring.Epochs, scoring.Rate, calibrating.Epochs, calibrating.Rate = 3, 0.002, 2, 0.001
	}
	questions := make([]learn.Question, len(examples))
	for i, e := range examples {
		questions[i] = learn.Question{Rows: e.rows, Right: e.right}
	}
	scorer, err := start.scorer.Fit(ctx, questions, scoring)
	if err != nil {
		return nil, err
	}
	for i, e := range examples {
		questions[i] = e.forCalibrator(scorer, i)
	}
	calibrator, err := start.calibrator.Fit(ctx, questions, calibrating)
	if err != nil {
		return nil, err
	}
	histories := slices.Clone(start.histories)
	for _, e := range examples {
		if !slices.Contains(histories, e.history) {
			histories = append(histories, e.history)
		}
	}
	return &Model{rounded(scorer), rounded(calibrator), histories}, nil
}

func (e Example) forCalibrator(scorer learn.Ensemble, turn int) (q learn.Question) {
	rows, shares := e.calibratorRows(scorer)
	for i, row := range rows {
		if shares[i] >= calibratedShare || (turn+i)%calibratedEvery == 0 {
			q.Rows, q.Right = append(q.Rows, row), append(q.Right, e.right[i])
		}
	}
	return q
}

// rounded keeps three decimals, which halves the stored model and changes no ranking that matters.
func rounded(ensemble learn.Ensemble) learn.Ensemble {
	round := func(weights []float32) {
		for i, weight := range weights {
			weights[i] = float32(math.Round(float64(weight)*1000)/1000 + 0) // adding zero turns -0 into 0
		}
	}
	for _, net := range ensemble {
		for input := range net.In {
			round(net.In[input][:])
		}
		round(net.Out[:])
	}
	return ensemble
}

// Grade is how well a model does on some examples.
type Grade struct {
	FirstRight float64 // how often its first choice is right, where there is a right one
	Loss       float64 // the log loss of its confidences, an example
}

// Grade scores a model.
func (m *Model) Grade(examples []Example) Grade {
	var firstRight, loss float64
	answerable := 0.0
	for _, e := range examples {
		odds := m.logOdds(e.featureRows)
		for i, x := range odds {
			loss += math.Log1p(math.Exp(x)) - x*indicator(e.right[i])
		}
		if slices.Contains(e.right, true) {
			answerable++
			firstRight += indicator(e.right[slices.Index(odds, slices.Max(odds))])
		}
	}
	return Grade{firstRight / max(1, answerable), loss / float64(max(1, len(examples)))}
}
