package index

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/git-easylink/git-easylink/internal/storage/disk"
	"github.com/git-easylink/git-easylink/internal/testkit/testrepo"
)

var storedFiles = []string{"graph", "commits/2024-03", "vectors/a/2024-03"}

// rewrite changes a file, and returns how to put it back.
func rewrite(t *testing.T, path string, change func([]byte) []byte) (restore func()) {
	t.Helper()
	content, err := os.ReadFile(path)
	put := func(content []byte) {
		if err := cmp.Or(err, os.Remove(path), os.WriteFile(path, content, 0o666)); err != nil {
			t.Fatal(err)
		}
	}
	put(change(slices.Clone(content)))
	return func() { put(content) }
}

func TestDamagedFilesAreMended(t *testing.T) {
	r, model := sample(t), &noise{name: "a"}
	answer := func(h *History) string { return describe(t, h) + fmt.Sprint(similarities(t, h, model, "timer")) }
	want := answer(open(t, r.Dir))
	april, _ := os.ReadFile(filepath.Join(stateDir(r), "commits/2024-04"))
	for name, damage := range map[string]func([]byte) []byte{
		"emptied":  func([]byte) []byte { return nil },
		"halved":   func(b []byte) []byte { return b[:len(b)/2] },
		"zeroed":   func(b []byte) []byte { return make([]byte, len(b)) },
		"extended": func(b []byte) []byte { return append(b, 0) },
		"flipped":  func(b []byte) []byte { b[len(b)-9] ^= 1; return b },
		"length":   func(b []byte) []byte { b[bytes.IndexByte(b, '\n')+4] = 0xff; return b },
		"swapped":  func([]byte) []byte { return april },
	} {
		for _, file := range storedFiles {
			t.Run(name+" "+file, func(t *testing.T) {
				path := filepath.Join(stateDir(r), file)
				rewrite(t, path, damage)
				if _, err := Inspect(t.Context(), r.Dir, "a"); err != nil {
					t.Error(err)
				}
				same(t, answer(open(t, r.Dir)), want)

				rewrite(t, path, damage)
				h := open(t, r.Dir)
				if err := h.Verify(t.Context()); err != nil {
					t.Fatal(err)
				}
				update(t, h, model)
				similarities(t, h, model, "the merge is embedded only on demand")
				mended := testrepo.Files(t, stateDir(r))
				same(t, answer(open(t, r.Dir)), want)
				unchanged(t, stateDir(r), mended)
			})
		}
	}
}

func TestNewerFormatsAreRefusedUntouched(t *testing.T) {
	r, model := sample(t), &noise{name: "a"}
	update(t, open(t, r.Dir), model)
	for _, file := range storedFiles {
		path := filepath.Join(stateDir(r), file)
		restore := rewrite(t, path, func(b []byte) []byte { return regexp.MustCompile(`^(\D+) \d+ `).ReplaceAll(b, []byte("$1 99 new ")) })
		before := testrepo.Files(t, stateDir(r))
		h, err := Open(t.Context(), r.Dir, Options{})
		failures := []error{err}
		if err == nil {
			h.Commit(0)
			_, err = h.Vectors(model).Similarities(t.Context(), "text", []Pos{0})
			failures = []error{err, h.Verify(t.Context())}
		}
		for _, err := range failures {
			if !errors.Is(err, disk.ErrNewer) || !strings.Contains(err.Error(), path) {
				t.Errorf("%s: got %v", file, err)
			}
		}
		unchanged(t, stateDir(r), before)
		restore()
	}
}
