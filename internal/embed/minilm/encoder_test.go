package minilm_test

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/git-easylink/git-easylink/internal/embed"
	"github.com/git-easylink/git-easylink/internal/embed/minilm"
)

var packedDefault = sync.OnceValues(func() ([]byte, error) {
	model, err := embed.Open(context.Background(), embed.Options{})
	if err != nil {
		return nil, err
	}
	defer model.Close()
	cache, err := os.UserCacheDir()
	if err != nil {
		return nil, err
	}
	return os.ReadFile(filepath.Join(cache, "git-easylink", "models", model.ID(), fmt.Sprintf("packed-v%d.bin", minilm.FormatVersion)))
})

func load(t testing.TB) *minilm.Encoder {
	t.Helper()
	packed, err := packedDefault()
	if err != nil {
		t.Fatal(err)
	}
	encoder, err := minilm.Load(packed)
	if err != nil {
		t.Fatal(err)
	}
	return encoder
}

func mustEmbed(t testing.TB, encoder *minilm.Encoder, texts ...string) [][]float32 {
	t.Helper()
	vectors, err := encoder.Embed(t.Context(), texts)
	if err != nil || len(vectors) != len(texts) {
		t.Fatalf("got %d vectors for %d texts: %v", len(vectors), len(texts), err)
	}
	return vectors
}

// A reference is what ONNX Runtime gives for a text, in 32-bit floats.
type reference struct {
	Text   string
	Tokens []int32
	Vector []float32
}

func references(t testing.TB) (all []reference) {
	t.Helper()
	data, err := os.ReadFile("testdata/minilm-reference.jsonl")
	if err != nil {
		t.Fatal(err)
	}
	for line := range strings.Lines(string(data)) {
		var r reference
		if err := json.Unmarshal([]byte(line), &r); err != nil {
			t.Fatal(err)
		}
		all = append(all, r)
	}
	return all
}

func TestEveryKernelMatchesTheReference(t *testing.T) {
	for name, encoder := range load(t).WithEachKernel() {
		t.Run(name, func(t *testing.T) {
			worst, floor := float32(1), float32(0.999)
			if minilm.HasSevenBits(name) {
				floor = 0.997
			}
			for _, r := range references(t) {
				if got := encoder.Tokens(r.Text); !slices.Equal(got, r.Tokens) {
					t.Errorf("%.40q: tokens %v, want %v", r.Text, got, r.Tokens)
				}
				var cosine float32
				for i, x := range mustEmbed(t, encoder, r.Text)[0] {
					cosine += x * r.Vector[i]
				}
				if !(cosine >= floor && cosine < 1.0001) {
					t.Errorf("%.40q: cosine %v", r.Text, cosine)
				}
				worst = min(worst, cosine)
			}
			t.Log("lowest cosine:", worst)
		})
	}
}

// messages makes texts of 1 to maxWords words.
func messages(n, maxWords int) []string {
	random := rand.New(rand.NewPCG(1, 2))
	words := strings.Fields("fix the session leak when a leader restarts and add tests for retry on timeout in client pool")
	texts := make([]string, n)
	for i := range texts {
		for range 1 + random.IntN(maxWords) {
			texts[i] += words[random.IntN(len(words))] + " "
		}
	}
	return texts
}

func TestVectorDependsOnNeitherBatchNorCores(t *testing.T) {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(0))
	for name := range load(t).WithEachKernel() {
		texts := messages(40, 70) // more than one batch on one core
		if name == "portable" {
			texts = messages(4, 12)
		}
		alone := make([][]float32, len(texts))
		encoder := load(t).WithEachKernel()[name]
		var callers sync.WaitGroup
		for i, text := range texts {
			callers.Go(func() { alone[i] = mustEmbed(t, encoder, text)[0] })
		}
		callers.Wait()
		for _, cores := range []int{1, 5} {
			runtime.GOMAXPROCS(cores)
			together := mustEmbed(t, load(t).WithEachKernel()[name], texts...)
			if !slices.EqualFunc(alone, together, slices.Equal) {
				t.Errorf("%s on %d cores: a batch changed the vectors", name, cores)
			}
		}
	}
}

func TestEmbedStopsWhenCancelled(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := load(t).Embed(ctx, []string{"x"}); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}
}

func TestHugeTextsAreCut(t *testing.T) {
	encoder := load(t)
	for unit, want := range map[string]int{"word ": 256, "a": 3, " ": 2, "\xff": 2, "修": 256} {
		if got := len(encoder.Tokens(strings.Repeat(unit, 10<<20))); got != want {
			t.Errorf("%q repeated: %d tokens, want %d", unit, got, want)
		}
	}
}

func FuzzTokens(f *testing.F) {
	encoder := load(f)
	for _, r := range references(f) {
		f.Add(r.Text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		const start, end = 101, 102
		tokens := encoder.Tokens(text)
		if len(tokens) > 256 || tokens[0] != start || slices.Index(tokens, end) != len(tokens)-1 || slices.Min(tokens) < 0 {
			t.Fatalf("tokens %v", tokens)
		}
		if padded := encoder.Tokens("\t" + text + " "); len(text) < 60_000 && !slices.Equal(tokens, padded) {
			t.Fatalf("blanks changed %v to %v", tokens, padded)
		}
	})
}

func BenchmarkEmbed(b *testing.B) {
	for name, encoder := range load(b).WithEachKernel() {
		for job, texts := range map[string][]string{"query": messages(20, 40), "history": messages(64, 200)} {
			b.Run(name+"/"+job, func(b *testing.B) {
				tokens := 0
				for _, text := range texts {
					tokens += len(encoder.Tokens(text))
				}
				for b.Loop() {
					mustEmbed(b, encoder, texts...)
				}
				b.ReportMetric(float64(tokens*b.N)/b.Elapsed().Seconds(), "tokens/s")
			})
		}
	}
}
