package release

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/git-easylink/git-easylink/index"
	"github.com/git-easylink/git-easylink/internal/git"
	"github.com/git-easylink/git-easylink/internal/record/decisions"
	"github.com/git-easylink/git-easylink/internal/record/links"
	"github.com/git-easylink/git-easylink/internal/release/catalog"
	"github.com/git-easylink/git-easylink/internal/testkit/testrepo"
	"github.com/git-easylink/git-easylink/issues"
)

// project is a repository whose first commit is tagged base, and its tracker.
type project struct {
	*testrepo.Repo
	t       *testing.T
	issues  []*issues.Issue
	decided string
}

func newProject(t *testing.T, files ...string) *project {
	t.Parallel()
	p := &project{Repo: testrepo.New(t), t: t}
	for _, file := range files {
		p.Edit(file, "", "")
	}
	p.commit("Add the files")
	p.Git("tag", "base")
	return p
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func (p *project) edit(file, old, replacement string) *project {
	p.t.Helper()
	p.Edit(file, old, replacement)
	return p
}

func (p *project) commit(message string) string {
	return p.Do("commit", "--allow-empty", "-qm", message)
}

// branch starts a branch at the commit before the fixes.
func (p *project) branch(name string) *project {
	p.Git("switch", "-qc", name, "base")
	return p
}

func (p *project) checker() *Checker {
	ctx, syntax := p.t.Context(), issues.Syntax{Projects: []string{"APP"}}
	store, h := must(issues.OpenStore(p.t.TempDir())), must(index.Open(ctx, p.Dir, index.Options{}))
	set := &links.Set{History: h, Syntax: syntax, Store: store, Decisions: must(decisions.Parse([]byte(p.decided), syntax)).Decisions()}
	set = set.WithPatches(ctx, must(git.Open(ctx, p.Dir)))
	p.t.Cleanup(func() {
		if _ = store.Close(); set.Err() != nil {
			p.t.Error(set.Err())
		}
	})
	must(store.Put(ctx, p.issues))
	return NewChecker(set, catalog.New(h, nil))
}

func (p *project) issue(key issues.Key) *issues.Issue {
	if at := slices.IndexFunc(p.issues, func(issue *issues.Issue) bool { return issue.Key == key }); at >= 0 {
		return p.issues[at]
	}
	return &issues.Issue{Key: key}
}

func (p *project) place(c *Checker, revision string) index.Pos {
	return c.history.Lookup(p.Git("rev-parse", revision+"^{commit}"))
}

// wantStates checks what some revisions have of a fix. Each is given as "REVISION state", and then the commits that the answer must name.
func (p *project) wantStates(key issues.Key, states ...string) {
	p.t.Helper()
	c := p.checker()
	for _, want := range states {
		words := strings.Fields(want)
		got := c.Contains(words[0], p.place(c, words[0]), []Fix{c.FixOf(p.issue(key))}).Issues[0]
		if string(got.State) != words[1] || slices.ContainsFunc(words[2:], func(id string) bool { return !strings.Contains(fmt.Sprint(got), id[:10]) }) {
			p.t.Errorf("%s: got %+v, want %s\n%s", key, got, want, p.Git("log", "--all", "--graph", "--oneline"))
		}
	}
}
