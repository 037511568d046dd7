package bench

import (
	"fmt"
	"math"

	"github.com/git-easylink/git-easylink/rank/learn"
)

// cutoff is the deeper of the paper's two; the other is 1.
const cutoff = 10

// headline are the metrics that are compared, and given for the hard slice.
var headline = []string{"p@1", "hit@10", "recall@10", "ndcg@10", "mrr"}

// scores are one case's figures, by their names in the JSON.
type scores map[string]float64

// metrics scores a ranking from the ranks of its true commits, rising from 1, and the number of all true commits.
func metrics(ranks []int, relevant int) scores {
	s := scores{"mrr": 0}
	if len(ranks) > 0 {
		s["mrr"] = 1 / float64(ranks[0])
	}
	discount := func(rank int) float64 { return 1 / math.Log2(float64(rank+1)) }
	for _, k := range []int{1, cutoff} {
		var found, gain, ideal float64
		for _, rank := range ranks {
			if rank <= k {
				found, gain = found+1, gain+discount(rank)
			}
		}
		for i := range min(k, relevant) {
			ideal += discount(i + 1)
		}
		at := fmt.Sprint("@", k)
		s["p"+at], s["hit"+at], s["recall"+at], s["ndcg"+at] = found/float64(k), hit(ranks, k), found/float64(relevant), gain/ideal
	}
	return s
}

func hit(ranks []int, k int) float64 { return learn.Indicator(len(ranks) > 0 && ranks[0] <= k) }
