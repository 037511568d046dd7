package llm

import (
	"fmt"
	"math"
	"net/http"
	"slices"
	"strings"
	"testing"

	"github.com/git-easylink/git-easylink/internal/testkit/llmtest"
)

func newEmbedder(t *testing.T) (*Embedder, *llmtest.Server) {
	server := llmtest.New(t.Cleanup)
	return &Embedder{Endpoint: endpointAt(t, server.URL, "small")}, server
}

func TestEachTextGetsItsOwnUnitVector(t *testing.T) {
	embedder, _ := newEmbedder(t)
	texts := []string{"", strings.Repeat("é ", 1<<16)}
	for i := range inputsAtOnce {
		texts = append(texts, fmt.Sprint("commit number ", i))
	}
	vectors, err := embedder.Embed(t.Context(), texts)
	if used := embedder.Usage(); err != nil || len(vectors) != len(texts) || used.Requests != 2 || used.PromptTokens > inputBytes {
		t.Fatalf("%d vectors, %+v, %v", len(vectors), used, err)
	}
	for i, vector := range vectors {
		var squares float64
		for _, x := range vector {
			squares += float64(x * x)
		}
		alone, err := embedder.Embed(t.Context(), texts[i:i+1])
		if err != nil || !slices.Equal(alone[0], vector) || math.Abs(squares-1) > 1e-6 {
			t.Errorf("text %d has another's vector, or one of length² %v; %v", i, squares, err)
		}
	}
}

func TestOnlyATextThatIsTooLongIsShortened(t *testing.T) {
	embedder, server := newEmbedder(t)
	var accepted []int
	server.Intercept = func(w http.ResponseWriter, r llmtest.Request) bool {
		if slices.ContainsFunc(r.Input, func(text string) bool { return len(text) > 900 }) {
			return llmtest.Refuse(w, http.StatusInternalServerError, "", "input is too large to process. increase the physical batch size")
		}
		for _, text := range r.Input {
			accepted = append(accepted, len(text))
		}
		return false
	}
	vectors, err := embedder.Embed(t.Context(), []string{strings.Repeat("a", 800), strings.Repeat("b", 2000), "c"})
	if err != nil || len(vectors) != 3 || !slices.Equal(accepted, []int{800, 500, 1}) || len(server.Requests()) != 7 {
		t.Errorf("accepted %v in %d requests; %v", accepted, len(server.Requests()), err)
	}
}

func TestWrongVectorsAreRefused(t *testing.T) {
	for _, second := range []string{
		``, `,{"index":0,"embedding":[1,2]}`, `,{"index":2,"embedding":[1,2]}`, `,{"index":-1,"embedding":[1,2]}`,
		`,{"index":1,"embedding":[1]}`, `,{"index":1,"embedding":[0,0]}`,
	} {
		embedder, server := newEmbedder(t)
		server.Intercept = func(w http.ResponseWriter, _ llmtest.Request) bool {
			fmt.Fprintf(w, `{"data":[{"index":0,"embedding":[3,4]}%s]}`, second)
			return true
		}
		if _, err := embedder.Embed(t.Context(), []string{"a", "b"}); err == nil || !strings.Contains(err.Error(), errNotVectors.Error()) {
			t.Errorf("%s: %v", second, err)
		}
	}
}
