package rank

import (
	"math"
	"sync"

	"github.com/git-easylink/git-easylink/index"
	"github.com/git-easylink/git-easylink/internal/text/words"
	"github.com/git-easylink/git-easylink/issues"
	"github.com/git-easylink/git-easylink/rank/retrieve"
)

// bags keeps each message's words from one query to the next.
type bags struct{ byCommit sync.Map }

func (b *bags) of(h *index.History, p index.Pos) words.Bag {
	bag, ok := b.byCommit.Load(p)
	if !ok {
		bag = words.CountPlain(h.Commit(p).Message)
		b.byCommit.Store(p, bag)
	}
	return bag.(words.Bag)
}

// scoreVSM is the cosine of TF-IDF vectors, with the pool as the collection. It is a baseline, so it stays plain.
func (r *Ranker) scoreVSM(issue *issues.Issue, pool []index.Pos) []float64 {
	messages := make([]words.Bag, len(pool))
	weight := map[words.Term]float64{}
	for i, p := range pool {
		messages[i] = r.bags.of(r.history, p)
		for _, entry := range messages[i] {
			weight[entry.Term]++
		}
	}
	for term, frequency := range weight {
		weight[term] = math.Log(float64(1+len(pool))/(1+frequency)) + 1
	}
	value := func(e words.Entry) float64 { return float64(e.Count) * weight[e.Term] }
	query, queryNorm := map[words.Term]float64{}, 0.0
	for _, entry := range words.CountPlain(retrieve.IssueText(issue)) {
		query[entry.Term] = value(entry)
		queryNorm += value(entry) * value(entry)
	}
	scores := make([]float64, len(pool))
	for i, message := range messages {
		var dot, norm float64
		for _, entry := range message {
			v := value(entry)
			dot, norm = dot+v*query[entry.Term], norm+v*v
		}
		if dot > 0 {
			scores[i] = dot / math.Sqrt(norm*queryNorm)
		}
	}
	return scores
}
