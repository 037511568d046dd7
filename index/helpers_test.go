package index

import (
	"context"
	"fmt"
	"hash/crc32"
	"maps"
	"math"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/git-easylink/git-easylink/internal/testkit/testrepo"
)

func TestMain(m *testing.M) {
	testrepo.Isolate()
	os.Exit(m.Run())
}

func open(t testing.TB, dir string, options ...Options) *History {
	t.Helper()
	h, err := Open(t.Context(), dir, append(options, Options{})[0])
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = h.Close() })
	return h
}

// openCounting also returns how many messages have come from git so far: two for each new commit.
func openCounting(t testing.TB, dir string) (*History, *atomic.Int32) {
	t.Helper()
	var read atomic.Int32
	return open(t, dir, Options{Rewrite: func(message string) string { read.Add(1); return message }}), &read
}

func stateDir(r *testrepo.Repo) string {
	return filepath.Join(r.Git("rev-parse", "--path-format=absolute", "--git-common-dir"), "easylink")
}

// describe spells out all that a History answers.
func describe(t testing.TB, h *History) string {
	t.Helper()
	var text strings.Builder
	for p := range Pos(h.Len()) {
		c := h.Commit(p)
		fmt.Fprintln(&text, h.ID(p), h.Time(p), h.Parents(p), h.Lookup(h.ID(p)), "twins", h.Twins(p), "default", h.OnDefault(p),
			"landed", h.LandedBy(p), h.Brought(p, 100), "release", h.Release(p), "reverted", h.Reverting(p),
			c.Message, c.Author, c.AuthorEmail, c.Committer, c.CommitterEmail, c.Authored, c.Files, c.FileCount, c.effect)
	}
	for number := range 10 {
		fmt.Fprintln(&text, number, h.Citing(number))
	}
	if err := h.Err(); err != nil {
		t.Fatal(err)
	}
	return text.String()
}

func rebuilt(t testing.TB, dir string) string {
	t.Helper()
	return describe(t, open(t, dir, Options{Dir: t.TempDir()}))
}

func same(t testing.TB, got, want string) {
	t.Helper()
	if got != want {
		t.Fatalf("got:\n%s\nwant:\n%s", got, want)
	}
}

func unchanged(t testing.TB, dir string, before map[string]string) {
	t.Helper()
	if after := testrepo.Files(t, dir); !maps.Equal(before, after) {
		t.Fatalf("files changed:\nbefore %v\nafter  %v", before, after)
	}
}

func ids(h *History, commits []Pos) (list []string) {
	for _, p := range commits {
		list = append(list, h.ID(p))
	}
	return list
}

func everyCommit(h *History) (all []Pos) {
	for p := range Pos(h.Len()) {
		all = append(all, p)
	}
	return all
}

func wantIDs(t testing.TB, h *History, got []Pos, want ...string) {
	t.Helper()
	if !slices.Equal(ids(h, got), want) {
		t.Errorf("got %v, want %v", ids(h, got), want)
	}
}

// sample has two months, a merge, a release, a backport and a revert.
func sample(t testing.TB, options ...string) *testrepo.Repo {
	r := testrepo.New(t, options...)
	r.Commit("Start", "src/main.go", "docs/é.md")
	r.Git("branch", "stable")
	fix := r.Commit("APP-1 Fix the timer\n\nIt ran twice.", "src/main.go")
	r.Git("tag", "-a", "-m", "First", "v1.0")
	r.Now = r.Now.AddDate(0, 1, 0)
	r.Git("switch", "-q", "stable")
	r.Do("cherry-pick", "-x", fix)
	r.Git("switch", "-qc", "topic", "main")
	r.Git("mv", "docs/é.md", "docs/moved.md")
	r.Commit("Move the page, for #2")
	r.Git("switch", "-q", "main")
	r.Do("merge", "--no-ff", "-m", "Merge pull request #3", "topic")
	r.Do("revert", "--no-edit", fix)
	return r
}

// long has a commit a day, made in one run of git.
func long(t testing.TB, commits int) *testrepo.Repo {
	r := testrepo.New(t)
	var stream strings.Builder
	for i := range commits {
		fmt.Fprintf(&stream, "commit refs/heads/main\ncommitter A <a@example.org> %d +0000\ndata <<END\nChange %d\nEND\n",
			r.Now.AddDate(0, 0, i-commits).Unix(), i)
	}
	r.Pipe(stream.String(), "fast-import", "--quiet")
	return r
}

// noise is a model whose vectors follow from its name and the text, and which counts its work.
type noise struct {
	name     string
	embedded atomic.Int32
	before   func() error
}

func (n *noise) ID() string { return n.name }

func (n *noise) Embed(_ context.Context, texts []string) (vectors [][]float32, err error) {
	if n.before != nil {
		if err := n.before(); err != nil {
			return nil, err
		}
	}
	n.embedded.Add(int32(len(texts)))
	for _, text := range texts {
		random := rand.New(rand.NewPCG(uint64(crc32.ChecksumIEEE([]byte(n.name+text))), 0))
		vector, squares := make([]float32, 384), 0.0
		for i := range vector {
			vector[i] = float32(random.NormFloat64())
			squares += float64(vector[i] * vector[i])
		}
		for i := range vector {
			vector[i] /= float32(math.Sqrt(squares))
		}
		vectors = append(vectors, vector)
	}
	return vectors, nil
}

func update(t testing.TB, h *History, model Embedder) int {
	t.Helper()
	embedded, err := h.Vectors(model).Update(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	return embedded
}

func similarities(t testing.TB, h *History, model Embedder, text string) []float32 {
	t.Helper()
	cosines, err := h.Vectors(model).Similarities(t.Context(), text, everyCommit(h))
	if err != nil {
		t.Fatal(err)
	}
	return cosines
}
