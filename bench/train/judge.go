package train

import (
	"context"
	"fmt"
	"io"
	"slices"

	"golang.org/x/sync/errgroup"

	"github.com/git-easylink/git-easylink/bench/corpus"
	"github.com/git-easylink/git-easylink/internal/llm"
	"github.com/git-easylink/git-easylink/internal/text/term"
	"github.com/git-easylink/git-easylink/rank"
	"github.com/git-easylink/git-easylink/rank/judge"
)

// With fewer cases, even a flawless model's tally would not make a guess likely.
const fewestJudged, mostJudged = 30, 60

// JudgedCases draws the issues that a language model is measured on. Those whose fix repeats the title come last, as any model gets them right.
func JudgedCases(p *corpus.Project, seed uint64) ([]corpus.Case, error) {
	if len(p.Cases) < fewestJudged {
		return nil, fmt.Errorf("measuring an LLM needs %d issues with a fix on record, and there are %s; "+
			"sync or import the issues that commits cite, or record links with 'git easylink audit --review'", fewestJudged, term.Count(len(p.Cases), "such issue"))
	}
	hard := corpus.Sample(slices.DeleteFunc(slices.Clone(p.Cases), func(c corpus.Case) bool { return !p.IsHard(c) }), mostJudged, seed)
	return append(hard, corpus.Sample(slices.DeleteFunc(slices.Clone(p.Cases), p.IsHard), mostJudged-len(hard), seed)...), nil
}

// MeasureJudge asks about cases whose links are hidden. Every third has its fix taken away.
func MeasureJudge(ctx context.Context, p *corpus.Project, cases []corpus.Case, ranker *rank.Ranker, j *judge.Judge, progress io.Writer) (*judge.Worth, error) {
	bar := term.NewProgress(progress, "Asking the LLM", len(cases))
	defer bar.Done()
	isUnfixed := func(i int) bool { return i%3 == 2 }
	results, opinions := make([]rank.Result, len(cases)), make([]judge.Opinion, len(cases))
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(llm.RequestsAtOnce)
	for i, c := range cases {
		group.Go(func() (err error) {
			defer bar.Add(1)
			q := p.Query(c, !p.GitHub)
			if q.Limit = j.Depth; isUnfixed(i) {
				q.Among = p.Unfixed(c, q.Among)
			}
			if err = ctx.Err(); err == nil {
				results[i], err = ranker.Find(ctx, q)
			}
			if err == nil {
				opinions[i], err = j.OnIssue(ctx, q.Issue, results[i].Candidates)
			}
			return err
		})
	}
	if err := group.Wait(); err != nil {
		return nil, err
	}
	worth := &judge.Worth{}
	for i, c := range cases {
		isFix := func(guess rank.Candidate) bool { return p.IsFix(c, guess.Commit) }
		if isUnfixed(i) {
			isFix = nil
		}
		if len(results[i].Candidates) > 0 {
			worth.Add(results[i].Candidates, opinions[i], isFix)
		}
	}
	return worth, nil
}
