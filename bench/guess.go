package bench

import (
	"math"

	"github.com/git-easylink/git-easylink/rank"
	"github.com/git-easylink/git-easylink/rank/learn"
)

// guess is a result's first candidate.
type guess struct {
	confidence    float64
	right         bool
	open, unfixed bool // the issue is asked as open; it has no fix
}

func firstGuess(result rank.Result, isRight func(rank.Candidate) bool) guess {
	if len(result.Candidates) == 0 {
		return guess{}
	}
	return guess{confidence: result.Candidates[0].Confidence, right: isRight(result.Candidates[0])}
}

func (g guess) isSure() bool { return g.confidence >= rank.LikelyFrom }

func (g guess) withPrecision(s scores) scores {
	if g.isSure() {
		s["precision"] = learn.Indicator(g.right)
	}
	return s
}

func (r *Result) calibrate() {
	if len(r.guesses) > 0 {
		r.Figures["calibration_error"] = calibrationError(r.guesses)
	}
	r.weighBacklog()
}

// calibrationError is the gap between confidence and truth in each of ten even bins, weighed by the bins' sizes.
func calibrationError(guesses []guess) (sum float64) {
	var gaps [10]float64
	for _, g := range guesses {
		gaps[min(int(g.confidence*float64(len(gaps))), len(gaps)-1)] += g.confidence - learn.Indicator(g.right)
	}
	for _, gap := range gaps {
		sum += math.Abs(gap)
	}
	return sum / float64(len(guesses))
}
