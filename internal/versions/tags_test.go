package versions

import (
	"fmt"
	"strings"
	"testing"
)

// selectFrom takes tags oldest first, with "=" between those of one commit.
func selectFrom(history string, patterns ...string) *Tags {
	var names []string
	var commits []int
	for commit, here := range strings.Fields(history) {
		for name := range strings.SplitSeq(here, "=") {
			names, commits = append(names, name), append(commits, commit)
		}
	}
	return Select(len(names), func(i int) (string, int) { return names[i], commits[i] }, patterns)
}

// mainReleases lists the tags of the main product, with a pre-release in brackets.
func mainReleases(t *Tags) string {
	var names []string
	for _, tag := range t.All {
		if tag.Product == t.Main && tag.Final() {
			names = append(names, tag.Text)
		} else if tag.Product == t.Main {
			names = append(names, "("+tag.Text+")")
		}
	}
	return strings.Join(names, " ")
}

func TestWhichTagsAreReleases(t *testing.T) {
	for history, want := range map[string]string{
		"v1.0.0 latest=v1=v1.1=v1.1.0": "v1.0.0 v1.1.0",
		"v1 v1.2.0":                    "v1.2.0",
		"v1.2.1 v1.2 v1.3.0":           "v1.2.1 v1.3.0",
		"v1 v1.1 v1.2 v1.2.1 v2":       "v1 v1.1 v1.2 v1.2.1 v2",
		"v1.1.0 nightly-2023-11-16 v1.2.0-nightly.3 backup/v1.1.5":   "v1.1.0",
		"v1.0 deploy-20240101 sprint-1 v1.1 sprint-2 sprint-3 pr-12": "v1.0 v1.1",
		"sprint-41 sprint-42":                                        "sprint-41 sprint-42",
		"1.2.0-1 1.2.0 1.2.0-2 1.2.0-urgent 1.2.0-rc9":               "(1.2.0-1) 1.2.0 1.2.0-2 1.2.0-urgent (1.2.0-rc9)",
		"1.0a 1.0 1.0b":                                              "(1.0a) 1.0 1.0b",
		"v0.9.0 v2.0.0 v0.21.0=v2.1.0 v0.21.1 v2.1.1 v2.2.0=v3.0.0":  "v0.9.0 v2.0.0 v2.1.0 v2.1.1 v2.2.0 v3.0.0",
		"0.1 app-1.0 app-parent-1.1 app-1.2 cli-0.3 app-1.3 new-2.0": "0.1 app-1.0 app-parent-1.1 app-1.2 app-1.3 new-2.0",
		"api@1.0.0 api@1.1.0 web@2.0.0":                              "api@1.0.0 api@1.1.0",
	} {
		if got := mainReleases(selectFrom(history)); got != want {
			t.Errorf("%s: got %s, want %s", history, got, want)
		}
	}
}

func TestPatternsNameTheReleaseTags(t *testing.T) {
	const history = "v1.0 ship/a/ant v1.1 ship/bee v1.2-demo v1"
	for patterns, want := range map[string]string{"ship/*": "ship/a/ant ship/bee", "v*.* !*-demo": "v1.0 v1.1", "!v1.1": "v1.0 (v1.2-demo)", "v1": "v1"} {
		if got := mainReleases(selectFrom(history, strings.Fields(patterns)...)); got != want {
			t.Errorf("%s: got %s, want %s", patterns, got, want)
		}
	}
}

func TestVersionsFindTheirTags(t *testing.T) {
	for _, c := range []struct{ history, versions, want string }{
		{"v20240101 v20240201", "2024-01-01,2024.02.01", "v20240101,v20240201"},
		{"sprint-41 sprint-42 v42", "Sprint 42,Sprint 43", "sprint-42,"},
		{"s41 s42", "Sprint 41,Sprint 42", "s41,s42"},
		{"@acme/api@1.2.0 @acme/web@1.2.0", "api-1.2.0,web-1.2.0,docs-1.2.0", "@acme/api@1.2.0,@acme/web@1.2.0,"},
		{"backend-2.4.0 frontend-2.4.0", "2.4.0 Backend,2.4.0 Frontend", "backend-2.4.0,frontend-2.4.0"},
		{"1.2.0 1.2.0-hotfix1 1.2.0-2", "1.2.0,1.2.0 Hotfix 1,1.2.0-2", "1.2.0,1.2.0-hotfix1,1.2.0-2"},
	} {
		versions := strings.Split(c.versions, ",")
		match := selectFrom(c.history).Match(versions)
		var got []string
		for _, version := range versions {
			tag, _ := match.TagOf(match.Read(version))
			got = append(got, tag)
		}
		if strings.Join(got, ",") != c.want {
			t.Errorf("%s among %s: got %q, want %s", c.versions, c.history, got, c.want)
		}
	}
}

func TestAPathsProduct(t *testing.T) {
	tags := selectFrom("v1.0.0 @acme/api@1.2.0 sdk/metric/v0.3.0 apache/v0.1 v1.1.0")
	for path, want := range map[string]string{
		"packages/api/a.ts": "acme-api", "sdk/metric/a.go": "sdk-metric", "sdk/a.go": "", "src/main/java/org/apache/A.java": "", "api": "",
	} {
		if got := tags.ProductOf([]string{path}); got != want {
			t.Errorf("%s is of %q, want %q", path, got, want)
		}
	}
}

func TestLinesOfBranches(t *testing.T) {
	tags := selectFrom("app-3.5.8 app-3.8.0")
	for branch, want := range map[string]string{
		"branch-3.8": "3.8", "APP_5_0_X": "5.0", "app-6.3.x": "6.3", "release/1.2": "1.2", "3.x": "3", "dev-v3": "3", "stable-2.9": "2.9", "v2": "2",
		"1.2-maintenance": "1.2", "release/3.9.0": "3.9", "stable": "",
		"APP-123": "no", "APP-9381_3": "no", "APP-19991-5.0": "no", "branch-3.5.8": "no", "dependabot/maven/xbean-5.0.0": "no", "backport-12-to-3.9.x": "no", "site": "no", "123": "no",
	} {
		if _, line, ok := tags.LineOfBranch(branch); ok != (want != "no") || ok && line != want {
			t.Errorf("%s: got %q %v, want %q", branch, line, ok, want)
		}
	}
}

func BenchmarkSelect(b *testing.B) {
	names := make([]string, 20_000)
	for i := range names {
		names[i] = fmt.Sprintf("v%d.%d.%d", i/1000, i/10%100, i%10)
	}
	for b.Loop() {
		Select(len(names), func(i int) (string, int) { return names[i], i }, nil)
	}
}
