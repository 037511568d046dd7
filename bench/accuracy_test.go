package bench

import (
	"os/exec"
	"path/filepath"
	"testing"

	"github.com/git-easylink/git-easylink/internal/testkit/testrepo"
	"github.com/git-easylink/git-easylink/rank"
	"github.com/git-easylink/git-easylink/rank/model"
)

// TestTheShippedRankerFindsRealFixes guards the whole pass on real issues. The ranker has
// learned from them, and this history has no diffs, so the figures are floors and not measurements.
func TestTheShippedRankerFindsRealFixes(t *testing.T) {
	shared, dir := testrepo.Shared(t, "corpus"), t.TempDir()
	t.Setenv("XDG_CACHE_HOME", t.TempDir())
	if out, err := exec.CommandContext(t.Context(), filepath.Join(shared, "unpack"), dir, "zookeeper").CombinedOutput(); err != nil {
		t.Fatalf("%v: %s", err, out)
	}
	projects, err := Corpus(dir)
	if err != nil {
		t.Fatal(err)
	}
	for protocol, floors := range map[string]map[string]float64{
		"audit":   {"p@1": 0.93, "precision": 0.95, "recall": 0.75},
		"symptom": {"p@1": 0.6, "hit@10": 0.85},
	} {
		config := Config{Projects: projects, Methods: []Method{{Name: "fused", Rank: rank.Fused}}, Protocol: protocol, Ranker: model.Shipped(), Issues: 100, Seed: 1}
		if protocol == "symptom" {
			config.Labels = shared
		}
		report, err := Run(t.Context(), config)
		if err != nil {
			t.Fatal(err)
		}
		for figure, floor := range floors {
			if got := report.Results[0].Figures[figure]; got < floor {
				t.Errorf("%s: %s is %.3f, under %.2f", protocol, figure, got, floor)
			}
		}
	}
}
