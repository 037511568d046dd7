package rank

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/git-easylink/git-easylink/index"
	"github.com/git-easylink/git-easylink/rank/learn"
)

// Example is a query's shortlist, with the right answers marked.
type Example struct {
	featureRows
	right      []bool
	retrievers []retrievers
	search     bool
	similar    learn.Question // the other issues that have a fix on record
	history    string         // the start of its oldest commit's id
}

// Training asks thousands of questions of one history, and is over soon.
const trainingCacheSize = 1 << 16

// Example gathers the evidence for a query as Find does, but through every retriever, and with the costly
// evidence for the whole shortlist. A fix that misses that is not forced in: it would teach that weak candidates are right.
func (r *Ranker) Example(ctx context.Context, q Query, isFix func(index.Pos) bool) (Example, error) {
	r.documents.Resize(trainingCacheSize)
	r.profiles.Resize(trainingCacheSize)
	run, err := r.start(ctx, q)
	if err != nil {
		return Example{}, err
	}
	defer run.close()
	if err := run.retrieve(ctx, allRetrievers); err != nil {
		return Example{}, err
	}
	run.gatherEvidence()
	if err := run.readDiffs(ctx, run.shortlist); err != nil {
		return Example{}, err
	}
	if err := run.embed(ctx, run.shortlist); err != nil {
		return Example{}, err
	}
	e := Example{featureRows: run.featureRows(), search: run.isSearch(), history: r.history.ID(0)[:16]}
	for _, c := range run.shortlist {
		e.right, e.retrievers = append(e.right, isFix(c.pos)), append(e.retrievers, c.retrievers)
	}
	for _, m := range run.alike {
		if m.stored && len(m.fixes) > 0 {
			e.similar.Rows, e.similar.Right = append(e.similar.Rows, run.similarRow(m)), append(e.similar.Right, slices.ContainsFunc(m.fixes, isFix))
		}
	}
	return e, run.err()
}

// through keeps the candidates that came by some retrievers.
func (e Example) through(open retrievers) Example {
	kept := Example{search: e.search, similar: e.similar, history: e.history}
	for i, by := range e.retrievers {
		if by&open != 0 {
			kept.rows, kept.traits = append(kept.rows, e.rows[i]), append(kept.traits, e.traits[i])
			kept.right, kept.retrievers = append(kept.right, e.right[i]), append(kept.retrievers, by)
		}
	}
	return kept
}

// lacking drops the evidence of some groups.
func (e Example) lacking(groups ...string) Example {
	dropped := frozenInputs(func(f feature) bool { return slices.Contains(groups, f.group) })
	e.rows = slices.Clone(e.rows)
	for i, row := range e.rows {
		e.rows[i] = slices.DeleteFunc(slices.Clone(row), func(cell learn.Cell) bool { return dropped[cell.Input] })
	}
	return e
}

// lackingInTurn is what one example after another is shown without. A first pass has neither diffs nor vectors,
// a clone without blobs has no diffs, and a clear answer is not embedded.
var lackingInTurn = [][]string{{"diffs", "vectors"}, nil, {"diffs"}, nil, {"diffs", "vectors"}, nil, {"vectors"}, nil, nil, {"diffs"}, nil}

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

// notInSearch are the groups that text without dates or people says nothing of.
var notInSearch = []string{"time", "people", "versions", "rivals", "number", "comments", "vectors"}

// Fit learns a model. The same examples and seed give the same one.
func Fit(ctx context.Context, examples []Example, f Fitting) (_ *Model, err error) {
	if f.Without != "" && !slices.Contains(Groups(), f.Without) {
		return nil, fmt.Errorf("%q is not a group of signals; choose from %s", f.Without, strings.Join(Groups(), ", "))
	}
	open := allRetrievers
	for retriever, group := range retrieverGroups {
		if group == f.Without {
			open &^= retriever
		}
	}
	m := *cmp.Or(f.From, &Model{})
	m.histories = slices.Clone(m.histories)
	var finds, searches []Example
	for i, e := range examples {
		if e = e.through(open).lacking(lackingInTurn[i%len(lackingInTurn)]...); e.search {
			searches = append(searches, e)
		} else {
			finds = append(finds, e)
		}
		if !slices.Contains(m.histories, e.history) {
			m.histories = append(m.histories, e.history)
		}
	}
	if len(finds) == 0 {
		return nil, errors.New("there is nothing to learn from")
	}
	if m.find, err = m.find.fit(ctx, finds, f.Seed, f.Without); err != nil || len(searches) == 0 {
		return &m, err
	}
	if m.search, err = m.search.fit(ctx, searches, f.Seed, append(notInSearch, f.Without)...); err != nil {
		return nil, err
	}
	m.similar, err = fitSimilar(ctx, searches, finds, f.Seed)
	return &m, err
}

// frozenInputs marks the inputs of the features that a model is to do without.
func frozenInputs(unused func(feature) bool) []bool {
	frozen := make([]bool, len(allInputs))
	for _, f := range features {
		for input := f.start; input < f.end(); input++ {
			frozen[input] = unused(f)
		}
		// A costly feature's lead would depend on who else was examined.
		if f.costly && f.withLead {
			frozen[f.end()-1] = true
		}
	}
	return frozen
}

// fit adjusts a stage, or starts afresh from an empty one.
func (s stage) fit(ctx context.Context, examples []Example, seed uint64, without ...string) (_ stage, err error) {
	frozen := frozenInputs(func(f feature) bool { return slices.Contains(without, f.group) })
	unscored := slices.Concat(frozen[:len(featureInputs)], slices.Repeat([]bool{true}, len(calibratorInputs)))
	// Weaker decay makes a model too sure of itself on projects that it never saw.
	scoring := learn.Plan{Loss: learn.Choice, Epochs: 8, Rate: 0.006, Decay: 0.2, Seed: seed, Frozen: unscored}
	calibrating := learn.Plan{Loss: learn.Each, Epochs: 6, Rate: 0.004, Decay: 1, Seed: seed, Frozen: frozen}
	if len(s.scorer) == 0 {
		s = stage{learn.NewEnsemble(members, unscored, seed), learn.NewEnsemble(members, frozen, seed+1)}
	} else {
		scoring.Epochs, scoring.Rate, calibrating.Epochs, calibrating.Rate = 3, 0.002, 2, 0.001
	}
	questions := make([]learn.Question, len(examples))
	for i, e := range examples {
		questions[i] = learn.Question{Rows: e.rows, Right: e.right}
	}
	if s.scorer, err = s.scorer.Fit(ctx, questions, scoring); err != nil {
		return s, err
	}
	for i, e := range examples {
		questions[i] = e.forCalibrator(s.scorer, i)
	}
	s.calibrator, err = s.calibrator.Fit(ctx, questions, calibrating)
	return stage{rounded(s.scorer), rounded(s.calibrator)}, err
}

func fitSimilar(ctx context.Context, searches, finds []Example, seed uint64) (learn.Ensemble, error) {
	frozen := frozenInputs(func(f feature) bool { return f.ofIssue == nil })
	copy(frozen[len(featureInputs):], slices.Repeat([]bool{true}, len(calibratorInputs)))
	var questions []learn.Question
	for _, e := range slices.Concat(searches, finds) {
		questions = append(questions, e.similar)
	}
	fitted, err := learn.NewEnsemble(1, frozen, seed).Fit(ctx, questions, learn.Plan{Loss: learn.Each, Epochs: 4, Rate: 0.004, Decay: 1, Seed: seed, Frozen: frozen})
	return rounded(fitted), err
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
		odds := m.stageFor(e.search).logOdds(e.featureRows)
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
