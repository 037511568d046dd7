package bench

import (
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/git-easylink/git-easylink/rank"
)

func (f *fixture) shuffleFixes(lines []issueLine) {
	for i, other := range rand.New(rand.NewPCG(2, 2)).Perm(len(lines)) {
		lines[i].Fixes = f.issues[other].Fixes
	}
}

func (f *fixture) auditAndWhy(t *testing.T) {
	for _, protocol := range []string{"audit", "why"} {
		config := Config{Protocol: protocol, Methods: []Method{f.method(rank.Fused)}}
		fifth := f.run(t, config, nil)
		if result := fifth.Results[0]; result.Issues < 12 || result.Issues > 36 || result.Figures["recall"] < 0.5 || result.Figures["precision"] < 0.8 {
			t.Errorf("%s on %d issues: %v", protocol, result.Issues, result.Figures)
		}
		if !strings.Contains(fifth.Table(), "precision") || !strings.Contains(fifth.Chart(), "Protocol "+protocol) {
			t.Errorf("the table is\n%s", fifth.Table())
		}
		config.WithoutLinks = true
		if result := f.run(t, config, f.shuffleFixes).Results[0]; result.Issues != fixtureIssues || result.Figures["p@1"] > 0.05 {
			t.Errorf("%s on %d issues with shuffled fixes: %v", protocol, result.Issues, result.Figures)
		}
	}
}

func (f *fixture) refitting(t *testing.T) {
	blind := f.method(rank.Fused)
	blind.Name, blind.Without = "fused-time", "time"
	config := Config{Methods: []Method{f.method(rank.Fused), blind}, Refit: true}
	if _, err := f.try(t, config, nil); err == nil || !strings.Contains(err.Error(), "needs other projects") {
		t.Errorf("with one project: %v", err)
	}

	for _, suffix := range []string{"", ".jsonl"} {
		twin := filepath.Join(f.dir, "twin"+suffix)
		if err := os.Symlink(filepath.Join(f.dir, "app"+suffix), twin); err != nil {
			t.Fatal(err)
		}
		t.Cleanup(func() { _ = os.Remove(twin) })
	}
	config.TREC = t.TempDir()
	if whole := f.run(t, config, nil).Results[0]; whole.Ranker != refitted || !whole.Seen || whole.Figures["p@1"] < 0.8 {
		t.Errorf("a ranker fitted to the same history under another name gives %+v", whole)
	}
	if read(t, config.TREC, "app.fused.run") == strings.ReplaceAll(read(t, config.TREC, "app.fused-time.run"), "fused-time", "fused") {
		t.Error("leaving the time out changes no ranking")
	}
}

func TestCalibrationErrorWeighsEachBinsGap(t *testing.T) {
	sure := slices.Repeat([]guess{{confidence: 0.95, right: true}}, 6)
	even := []guess{{confidence: 0.5, right: true}, {confidence: 0.5, right: false}}
	for want, guesses := range map[float64][]guess{
		0:                      even,
		(6*0.05 + 2*0.25) / 10: slices.Concat(sure, even, []guess{{confidence: 0.25, right: false}, {confidence: 0.25, right: false}}),
		1:                      {{confidence: 1, right: false}},
	} {
		if got := calibrationError(guesses); !near(got, want) {
			t.Errorf("%v has an error of %v, want %v", guesses, got, want)
		}
	}
}
