package rank

import (
	"math"
	"slices"

	"github.com/git-easylink/git-easylink/issues"
	"github.com/git-easylink/git-easylink/rank/learn"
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
	rows   []learn.Row
	traits []*traits
}

func (run *ranking) featureRows() (l featureRows) {
	for _, c := range run.shortlist {
		l.rows, l.traits = append(l.rows, c.row), append(l.traits, c.traits)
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
			for k, value := range l.traits[i].similarity(l.traits[other]) {
				ties[k], ties[similarities+k] = value, value*otherShare
			}
		}
		rows = append(rows, appendCells(slices.Clip(row), len(featureInputs), extra))
	}
	return rows, shares
}

// logOdds is, for each commit of a featureRows, the log odds that it is one of the fixes.
func (s *stage) logOdds(l featureRows) []float64 {
	rows, _ := l.calibratorRows(s.scorer)
	odds := make([]float64, len(rows))
	for i, row := range rows {
		odds[i] = s.calibrator.Score(row)
	}
	return odds
}

func (run *ranking) stage() *stage { return run.model.stageFor(run.isSearch()) }

// score ranks the shortlist by the model. The longlist follows, with no confidence.
func (run *ranking) score() (candidates []Candidate) {
	for i, odds := range run.stage().logOdds(run.featureRows()) {
		candidates = append(candidates, Candidate{
			Commit: run.shortlist[i].pos, Issue: run.asked, Score: odds, Confidence: learn.Sigmoid(odds) * ceilingFor(run.Issue),
		})
	}
	sortByScore(candidates)
	// The lesser commits of another issue's fix would crowd out other leads, and that issue lists them.
	var rest []*candidate
	shown := map[*issueMatch]bool{}
	candidates = slices.DeleteFunc(candidates, func(guess Candidate) bool {
		c := run.listed(guess.Commit)
		if c.other != nil && shown[c.other] && guess.Confidence < UnsureFrom && c.exact.count == 0 {
			rest = append(rest, c)
			return true
		}
		shown[c.other] = true
		return false
	})
	for _, c := range append(rest, run.longlist...) {
		candidates = append(candidates, Candidate{Commit: c.pos, Issue: run.asked, Score: candidates[len(candidates)-1].Score - 1})
	}
	return candidates
}

// ceilingFor is the most confidence that an issue's state allows. The model learns from fixed
// issues, and the best match for a duplicate is the fix of the issue that it duplicates.
func ceilingFor(issue *issues.Issue) float64 {
	switch issue.Outcome() {
	case issues.Open:
		return 0.7
	case issues.Declined:
		return 0.4
	default:
		return 1
	}
}

func verdictOn(candidates []Candidate) Verdict {
	switch {
	case len(candidates) == 0 || candidates[0].Confidence < UnsureFrom:
		return None
	case candidates[0].Confidence < LikelyFrom:
		return Unsure
	}
	return Likely
}
