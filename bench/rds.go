package bench

import (
	"slices"

	"github.com/git-easylink/git-easylink/bench/corpus"
	"github.com/git-easylink/git-easylink/index"
	"github.com/git-easylink/git-easylink/rank"
)

// Lengths of time, in seconds.
const (
	day  = 24 * 60 * 60
	year = 365 * day
)

// rds is the paper's realistic distribution setting: every commit of the year after
// an issue's creation, and its true commits wherever they lie.
func rds(t *trial, method rank.Method) func(corpus.Case) []index.Pos {
	if method == rank.Fused { // picks its own, as in find
		return func(corpus.Case) []index.Pos { return nil }
	}
	h := t.History
	return func(c corpus.Case) []index.Pos {
		pool, created := slices.Clone(c.Fixes), c.Issue.Created.Unix()
		for p, end := h.Since(created), h.Since(created+year+1); p < end; p++ {
			if (t.OnHead(p) || t.AllBranches && h.Change(p) == p) && !h.IsMerge(p) {
				pool = append(pool, p)
			}
		}
		slices.Sort(pool)
		return slices.Compact(pool)
	}
}
