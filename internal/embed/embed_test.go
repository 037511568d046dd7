package embed

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/git-easylink/git-easylink/internal/embed/minilm"
)

const onnxTwin = "Xenova/all-MiniLM-L6-v2"

// realFiles returns the folder of the default model in the user's own cache. Call it before moving the cache.
func realFiles(t *testing.T) (folder string) {
	t.Helper()
	src, err := locate("")
	if err == nil {
		err = src.withFiles(t.Context(), Options{}, func(found string) error { folder = found; return nil })
	}
	must(t, err)
	return folder
}

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// newMachine gives the test an empty cache and a loopback hub. It returns where the default model goes.
func newMachine(t *testing.T, hub http.HandlerFunc) string {
	t.Helper()
	server := httptest.NewServer(hub)
	t.Cleanup(server.Close)
	t.Setenv("HF_ENDPOINT", server.URL)
	t.Setenv("HF_TOKEN", "")
	t.Setenv("HF_HUB_OFFLINE", "")
	moveCache(t, t.TempDir())
	folder, err := cacheFolder(ID(Options{}))
	must(t, err)
	return folder
}

func moveCache(t *testing.T, to string) {
	for _, name := range []string{"XDG_CACHE_HOME", "HOME", "LocalAppData"} {
		t.Setenv(name, to)
	}
}

// serve is a hub that has the default model, at its pinned revision only.
func serve(folder string, requests *atomic.Int32) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		requests.Add(1)
		if dir, name := path.Split(r.URL.Path); dir == "/"+defaultRepo+"/resolve/"+defaultRevision+"/" {
			http.ServeFile(w, r, filepath.Join(folder, name))
			return
		}
		http.NotFound(w, r)
	}
}

func embedWith(t *testing.T, o Options, texts ...string) [][]float32 {
	t.Helper()
	model, err := Open(t.Context(), o)
	must(t, err)
	if model.ID() != ID(o) {
		t.Errorf("Open gave the ID %q, but ID gave %q", model.ID(), ID(o))
	}
	vectors, err := model.Embed(t.Context(), texts)
	must(t, errors.Join(err, model.Close()))
	if _, err := model.Embed(t.Context(), texts); !errors.Is(err, errClosed) {
		t.Errorf("Embed after Close gave %v", err)
	}
	return vectors
}

func sample(t *testing.T, o Options) []float32 {
	t.Helper()
	return embedWith(t, o, "Fix crash on login")[0]
}

func wantError(t *testing.T, o Options, words ...string) {
	t.Helper()
	_, err := Open(t.Context(), o)
	for _, word := range words {
		if err == nil || !strings.Contains(err.Error(), word) {
			t.Errorf("got the error %v, want one with %q", err, word)
		}
	}
}

func TestModelIsDownloadedOnceAndDamageIsMended(t *testing.T) {
	want := sample(t, Options{})
	var requests atomic.Int32
	folder := newMachine(t, serve(realFiles(t), &requests))
	if _, err := Open(t.Context(), Options{Offline: true}); !errors.Is(err, ErrNotDownloaded) || requests.Load() != 0 {
		t.Fatalf("offline: %v after %d requests", err, requests.Load())
	}
	var notices bytes.Buffer
	check := func(when string, wantRequests int) {
		t.Helper()
		if got := sample(t, Options{Progress: &notices}); !slices.Equal(got, want) || int(requests.Load()) != wantRequests {
			t.Fatalf("%s: same vector %v, %d requests", when, slices.Equal(got, want), requests.Load())
		}
	}
	check("first run", 3)
	check("second run", 3)
	if strings.Count(notices.String(), "Downloading") != 1 {
		t.Errorf("notices: %q", &notices)
	}

	packed := filepath.Join(folder, fmt.Sprintf("packed-v%d.bin", minilm.FormatVersion))
	whole, err := os.ReadFile(packed)
	must(t, err)
	flipped := slices.Clone(whole)
	flipped[len(flipped)/2] ^= 1
	for damage, content := range map[string][]byte{"empty": nil, "cut": whole[:len(whole)-1], "one bit": flipped} {
		must(t, os.WriteFile(packed, content, 0o644))
		check(damage, 3)
		if mended, _ := os.ReadFile(packed); !bytes.Equal(mended, whole) {
			t.Errorf("%s: the cache was not rebuilt", damage)
		}
	}
	must(t, errors.Join(os.Remove(packed), os.Truncate(filepath.Join(folder, minilm.WeightsFile), 1000)))
	check("damaged download", 4)
}

func TestFirstRunsAtOnce(t *testing.T) {
	newMachine(t, serve(realFiles(t), new(atomic.Int32)))
	var runs sync.WaitGroup
	for range 3 {
		runs.Go(func() {
			model, err := Open(t.Context(), Options{})
			if err != nil || model.Close() != nil {
				t.Error(err)
			}
		})
	}
	runs.Wait()
	sample(t, Options{Offline: true})
}

func TestUnwritableCacheStillWorks(t *testing.T) {
	want := sample(t, Options{})
	newMachine(t, serve(realFiles(t), new(atomic.Int32)))
	notAFolder := filepath.Join(t.TempDir(), "file")
	must(t, os.WriteFile(notAFolder, nil, 0o644))
	moveCache(t, notAFolder)
	var notice bytes.Buffer
	if got := sample(t, Options{Progress: &notice}); !slices.Equal(got, want) || !strings.Contains(notice.String(), "this run only") {
		t.Errorf("same vector %v, notice %q", slices.Equal(got, want), &notice)
	}
}

func TestBadHubSaysWhatToDoAndLeavesNothing(t *testing.T) {
	defer func(limit time.Duration) { stallLimit = limit }(stallLimit)
	stallLimit = 500 * time.Millisecond
	for name, c := range map[string]struct {
		hub  http.HandlerFunc
		want string
	}{
		"silent": {func(_ http.ResponseWriter, r *http.Request) { <-r.Context().Done() }, "silent"},
		"stalls midway": {func(w http.ResponseWriter, r *http.Request) {
			_, _ = w.Write(make([]byte, 1<<16))
			<-r.Context().Done()
		}, "silent"},
		"hangs up":   {func(http.ResponseWriter, *http.Request) { panic(http.ErrAbortHandler) }, "127.0.0.1"},
		"down":       {func(w http.ResponseWriter, _ *http.Request) { w.WriteHeader(http.StatusBadGateway) }, "502"},
		"login page": {func(w http.ResponseWriter, _ *http.Request) { fmt.Fprint(w, "<html>") }, "checksum"},
	} {
		t.Run(name, func(t *testing.T) {
			folder := newMachine(t, c.hub)
			wantError(t, Options{}, c.want, "HF_ENDPOINT")
			if left, _ := os.ReadDir(folder); len(left) > 0 {
				t.Errorf("left %v", left)
			}
		})
	}
}

func TestDownloadStopsWhenCancelled(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	newMachine(t, func(_ http.ResponseWriter, r *http.Request) { cancel(); <-r.Context().Done() })
	if _, err := Open(ctx, Options{}); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}
}

func TestFolder(t *testing.T) {
	want, o := sample(t, Options{}), Options{Name: filepath.Join(t.TempDir(), "my model"), Offline: true}
	must(t, os.CopyFS(o.Name, os.DirFS(realFiles(t))))
	newMachine(t, http.NotFound)
	before := ID(o)
	if !slices.Equal(sample(t, o), want) || !strings.HasPrefix(before, "my-model-") {
		t.Errorf("the folder %s is not the default model", before)
	}
	weights := filepath.Join(o.Name, minilm.WeightsFile)
	must(t, os.Truncate(weights, 60<<20))
	if ID(o) == before {
		t.Error("other weights kept the ID")
	}
	wantError(t, o, "copy the file again")
	must(t, os.WriteFile(weights, []byte("version https://git-lfs.github.com/spec/v1\n"), 0o644))
	wantError(t, o, "git lfs pull")
	must(t, os.Remove(weights))
	wantError(t, o, "lacks model.safetensors")
	must(t, os.WriteFile(filepath.Join(o.Name, "model.onnx"), []byte("junk"), 0o644))
	wantError(t, o, tokenizerFile)
	must(t, os.WriteFile(filepath.Join(o.Name, tokenizerFile), []byte("{}"), 0o644))
	wantError(t, o, "cannot load the ONNX model")
}

func TestNames(t *testing.T) {
	newMachine(t, http.NotFound)
	wantError(t, Options{Name: "../nowhere"}, "neither a folder nor a hub name")
	wantError(t, Options{Name: "owner/absent"}, "ONNX export")
	seen := map[string]bool{}
	for _, name := range []string{"", "a/b-c", "a-b/c", "a/b-c@v2"} {
		id := ID(Options{Name: name})
		if seen[id] || !filepath.IsLocal(id) || strings.ContainsAny(id, `/\:@`) {
			t.Errorf("%q has the ID %q", name, id)
		}
		seen[id] = true
	}
	if ID(Options{Name: defaultRepo}) != ID(Options{}) {
		t.Error("the default model has another ID when it is named")
	}
}

func TestEncoderAgreesWithHugot(t *testing.T) {
	texts := []string{
		"", "Fix NPE in SessionTracker.touchSession() when the leader restarts",
		"APP-12: don't re-open the log\n\nThe handle leaked.\r\n\tSigned-off-by: A Dev <dev@example.org>",
		"Übersetzung für\u00a0Café", "Исправлена ошибка входа", "bad \xff byte",
		strings.Repeat("the pool runs dry ", 40) + strings.Repeat("when nobody returns a connection ", 1000),
	}
	ours, hugots := embedWith(t, Options{}, texts...), embedWith(t, Options{Name: onnxTwin}, texts...)
	for i, text := range texts {
		var cosine float32
		for j, x := range ours[i] {
			cosine += x * hugots[i][j]
		}
		if !(cosine >= 0.997 && cosine < 1.0001) {
			t.Errorf("%.40q: cosine %v", text, cosine)
		}
	}
}

func TestTextThatBreaksHugotsTokenizerIsEmbedded(t *testing.T) {
	vectors := embedWith(t, Options{Name: onnxTwin}, "fix 🐛Ⱥ a", "fix a")
	if !slices.Equal(vectors[0], vectors[1]) {
		t.Error("the text was not reduced to its ASCII words")
	}
}

func BenchmarkOpen(b *testing.B) {
	for b.Loop() {
		model, err := Open(b.Context(), Options{})
		must(b, err)
		must(b, model.Close())
	}
}
