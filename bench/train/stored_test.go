package train

import (
	"errors"
	"path/filepath"
	"slices"
	"testing"

	"github.com/git-easylink/git-easylink/internal/storage/disk"
	"github.com/git-easylink/git-easylink/rank/learn"
	"github.com/git-easylink/git-easylink/rank/model"
	"github.com/git-easylink/git-easylink/rank/signal"
)

func TestARankerOfAnotherReleaseIsOutdated(t *testing.T) {
	path := filepath.Join(t.TempDir(), "ranker")
	for name, edit := range map[string]func(*model.Model){
		"":                      func(*model.Model) {},
		"other signals":         func(m *model.Model) { m.Signals = "0" },
		"another shipped model": func(m *model.Model) { m.Adjusts = 1 },
	} {
		m := *model.Shipped()
		edit(&m)
		if err := Save(path, &m); err != nil {
			t.Fatal(err)
		}
		if _, err := Load(path); errors.Is(err, disk.ErrOlder) != (name != "") || name == "" && err != nil {
			t.Errorf("with %q: %v", name, err)
		}
	}
}

func TestStoredExamplesFindTheirColumnsByNameAndVersion(t *testing.T) {
	path, last := filepath.Join(t.TempDir(), "examples"), int32(len(signal.Columns))
	columns := append([]signal.Column{{Name: "retired"}}, signal.Columns...)
	stored := storedExamples{"stamp", columns, []model.Example{{Shortlist: model.Shortlist{Rows: []learn.Row{{{Input: 0, Value: 7}, {Input: 1, Value: 1}, {Input: last, Value: 0.3}}}}}}}
	load := func(stamp string) ([]model.Example, bool) {
		if err := saveExamples(path, stored); err != nil {
			t.Fatal(err)
		}
		return loadExamples(path, stamp)
	}
	if got, _ := load("stamp"); len(got) != 1 || !slices.Equal(got[0].Rows[0], learn.Row{{Input: 0, Value: 1}, {Input: last - 1, Value: 0.3}}) {
		t.Errorf("without a retired signal: %+v", got)
	}
	if _, used := load("another"); used {
		t.Error("the examples of other issues were used")
	}
	columns[5].Version++
	if _, used := load("stamp"); used {
		t.Error("the examples of another version of a signal were used")
	}
}
