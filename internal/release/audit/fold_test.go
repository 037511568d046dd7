package audit

import (
	"fmt"
	"strings"
	"testing"

	"github.com/git-easylink/git-easylink/index"
	"github.com/git-easylink/git-easylink/issues"
)

// foldOf takes a subject, and after "|" the paths that it changes.
func foldOf(commit, author string) string {
	subject, paths, found := strings.Cut(commit, "|")
	if !found {
		paths = "src/pool.c"
	}
	c := &index.Commit{Message: subject, Author: author, AuthorEmail: "x@example.org"}
	for path := range strings.FieldsSeq(paths) {
		c.Files, c.FileCount = append(c.Files, index.File{Path: path}), c.FileCount+1
	}
	return (&Audit{scope: &Scope{}}).fold(c, "")
}

func TestChoresAreFoldedAndWorkIsNot(t *testing.T) {
	for want, commits := range map[string][]string{
		ReleaseChore: {
			"[maven-release-plugin] prepare release app-5.15.0", "chore(release): 1.2.0", "v1.2.0", "Release 2.4.8", "Bump version to 1.4.0-rc2",
			"Prepare for next development iteration", "Update the changelog for 1.5", "version bump", "Increment to version 2.2.11",
			`Revert "Release 2.4.8"`, "Settle the audit|.easylinks",
		},
		exempt:      {"NO-JIRA fix a leak", "[MINOR] Rename a field", "No jira: tidy"},
		Empty:       {"This closes #180|"},
		OnlyTests:   {"Wait longer|src/test/PoolTest.java src/test/client.keystore", "fix: a race|pool_test.go"},
		OnlyDocs:    {"Explain the pool|README.md docs/pool.txt docs/pool.png", "Add an example|examples/pool.c"},
		OnlyTooling: {"Set up CI|.travis.yml", "Fix warnings in Eclipse|pom.xml", "Explain and test|README pool_test.go"},
		Cleanup:     {"Fix a typo", "refactor(pool): split it", "minor refactor", "Correct the pool's javadoc", "typos/formatting (closes #4)", "Remove unused imports"},
		"": {
			"Release the lock before closing", "Update the version check to accept four numbers", "Upgrade Jetty to 9.2.1|pom.xml",
			"Start the timer on release of the button by the user", "Fix a minor leak", "Add a changelog parser", "Set version header on replies",
			"Add an ARM target|Makefile", "Fix the typo that lost the class name", "refactor!: drop the old API", "chore: upgrade zlib for CVE-2024-1",
			"minor refactor: deprecate the parser", "Add a missing import", "Raise the limit|limits.txt", "Pick the newest|latest.go Inspector.java", "Mend and test|pool.go pool_test.go", "Refactor the pool",
			"feat: add a flag to the test command|cmd/release_testing.go", "Sharpen the logo|web/logo.png", "Render pages|src/main/java/site/Page.java",
		},
	} {
		for _, commit := range commits {
			if got := foldOf(commit, "A Dev"); got != want {
				t.Errorf("%q: got %q, want %q", commit, got, want)
			}
		}
	}
	for author, isBot := range map[string]bool{"dependabot[bot]": true, "Renovate Bot": true, "Jenkins": true, "Ann Talbot": false, "Paul Jenkins": false} {
		if got := foldOf("Mend", author); (got == ByBot) != isBot {
			t.Errorf("%s: %q", author, got)
		}
	}
}

func TestAVersionBumpIsToldFromAnUpgrade(t *testing.T) {
	p := newProject(t)
	upgrade := p.Commit("Jetty 9.2.1")
	p.Commit("Alloy 1.4.0")
	p.Git("tag", "1.4.0")
	p.want("1.4.0", "no-issue "+upgrade)
}

func TestTestsAloneAreNoFix(t *testing.T) {
	p := newProject(t)
	p.fixed("APP-1", "1.1")
	p.issue("APP-2", "")
	p.issue("APP-3", "").Title = "PoolTest is flaky"
	p.fixed("APP-4", "1.2")
	p.fixed("APP-5", "1.2")
	p.Commit("APP-1 Fix")
	p.release("v1.1")
	late, probe, flaky := p.Commit("APP-1 Wait longer", "a_test.go"), p.Commit("APP-2 Add a test", "b_test.go", "pom.xml"), p.Commit("APP-3 Fix", "c_test.go")
	p.Commit("APP-4 Test it", "d_test.go")
	p.Commit("APP-5 Test it", "e_test.go")
	undone := p.Commit("APP-5 Fix")
	revert := p.Do("revert", undone)
	p.release("v1.2")
	missed := p.Commit("APP-4 Fix")
	r := p.want("v1.2", "shipped APP-1 "+late, "shipped APP-2 "+probe, "shipped APP-3 "+flaky, "still-open APP-3 "+flaky,
		"not-in-range APP-4 "+missed, "reverted APP-5 "+undone+" "+revert)
	wantIn(t, r.Folded, "APP-1 only a test for an issue of another version")
	wantIn(t, r.Folded, "APP-2 only a test for an open issue")
}

func TestFollowUpsComeAfterFixes(t *testing.T) {
	p := newProject(t)
	p.fixed("APP-1", "1.1")
	p.fixed("APP-2", "1.3")
	p.fixed("APP-3", "1.2")
	p.Commit("APP-1 Fix")
	p.Commit("APP-3 Begin")
	p.release("v1.1")
	p.Commit("APP-1 Fix another case")
	p.Commit("APP-2 Fix")
	p.Commit("APP-3 Finish")
	p.release("v1.2")
	r, got := p.audit("v1.2"), ""
	for _, f := range r.Findings {
		got += fmt.Sprintf("%s %v, ", f.Key, f.FollowUp)
	}
	for _, s := range r.Shipped {
		got += fmt.Sprintf("%v ", s.FollowUp)
	}
	if got != "APP-2 false, APP-1 true, true false false " {
		t.Error(got)
	}
}

// pull merges a branch with some commits as GitHub does, and returns them.
func (p *project) pull(number int, title string, subjects ...string) (commits []string) {
	p.Git("switch", "-qc", fmt.Sprint("topic", number))
	for _, subject := range subjects {
		commits = append(commits, p.Commit(subject))
	}
	p.Git("switch", "-q", "main")
	p.Do("merge", "--no-ff", "-", "-m", fmt.Sprintf("Merge pull request #%d from a/topic\n\n%s", number, title))
	return commits
}

func TestAPullRequestIsOneFinding(t *testing.T) {
	p := newProject(t)
	p.fixed("APP-1", "1.1")
	bare := p.pull(7, "Add paging", "Add a cursor", "Fix typo", "Page the list")
	linked := p.pull(8, "Close sockets", "APP-1 Close idle sockets", "Address the review")
	p.release("v1.1")
	r := p.want("v1.1", "no-issue "+bare[0]+" "+bare[2], "shipped APP-1 "+linked[0])
	if got := r.Findings[0].Pull; got.Number != 7 || got.Title != "Add paging" {
		t.Error(got)
	}
	wantIn(t, r.Folded, InLinkedPull)
}

func TestAnIssueWithNoCommitSaysWhatToTry(t *testing.T) {
	p := newProject(t)
	p.fixed("APP-1", "1.1")
	p.fixed("APP-2", "1.1")
	p.fixed("APP-3", "1.1").Related = []issues.Relation{{Type: "Duplicate", Outward: true, Key: "APP-4"}}
	p.fixed("APP-4", "1.1")
	fix := p.Commit("APP-4 Fix\n\nThis does not fix APP-2.")
	p.release("v1.1")
	r := p.want("v1.1", "shipped APP-4 "+fix, "no-commit APP-1", "no-commit APP-2", "no-commit APP-3")
	for i, words := range []string{"git easylink waive APP-1", "git easylink link APP-2 " + fix[:10], "git easylink link APP-3 " + fix[:10]} {
		wantIn(t, r.Findings[i].Next, words)
	}
}

func TestCommentsAndModesNeedNoIssue(t *testing.T) {
	p := newProject(t)
	edit := func(file, content string) string {
		p.Write(file, content)
		p.Git("add", file)
		p.Git("commit", "-m", "Work on "+file)
		return p.Git("rev-parse", "HEAD")
	}
	chmod := func(change string) string {
		p.Git("update-index", "--chmod="+change, "run.sh")
		p.Git("commit", "-m", "Set the mode to "+change)
		return p.Git("rev-parse", "HEAD")
	}
	edit("pool.go", "/* One\n */\nsize := 1\n")
	edit("run.sh", "run\n")
	chmod("+x")
	p.release("v1.1")
	edit("pool.go", "/*\r\n * Two\r\n */\r\n\r\n// Three\r\nsize := 1 \r\n")
	chmod("-x")
	p.release("v1.2")
	if r := p.want("v1.2"); r.Folded[0].Reason != Cosmetic || r.Folded[1].Reason != Cosmetic {
		t.Errorf("folded %v", r.Folded)
	}
	var want []string
	for _, commit := range []string{
		edit("pool.go", "/* Four */ size := 2\n"), edit("pool.go", "//go:build linux\n/* Four */ size := 2\n"),
		edit("pool.go", "//go:build linux\n// size := 2\n"), edit("new.go", "// Five\n"), edit("run.sh", "run\r\n"), chmod("+x"),
	} {
		want = append(want, "no-issue "+commit)
	}
	p.want("v1.2..HEAD", want...)
}

func TestTheIssueOfABackportAsksNothingOfTheOriginal(t *testing.T) {
	p := newProject(t)
	p.fixed("APP-1", "1.1")
	p.fixed("APP-9", "1.0.1")
	fix := p.Commit("APP-1 Close idle sockets", "pool.c")
	p.release("v1.1")
	p.Git("switch", "-qc", "1.0.x", "v1.0")
	p.Git("cherry-pick", "--no-commit", fix)
	p.Git("commit", "-m", "APP-9 Close them on 1.0 too")
	p.Git("switch", "-q", "main")
	p.want("v1.0..v1.1", "shipped APP-1 "+fix)
}
