package git

import (
	"slices"
	"strings"
	"testing"

	"github.com/git-easylink/git-easylink/internal/testkit/testrepo"
)

func readBlobs(t *testing.T, dir string, names ...string) (contents []string) {
	t.Helper()
	repo, err := Open(t.Context(), dir)
	if err != nil {
		t.Fatal(err)
	}
	err = repo.ReadBlobs(t.Context(), names, 100, func(at int, content []byte) {
		if at != len(contents) {
			t.Errorf("blob %d came after %d others", at, len(contents))
		}
		if content == nil {
			content = []byte("absent")
		}
		contents = append(contents, string(content))
	})
	if err != nil {
		t.Fatal(err)
	}
	return contents
}

func TestBlobsThatAreAbsentOrLargeArePassedOver(t *testing.T) {
	r := testrepo.New(t)
	for name, size := range map[string]int{"empty": 0, "dir/a b": 3, "large": 101, "huge": 5 << 20} {
		r.Write(name, strings.Repeat("x", size))
	}
	r.Git("add", ".")
	r.Do("commit", "-m", "Add files")
	got := readBlobs(t, r.Dir, "HEAD:huge", "HEAD:empty", "HEAD:large", "HEAD:no such", "HEAD:dir", "HEAD:huge", "HEAD:dir/a b")
	if want := []string{"absent", "", "absent", "absent", "absent", "absent", "xxx"}; !slices.Equal(got, want) {
		t.Errorf("%q, want %q", got, want)
	}
}

func TestAPartialCloneDownloadsNoBlob(t *testing.T) {
	r := testrepo.New(t)
	r.Commit("First", "a")
	r.Commit("Second", "a")
	clone := r.Clone("--filter=blob:none")
	before := clone.Git("count-objects", "-v")
	if got, want := readBlobs(t, clone.Dir, "HEAD~:a", "HEAD:a"), []string{"absent", "2\n"}; !slices.Equal(got, want) {
		t.Errorf("%q, want %q", got, want)
	}
	if after := clone.Git("count-objects", "-v"); after != before {
		t.Errorf("the clone had\n%s\nand has\n%s", before, after)
	}
}
