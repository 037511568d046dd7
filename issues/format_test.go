package issues

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/git-easylink/git-easylink/internal/storage/disk"
)

// sample is what testdata/v1 holds. Each released format keeps a folder there, which is never written again.
var sample = Pull{
	Issues: []*Issue{
		{Key: "APP-1", Title: "Séance expires", Body: "While the tab\nis active.", Created: day(1), Updated: day(3), Resolved: day(2),
			Status: "Closed", Category: "done", Resolution: "Fixed", Type: "Bug", Priority: "Major", Reporter: "B User", Assignee: "A Dev",
			Components: []string{"web"}, Labels: []string{"a", "b"}, FixVersions: []string{"1.0"}, Parent: "APP-9",
			URL: "https://example.org/browse/APP-1", OldKeys: []Key{"OLD-4"}, ID: "example.org/10001", Fetched: day(4), LinksFetched: true,
			Links: []Link{{Commit: "3f9c2ab", Pull: 5, Count: 2, Fixes: true, Source: "pull request #5"}}},
		{Key: "#2", Title: "No dates"},
	},
	Syncs: map[string]Sync{"APP": {Source: "https://example.org", Finished: day(4), Since: day(3)}, "": {Highest: 5}},
}

func copyOfSample(t *testing.T) string {
	dir := t.TempDir()
	if err := os.CopyFS(dir, os.DirFS("testdata/v1")); err != nil {
		t.Fatal(err)
	}
	return dir
}

// readSample asks a store for every kind of record.
func readSample(dir string) error {
	store, err := OpenStore(dir)
	if err != nil {
		return err
	}
	defer store.Close()
	for key, want := range map[Key]*Issue{"APP-1": sample.Issues[0], "OLD-4": sample.Issues[0], "#2": sample.Issues[1]} {
		if got, err := store.Get(key); err != nil {
			return err
		} else if !reflect.DeepEqual(got, want) {
			return fmt.Errorf("got %+v, want %+v", got, want)
		}
	}
	found := [][]Key{keysOf(store.ByCreated(day(1), true)), keysOf(store.ByResolved(day(1), false)), must(store.LinkedTo("3f9c2ab0")), must(store.ClosedByPull(5))}
	if slices.ContainsFunc(found, func(keys []Key) bool { return !slices.Equal(keys, []Key{"APP-1"}) }) ||
		!reflect.DeepEqual(store.Info().Syncs, sample.Syncs) || store.Info().Count() != 2 {
		return fmt.Errorf("got %v and %+v", found, store.Info())
	}
	return nil
}

func filesIn(dir string) map[string]string {
	files := map[string]string{}
	for _, path := range must(filepath.Glob(filepath.Join(dir, "issues", "*"))) {
		if filepath.Base(path) != "lock" {
			files[path] = string(must(os.ReadFile(path)))
		}
	}
	return files
}

func TestVersion1StillOpens(t *testing.T) {
	dir := copyOfSample(t)
	if err := readSample(dir); err != nil {
		t.Fatal(err)
	}
	moved := &Issue{Key: "WEB-1", ID: sample.Issues[0].ID, Updated: day(5), Fetched: day(5)}
	must(open(t, dir).Save(t.Context(), Pull{Issues: []*Issue{moved}}))
	if got := must(open(t, dir).Get("OLD-4")); got.Key != "WEB-1" {
		t.Errorf("after a move: got %+v", got)
	}
}

func TestReadingWritesNothing(t *testing.T) {
	dir := t.TempDir()
	if _, err := open(t, dir).Get("APP-1"); !errors.Is(err, ErrNotFound) || len(must(os.ReadDir(dir))) > 0 {
		t.Errorf("an absent store gave %v, or was made", err)
	}
	dir = copyOfSample(t)
	before := filesIn(dir)
	if err := readSample(dir); err != nil || !reflect.DeepEqual(filesIn(dir), before) {
		t.Errorf("reading gave %v, or changed the files", err)
	}
	if _, err := os.Stat(filepath.Join(dir, "issues", "lock")); !errors.Is(err, fs.ErrNotExist) {
		t.Error("a reader took the lock")
	}
}

func TestNewerFormatIsRefusedUntouched(t *testing.T) {
	dir := copyOfSample(t)
	openedEarlier := open(t, dir)
	newer := disk.Format{Name: storeFormat.Name, Version: storeFormat.Version + 1}
	if err := newer.Write(filepath.Join(dir, "issues", "manifest"), []byte("anything")); err != nil {
		t.Fatal(err)
	}
	before := filesIn(dir)
	_, readErr := OpenStore(dir)
	_, writeErr := openedEarlier.Put(t.Context(), sample.Issues)
	if !errors.Is(readErr, disk.ErrNewer) || !errors.Is(writeErr, disk.ErrNewer) || !reflect.DeepEqual(filesIn(dir), before) {
		t.Errorf("got %v and %v, or the files changed", readErr, writeErr)
	}
}

func TestALostManifestLosesNoIssue(t *testing.T) {
	dir := copyOfSample(t)
	if err := os.Remove(filepath.Join(dir, "issues", "manifest")); err != nil {
		t.Fatal(err)
	}
	store := open(t, dir)
	if info := store.Info(); info.Count() != 2 || info.Whole("APP") || !reflect.DeepEqual(must(store.Get("OLD-4")), sample.Issues[0]) {
		t.Errorf("got %+v", info)
	}
	must(store.Save(t.Context(), Pull{Syncs: sample.Syncs}))
	if err := readSample(dir); err != nil {
		t.Errorf("after the next sync: %v", err)
	}
}

// Whichever byte is flipped and wherever a file is cut, the answers are right or the file is named, and a write destroys nothing.
func TestDamageIsNamed(t *testing.T) {
	dir := copyOfSample(t)
	writer := open(t, dir)
	for path, sound := range filesIn(dir) {
		check := func(what string) {
			err := readSample(dir)
			if err == nil {
				return
			}
			// A flipped digit may make the version a newer one.
			if !errors.Is(err, disk.ErrDamaged) && !errors.Is(err, disk.ErrNewer) || !strings.Contains(err.Error(), path) {
				t.Fatalf("%s %s: got %v", path, what, err)
			}
			before := filesIn(dir)
			if _, err := writer.Put(t.Context(), []*Issue{{Key: "APP-3"}}); err == nil || !reflect.DeepEqual(filesIn(dir), before) {
				t.Fatalf("%s %s: a write gave %v, or changed the files", path, what, err)
			}
		}
		write := func(data []byte) {
			if err := os.WriteFile(path, data, 0o666); err != nil {
				t.Fatal(err)
			}
		}
		for at := range len(sound) {
			flipped := bytes.Clone([]byte(sound))
			flipped[at] ^= 1 << (at % 8)
			write(flipped)
			check(fmt.Sprint("flipped at ", at))
			write([]byte(sound[:at]))
			check(fmt.Sprint("cut at ", at))
		}
		if filepath.Base(path) != "manifest" {
			_ = os.Remove(path)
			check("removed")
		}
		write([]byte(sound))
	}
}
