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

func TestFloatingAndNightlyTags(t *testing.T) {
	p := newProject(t)
	p.release("v1.0.1", "nightly-2024-03-01", "v1.1.0")
	p.Git("tag", "v1")
	p.Git("tag", "v1.1")
	p.wantScopes([]string{"1.0.1", "1.1.0", "1.2.0"}, map[string]string{
		"|": "v1.0.1..v1.1.0 [1.1.0]", "v1|": "v1.0.1..v1.1.0 [1.1.0]", "v1.1.0|": "v1.0.1..v1.1.0 [1.1.0]", "|1.1.0": "v1.0.1..v1.1.0 [1.1.0]",
		"|1.2.0":         "the range would be v1.1.0..HEAD, which has no commits",
		"v1.1.0..v1|1.1": "v1.1.0..v1.1.0 [1.1.0]",
	})
}

func TestEachSchemeOfNames(t *testing.T) {
	for tags, versions := range map[string][]string{
		"v20240101 v20240201":               {"2024-01-01", "2024-02-01"},
		"sprint-9 sprint-10":                {"Sprint 9", "Sprint 10"},
		"sprint-26 sprint-1":                {"Sprint 26", "Sprint 1"},
		"1.2.0 1.2.0-hotfix1":               {"1.2.0", "1.2.0-hotfix1"},
		"1.2.0 1.2.0.post1":                 {"1.2.0", "1.2.0.post1"},
		"1.2.0+1 1.2.0+2":                   {"1.2.0+1", "1.2.0+2"},
		"1.1.1a 1.1.1b":                     {"1.1.1a", "1.1.1b"},
		"1.2.0 1.2.0-2":                     {"1.2.0", "1.2.0-2"},
		"v1.1.0+b.7 v1.2.0+b.9":             {"1.1.0", "1.2.0"},
		"@acme/api@1.1.0 @acme/api@1.2.0":   {"api-1.1.0", "api-1.2.0"},
		"release/big-sur release/aardvarks": {"Big Sur", "Aardvarks"},
	} {
		t.Run(tags, func(t *testing.T) {
			p, names := newProject(t), strings.Fields(tags)
			p.Git("tag", "--delete", "v1.0")
			p.release(names...)
			want := fmt.Sprintf("%s..%s [%s]", names[0], names[1], versions[1])
			p.wantScopes(versions, map[string]string{"|": want, names[1] + "|": want, "|" + versions[1]: want})
		})
	}
}

func TestTheSettingNamesTheReleaseTags(t *testing.T) {
	p := newProject(t)
	p.release("v1.1", "v1.5", "v2.0")
	p.request.ReleaseTags = []string{"!v1.5"}
	p.wantScopes([]string{"2.0"}, map[string]string{"|": "v1.1..v2.0 [2.0]"})
}

func TestOtherPartsAndPackagesAreLeftAlone(t *testing.T) {
	p := newProject(t)
	p.fixed("APP-1", "2.4.0 Backend")
	p.fixed("APP-2", "2.4.0 Frontend")
	p.fixed("APP-3", "2.4.0 Frontend")
	p.fixed("APP-4", "web-1.2.0")
	p.Commit("APP-1 Fix")
	p.Commit("APP-2 Fix")
	p.Commit("APP-4 Fix")
	p.release("@acme/web@1.2.0", "v2.4.0")
	linkSet := p.linkSet()
	if r := must(Check(t.Context(), Clone{}, linkSet, must(p.resolve(linkSet, "", "2.4.0 Backend")), p.rules)); len(r.Findings) > 0 || len(r.FixVersions) != 1 {
		t.Errorf("%q has %d findings", r.FixVersions, len(r.Findings))
	}
	if r := p.audit("v2.4.0"); len(r.Findings) != 1 || r.Findings[0].Key != "APP-3" {
		t.Errorf("the tag covers %q, with %d findings", r.FixVersions, len(r.Findings))
	}
}
