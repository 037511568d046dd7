package rank

import (
	"context"

	"github.com/git-easylink/git-easylink/index"
	"github.com/git-easylink/git-easylink/rank/model"
	"github.com/git-easylink/git-easylink/rank/retrieve"
	"github.com/git-easylink/git-easylink/rank/signal"
)

const mostExplained = 10

// findFused is the one pass behind every guess: retrieve, measure, score, explain.
func (r *Ranker) findFused(ctx context.Context, q Query) (Result, error) {
	retrieved, err := r.retrieve(ctx, q)
	if err != nil {
		return Result{}, err
	}
	defer retrieved.Close()
	run := &scoring{signal.Measure(retrieved), r.model}
	if err := run.ReadDiffs(ctx, run.contenders()); err != nil {
		return Result{}, err
	}
	candidates := run.score()
	similar := run.similarIssues(candidates)
	if q.Limit > 0 {
		candidates = candidates[:min(len(candidates), q.Limit)]
	}
	for i := range candidates[:min(len(candidates), mostExplained)] {
		run.explain(&candidates[i])
	}
	return Result{Verdict: VerdictOn(candidates), Candidates: candidates, Similar: similar, Considered: run.Considered(), Scored: len(run.Candidates)}, run.Err()
}

func (r *Ranker) question(q Query) retrieve.Question {
	return retrieve.Question{Issue: q.Issue, Links: q.Links, Among: q.Among, Pool: q.Pool, Blind: q.Blind, Embedder: r.embedder}
}

func (r *Ranker) retrieve(ctx context.Context, q Query) (*retrieve.Run, error) {
	return r.reader.Retrieve(ctx, r.question(q), r.model.Stage(q.Issue.Key, retrieve.IsSearch(q.Issue)).Retrievers())
}

// Example gathers the evidence for a query as Find does, but by every retriever, and with the diffs of the whole
// shortlist or of none. A fix that misses the shortlist is not forced in: that would teach that weak candidates are right.
func (r *Ranker) Example(ctx context.Context, q Query, isFix func(index.Pos) bool, diffs bool) (model.Example, error) {
	retrieved, err := r.reader.Retrieve(ctx, r.question(q), retrieve.All)
	if err != nil {
		return model.Example{}, err
	}
	defer retrieved.Close()
	run := signal.Measure(retrieved)
	if diffs {
		if err := run.ReadDiffs(ctx, run.Candidates); err != nil {
			return model.Example{}, err
		}
	}
	return model.ExampleOf(run, isFix), run.Err()
}
