package rank

import (
	"context"
	"reflect"
	"testing"

	"github.com/git-easylink/git-easylink/index"
	"github.com/git-easylink/git-easylink/internal/embed"
	"github.com/git-easylink/git-easylink/issues"
)

type countingEmbedder struct {
	index.Embedder
	texts int
}

func (c *countingEmbedder) Embed(ctx context.Context, texts []string) ([][]float32, error) {
	c.texts += len(texts)
	return c.Embedder.Embed(ctx, texts)
}

func TestAQueryOfABatchSparesVectorsOnlyWhereThereIsNoAnswer(t *testing.T) {
	p := newProject(t)
	all := p.addRoutineWork()
	history, model := p.ranker().history, must(embed.Open(t.Context(), embed.Options{}))
	defer model.Close()
	ask := func(issue *issues.Issue, batched bool) (Result, int) {
		counter := &countingEmbedder{Embedder: model}
		r := New(Sources{History: history, Issues: p.store, Embedder: counter})
		return must(r.Find(t.Context(), Query{Issue: issue, Limit: 1, Links: p, InBatch: batched})), counter.texts
	}
	spared, answered := 0, 0
	for _, issue := range all[:16] { // three of four have their fix on record, and so none left to guess
		usual, usualTexts := ask(issue, false)
		batched, batchedTexts := ask(issue, true)
		if spared += usualTexts - batchedTexts; usual.Verdict != None {
			answered++
		}
		if usual.Verdict != batched.Verdict || usual.Verdict != None && !reflect.DeepEqual(usual.Candidates, batched.Candidates) {
			t.Errorf("%s: %+v in a batch, and otherwise %+v", issue.Key, batched, usual)
		}
	}
	if spared == 0 || answered == 0 {
		t.Errorf("%d texts were spared, and %d issues answered", spared, answered)
	}
}
