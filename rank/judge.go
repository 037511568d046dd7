package rank

import (
	"math"
	"slices"

	"github.com/git-easylink/git-easylink/internal/model/learn"
)

// judgeInputs are what the judge sees beyond a suspect's signals: how the scorer placed it, and its ties to the best other.
var judgeInputs = []string{
	"score", "share", "log share", "odds against the rest", "share of none", "leads", "other's share",
	"other's author", "other's merge", "other's time", "other's files", "other's subject",
	"backed by author", "backed by merge", "backed by time", "backed by files", "backed by subject",
}

// allInputs names every input of a model.
var allInputs = slices.Concat(signalInputs, judgeInputs)

// lineup is a shortlist as a model sees it.
type lineup struct {
	rows   []learn.Row
	traces []*trace
}

// lineup measures every signal, on the evidence gathered so far.
func (in *inquiry) lineup() (l lineup) {
	in.measure()
	for _, s := range in.shortlist {
		l.rows, l.traces = append(l.rows, s.row), append(l.traces, s.trace)
	}
	return l
}

// judgeRows extends each row for the judge. The scorer's shares add up to one, so
// they cannot say that two commits are both fixes; the judge can.
func (l lineup) judgeRows(scorer learn.Committee) (rows []learn.Row, shares []float64) {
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
		share, extra := shares[i], make(inputs, len(judgeInputs))
		extra.set(scores[i]/4, share, math.Log(share+tiny)/4, math.Log((share+tiny)/(1-share+tiny))/2, none, truth(share > otherShare), max(0, otherShare))
		if other >= 0 {
			ties := extra[len(extra)-2*kinships:]
			for k, value := range l.traces[i].kinship(l.traces[other]) {
				ties[k], ties[kinships+k] = value, value*otherShare
			}
		}
		rows = append(rows, appendCells(slices.Clip(row), len(signalInputs), extra))
	}
	return rows, shares
}

// logOdds is, for each commit of a lineup, the log odds that it is one of the fixes.
func (m *Model) logOdds(l lineup) []float64 {
	rows, _ := l.judgeRows(m.scorer)
	odds := make([]float64, len(rows))
	for i, row := range rows {
		odds[i] = m.judge.Score(row)
	}
	return odds
}
