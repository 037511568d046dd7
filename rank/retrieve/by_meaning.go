package retrieve

import (
	"context"
	"fmt"
	"sync"

	"github.com/git-easylink/git-easylink/index"
	"github.com/git-easylink/git-easylink/internal/text/words"
)

const retrievedByMeaning = 24

// scoreMeaning compares the issue with every commit that has a stored vector. Only the issue is embedded.
func (run *Run) scoreMeaning(ctx context.Context) error {
	if run.Embedder == nil {
		return nil
	}
	h, model := run.History, run.Embedder.ID()
	read, _ := run.signs.LoadOrStore(model, sync.OnceValues(func() (*index.Signs, error) { return h.Signs(model) }))
	stored, err := read.(func() (*index.Signs, error))()
	if stored == nil {
		return err
	}
	// The opening carries the sense, and the time to embed grows with length.
	const openingBytes = 400
	vectors, err := run.Embedder.Embed(ctx, []string{words.Clip(run.Text.Prose, openingBytes)})
	if err != nil {
		return fmt.Errorf("embedding the issue: %w", err)
	}
	run.cosines = stored.Cosines(vectors[0])
	return nil
}

// Cosine is how close in meaning a commit's message is to the issue. It is unknown for a commit with no stored vector.
func (run *Run) Cosine(p index.Pos) (cosine float64, known bool) {
	if run.cosines == nil {
		return 0, false
	}
	return float64(run.cosines[p]), run.cosines[p] != 0
}

func (run *Run) retrieveByMeaning() {
	best := leaders{most: retrievedByMeaning}
	for i, cosine := range run.cosines {
		if p := index.Pos(i); cosine > 0 && best.wants(float64(cosine)) && run.allowed(p) == p {
			best.offer(p, float64(cosine)-run.remoteness(run.timeOf(p))/2)
			run.BestCosine = max(run.BestCosine, float64(cosine))
		}
	}
	run.admitAll(&best, byMeaning)
}
