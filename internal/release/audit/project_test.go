package audit

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/git-easylink/git-easylink/index"
	"github.com/git-easylink/git-easylink/internal/git"
	"github.com/git-easylink/git-easylink/internal/record/decisions"
	"github.com/git-easylink/git-easylink/internal/record/finding"
	"github.com/git-easylink/git-easylink/internal/record/links"
	"github.com/git-easylink/git-easylink/internal/testkit/testrepo"
	"github.com/git-easylink/git-easylink/issues"
)

// project is a repository whose first commit is tagged v1.0, and its tracker.
type project struct {
	*testrepo.Repo
	t       *testing.T
	syntax  issues.Syntax
	issues  []*issues.Issue
	syncs   map[string]issues.Sync // nil for issues that were imported
	decided string
	rules   Rules
	request Request
}

func newProject(t *testing.T) *project {
	t.Parallel()
	p := &project{
		Repo: testrepo.New(t), t: t, syntax: issues.Syntax{Projects: []string{"APP"}},
		syncs: map[string]issues.Sync{"APP": {Finished: time.Now()}}, rules: Rules{Failing: finding.Kinds},
	}
	p.release("v1.0")
	return p
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// release tags a chore.
func (p *project) release(tags ...string) {
	for _, tag := range tags {
		p.Commit("[release] " + tag)
		p.Git("tag", tag)
	}
}

func (p *project) issue(key issues.Key, resolution string, versions ...string) *issues.Issue {
	issue := &issues.Issue{Key: key, Title: "About " + string(key), Status: "Closed", Resolution: resolution, FixVersions: versions}
	if resolution == "" {
		issue.Status = "Open"
	}
	p.issues = append(p.issues, issue)
	return issue
}

func (p *project) fixed(key issues.Key, versions ...string) *issues.Issue {
	return p.issue(key, "Fixed", versions...)
}

func (p *project) linkSet() *links.Set {
	store := must(issues.OpenStore(p.t.TempDir()))
	p.t.Cleanup(func() { _ = store.Close() })
	if p.syncs == nil {
		must(store.Put(p.t.Context(), p.issues))
	} else {
		must(store.Save(p.t.Context(), issues.Pull{Issues: p.issues, Syncs: p.syncs}))
	}
	linkSet := &links.Set{
		History: must(index.Open(p.t.Context(), p.Dir, index.Options{})), Syntax: p.syntax, Store: store,
		Decisions: must(decisions.Parse([]byte(p.decided), p.syntax)).Decisions(),
	}
	return linkSet.WithPatches(p.t.Context(), must(git.Open(p.t.Context(), p.Dir)))
}

func (p *project) resolve(linkSet *links.Set, revisions, version string) (*Scope, error) {
	p.request.Revisions, p.request.Version = revisions, version
	return Resolve(p.t.Context(), must(git.Open(p.t.Context(), p.Dir)), linkSet, p.request)
}

// audit checks a range, or every unlinked issue if that is "".
func (p *project) audit(revisions string) *Audit {
	linkSet, scope := p.linkSet(), &Scope{unlinked: true, start: index.None, end: index.None}
	if revisions != "" {
		scope = must(p.resolve(linkSet, revisions, ""))
	}
	return must(Check(p.t.Context(), Clone{}, linkSet, scope, p.rules))
}

// want audits a range, and compares what shipped and all the findings, each spelled "KIND KEY ID...".
func (p *project) want(revisions string, want ...string) *Audit {
	p.t.Helper()
	r := p.audit(revisions)
	var got []string
	add := func(kind finding.Kind, key issues.Key, commits []string) {
		got = append(got, strings.Join(strings.Fields(fmt.Sprintln(kind, key, strings.Join(commits, " "))), " "))
	}
	for _, f := range r.Findings {
		add(f.Kind, f.Key, f.Commits)
	}
	for _, s := range r.Shipped {
		add("shipped", s.Key, s.Commits)
	}
	for _, s := range r.Earlier {
		add("earlier", s.Key, s.Commits)
	}
	slices.Sort(got)
	if slices.Sort(want); !slices.Equal(got, want) {
		p.t.Fatalf("%s gave\n%s\nwant\n%s\nin\n%s", revisions, strings.Join(got, "\n"), strings.Join(want, "\n"), p.graph())
	}
	return r
}

func (p *project) graph() string {
	return p.Git("log", "--all", "--graph", "--oneline", "--decorate")
}

func wantIn(t *testing.T, got any, words string) {
	t.Helper()
	if !strings.Contains(fmt.Sprint(got), words) {
		t.Errorf("%q lacks %q", fmt.Sprint(got), words)
	}
}
