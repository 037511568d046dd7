package bench

import (
	"bytes"
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"testing"
	"time"

	"github.com/git-easylink/git-easylink/index"
	"github.com/git-easylink/git-easylink/internal/embed"
	"github.com/git-easylink/git-easylink/internal/testkit/testrepo"
	"github.com/git-easylink/git-easylink/rank"
)

type issueLine struct {
	Key      string    `json:"key"`
	Title    string    `json:"title"`
	Created  time.Time `json:"created"`
	Resolved time.Time `json:"resolved"`
	Fixes    []string  `json:"fixes"`
}

// fixture is a corpus of one project, "app", and the real embedding model.
type fixture struct {
	dir      string
	issues   []issueLine
	embedder index.Embedder
}

const fixtureIssues = 120

// newFixture makes a history in which every fix carries its issue's number, in its message
// and its path. A fix's subject repeats the title, shares one word with it, or says nothing.
func newFixture(t *testing.T) *fixture {
	model, err := embed.Open(t.Context(), embed.Options{})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = model.Close() })
	f, repo := &fixture{dir: t.TempDir(), embedder: model}, testrepo.New(t)
	t.Setenv("XDG_CACHE_HOME", t.TempDir())
	parts := []string{"parser", "scheduler", "cache", "login", "socket", "printer", "archive", "keyboard", "invoice", "calendar", "camera", "wallet"}
	faults := []string{"leaks memory", "deadlocks", "ignores timeouts", "loses data", "is slow", "rejects unicode", "crashes", "logs passwords", "overflows", "flickers"}
	random := rand.New(rand.NewPCG(1, 1))
	for i, drawn := range random.Perm(fixtureIssues) {
		part, key := parts[drawn%len(parts)], fmt.Sprint("APP-", 1000+i)
		issue := issueLine{Key: key, Title: "The " + part + " " + faults[drawn/len(parts)], Created: repo.Now.AddDate(0, 0, -random.IntN(300))}
		subject := []string{issue.Title, issue.Title, "Rework " + part + " internals thoroughly", "Apply the patch"}[i%4]
		repo.Now = repo.Now.AddDate(0, 0, 2)
		issue.Fixes, issue.Resolved = []string{repo.Commit(key+" "+subject, fmt.Sprintf("App%dService.java", 1000+i))}, repo.Now
		if i%10 == 0 {
			issue.Fixes = append(issue.Fixes, repo.Commit("Tidy up after "+key))
		}
		f.issues = append(f.issues, issue)
	}
	if err := os.Symlink(repo.Dir, filepath.Join(f.dir, "app")); err != nil {
		t.Fatal(err)
	}
	return f
}

func (f *fixture) method(method rank.Method) Method {
	return Method{Name: string(method), Rank: method, Embedder: f.embedder}
}

func (f *fixture) allMethods() []Method {
	return []Method{f.method(rank.Fused), f.method(rank.Vector), f.method(rank.VSM), f.method(rank.Time)}
}

// try runs an experiment on the issue file as edit leaves it.
func (f *fixture) try(t *testing.T, config Config, edit func([]issueLine)) (*Report, error) {
	t.Helper()
	lines := slices.Clone(f.issues)
	if edit != nil {
		edit(lines)
	}
	var file bytes.Buffer
	for _, line := range lines {
		_ = json.NewEncoder(&file).Encode(line)
	}
	err := os.WriteFile(filepath.Join(f.dir, "app.jsonl"), file.Bytes(), 0o666)
	if err == nil {
		config.Projects, err = Corpus(f.dir)
	}
	if err != nil {
		t.Fatal(err)
	}
	return Run(t.Context(), config)
}

func (f *fixture) run(t *testing.T, config Config, edit func([]issueLine)) *Report {
	t.Helper()
	report, err := f.try(t, config, edit)
	if err != nil {
		t.Fatal(err)
	}
	return report
}
