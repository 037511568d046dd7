//go:build unix

package cli

import (
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/git-easylink/git-easylink/internal/testkit/testrepo"
)

// team is a repository with imported issues, APP-100 and up, which is also the one project of a corpus.
type team struct {
	rig
	corpus  string
	commits []string // oldest first: for each issue its fix, and then a chore
}

// habits is how a team works.
type habits struct {
	issues       int
	citesKeys    bool
	resolveAfter time.Duration // from the fix; the chore comes two days after the fix
}

// newTeam makes the same history for the same habits, but for the keys.
func newTeam(t *testing.T, h habits) team {
	m := team{rig: rig{Repo: testrepo.New(t), t: t}, corpus: t.TempDir()}
	parts := strings.Fields("parser scheduler cache login socket printer archive keyboard invoice calendar")
	faults := []string{"leaks memory", "deadlocks", "ignores timeouts", "loses data", "is slow", "rejects unicode", "crashes", "overflows"}
	random := rand.New(rand.NewPCG(1, 1))
	var stream strings.Builder
	commit := func(at time.Time, author, message, part string) {
		fmt.Fprintf(&stream, "commit refs/heads/main\ncommitter %s <dev@example.org> %d +0000\ndata <<END\n%s\nEND\n"+
			"M 100644 inline %s.go\ndata <<END\n%[2]d\nEND\n", author, at.Unix(), message, part)
	}
	lines := make([]map[string]any, h.issues)
	for i := range lines {
		key, part, fixed := fmt.Sprint("APP-", 100+i), parts[random.IntN(len(parts))], m.Now.AddDate(0, 0, 4*(i-h.issues))
		title, author := "The "+part+" "+faults[random.IntN(len(faults))], []string{"Zoe Example", "Max Sample"}[random.IntN(2)]
		subject := []string{title, "Rework the " + part, "Apply the patch", "Apply the patch"}[i%4]
		if h.citesKeys {
			subject = key + " " + subject
		}
		commit(fixed, author, subject, "core")
		commit(fixed.AddDate(0, 0, 2), author, "Apply the patch", "core")
		lines[i] = map[string]any{
			"key": key, "title": title, "assignee": author, "resolution": "Fixed",
			"created": fixed.AddDate(0, 0, -1-random.IntN(30)), "resolved": fixed.Add(h.resolveAfter),
		}
	}
	m.Pipe(stream.String(), "fast-import", "--quiet")
	m.commits = strings.Fields(m.Git("rev-list", "--reverse", "main"))

	var file strings.Builder
	for i, line := range lines {
		line["fixes"] = m.commits[2*i : 2*i+1]
		m.must(json.NewEncoder(&file).Encode(line))
	}
	m.must(os.WriteFile(filepath.Join(m.corpus, "app.jsonl"), []byte(file.String()), 0o666))
	m.must(os.Symlink(m.Dir, filepath.Join(m.corpus, "app")))
	m.run("import", filepath.Join(m.corpus, "app.jsonl"))
	m.keepCacheApart()
	return m
}

// keepCacheApart gives the program an empty cache folder, but for the embedding model.
func (m *team) keepCacheApart() {
	m.run("find", "--text", "the model is downloaded")
	shared, err := os.UserCacheDir()
	m.must(err)
	own := m.t.TempDir()
	m.must(os.Mkdir(filepath.Join(own, "git-easylink"), 0o777))
	m.must(os.Symlink(filepath.Join(shared, "git-easylink", "models"), filepath.Join(own, "git-easylink", "models")))
	m.env = append(m.env, "XDG_CACHE_HOME="+own)
}

// guesses lists what find offers for an issue.
func (m team) guesses(issue int) (commits []string) {
	var found struct{ Candidates []struct{ Commit string } }
	m.must(json.Unmarshal([]byte(m.run("find", fmt.Sprint("APP-", 100+issue), "--json")), &found))
	for _, candidate := range found.Candidates {
		commits = append(commits, candidate.Commit)
	}
	return commits
}
