package rank

import (
	"math"
	"slices"

	"github.com/git-easylink/git-easylink/internal/model/learn"
)

// calibratorInputs are what the calibrator sees beyond a candidate's features: how the scorer placed it, and its ties to the best other.
var calibratorInputs = []string{
	"score", "share", "log share", "odds against the rest", "share of none", "leads", "other's share",
	"other's author", "other's merge", "other's time", "other's files", "other's subject",
	"backed by author", "backed by merge", "backed by time", "backed by files", "backed by subject",
}

// allInputs names every input of a model.
var allInputs = slices.Concat(featureInputs, calibratorInputs)

// featureRows is a shortlist as a model sees it.
type featureRows struct {
	rows       []learn.Row
	footprints []*footprint
}

// featureRows measures every feature, on the evidence gathered so far.
func (in *ranking) featureRows() (l featureRows) {
	in.measure()
	for _, s := range in.shortlist {
		l.rows, l.footprints = append(l.rows, s.row), append(l.footprints, s.footprint)
	}
	return l
}

// calibratorRows extends each row for the calibrator. The scorer's shares add up to one, so
// they cannot say that two commits are both fixes; the calibrator can.
func (l featureRows) calibratorRows(scorer learn.Ensemble) (rows []learn.Row, shares []float64) {
	scores := make([]float64, len(l.rows))
	for i, row := range l.rows {
		scores[i] = scorer.Score(row)
	}
	shares, none := learn.Shares(scores)
	for i, row := range l.rows {
		other, otherShare := -1, -1.0
		for j, share := range shares {
			if j != i && share > otherShare {
				other, otherShare = j, share
			}
		}
		const tiny = 1e-6
		share, extra := shares[i], make(inputs, len(calibratorInputs))
		extra.set(scores[i]/4, share, math.Log(share+tiny)/4, math.Log((share+tiny)/(1-share+tiny))/2, none, indicator(share > otherShare), max(0, otherShare))
		if other >= 0 {
			ties := extra[len(extra)-2*similarities:]
			for k, value := range l.footprints[i].similarity(l.footprints[other]) {
				ties[k], ties[similarities+k] = value, value*otherShare
			}
		}
		rows = append(rows, appendCells(slices.Clip(row), len(featureInputs), extra))
	}
	return rows, shares
}

// logOdds is, for each commit of a featureRows, the log odds that it is one of the fixes.
func (m *Model) logOdds(l featureRows) []float64 {
	rows, _ := l.calibratorRows(m.scorer)
	odds := make([]float64, len(rows))
	for i, row := range rows {
		odds[i] = m.calibrator.Score(row)
	}
	return odds
}
