package links

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/git-easylink/git-easylink/index"
	"github.com/git-easylink/git-easylink/internal/git"
	"github.com/git-easylink/git-easylink/internal/record/decisions"
	"github.com/git-easylink/git-easylink/internal/testkit/testrepo"
	"github.com/git-easylink/git-easylink/issues"
)

var (
	jira   = issues.Syntax{Projects: []string{"A11Y", "APP", "APP2", "MY_APP2"}, Aliases: map[string]string{"OLD": "APP"}}
	github = issues.Syntax{Numbers: true, GitHub: "our/repo"}
)

type project struct {
	*testrepo.Repo
	t       *testing.T
	syntax  issues.Syntax
	issues  []*issues.Issue
	decided string
}

func newProject(t *testing.T, syntax issues.Syntax) *project {
	t.Parallel()
	p := &project{Repo: testrepo.New(t), t: t, syntax: syntax}
	p.Commit("Start")
	return p
}

// merged makes commits on a branch, merges it, and returns their ids and then the merge's.
func (p *project) merged(message string, commits ...string) (ids []string) {
	p.Git("switch", "-qc", "side")
	for _, commit := range commits {
		ids = append(ids, p.Commit(commit))
	}
	p.Git("switch", "-q", "-")
	ids = append(ids, p.Do("merge", "--no-ff", "-m", message, "side"))
	p.Git("branch", "-D", "side")
	return ids
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func (p *project) linkSet() *Set {
	store := must(issues.OpenStore(p.t.TempDir()))
	p.t.Cleanup(func() { _ = store.Close() })
	must(store.Put(p.t.Context(), p.issues))
	set := &Set{
		History: must(index.Open(p.t.Context(), p.Dir, index.Options{})), Syntax: p.syntax, Store: store,
		Decisions: must(decisions.Parse([]byte(p.decided), p.syntax)).Decisions(),
	}
	return set.WithPatches(p.t.Context(), must(git.Open(p.t.Context(), p.Dir)))
}

// want checks every link in the repository, each given as "KEY relation ID", both from the commits and from the issues.
func (p *project) want(links ...string) {
	p.t.Helper()
	set := p.linkSet()
	spell := func(l Link) string { return fmt.Sprint(l.Issue, " ", l.Relation, " ", set.History.ID(l.Commit)) }
	var ofCommits, ofIssues []string
	keys := map[issues.Key]bool{}
	for commit := range index.Pos(set.History.Len()) {
		for _, link := range set.OfCommit(commit) {
			ofCommits, keys[link.Issue] = append(ofCommits, spell(link)), true
		}
	}
	for key := range keys {
		issue := set.stored(key)
		if issue == nil {
			issue = &issues.Issue{Key: key}
		}
		for _, link := range set.OfIssue(issue) {
			ofIssues = append(ofIssues, spell(link))
		}
	}
	slices.Sort(links)
	for from, got := range map[string][]string{"commits": ofCommits, "issues": ofIssues} {
		if slices.Sort(got); !slices.Equal(got, links) || set.Err() != nil {
			p.t.Errorf("from the %s (%v):\n%s\nwant\n%s\nin\n%s", from, set.Err(), strings.Join(got, "\n"), strings.Join(links, "\n"),
				p.Git("log", "--all", "--graph", "--oneline"))
		}
	}
}

func TestJiraReferences(t *testing.T) {
	p := newProject(t, jira)
	var links []string
	for message, want := range map[string][]string{
		"APP-7 use UTF-8 and SHA-256": {"APP-7 fixes "},
		"Refresh rates for 2022-02":   nil,
		"MY_APP2-44 A11Y-3":           {"MY_APP2-44 fixes ", "A11Y-3 fixes "},
		"Fix APP-1 and APP-22":        {"APP-1 fixes ", "APP-22 fixes "},
		"APP-2 Add retry\n\nFollows https://jira.example.com/browse/APP-1": {"APP-2 fixes ", "APP-1 mentions "},
		"Add retry\n\npatch by A; reviewed by B for APP-2":                 {"APP-2 fixes "},
		"OLD-4 Fix": {"APP-4 fixes "},
		"APP-3 Revert the search library to 7.10.2":   {"APP-3 fixes "},
		"Revert the search library to 7.10.1 (APP-3)": {"APP-3 fixes "},
		"[APP-12] Roll back APP-8 changes":            {"APP-12 fixes ", "APP-8 reverts "},
		"Back out the fix for APP-8":                  {"APP-8 reverts "},
		"Revert APP-9, APP-10":                        {"APP-9 reverts ", "APP-10 reverts "},
		"Revert APP-9 to fix APP-11":                  {"APP-9 reverts ", "APP-11 fixes "},
	} {
		id := p.Commit(message)
		for _, link := range want {
			links = append(links, link+id)
		}
	}
	p.want(links...)
}

func TestAMergeSpeaksForItsCommits(t *testing.T) {
	p := newProject(t, jira)
	login := p.merged("Merge branch 'feature/app-12-login'", "Add the form", "APP-5 Mend the build")
	again := p.merged("Merge branch 'login_APP-12'", "Check the password")
	p.merged("Merge branch 'main' into APP-6", "Someone else's work")
	listed := p.merged("Merge branch 'odds'\n\n* odds:\n  APP-7 One\n  Two", "APP-7 One", "Two")
	p.want("APP-12 fixes "+login[0], "APP-5 fixes "+login[1], "APP-12 fixes "+again[0], "APP-7 fixes "+listed[0])
	set := p.linkSet()
	if got := set.Around(set.History.Lookup(login[2])); len(got) != 2 {
		t.Errorf("the merge has %v", got)
	}
}

func TestGitHubReferences(t *testing.T) {
	p := newProject(t, github)
	p.issues = []*issues.Issue{{Key: "#3"}, {Key: "#4"}}
	squashed := p.Commit("Fix crash (#5)\n\nFixes #3")
	p.Commit("Fixes other/repo#3")
	named := p.Commit("Handle nil (#4)")
	merged := p.merged("Merge pull request #6 from dev/nil\n\nCloses #4", "Check for nil")
	p.want("#3 fixes "+squashed, "#4 mentions "+named, "#4 fixes "+merged[0])
	if got := p.linkSet().OfIssue(p.issues[0])[0].Source; got != "pull request #5" {
		t.Errorf("the source is %q", got)
	}
}

func TestRevertsAndTheirReverts(t *testing.T) {
	p := newProject(t, jira)
	fix := p.Commit("Add retry\n\nFixes APP-1")
	revert := p.Do("revert", fix)
	again := p.Do("revert", revert)
	merge := p.merged("Merge branch 'APP-2'", "Add the form")
	unmerge := p.Do("revert", "-m", "1", merge[1])
	own := p.Commit("APP-3 Take the retry out\n\nThis reverts commit " + again + ".")
	p.want("APP-1 fixes "+fix, "APP-1 reverts "+revert, "APP-1 fixes "+again,
		"APP-2 fixes "+merge[0], "APP-2 reverts "+unmerge, "APP-1 reverts "+own, "APP-3 fixes "+own)
}

func TestAForgesRevertNamesNoCommit(t *testing.T) {
	p := newProject(t, github)
	fix := p.Commit("Fix crash (#5)\n\nFixes #3")
	revert := p.Commit("Revert \"Fix crash\" (#6)\n\nReverts our/repo#5")
	p.want("#3 fixes "+fix, "#3 reverts "+revert, "#5 mentions "+revert)
}

func TestABackportIsOneFix(t *testing.T) {
	p := newProject(t, jira)
	p.Git("branch", "1.0.x")
	fix := p.Commit("APP-1 Fix")
	p.Git("switch", "1.0.x")
	p.Commit("Prepare 1.0.1")
	pick := p.Do("cherry-pick", fix)
	p.Git("tag", "v1.0.1")
	reworded := p.Commit("Mend the old branch\n\n(cherry picked from commit " + fix + ")")
	p.Git("switch", "main")
	p.Commit("Prepare 1.1.0")
	p.Git("tag", "v1.1.0")
	p.want("APP-1 fixes "+fix, "APP-1 backport "+pick, "APP-1 backport "+reworded)
	if h := p.linkSet().History; h.Release(h.Lookup(fix)) != "v1.0.1" {
		t.Errorf("first released in %q", h.Release(h.Lookup(fix)))
	}
}

func TestTrackerLinksHoweverThePullRequestLanded(t *testing.T) {
	p := newProject(t, github)
	merged := p.merged("Merge pull request #11 from dev/one", "One", "Two")
	squashed := p.Commit("Three (#12)")
	byNumber := p.Commit("Four (#13)")
	p.Git("switch", "-qc", "side", "HEAD~1")
	p.Commit("Five")
	p.Commit("Six")
	p.Do("rebase", "main")
	p.Git("switch", "-qC", "main")
	rebased := strings.Fields(p.Git("rev-list", "-2", "HEAD"))
	plain := p.Commit("Seven, squashed with no number")
	revert := p.Do("revert", squashed)
	for i, link := range []issues.Link{
		{Pull: 11, Commit: merged[2], Count: 2, Fixes: true},
		{Pull: 12, Commit: squashed, Count: 3, Fixes: true},
		{Pull: 13, Fixes: true},
		{Pull: 14, Commit: rebased[0], Count: 2, Fixes: true},
		{Pull: 15, Commit: plain, Count: 4, Fixes: true},
		{Commit: plain[:8]},
		{Pull: 16, Commit: strings.Repeat("ab", 20), Fixes: true},
	} {
		p.issues = append(p.issues, &issues.Issue{Key: issues.Key(fmt.Sprint("#", i+1)), Links: []issues.Link{link}})
	}
	p.want("#1 fixes "+merged[0], "#1 fixes "+merged[1], "#2 fixes "+squashed, "#2 reverts "+revert, "#12 mentions "+revert, "#3 fixes "+byNumber,
		"#4 fixes "+rebased[0], "#4 fixes "+rebased[1], "#5 fixes "+plain, "#6 mentions "+plain)
}

func TestAMovedIssueKeepsItsCommits(t *testing.T) {
	p := newProject(t, jira)
	p.issues = []*issues.Issue{{Key: "APP-70", OldKeys: []issues.Key{"APP2-4"}}}
	p.want("APP-70 fixes " + p.Commit("APP2-4 Fix"))
}

func TestDecisionsOverruleAllElse(t *testing.T) {
	p := newProject(t, jira)
	typo, tracked, guessed := p.Commit("APP-1 Fix"), p.Commit("Tidy"), p.Commit("Retry")
	revert := p.Do("revert", guessed)
	merge := p.merged("Merge branch 'form'", "Add the form")
	p.issues = []*issues.Issue{{Key: "APP-3", Links: []issues.Link{{Commit: tracked, Fixes: true}}}}
	p.decided = fmt.Sprintf("reject APP-1 %s\nlink APP-2 %[1]s\nlink APP-3 %[2]s\nreject APP-3 %[2]s\nlink APP-4 %s auto\nlink APP-5 %s\n",
		typo, tracked, guessed, merge[1])
	p.want("APP-2 fixes "+typo, "APP-4 fixes "+guessed, "APP-4 reverts "+revert, "APP-5 fixes "+merge[0])

	set := p.linkSet()
	at := set.History.Lookup
	if !set.Settled("APP-1", at(typo)) || !set.Settled("APP-4", at(guessed)) || set.Settled("APP-1", at(guessed)) {
		t.Error("rejected and recorded pairs, and only those, are settled")
	}
	if set.FixedBy(at(guessed)) != nil || set.FixesOf(&issues.Issue{Key: "APP-4"}) != nil || len(set.FixedBy(at(typo))) != 1 {
		t.Error("the ranker is to learn from a person's links, and not from automatic ones")
	}
	if got := set.Disputed(); len(got) != 1 || got[0].Line != 3 {
		t.Errorf("disputed: %v", got)
	}
}

func TestDecisionsOutlastTheirCommits(t *testing.T) {
	p := newProject(t, jira)
	p.Git("switch", "-qc", "side")
	ids := []string{p.Commit("Add retry"), p.Commit("Add the form"), p.Commit("Dropped")}
	before := p.linkSet()
	for i, id := range ids {
		p.decided += before.Decide(decisions.Link, issues.Key(fmt.Sprint("APP-", i+1)), before.History.Lookup(id)).String() + "\n"
	}
	// Users have checked marks in, so this one may never change.
	if !strings.Contains(p.decided, "change=7925e393b3088682") {
		t.Errorf("the mark changed:\n%s", p.decided)
	}
	p.Git("switch", "main")
	p.Commit("Meanwhile")
	rebased := p.Do("cherry-pick", ids[0])
	reworded := p.Commit("A better subject\n\n(cherry picked from commit " + ids[1] + ")")
	p.Git("branch", "-D", "side")
	p.want("APP-1 fixes "+rebased, "APP-2 fixes "+reworded)
	if lost := p.linkSet().Lost(); len(lost) != 1 || lost[0].Issue != "APP-3" {
		t.Errorf("lost: %v", lost)
	}
}
