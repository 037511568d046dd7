//go:build unix

package main

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/git-easylink/git-easylink/internal/testkit/testrepo"
	"github.com/git-easylink/git-easylink/issues"
)

func TestMultiplyKeepsTheShapeAndRateOfAHistory(t *testing.T) {
	repo := testrepo.New(t)
	repo.Commit("APP-1 Start\n\ndata 3\nfrom :1")
	repo.Git("tag", "-a", "-m", "First", "v1.0")
	repo.Git("switch", "-q", "-c", "topic")
	repo.Commit("app-2 Branch")
	repo.Git("switch", "-q", "main")
	repo.Now = repo.Now.AddDate(12, 0, 0)
	repo.Do("merge", "--no-ff", "-m", "Merge", "topic")
	before := repo.Git("for-each-ref")

	s := &session{ctx: t.Context(), options: options{source: repo.Dir, dir: t.TempDir()}}
	file := filepath.Join(s.dir, "issues.jsonl")
	c, err := s.clone("tenfold", func(c clone) error {
		return multiply(c, 10, []issues.Issue{{Key: "APP-1", Created: time.Unix(1709287200, 0)}}, file)
	})
	if err != nil {
		t.Fatal(err)
	}
	git := func(args ...string) string { return repo.Git(append([]string{"-C", c.dir}, args...)...) }
	for revisions, want := range map[string]string{"HEAD": "30", "--all": "30", "v1.0": "13", "v1.0..main": "2"} {
		if got := git("rev-list", "--count", revisions); got != want {
			t.Errorf("%s has %s commits, want %s", revisions, got, want)
		}
	}
	years := strings.Fields(git("log", "--merges", "--format=%cd", "--date=format:%Y"))
	if want := strings.Fields("2096 2084 2072 2060 2048 2036 2024 2012 2000 1988"); !slices.Equal(years, want) {
		t.Errorf("merges in %v, want %v", years, want)
	}
	if got := git("log", "-i", "--format=%s", "--grep=APP-1 ", "--grep=APP-9000002 "); got != "APP-1 Start\napp-9000002 Branch" {
		t.Errorf("each key should stay in its own era, but found %q", got)
	}
	if written, _ := os.ReadFile(file); !strings.Contains(string(written), `{"key":"APP-9000001","title":"","created":"2012-02`) {
		t.Errorf("an issue should move with its era:\n%s", written)
	}
	if repo.Git("for-each-ref") != before {
		t.Error("the source changed")
	}
}

func TestPairTakesTurnsAndGivesMedians(t *testing.T) {
	order := ""
	side := func(name string, times ...time.Duration) trial {
		return func(run int) (sample, error) {
			order += name
			return sample{wall: times[run], cpu: 2 * times[run], peak: int64(times[run])}, nil
		}
	}
	got, err := pair(3, [2]trial{side("a", 9, 1, 2), side("b", 4, 5, 6)})
	if want := [2]sample{{2, 4, 9}, {5, 10, 6}}; err != nil || got != want || order != "abbaab" {
		t.Errorf("got %v, %v in the order %s, want %v", got, err, order, want)
	}
}
