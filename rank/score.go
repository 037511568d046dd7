package rank

import (
	"math"
	"slices"

	"github.com/git-easylink/git-easylink/index"
	"github.com/git-easylink/git-easylink/issues"
	"github.com/git-easylink/git-easylink/rank/learn"
	"github.com/git-easylink/git-easylink/rank/model"
	"github.com/git-easylink/git-easylink/rank/retrieve"
	"github.com/git-easylink/git-easylink/rank/signal"
)

// scoring is a question's evidence, and the model that weighs it.
type scoring struct {
	*signal.Evidence
	model *model.Model
}

func (run *scoring) stage() *model.Stage { return run.model.Stage(run.Issue.Key, run.IsSearch()) }

// contenders are the candidates whose diffs are worth reading.
func (run *scoring) contenders() (contenders []*signal.Candidate) {
	if run.Advisory != nil { // its fix may say nothing of it but in the changed lines
		return run.Candidates
	}
	for _, i := range run.stage().Contenders(model.ShortlistOf(run.Evidence)) {
		contenders = append(contenders, run.Candidates[i])
	}
	return contenders
}

// What a guess keeps of its confidence where the model has too few examples to learn from.
const (
	// Teams cite an issue in commits that only show or hide its fault too, so those are examples of fixes.
	// And a duplicate's best match, like that of some open issues, is another issue's fix. This is never Likely.
	keptInDoubt = 0.85
	// Questions made of whole reports seldom share only an error's name, or a code's first word, with their best match. This is never Unsure.
	keptOnName = 0.25
)

func (run *scoring) kept(c *signal.Candidate) float64 {
	switch {
	case (!run.IsSearch() || run.Advisory != nil) && run.Doubt(c) != "":
		return keptInDoubt
	case retrieve.IsDuplicate(run.Issue), run.Issue.Outcome() == issues.Open && c.IsOutclaimed():
		return keptInDoubt
	case run.SharesOnlyErrorName(c.Document, c.Other) && !c.ChangesError(), run.LacksCode(c.Candidate):
		return keptOnName
	}
	return 1
}

const shownOfPullRequest = 2

// score ranks the shortlist by the model. The longlist follows, with no confidence.
func (run *scoring) score() (candidates []Candidate) {
	for i, logOdds := range run.stage().LogOdds(model.ShortlistOf(run.Evidence)) {
		c, confidence := run.Candidates[i], learn.Sigmoid(logOdds)
		if kept := run.kept(c); kept < 1 {
			confidence *= kept
			logOdds = math.Log(learn.Odds(confidence))
		}
		candidates = append(candidates, Candidate{Commit: c.Pos, Issue: run.Asked, Score: logOdds, Confidence: confidence})
	}
	sortByScore(candidates)
	// The lesser commits of one pull request, or of another issue's fix, would crowd out other leads.
	var rest []*retrieve.Candidate
	issueShown, mergeShown := map[*retrieve.IssueMatch]bool{}, map[index.Pos]int{}
	candidates = slices.DeleteFunc(candidates, func(guess Candidate) bool {
		c := run.Listed(guess.Commit)
		repeats := c.Other != nil && issueShown[c.Other] || mergeShown[c.Merge] >= shownOfPullRequest && run.IsPullRequest(c.Merge)
		if repeats && guess.Confidence < UnsureFrom && c.Exact.Count == 0 {
			rest = append(rest, c.Candidate)
			return true
		}
		issueShown[c.Other] = true
		mergeShown[c.Merge]++
		return false
	})
	for _, c := range append(rest, run.Longlist...) {
		candidates = append(candidates, Candidate{Commit: c.Pos, Issue: run.Asked, Score: candidates[len(candidates)-1].Score - 1})
	}
	return candidates
}

func (run *scoring) explain(guess *Candidate) {
	if c := run.Listed(guess.Commit); c != nil {
		guess.Reasons = run.Reasons(c, run.stage().Scorer)
	}
}

// VerdictOn judges candidates by the confidence of the first.
func VerdictOn(candidates []Candidate) Verdict {
	switch {
	case len(candidates) == 0 || candidates[0].Confidence < UnsureFrom:
		return None
	case candidates[0].Confidence < LikelyFrom:
		return Unsure
	}
	return Likely
}
