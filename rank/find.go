package rank

import (
	"context"
	"slices"

	"github.com/git-easylink/git-easylink/index"
	"github.com/git-easylink/git-easylink/internal/model/learn"
	"github.com/git-easylink/git-easylink/issues"
)

func (r *Ranker) findFused(ctx context.Context, q Query) (Result, error) {
	in, err := r.retrieve(ctx, q)
	if err != nil {
		return Result{}, err
	}
	if err := in.gatherEvidence(ctx); err != nil {
		return Result{}, err
	}
	candidates := in.score()
	if q.Limit > 0 {
		candidates = candidates[:min(len(candidates), q.Limit)]
	}
	for i := range candidates[:min(len(candidates), mostExplained)] {
		in.explain(&candidates[i])
	}
	return Result{Verdict: verdictOn(candidates), Candidates: candidates, Considered: len(in.pool)}, nil
}

const mostExplained = 10

// score ranks the shortlist by the model. The rest of the longlist follows, with no confidence.
func (in *ranking) score() (candidates []Candidate) {
	for i, odds := range in.model.logOdds(in.featureRows()) {
		candidates = append(candidates, Candidate{
			Commit: in.shortlist[i].pos, Issue: in.Issue, Score: odds, Confidence: learn.Sigmoid(odds) * ceilingFor(in.Issue),
		})
	}
	sortByScore(candidates)
	for _, s := range in.longlist[len(in.shortlist):] {
		candidates = append(candidates, Candidate{Commit: s.pos, Issue: in.Issue, Score: candidates[len(candidates)-1].Score - 1})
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

// listed returns a commit's place on the shortlist, or nil.
func (in *ranking) listed(commit index.Pos) *candidate {
	if at := slices.IndexFunc(in.shortlist, func(s *candidate) bool { return in.history.Change(s.pos) == in.history.Change(commit) }); at >= 0 {
		return in.shortlist[at]
	}
	return nil
}

// explain gives a candidate its reasons, and last what speaks plainly against it.
func (in *ranking) explain(c *Candidate) {
	if s := in.listed(c.Commit); s != nil {
		if c.Reasons = in.reasons(s); len(s.fixes) > 0 {
			c.Reasons = append(c.Reasons, "on record for "+string(s.fixes[0]))
		}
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
