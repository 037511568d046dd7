package bench

import (
	"hash/fnv"
	"math/rand/v2"
	"slices"

	"github.com/git-easylink/git-easylink/bench/corpus"
	"github.com/git-easylink/git-easylink/index"
	"github.com/git-easylink/git-easylink/rank"
)

// fixed99 is the older and easier setting: an issue's true commits, and 99 drawn from those of other issues.
func fixed99(t *trial, _ rank.Method) func(corpus.Case) []index.Pos {
	var fixes []index.Pos
	for _, c := range t.Cases {
		fixes = append(fixes, c.Fixes...)
	}
	slices.Sort(fixes)
	fixes = slices.Compact(fixes)
	return func(c corpus.Case) []index.Pos {
		// Seeded by the title, so that neither the issue's number nor the sample changes the draw.
		title := fnv.New64a()
		title.Write([]byte(c.Issue.Title))
		pool := slices.Clone(c.Fixes)
		for _, at := range rand.New(rand.NewPCG(t.Seed, title.Sum64())).Perm(len(fixes)) {
			if len(pool) == len(c.Fixes)+99 {
				break
			} else if !t.IsFix(c, fixes[at]) {
				pool = append(pool, fixes[at])
			}
		}
		slices.Sort(pool)
		return pool
	}
}
