package bench

import (
	"runtime"
	"slices"
	"time"

	"github.com/git-easylink/git-easylink/rank"
	"github.com/git-easylink/git-easylink/rank/learn"
)

var reverseColumns = []column{
	{"P@1", "p@1", percent}, {"Hit@10", "hit@10", percent}, {"MRR", "mrr", percent}, {"precision", "precision", percent},
	{"recall", "recall", percent}, {"candidates", "candidates", whole}, {"ms", "ms_per_issue", tenths},
}

const reverseLegend = "Precision and recall count a guess from a confidence of 0.9. The fewer of a tracker's issues are stored, the easier this is."

// reverse hides links as audit does, and asks for the issue behind each hidden case's first fix.
func reverse(t *trial, m Method) (Result, error) {
	cases, links := t.hideLinks()
	ranker, all := t.ranker(m), make([]scores, len(cases))
	err := t.each(t.Name+" by "+m.Name, len(cases), runtime.GOMAXPROCS(0), func(i int) error {
		start, commit := time.Now(), cases[i].Fixes[0]
		result, err := ranker.Why(t.ctx, rank.WhyQuery{Commit: commit, Links: links, Among: t.query(cases[i]).Among, Blind: true})
		isRight := func(candidate rank.Candidate) bool { return t.Solves(commit, candidate.Issue.Key) }
		var ranks []int
		if at := slices.IndexFunc(result.Candidates, isRight); at >= 0 {
			ranks = []int{at + 1}
		}
		g, s := firstGuess(result, isRight), metrics(ranks, 1)
		s["recall"], s["candidates"], s["ms_per_issue"] = learn.Indicator(g.isSure() && g.right), float64(result.Considered), time.Since(start).Seconds()*1000
		all[i] = g.withPrecision(s)
		return err
	})
	if err != nil {
		return Result{}, err
	}
	return t.summarise([][]scores{all}), nil
}
