package audit

import (
	"fmt"
	"strings"
	"testing"

	"github.com/git-easylink/git-easylink/issues"
)

// wantScopes maps "RANGE|VERSION" to the range and the versions that it stands for, or to words of its error.
func (p *project) wantScopes(versions []string, cases map[string]string) {
	p.t.Helper()
	for i, version := range versions {
		p.fixed(issues.Key(fmt.Sprint("APP-", 100+i)), version)
	}
	linkSet := p.linkSet()
	for asked, want := range cases {
		revisions, version, _ := strings.Cut(asked, "|")
		scope, err := p.resolve(linkSet, revisions, version)
		if err != nil {
			wantIn(p.t, err, want)
		} else if got := fmt.Sprint(scope.Range, " ", scope.Versions); got != want {
			p.t.Errorf("%s: got %s, want %s; assumed %q", asked, got, want, scope.Assumed)
		} else if (version == "" || !strings.Contains(revisions, "..")) && len(scope.Assumed) == 0 {
			p.t.Errorf("%s: nothing is said to be assumed", asked)
		}
	}
}

func TestEitherARangeOrAVersionIsEnough(t *testing.T) {
	p := newProject(t)
	p.release("v1.1", "v1.9.0", "v1.10.0-rc1", "v1.10.0")
	p.Commit("Work")
	p.wantScopes([]string{"1.0", "1.1", "1.5", "1.9", "1.10.0", "1.11", "2.0", "Backlog"}, map[string]string{
		"|":                 "v1.10.0..HEAD [1.11]",
		"|1.10.0":           "v1.9.0..v1.10.0 [1.10.0]",
		"|v1.10":            "v1.9.0..v1.10.0 [1.10.0]",
		"|1.0":              "v1.0 [1.0]",
		"|2.0":              "v1.10.0..HEAD [2.0]",
		"|backlog":          "v1.10.0..HEAD [Backlog]",
		"v1.9.0|":           "v1.1..v1.9.0 [1.9]",
		"1.9|":              "v1.1..v1.9.0 [1.9]",
		"HEAD~1|":           "v1.9.0..v1.10.0 [1.10.0]",
		"v1.10.0-rc1|":      "v1.9.0..v1.10.0-rc1 [1.10.0]",
		"v1.9.0..|":         "v1.9.0..HEAD [1.11 1.10.0]",
		"v1.0..v1.9.0|":     "v1.0..v1.9.0 [1.9 1.1]",
		"v1.0..v1.9.0|1.9":  "v1.0..v1.9.0 [1.9]",
		"|1.5":              "has no tag, and HEAD is already past v1.10.0",
		"|1.6":              `no stored issue has the version "1.6"; check the spelling, or sync. The nearest are 1.0, 1.1, 1.5, 1.9`,
		"Backlog|":          `give --version "Backlog"`,
		"v1.1..v1.0|":       "give the older first, as v1.0..v1.1",
		"v1.0...v1.1|":      "three dots",
		"v1.0..nowhere|1.1": `"nowhere" names no commit`,
	})
}

func TestUntidyTagsOnReleaseBranches(t *testing.T) {
	p := newProject(t)
	p.Commit("Work")
	p.Git("switch", "-qc", "2.4.x")
	p.release("APP_2_4_0_BETA_1", "APP_2_4_0", "APP_2_4_7")
	p.Git("switch", "main")
	p.Commit("More work")
	// Tags that are neither on main nor ancestors of one another.
	for _, tag := range []string{"rel/app-3.6.0", "rel/app-3.6.1-0", "rel/app-3.6.1", "rel/app-3.6.2-0"} {
		p.Git("switch", "--detach", "main")
		p.release(tag)
	}
	p.Git("switch", "2.4.x")
	p.release("APP_2_4_8")
	p.Git("switch", "main")
	p.Commit("Yet more work")
	p.wantScopes([]string{"2.4.0-beta-1", "2.4.0", "2.4.7", "2.4.8", "3.6.0", "3.6.1", "3.6.2", "3.7.0"}, map[string]string{
		"|2.4.0":           "v1.0..APP_2_4_0 [2.4.0 2.4.0-beta-1]",
		"|2.4.8":           "APP_2_4_7..APP_2_4_8 [2.4.8]",
		"APP_2_4_8|":       "APP_2_4_7..APP_2_4_8 [2.4.8]",
		"|3.6.0":           "APP_2_4_7..rel/app-3.6.0 [3.6.0]",
		"|3.6.1":           "rel/app-3.6.0..rel/app-3.6.1 [3.6.1]",
		"rel/app-3.6.2-0|": "rel/app-3.6.1..rel/app-3.6.2-0 [3.6.2]",
		"|3.7.0":           "rel/app-3.6.1..HEAD [3.7.0]",
		"2.4.x|":           "APP_2_4_7..APP_2_4_8 [2.4.8]",
	})
}

func TestProductsThatShareARepositoryOrATracker(t *testing.T) {
	p := newProject(t)
	p.release("rel/app-3.5.0", "cli-0.1.0", "rel/app-3.5.1", "cli-0.2.0", "rel/app-3.6.0")
	p.wantScopes([]string{"App 3.5.0", "App 3.5.1", "App 3.6.0", "CLI 0.2.0", "Studio 3.5.1"}, map[string]string{
		"|3.5.1":         "rel/app-3.5.0..rel/app-3.5.1 [App 3.5.1]",
		"rel/app-3.6.0|": "rel/app-3.5.1..rel/app-3.6.0 [App 3.6.0]",
		"|cli 0.2.0":     "cli-0.1.0..cli-0.2.0 [CLI 0.2.0]",
	})
}

func TestATrackerWithoutVersions(t *testing.T) {
	p := newProject(t)
	p.Commit("Work")
	p.wantScopes(nil, map[string]string{"|": "v1.0..HEAD []", "|1.0": "give a range in its place"})
}
