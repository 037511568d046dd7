package rank

import (
	"cmp"
	"context"
	"math"
	"slices"
	"sync"
)

// gatherEvidence measures all that is cheap to know of the shortlist.
func (run *ranking) gatherEvidence() {
	var rivals sync.WaitGroup
	rivals.Go(run.findRivals)
	run.findOtherIssues()
	rivals.Wait()
	run.measure()
}

const (
	mostContenders = 16
	// Diffs and vectors seldom make up for more than this, in log odds.
	contendersWithin = 6
	// Vectors cost more than diffs, and make up for less.
	mostEmbedded   = 6
	embeddedWithin = 3
	settledFrom    = 2  // a lone contender with this score needs none
	embeddedFrom   = -2 // vectors do not lift a lower score to the confidence of an unsure guess
)

// contenders are the few candidates that more evidence could still put first, by their scores so far.
func (run *ranking) contenders(among []*candidate, most int, within float64) (contenders []*candidate) {
	for _, c := range among {
		c.score = run.stage().scorer.Score(c.row)
	}
	byScore := slices.SortedStableFunc(slices.Values(among), func(a, b *candidate) int { return cmp.Compare(b.score, a.score) })
	best := math.Inf(-1)
	if len(run.onRecord) > 0 {
		best = 0 // beside a recorded fix, a guess matters only if it can beat "none"
	}
	for _, c := range byScore[:min(len(byScore), most)] {
		if best = max(best, c.score); c.score >= best-within {
			contenders = append(contenders, c)
		}
	}
	return contenders
}

// examine adds the costly evidence where it can change the answer: diffs first, and vectors if those leave it open.
// The other candidates keep their scores, as the model has learned to do without.
func (run *ranking) examine(ctx context.Context, contenders []*candidate) error {
	if run.stage().uses("diffs") {
		if err := run.readDiffs(ctx, contenders); err != nil {
			return err
		}
	}
	contenders = run.contenders(contenders, mostEmbedded, embeddedWithin)
	if !run.stage().uses("vectors") || len(contenders) == 1 && contenders[0].score >= settledFrom {
		return nil
	}
	if run.InBatch && !slices.ContainsFunc(contenders, func(c *candidate) bool { return c.score >= embeddedFrom }) {
		return nil
	}
	return run.embed(ctx, contenders)
}
