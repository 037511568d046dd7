package model

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"golang.org/x/sync/errgroup"

	"github.com/git-easylink/git-easylink/issues"
	"github.com/git-easylink/git-easylink/rank/learn"
	"github.com/git-easylink/git-easylink/rank/retrieve"
	"github.com/git-easylink/git-easylink/rank/signal"
)

// Fitting says how to fit a model.
type Fitting struct {
	Seed    uint64
	Adjust  bool   // start from the shipped model, and not afresh
	Without string // a group of signals to leave out
}

// notInSearch are the groups that text without dates or people says nothing of.
var notInSearch = []string{"time", "people", "versions", "rivals", "number", "comments"}

// Fit learns a model. The same examples and seed give the same one. A stage that has no examples is the shipped model's.
func Fit(ctx context.Context, examples []Example, f Fitting) (_ *Model, err error) {
	if f.Without != "" && !slices.Contains(signal.Groups(), f.Without) {
		return nil, fmt.Errorf("%q is not a group of signals; choose from %s", f.Without, strings.Join(signal.Groups(), ", "))
	}
	retrievers := retrieve.All
	for retriever, group := range retrieve.RetrieverGroups {
		if group == f.Without {
			retrievers &^= retriever
		}
	}
	m := *Shipped()
	if m.origin = (origin{Signals: signal.Version()}); f.Adjust {
		m.Histories, m.Adjusts = slices.Clone(Shipped().Histories), shippedSum()
	}
	var finds, searches, advisories []Example
	for _, e := range examples {
		if e = e.through(retrievers); e.Issue.IsAdvisory() {
			advisories = append(advisories, e)
		} else if e.Search {
			searches = append(searches, e)
		} else {
			finds = append(finds, e)
		}
	}
	m.Histories = append(m.Histories, historiesOf(slices.Concat(finds, searches), Shipped().Histories)...)
	m.Advised = historiesOf(advisories, Shipped().Advised)
	if len(examples) == 0 {
		return nil, errors.New("there is nothing to learn from")
	}
	if m.Advisory, err = m.Advisory.fitAdvisories(ctx, advisories, f); err != nil {
		return nil, err
	}
	if m.Find, err = m.Find.fit(ctx, finds, f, f.Without); err != nil || len(searches) == 0 {
		return &m, err
	}
	if m.Search, err = m.Search.fit(ctx, searches, f, append(notInSearch, f.Without)...); err != nil {
		return nil, err
	}
	m.Similar, err = fitSimilar(ctx, slices.Concat(searches, finds), f.Seed)
	return &m, err
}

// frozenInputs marks the signals' columns that a net is to do without, and those of the placing unless it calibrates.
func frozenInputs(examples []learn.Question, calibrates bool, unused func(signal.Column) bool) []bool {
	frozen := slices.Repeat([]bool{true}, len(inputs))
	for _, q := range examples { // a column that is never set would keep its random weights
		for _, row := range q.Rows {
			for _, cell := range row {
				frozen[cell.Input] = false
			}
		}
	}
	for i := range frozen {
		if i < len(signal.Columns) {
			frozen[i] = frozen[i] || unused(signal.Columns[i])
		} else {
			frozen[i] = !calibrates
		}
	}
	return frozen
}

const (
	scorers     = 4
	calibrators = 2
)

// fit gives each net of the scorer all examples but a share of its own. The calibrator learns from that
// net's scores on that share, since a net is surer of the rows that it has seen than of any that it will meet.
func (s Stage) fit(ctx context.Context, examples []Example, f Fitting, without ...string) (fitted Stage, err error) {
	if len(examples) == 0 {
		return s, nil
	}
	unused := func(c signal.Column) bool { return slices.Contains(without, c.Group) }
	// More epochs, or more weight on the few real cases, make it worse on projects that it never saw.
	scoring := learn.Plan{Loss: learn.Choice, Epochs: 7, Rate: 0.006, Decay: 0.2, Dropout: 0.15}
	calibrating := learn.Plan{Loss: learn.Each, Epochs: 8, Rate: 0.008, Decay: 0.1, Seed: f.Seed}
	if f.Adjust {
		scoring.Epochs, scoring.Rate, calibrating.Epochs, calibrating.Rate = 3, 0.002, 2, 0.001
	}
	fitted.Scorer = make(learn.Ensemble, scorers)
	heldOut, weights := make([]learn.Question, len(examples)), calibrationWeights(examples)
	var group errgroup.Group
	for share := range scorers {
		group.Go(func() error {
			var questions []learn.Question
			for i, e := range examples {
				if int(e.Subject%scorers) != share {
					questions = append(questions, e.forScorer(i+share))
				}
			}
			plan := scoring
			plan.Seed, plan.Frozen = f.Seed*scorers+uint64(share), frozenInputs(questions, false, unused)
			start := learn.NewEnsemble(1, plan.Frozen, plan.Seed)
			if f.Adjust {
				start = s.Scorer[share%len(s.Scorer):][:1]
			}
			net, err := start.Fit(ctx, questions, plan)
			fitted.Scorer[share] = rounded(net)[0]
			for i, e := range examples {
				if int(e.Subject%scorers) == share && err == nil {
					heldOut[i] = e.forCalibrator(&Stage{Scorer: net}, i, weights[i])
				}
			}
			return err
		})
	}
	if err := group.Wait(); err != nil {
		return s, err
	}
	if calibrating.Frozen = frozenInputs(heldOut, true, func(c signal.Column) bool { return unused(c) || isLeftToScorer(c) }); !f.Adjust {
		s.Calibrator = learn.NewEnsemble(calibrators, calibrating.Frozen, f.Seed+1)
	}
	fitted.Calibrator, err = s.Calibrator.Fit(ctx, heldOut, calibrating)
	rounded(fitted.Calibrator)
	return fitted, err
}

// leftToScorer are the signals of many columns that are seldom set. The calibrator has too few rows to weigh them again.
var leftToScorer = strings.Fields(`created written resolved reached_since_creation reached_since_resolution last_comment outside_window
	files commit_kind issue_kind`)

func isLeftToScorer(c signal.Column) bool {
	name, _, _ := strings.Cut(c.Name, ".")
	return slices.Contains(leftToScorer, name)
}

// forScorer leaves the diffs out now and then, as a first pass and a clone without blobs do.
func (e Example) forScorer(turn int) learn.Question {
	if turn%4 == 0 {
		e.Shortlist = e.withoutDiffs()
	}
	return learn.Question{Rows: e.Rows, Right: e.Right, Weight: e.Weight}
}

// forCalibrator keeps the candidates that have any real chance, and a few of the rest.
func (e Example) forCalibrator(s *Stage, turn int, weight float64) learn.Question {
	const leastShare, every = 0.01, 20
	q, placed := learn.Question{Weight: weight}, s.AsAsked(e).place(s.Scorer)
	for i, share := range placed.shares {
		if share >= leastShare || (turn+i)%every == 0 {
			q.Rows, q.Right = append(q.Rows, placed.row(i)), append(q.Right, e.Right[i])
		}
	}
	return q
}

// The shares of issues that confidences take to have a fix in the history.
const (
	FixedInBacklog  = 0.1  // of those that are open, and of those declined
	fixedWhenClosed = 0.85 // of the others that no commit cites
)

// calibrationWeights make the examples of each outcome as often fixed as real issues are.
// They leave searches alone, and duplicates, which are declined while their originals are often fixed.
func calibrationWeights(examples []Example) []float64 {
	type class struct {
		outcome issues.Outcome
		unfixed bool
	}
	totals := map[class]float64{}
	for _, e := range examples {
		if !e.Duplicate {
			totals[class{e.Outcome, e.Unfixed}] += e.Weight
		}
	}
	weights := make([]float64, len(examples))
	for i, e := range examples {
		fixed, unfixed, share := totals[class{e.Outcome, false}], totals[class{e.Outcome, true}], fixedWhenClosed
		if e.Outcome == issues.Open || e.Outcome == issues.Declined {
			share = FixedInBacklog
		}
		switch weights[i] = e.Weight; {
		case e.Search || e.Duplicate || fixed == 0 || unfixed == 0:
		case e.Unfixed:
			weights[i] *= (1 - share) * (fixed + unfixed) / unfixed
		default:
			weights[i] *= share * (fixed + unfixed) / fixed
		}
	}
	return weights
}

func fitSimilar(ctx context.Context, examples []Example, seed uint64) (learn.Ensemble, error) {
	questions := make([]learn.Question, len(examples))
	for i, e := range examples {
		questions[i] = learn.Question{Rows: e.Similar.Rows, Right: e.Similar.Right, Weight: e.Weight}
	}
	frozen := frozenInputs(questions, false, func(c signal.Column) bool { return !c.OfIssue })
	fitted, err := learn.NewEnsemble(1, frozen, seed).Fit(ctx, questions, learn.Plan{Loss: learn.Each, Epochs: 4, Rate: 0.004, Decay: 1, Seed: seed, Frozen: frozen})
	return rounded(fitted), err
}
