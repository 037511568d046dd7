//go:build unix

package cli

import (
	"bytes"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/git-easylink/git-easylink/internal/testkit/testrepo"
)

func TestTrainLearnsATeamsHabit(t *testing.T) {
	t.Parallel()
	// This team resolves an issue two days after its fix, just as a chore lands.
	m := newTeam(t, habits{issues: 80, citesKeys: true, resolveAfter: 48*time.Hour + time.Minute})
	shipped := m.run("find", "APP-179", "--json")
	if out := m.run("train"); !strings.Contains(out, "Learned from 64 issues, and tested on 16 newer") || !strings.Contains(out, "Kept") {
		t.Fatal(out)
	}
	if m.run("find", "APP-179", "--json") == shipped {
		t.Error("find does not use the trained ranker")
	}

	kept := testrepo.Files(t, m.state())["ranker"]
	if out := m.run("train"); !strings.Contains(out, "no better") || testrepo.Files(t, m.state())["ranker"] != kept {
		t.Errorf("the same ranker was kept again:\n%s", out)
	}

	m.Git("config", "easylink.ranker", "shipped")
	if m.run("find", "APP-179", "--json") != shipped {
		t.Error("easylink.ranker is not heeded")
	}
	m.refuses("unset it first", "train")
	m.Git("config", "--unset", "easylink.ranker")

	stored, err := os.ReadFile(m.state("ranker"))
	m.must(err)
	m.must(os.WriteFile(m.state("ranker"), bytes.Replace(stored, []byte("ranker 3"), []byte("ranker 4"), 1), 0o666))
	m.refuses("newer", "train")
	m.must(os.WriteFile(m.state("ranker"), stored[:len(stored)/2], 0o666))
	m.refuses("train --reset", "find", "APP-179")
	if m.run("train", "--reset"); m.run("find", "APP-179", "--json") != shipped {
		t.Error("a reset does not bring the shipped ranker back")
	}
}

func TestTrainOnACorpusDependsOnTheSeedAlone(t *testing.T) {
	t.Parallel()
	m := newTeam(t, habits{issues: 30, citesKeys: true, resolveAfter: time.Minute})
	path := filepath.Join(t.TempDir(), "team.ranker")
	fit := func(seed string) []byte {
		m.run("train", m.corpus, "--seed", seed, "--output", path)
		stored, err := os.ReadFile(path)
		m.must(err)
		return stored
	}
	first := fit("1")
	m.env = append(m.env, "GOMAXPROCS=1")
	if !bytes.Equal(first, fit("1")) || bytes.Equal(first, fit("2")) {
		t.Error("the ranker depends on more than the seed, or not on it")
	}
	if out := m.run("bench", m.corpus, "--method", "fused", "--ranker", path); !strings.Contains(out, "Flattered, since the ranker was trained on them: app") {
		t.Errorf("a score on training data is not labelled:\n%s", out)
	}
}

func TestFindDeliversWhatBenchScores(t *testing.T) {
	t.Parallel()
	const issues = 24
	keyed := newTeam(t, habits{issues: issues, citesKeys: true, resolveAfter: 30 * time.Hour})
	plain := newTeam(t, habits{issues: issues, resolveAfter: 30 * time.Hour})
	out := t.TempDir()
	keyed.run("bench", keyed.corpus, "--method", "fused", "--ranker", "shipped", "--without", "links", "--trec", out)
	run, err := os.ReadFile(filepath.Join(out, "app.fused.run"))
	keyed.must(err)

	scored := map[string][]string{}
	for line := range strings.Lines(string(run)) {
		fields := strings.Fields(line)
		scored[fields[0]] = append(scored[fields[0]], plain.commits[slices.Index(keyed.commits, fields[2])])
	}
	for i := range issues {
		found, want := plain.guesses(i), scored[fmt.Sprint("app:APP-", 100+i)]
		if len(found) == 0 || !slices.Equal(found, want[:min(len(want), 10)]) {
			t.Errorf("for APP-%d, find gives %.7s and bench scored %.7s", 100+i, found, want)
		}
	}
}

func TestRecordedFixesCorrectATrackersClock(t *testing.T) {
	t.Parallel()
	// The export's times lack their zone, which is seven hours ahead.
	m := newTeam(t, habits{issues: 20, citesKeys: true, resolveAfter: 7*time.Hour + 5*time.Minute})
	m.Now = m.Now.AddDate(0, 0, -1)
	m.Do("commit", "--allow-empty", "-qm", "Stop the wallet from flickering")
	path := filepath.Join(t.TempDir(), "late.jsonl")
	m.must(os.WriteFile(path, fmt.Appendf(nil, `{"key":"APP-300","title":"The wallet flickers","created":%q,"resolved":%q}`,
		m.Now.AddDate(0, 0, -2).Format(time.RFC3339), m.Now.Add(7*time.Hour+4*time.Minute).Format(time.RFC3339)), 0o666))
	m.run("import", path)
	if out := m.run("find", "APP-300"); !strings.Contains(out, "4 minutes before the issue was resolved") {
		t.Error(out)
	}
}
