package bench

import (
	"github.com/git-easylink/git-easylink/rank"
	"github.com/git-easylink/git-easylink/rank/judge"
)

const judgedLegend = "With an LLM, its judgement stands in for the confidence: shown is likely, plausible is from 0.3 to 0.5, and none is below."

// judgedRanges are the confidences that stand for each judgement. Within one, the ranker's own breaks the ties.
var judgedRanges = map[judge.Judgement][2]float64{judge.Shown: {rank.LikelyFrom, 1}, judge.Plausible: {rank.UnsureFrom, 0.5}}

// judged returns a result in the order of a method's LLM, if it has one.
func (t *trial) judged(m Method, q rank.Query, result rank.Result) (rank.Result, error) {
	if m.Judge == nil || len(result.Candidates) == 0 {
		return result, nil
	}
	j := m.Judge(t.Evidence())
	opinion, err := j.OnIssue(t.ctx, q.Issue, result.Candidates)
	result = j.Apply(opinion, result)
	within, isVouchedFor := judgedRanges[opinion.Judgement]
	if !isVouchedFor {
		within = [2]float64{0, rank.UnsureFrom}
	}
	first := &result.Candidates[0]
	first.Confidence = within[0] + (within[1]-within[0])*first.Confidence
	return result, err
}
