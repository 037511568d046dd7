package bench

import (
	"math"
	"runtime"
	"slices"

	"github.com/git-easylink/git-easylink/bench/corpus"
	"github.com/git-easylink/git-easylink/index"
	"github.com/git-easylink/git-easylink/issues"
	"github.com/git-easylink/git-easylink/rank"
)

const (
	hiddenShare  = 0.2  // of all keys
	unfixedShare = 0.25 // of the hidden ones
)

var auditColumns = []column{
	{"precision", "precision", percent}, {"recall", "recall", percent}, {"false alarms", "false_alarms", percent},
	{"on declined", "declined_alarms", percent}, {"calibration", "calibration_error", thousandths}, {"P@1", "p@1", percent},
}

const auditLegend = "A guess counts from a confidence of 0.9. False alarms: on issues whose fix was taken out, and on those closed without one.\n" +
	"The mean's calibration error is that of all guesses together."

// audit hides some links, and asks how far confident guesses can be trusted to bring them back.
func audit(t *trial, m Method) (Result, error) {
	hidden, links := t.hideLinks()
	cases := slices.Concat(hidden, corpus.Sample(t.Declined, t.Issues, t.Seed))
	ranker, guesses := t.ranker(m), make([]guess, len(cases))
	all := make([]scores, len(cases))
	err := t.each(t.Name+" by "+m.Name, len(cases), runtime.GOMAXPROCS(0), func(i int) error {
		c, q := cases[i], t.query(cases[i])
		q.Links, q.Limit, q.InBatch = links, 1, true
		unfixed := corpus.Drawn(c.Issue.Key, unfixedShare, t.Seed+1)
		if unfixed {
			q.Among = t.Unfixed(c, q.Among)
		}
		result, err := ranker.Find(t.ctx, q)
		g := firstGuess(result, func(candidate rank.Candidate) bool { return t.IsFix(c, candidate.Commit) })
		switch guesses[i] = g; {
		case len(c.Fixes) == 0:
			all[i] = scores{"declined_alarms": indicator(g.isSure())}
		case unfixed:
			all[i] = g.withPrecision(scores{"false_alarms": indicator(g.isSure())})
		default:
			all[i] = g.withPrecision(scores{"recall": indicator(g.isSure() && g.right), "p@1": indicator(g.right)})
		}
		return err
	})
	if err != nil {
		return Result{}, err
	}
	result := t.summarise([][]scores{all})
	result.Issues, result.guesses = len(hidden), guesses[:len(hidden)]
	result.calibrate()
	return result, nil
}

// hideLinks returns the cases whose links are hidden, and the links that are left.
func (t *trial) hideLinks() ([]corpus.Case, rank.Links) {
	if t.WithoutLinks {
		return t.cases, nil
	}
	isHidden := func(key issues.Key, _ index.Pos) bool { return corpus.Drawn(key, hiddenShare, t.Seed) }
	hidden := slices.DeleteFunc(slices.Clone(t.Cases), func(c corpus.Case) bool { return !isHidden(c.Issue.Key, index.None) })
	return corpus.Sample(hidden, t.Issues, t.Seed), t.Hiding(isHidden)
}

// guess is a result's first candidate.
type guess struct {
	confidence float64
	right      bool
}

func firstGuess(result rank.Result, isRight func(rank.Candidate) bool) guess {
	if len(result.Candidates) == 0 {
		return guess{}
	}
	return guess{result.Candidates[0].Confidence, isRight(result.Candidates[0])}
}

func (g guess) isSure() bool { return g.confidence >= rank.LikelyFrom }

func (g guess) withPrecision(s scores) scores {
	if g.isSure() {
		s["precision"] = indicator(g.right)
	}
	return s
}

func (r *Result) calibrate() {
	if len(r.guesses) > 0 {
		r.Figures["calibration_error"] = calibrationError(r.guesses)
	}
}

// calibrationError is the gap between confidence and truth in each of ten even bins, weighed by the bins' sizes.
func calibrationError(guesses []guess) (sum float64) {
	var gaps [10]float64
	for _, g := range guesses {
		gaps[min(int(g.confidence*float64(len(gaps))), len(gaps)-1)] += g.confidence - indicator(g.right)
	}
	for _, gap := range gaps {
		sum += math.Abs(gap)
	}
	return sum / float64(len(guesses))
}
