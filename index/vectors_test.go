package index

import (
	"context"
	"errors"
	"math"
	"os"
	"path/filepath"
	"slices"
	"sync"
	"testing"
)

func TestVectorsOfDifferentModelsNeverMix(t *testing.T) {
	r := sample(t)
	h, a, b := open(t, r.Dir), &noise{name: "a"}, &noise{name: "b"}
	if first, second, again := update(t, h, a), update(t, h, b), update(t, h, a); first != 5 || second != 5 || again != 0 {
		t.Errorf("embedded %d, %d and %d", first, second, again)
	}
	for _, model := range []Embedder{a, b} {
		if cosines := similarities(t, h, model, "Start"); cosines[0] < 0.9999 || slices.Max(cosines[1:]) > 0.3 {
			t.Errorf("model %s gives %v", model.ID(), cosines)
		}
	}
}

func TestAnInterruptedUpdateResumes(t *testing.T) {
	r := long(t, 400)
	model := &noise{name: "a"}
	model.before = func() error {
		if model.embedded.Load() >= 2*embedBatch {
			return context.Canceled
		}
		return nil
	}
	if _, err := open(t, r.Dir).Vectors(model).Update(t.Context()); !errors.Is(err, context.Canceled) {
		t.Fatal(err)
	}
	want := Status{Commits: 400, Current: true, Words: true, Embeddable: 400, Embedded: 2 * embedBatch}
	if status, err := Inspect(t.Context(), r.Dir, "a"); status != want || err != nil {
		t.Errorf("got %+v, %v", status, err)
	}
	model.before = nil
	if update(t, open(t, r.Dir), model); model.embedded.Load() != 400 {
		t.Errorf("embedded %d in all", model.embedded.Load())
	}
}

func TestAnInterruptedCatalogueResumes(t *testing.T) {
	r := long(t, 100)
	open(t, r.Dir)
	// The graph is written last.
	for _, name := range []string{graphFile, "commits/2024-01"} {
		if err := os.Remove(filepath.Join(stateDir(r), name)); err != nil {
			t.Fatal(err)
		}
	}
	if _, read := openCounting(t, r.Dir); read.Load() != 100+31 {
		t.Errorf("read %d messages, want all for the graph and January's with their files", read.Load())
	}
}

func TestAQueryKeepsWhatAnotherProcessSaved(t *testing.T) {
	r := long(t, 20)
	slow := &noise{name: "a"}
	slow.before = sync.OnceValue(func() error { update(t, open(t, r.Dir), &noise{name: "a"}); return nil })
	if _, err := open(t, r.Dir).Vectors(slow).Similarities(t.Context(), "text", []Pos{3}); err != nil {
		t.Fatal(err)
	}
	if embedded := update(t, open(t, r.Dir), slow); embedded != 0 {
		t.Errorf("%d vectors were lost", embedded)
	}
}

func TestConcurrentSearchesAgree(t *testing.T) {
	r, model := long(t, 60), &noise{name: "a"}
	want := similarities(t, open(t, r.Dir, Options{Dir: t.TempDir()}), model, "text")
	vectors := open(t, r.Dir).Vectors(model)
	var group sync.WaitGroup
	for p := range Pos(len(want)) {
		group.Go(func() {
			if got, err := vectors.Similarities(t.Context(), "text", []Pos{p, 0, p}); err != nil || !slices.Equal(got, []float32{want[p], want[0], want[p]}) {
				t.Errorf("commit %d: got %v, %v", p, got, err)
			}
		})
	}
	group.Wait()
}

func TestStoredVectorsAreSmallAndTrue(t *testing.T) {
	r, model := long(t, 29), &noise{name: "a"}
	h := open(t, r.Dir)
	update(t, h, model)
	if info, err := os.Stat(filepath.Join(stateDir(r), "vectors/a/2024-02")); err != nil || info.Size() > 29*1700 {
		t.Errorf("got %v bytes, %v", info.Size(), err)
	}
	for p, got := range similarities(t, h, model, "text") {
		pair, _ := model.Embed(t.Context(), []string{"text", h.Commit(Pos(p)).Message})
		var want float64
		for i := range pair[0] {
			want += float64(pair[0][i] * pair[1][i])
		}
		if math.Abs(float64(got)-want) > 5e-5 {
			t.Errorf("got %v, want %v", got, want)
		}
	}
}
