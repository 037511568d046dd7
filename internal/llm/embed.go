package llm

import (
	"cmp"
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"
	"sync"

	"github.com/sashabaranov/go-openai"

	"github.com/git-easylink/git-easylink/internal/text/limit"
)

// OpenAI takes 8,192 tokens an input and 300,000 a request, and a token is at least a byte.
const (
	inputBytes   = 4000
	inputsAtOnce = 64
)

// Embedder embeds texts on a server. It is safe for concurrent use.
type Embedder struct {
	Endpoint

	mu    sync.Mutex
	width int
	usage Usage
}

// ID names the vector space.
func (e *Embedder) ID() string {
	sum := sha256.Sum256(fmt.Appendf(nil, "%q %q", e.Base, e.Model))
	return fmt.Sprintf("remote-%x", sum[:8])
}

// Usage returns the totals so far.
func (e *Embedder) Usage() Usage {
	e.mu.Lock()
	defer e.mu.Unlock()
	return e.usage
}

// Embed returns a unit vector for each text.
func (e *Embedder) Embed(ctx context.Context, texts []string) ([][]float32, error) {
	vectors := make([][]float32, 0, len(texts))
	for batch := range slices.Chunk(texts, inputsAtOnce) {
		embedded, err := e.embed(ctx, batch, inputBytes)
		if err != nil {
			return nil, e.explain(err, "easylink.embedModel")
		}
		vectors = append(vectors, embedded...)
	}
	return vectors, nil
}

// embed sends the first size bytes of each text. llama.cpp and vLLM refuse a text
// that is too long for the model, so that text alone is halved until it fits.
func (e *Embedder) embed(ctx context.Context, texts []string, size int) (vectors [][]float32, err error) {
	inputs := make([]string, len(texts))
	for i, text := range texts {
		inputs[i] = cmp.Or(limit.Text(strings.TrimSpace(text), size), "(empty)") // OpenAI refuses ""
	}
	resp, err := e.client().CreateEmbeddings(ctx, openai.EmbeddingRequestStrings{Input: inputs, Model: openai.EmbeddingModel(e.Model)})
	const shortest = 100
	switch tooLong := faultOf(err).isTooLong(); {
	case err == nil:
		return e.accept(resp, len(texts))
	case tooLong && len(texts) > 1:
		for half := range slices.Chunk(texts, (len(texts)+1)/2) {
			embedded, err := e.embed(ctx, half, size)
			if err != nil {
				return nil, err
			}
			vectors = append(vectors, embedded...)
		}
		return vectors, nil
	case tooLong && len(inputs[0]) > shortest:
		return e.embed(ctx, texts, len(inputs[0])/2)
	}
	return nil, err
}

var errNotVectors = errors.New("the answer is not one vector for each text, all of one length; check that this is an embedding model")

// accept orders, checks and normalises an answer's vectors.
func (e *Embedder) accept(resp openai.EmbeddingResponse, count int) ([][]float32, error) {
	e.mu.Lock()
	defer e.mu.Unlock()
	e.usage = e.usage.Plus(Usage{Requests: 1, PromptTokens: resp.Usage.PromptTokens})
	if len(resp.Data) != count {
		return nil, errNotVectors
	}
	vectors := make([][]float32, count)
	for _, item := range resp.Data {
		var squares float64
		for _, x := range item.Embedding {
			squares += float64(x) * float64(x)
		}
		e.width = cmp.Or(e.width, len(item.Embedding))
		if item.Index < 0 || item.Index >= count || vectors[item.Index] != nil || len(item.Embedding) != e.width || squares == 0 {
			return nil, errNotVectors
		}
		for i, x := range item.Embedding {
			item.Embedding[i] = float32(float64(x) / math.Sqrt(squares))
		}
		vectors[item.Index] = item.Embedding
	}
	return vectors, nil
}
