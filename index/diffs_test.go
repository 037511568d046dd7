package index

import (
	"os"
	"path/filepath"
	"reflect"
	"testing"

	"github.com/git-easylink/git-easylink/internal/testkit/testrepo"
	"github.com/git-easylink/git-easylink/internal/text/diff"
	"github.com/git-easylink/git-easylink/internal/text/words"
)

// diffOf opens the index, reads a commit's diff, and closes it again.
func diffOf(t *testing.T, dir, id string) *diff.Summary {
	t.Helper()
	h, err := Open(t.Context(), dir, Options{})
	if err != nil {
		t.Fatal(err)
	}
	defer h.Close()
	summaries, err := h.Diffs(t.Context(), []Pos{h.Lookup(id)})
	if err != nil {
		t.Fatal(err)
	}
	return summaries[0]
}

func TestDiffsAreReadOnceAndMended(t *testing.T) {
	r := testrepo.New(t)
	commit := func(word string) string {
		r.Write("pool.c", "int a = "+word+";\n")
		r.Write("CHANGES", "Mend the changelogWord of "+word+"\n")
		r.Write("vendor/b.c", "int vendoredWord = "+word+";\n")
		r.Git("add", ".")
		return r.Do("commit", "-m", "Change")
	}
	commit("oldLimit")
	id := commit("newLimit")
	commit("lastLimit")
	first := diffOf(t, r.Dir, id)
	for word, want := range map[string]diff.Places{"newLimit": diff.Added, "oldLimit": diff.Removed, "changelogWord": 0, "vendoredWord": 0} {
		if got := diff.PlacesOf(first.Terms, words.Whole(word)) & diff.Changed; got != want {
			t.Errorf("%s is at %06b, want %06b", word, got, want)
		}
	}
	dir := filepath.Join(r.Dir, ".git", "easylink", diffsDir)
	saved := testrepo.Files(t, dir)
	if again := diffOf(t, r.Dir, id); !reflect.DeepEqual(again.Encode(), first.Encode()) || len(saved) != 1 || !reflect.DeepEqual(testrepo.Files(t, dir), saved) {
		t.Errorf("the second time it is %+v, and the files were %v", again, saved)
	}
	if err := os.Truncate(filepath.Join(dir, id[:2]), 40); err != nil {
		t.Fatal(err)
	}
	if mended := diffOf(t, r.Dir, id); !reflect.DeepEqual(mended, first) {
		t.Errorf("after damage it is %+v", mended)
	}

	blobless := r.Clone("--filter=blob:none")
	objects := blobless.Git("count-objects", "-v")
	if got := diffOf(t, blobless.Dir, id); got.Lines.All() != 0 || blobless.Git("count-objects", "-v") != objects {
		t.Errorf("a blobless clone gives %+v, or has downloaded something", got)
	}
}
