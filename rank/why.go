package rank

import (
	"context"
	"slices"

	"github.com/git-easylink/git-easylink/index"
	"github.com/git-easylink/git-easylink/issues"
	"github.com/git-easylink/git-easylink/rank/learn"
	"github.com/git-easylink/git-easylink/rank/retrieve"
	"github.com/git-easylink/git-easylink/rank/signal"
)

// WhyQuery asks for the issue that a commit was for.
type WhyQuery struct {
	Commit index.Pos
	Limit  int   // the most candidates to return; 0 for all that were scored
	Links  Links // nil for none

	Among func(index.Pos) bool // narrows the commits that compete with it for an issue; nil for all
	Blind bool                 // as in Query
}

// Why ranks the stored issues for a commit. Each of the likeliest few is put to Find, so
// an issue that has a better commit loses, and then they compete for this one.
func (r *Ranker) Why(ctx context.Context, q WhyQuery) (Result, error) {
	if q.Links == nil {
		q.Links = retrieve.NoLinks{}
	}
	asked := q.Commit
	if brought := r.history.Brought(asked, retrieve.LargestPullRequest); len(brought) > 0 {
		q.Commit = brought[len(brought)-1] // a merge has no work of its own
	}
	screened, considered, err := r.reader.ScreenIssues(ctx, q.Commit, q.Links, q.Blind)
	if err != nil {
		return Result{}, err
	}
	var candidates []Candidate
	for _, issue := range screened {
		candidate, err := r.scorePair(ctx, q, issue.Key)
		if err != nil {
			return Result{}, err
		}
		candidate.Commit = asked
		candidates = append(candidates, candidate)
	}
	for i, c := range candidates {
		candidates[i].Score = learn.Odds(c.Confidence)
	}
	shareOut(candidates)
	sortByScore(candidates)
	if q.Limit > 0 {
		candidates = candidates[:min(len(candidates), q.Limit)]
	}
	return Result{Verdict: VerdictOn(candidates), Candidates: candidates, Considered: considered}, r.history.Err()
}

// scorePair is the commit as a candidate for one issue.
func (r *Ranker) scorePair(ctx context.Context, q WhyQuery, key issues.Key) (Candidate, error) {
	issue, err := r.issues.Get(key)
	if err != nil {
		return Candidate{}, err
	}
	retrieved, err := r.retrieve(ctx, Query{Issue: issue, Links: q.Links, Among: q.Among, Blind: q.Blind})
	if err != nil {
		return Candidate{}, err
	}
	defer retrieved.Close()
	if !slices.ContainsFunc(retrieved.Shortlist, func(c *retrieve.Candidate) bool { return r.history.Change(c.Pos) == r.history.Change(q.Commit) }) {
		return Candidate{Issue: issue}, nil
	}
	run := &scoring{signal.Measure(retrieved), r.model}
	listed := run.Listed(q.Commit)
	if contenders := run.contenders(); slices.Contains(contenders, listed) {
		if err := run.ReadDiffs(ctx, contenders); err != nil {
			return Candidate{}, err
		}
	}
	all := run.score()
	candidate := all[slices.IndexFunc(all, func(c Candidate) bool { return c.Commit == listed.Pos })]
	run.explain(&candidate)
	return candidate, run.Err()
}
