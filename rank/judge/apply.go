package judge

import (
	"math"
	"slices"

	"github.com/git-easylink/git-easylink/issues"
	"github.com/git-easylink/git-easylink/rank"
	"github.com/git-easylink/git-easylink/rank/learn"
)

// Apply returns a result as an opinion leaves it.
func (j *Judge) Apply(o Opinion, result rank.Result) rank.Result {
	standing := o.Standing
	if standing == Worthless || len(o.order) == 0 || len(result.Candidates) == 0 {
		return result
	}
	place := func(c rank.Candidate) int {
		if at := slices.IndexFunc(o.order, func(placed rank.Candidate) bool { return j.isSame(placed, c) }); at >= 0 {
			return at
		}
		return len(o.order)
	}
	result.Candidates = slices.Clone(result.Candidates)
	slices.SortStableFunc(result.Candidates, func(a, b rank.Candidate) int { return place(a) - place(b) })
	first := &result.Candidates[0]
	switch {
	case standing == Trusted && o.Judgement != "" && (place(*first) == 0 || o.Judgement == None):
		j.Worth.move(o, result.Candidates)
		result.Verdict = rank.VerdictOn(result.Candidates)
	case result.Verdict == rank.Likely && (first.Confidence < rank.LikelyFrom || o.Judgement == None):
		result.Verdict = rank.Unsure
	case o.Judgement == None:
		result.Verdict = rank.None
	}
	return result
}

func (j *Judge) isSame(a, b rank.Candidate) bool {
	return j.Source.History.Change(a.Commit) == j.Source.History.Change(b.Commit) && a.Issue.Key == b.Issue.Key
}

// Favours reports the guess that an opinion puts first, unless it finds that none fits.
func (j *Judge) Favours(o Opinion, guess rank.Candidate) bool {
	return o.Standing != Worthless && o.Judgement != None && len(o.order) > 0 && j.isSame(o.order[0], guess)
}

// Doubts reports a guess that an opinion speaks against, which no program should then record.
func (j *Judge) Doubts(o Opinion, guess rank.Candidate) bool {
	if o.Standing == Worthless || len(o.order) == 0 {
		return false
	}
	return o.Judgement == None || !j.isSame(o.order[0], guess) && o.order[0].Confidence < rank.LikelyFrom
}

// move changes the confidences of candidates that are in the model's order.
func (w *Worth) move(o Opinion, candidates []rank.Candidate) {
	first := &candidates[0]
	before, after := first.Confidence, w.moved(o.Judgement, first.Confidence)
	// It was measured on which commit fixed a fixed issue. In any other question a fix is rarer, by a share that we do not know.
	asMeasured := !o.ofCommit && first.Issue.Key != "" && first.Issue.Outcome() != issues.Open && first.Issue.Outcome() != issues.Declined
	switch {
	case o.Judgement == None:
		after = min(before, after)
	case o.Judgement == Shown && asMeasured:
		after = max(before, after)
	case o.Judgement == Shown:
		after = max(before, after*rank.LikelyFrom)
	case after > before:
		after = max(before, after*rank.LikelyFrom)
	}
	first.Confidence = after
	for i := range candidates[1:] {
		switch c := &candidates[i+1]; {
		case o.Judgement == None:
			c.Confidence = min(c.Confidence, after)
		case before > 0.5 && c.Confidence > 0.5: // the ranker takes both for parts of one fix
			c.Confidence = min(c.Confidence, after)
		case after > before:
			c.Confidence *= (1 - after) / (1 - before)
		}
	}
}

// rankerWeights say how much the ranker's confidence still counts beside each judgement.
var rankerWeights = map[Judgement]float64{Shown: 0.2, Plausible: 0.5, None: 1}

// moved is the share of a judgement that proved right, shifted by how far a guess's confidence
// lies from those that it was measured on. One made-up case of each outcome keeps a short tally from certainty.
func (w *Worth) moved(judgement Judgement, confidence float64) float64 {
	logOdds := func(chance float64) float64 { return math.Log(learn.Odds(min(max(chance, 0.01), 0.99))) }
	t := w.Judgements[judgement]
	right, expected := float64(t.Right+1)/float64(t.Said+2), (t.Expected+1)/float64(t.Said+2)
	return learn.Sigmoid(logOdds(right) + rankerWeights[judgement]*(logOdds(confidence)-logOdds(expected)))
}
