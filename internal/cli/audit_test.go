//go:build unix

package cli

import (
	"encoding/json"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/git-easylink/git-easylink/internal/testkit/testrepo"
	"github.com/git-easylink/git-easylink/issues/faketracker"
)

const releaseIssues = `
{"key":"APP-1","title":"The idle timeout is too long","resolution":"Fixed","fix_versions":["1.1"]}
{"key":"APP-2","title":"Refresh the session token on user activity","resolution":"Fixed","fix_versions":["1.1"],"labels":["wiki"],"assignee":"B Dev","created":"2024-02-28T09:00:00Z","resolved":"2024-03-01T12:02:00Z"}
{"key":"APP-3","title":"Uploads are not retried","status":"Open","fix_versions":["1.2"]}
{"key":"APP-4","title":"The logo is blurred","resolution":"Fixed","fix_versions":["1.0"],"created":"2022-01-01T09:00:00Z","resolved":"2022-01-02T09:00:00Z"}
`

// newRelease has v1.0 and v1.1, in which APP-2 lacks its commit and two commits lack an issue.
func newRelease(t *testing.T) rig {
	t.Parallel()
	r := rig{Repo: testrepo.New(t), t: t}
	r.Commit("Release 1.0")
	r.Git("tag", "v1.0")
	r.Commit("APP-1 Shorten the idle timeout")
	r.Author = "B Dev"
	r.Commit("Refresh the session token on user activity", "session/token.go")
	r.Author, r.Now = "C Writer", r.Now.AddDate(0, 1, 0)
	r.Commit("Explain, in brief", "web/guide.html")
	r.Git("tag", "v1.1")
	r.Commit("APP-3 Retry uploads")
	r.Write(".git/issues.jsonl", releaseIssues)
	r.run("import", ".git/issues.jsonl")
	return r
}

// audits checks the exit status and the findings, each spelled as its kind and its issue.
func (r rig) audits(wantStatus int, want string, args ...string) {
	r.t.Helper()
	stdout, stderr, status := r.try(append([]string{"audit", "--json", "--no-guess"}, args...)...)
	var result struct {
		Findings []struct{ Kind, Issue string }
	}
	if err := json.Unmarshal([]byte(stdout), &result); err != nil {
		r.t.Fatalf("%s: %v\n%s", args, err, stderr)
	}
	var got []string
	for _, f := range result.Findings {
		got = append(got, strings.TrimSpace(f.Kind+" "+f.Issue))
	}
	if status != wantStatus || strings.Join(got, ", ") != want {
		r.t.Errorf("%s: exit status %d with %q; want %d with %q", args, status, got, wantStatus, want)
	}
}

const releaseFindings = "no-commit APP-2, no-issue, no-issue"

func TestAuditSaysWhatItAssumed(t *testing.T) {
	r := newRelease(t)
	for args, assumed := range map[string]string{
		"--version 1.1":            "Version 1.1 is the tag v1.1. The release before v1.1 is v1.0.",
		"v1.1":                     "The release before v1.1 is v1.0. v1.1 is version 1.1 in the tracker.",
		"v1.0..v1.1":               "v1.1 is version 1.1 in the tracker.",
		"v1.0..v1.1 --version 1.1": "",
		"":                         "The latest release before HEAD is v1.1. HEAD is version 1.2 in the tracker.",
	} {
		line := append([]string{"audit", "--no-guess"}, strings.Fields(args)...)
		if stdout, _, _ := r.try(line...); strings.Split(stdout, "\n")[1] != assumed {
			t.Errorf("%s:\n%s", args, stdout)
		}
		if _, stderr, _ := r.try(append(line, "--format", "csv")...); !strings.Contains(strings.ReplaceAll(stderr, "\n", " "), assumed) {
			t.Errorf("%s, to a file: %s", args, stderr)
		}
	}
	r.audits(exitFindings, releaseFindings, "--version", "1.1")
	r.audits(exitFindings, "still-open APP-3")
	r.audits(exitFindings, "no-commit APP-2, no-commit APP-4", "--unlinked")
}

func TestAuditPassesOnceAllIsSettled(t *testing.T) {
	r := newRelease(t)
	r.run("link", "APP-2", "v1.1~")
	r.audits(exitFindings, "no-issue", "v1.1")
	r.run("waive", "v1.1")
	r.audits(exitOK, "", "v1.1")
	r.Write(".easylinks", "lnik APP-2")
	for format, words := range map[string]string{
		"text": "3 findings", "json": `"warnings": [`, "md": "**Warning:** .easylinks:1", "csv": "no-commit,true,APP-2", "HTML": `"warning">.easylinks:1`,
	} {
		stdout, stderr, status := r.try("audit", "v1.1", "--no-guess", "--format", format)
		if status != exitFindings || !strings.Contains(stdout, words) || strings.Count(stderr, ".easylinks:1") != 1 {
			t.Errorf("%s: exit status %d\n%s%s", format, status, stdout, stderr)
		}
	}
}

func TestAuditFollowsATeamsRules(t *testing.T) {
	r := newRelease(t)
	for _, c := range []struct {
		flag, key, value string
		status           int
		findings         string
	}{
		{"--ignore", "ignore", "^explain, i{1,2}n", exitFindings, "no-commit APP-2, no-issue"},
		{"--ignore", "ignore", "", exitFindings, releaseFindings},
		{"--ignore-author", "ignoreAuthor", "<c.writer@", exitFindings, "no-commit APP-2, no-issue"},
		{"--ignore-path", "ignorePath", "web/", exitFindings, "no-commit APP-2, no-issue"},
		{"--ignore-label", "ignoreLabel", "Wiki", exitFindings, "no-issue, no-issue"},
		{"--fail-on", "failOn", "none", exitOK, releaseFindings},
		{"--fail-on", "failOn", "reverted, not-in-range", exitOK, releaseFindings},
		{"--fail-on", "failOn", "reverted,no-issue", exitFindings, "no-issue, no-issue, no-commit APP-2"},
	} {
		r.audits(c.status, c.findings, "v1.1", c.flag, c.value)
		r.Git("config", "easylink."+c.key, c.value)
		r.audits(c.status, c.findings, "v1.1")
		r.Git("config", "--unset", "easylink."+c.key)
	}
	r.Git("config", "easylink.ignore", "^Explain")
	r.Git("config", "easylink.failOn", "none")
	r.audits(exitFindings, "no-commit APP-2", "v1.1", "--ignore", "^Refresh", "--ignore", "other", "--fail-on", "all")
}

func TestAuditThatCannotBeTrustedIsRefused(t *testing.T) {
	r := newRelease(t)
	for args, words := range map[string]string{
		"--version 1.3":              `no stored issue has the version "1.3"; check the spelling, or sync. The nearest are 1.0, 1.1, 1.2`,
		"--version=":                 "--version is empty",
		"v0.9..v1.1":                 `"v0.9" names no commit`,
		"v1.1..v1.0":                 "give the older first",
		"v1.0...v1.1":                "three dots",
		"v1.0 v1.1":                  "give one range",
		"--unlinked v1.1":            "takes no range",
		"--format pdf":               "not a format",
		"--format csv --json":        "do not go together",
		"--ignore (":                 "no regular expression",
		"--fail-on typo":             "not a kind of finding",
		"--review":                   "needs a terminal",
		"--accept 98":                "from 0.5 to 1",
		"--accept NaN":               "from 0.5 to 1",
		"--accept 0.98 --no-guess":   "do not go together",
		"v1.0..v1.1 --version later": "no stored issue has the version",
	} {
		r.refuses(words, append([]string{"audit"}, strings.Fields(args)...)...)
	}
	rig{Repo: r.Clone(), t: t}.refuses("never synced", "audit", "v1.1")
	clone := func(option string) rig {
		c := rig{Repo: r.Clone(option), t: t}
		c.run("import", filepath.Join(r.Dir, ".git", "issues.jsonl"))
		return c
	}
	clone("--depth=1").refuses("git fetch --unshallow", "audit", "--version", "1.1")
	bare := clone("--bare")
	bare.audits(exitFindings, releaseFindings, "v1.1")
	bare.refuses("ordinary clone", "audit", "--accept", "0.98")
}

func TestTheGuidesJobRuns(t *testing.T) {
	r, jira := newRelease(t), faketracker.New(t, faketracker.Cloud, 4)
	guide, err := os.ReadFile("../../docs/auditing.md")
	r.must(err)
	script := regexp.MustCompile(`name: Audit\n +run: \|\n((?: {10}.*\n)+)`).FindSubmatch(guide)[1]
	r.through = []string{"sh", "-ec", string(script)}
	r.env = slices.Concat(jira.Env(), []string{"JIRA_URL=" + jira.URL, "GITHUB_REF_NAME=v1.1", "GITHUB_STEP_SUMMARY=summary.md"})
	r.run()

	jira.Edit("APP-3", func(issue *faketracker.Issue) { issue.FixVersions = []string{"1.1"}; jira.Resolve(issue, r.Now) })
	if _, stderr, status := r.try(); status != exitFindings {
		t.Errorf("a missed backport gave exit status %d\n%s", status, stderr)
	}
	for _, name := range []string{"summary.md", "audit.html"} {
		if text, _ := os.ReadFile(filepath.Join(r.Dir, name)); !strings.Contains(string(text), jira.URL+"/browse/APP-3") {
			t.Errorf("%s:\n%s", name, text)
		}
	}
}

func TestAuditReviewSavesAndReportsWhatIsLeft(t *testing.T) {
	r := newRelease(t)
	screen := user{r.Repo, t, testrepo.New(t)}.atTerminal("git -P easylink audit v1.1 --no-guess --review; echo status $?", "wwsq")
	for _, words := range []string{"1 of 3", "Saved 2 decisions", "1 finding; 2 waived", "status 1"} {
		if !strings.Contains(screen, words) {
			t.Errorf("%q is not in %q", words, screen)
		}
	}
	r.audits(exitFindings, "no-issue", "v1.1")
}

func TestAuditAcceptsTheSurestGuessesAsAutomatic(t *testing.T) {
	r := newRelease(t)
	if _, stderr, _ := r.try("audit", "v1.1", "--accept", "1"); !strings.Contains(stderr, "No guess is sure enough") {
		t.Error(stderr)
	}
	stdout, stderr, status := r.try("audit", "v1.1", "--accept", "90%")
	if status != exitFindings || !strings.Contains(stderr, "Recorded 1 automatic link") || !strings.Contains(stdout, "1 finding.") {
		t.Errorf("exit status %d\n%s%s", status, stdout, stderr)
	}
	if saved, _ := os.ReadFile(filepath.Join(r.Dir, ".easylinks")); !regexp.MustCompile(`\n\nlink APP-2 \w+ \S+ auto  # Refresh.*\n$`).Match(saved) {
		t.Errorf("%s", saved)
	}
	r.run("link", "APP-2", "v1.1~")
	if saved, _ := os.ReadFile(filepath.Join(r.Dir, ".easylinks")); strings.Contains(string(saved), " auto") {
		t.Errorf("a person's word leaves the mark:\n%s", saved)
	}
}

func TestAnAuditSyncsFirstOrIsUnchecked(t *testing.T) {
	r, jira := newRelease(t), faketracker.New(t, faketracker.Cloud, 4)
	r.env = jira.Env()
	r.run("init", "--jira", jira.URL, "--project", "APP")
	r.run("sync")
	audit := []string{"audit", "v1.1", "--no-guess", "--fail-on", "not-in-range"}
	jira.Edit("APP-3", func(issue *faketracker.Issue) { issue.FixVersions = []string{"1.1"}; jira.Resolve(issue, r.Now) })
	r.run(append(audit, "--no-sync")...)
	if stdout, _, status := r.try(audit...); status != exitFindings || !strings.Contains(stdout, "not-in-range") {
		t.Errorf("exit status %d\n%s", status, stdout)
	}
	r.env = []string{"JIRA_USER=someone", "JIRA_API_TOKEN=wrong"}
	if stdout, _, _ := r.try("audit", "v1.1", "--no-guess", "--format", "csv"); !strings.Contains(stdout, "unchecked,true,,,,\"The issues could not be synced") {
		t.Error(stdout)
	}
}
