package audit

import (
	"fmt"
	"regexp"
	"slices"
	"testing"
	"time"

	"github.com/git-easylink/git-easylink/internal/record/finding"
	"github.com/git-easylink/git-easylink/issues"
)

func TestEveryKindOfFinding(t *testing.T) {
	p := newProject(t)
	for _, key := range []issues.Key{"APP-1", "APP-2", "APP-3", "APP-4"} {
		p.fixed(key, "1.1")
	}
	p.issue("APP-5", "")
	p.issue("APP-6", "", "1.1")
	p.fixed("APP-7", "1.2")
	p.issue("APP-8", "Duplicate", "1.1")
	p.fixed("APP-123", "1.0")
	p.fixed("APP-9", "1.1")
	p.fixed("APP-10", "1.0.1")
	p.Git("switch", "-qc", "1.0.x")
	hotfix := p.Commit("APP-10 Fix")
	p.release("v1.0.1")
	p.Git("switch", "-q", "main")
	half := p.Commit("APP-9 Fix")
	good, undone := p.Commit("APP-1 Fix"), p.Commit("APP-4 Fix")
	revert, open, early := p.Do("revert", undone), p.Commit("APP-5 Fix"), p.Commit("APP-7 Fix")
	typo, bare := p.Commit("APP-132 Fix"), p.Commit("Tidy the parser")
	p.release("v1.1")
	late, rest := p.Commit("APP-3 Fix"), p.Commit("APP-9 Fix the rest")
	r := p.want("v1.1", "shipped APP-9 "+half, "partly APP-9 "+rest, "lost APP-10 "+hotfix, "shipped APP-1 "+good, "shipped APP-5 "+open, "shipped APP-7 "+early,
		"no-commit APP-2", "not-in-range APP-3 "+late, "reverted APP-4 "+undone+" "+revert, "still-open APP-5 "+open, "still-open APP-6",
		"wrong-version APP-7 "+early, "not-a-fix APP-8", "unknown-key APP-132 "+typo, "no-issue "+bare)

	var kinds []finding.Kind
	for _, f := range r.Findings {
		if kinds = append(kinds, f.Kind); f.Kind == finding.UnknownKey {
			wantIn(t, f.Remarks(), "did it mean APP-123?")
		}
	}
	if !slices.Equal(append(slices.Compact(kinds), finding.AlreadyFixed), finding.Kinds) || !r.Fails || len(r.Warnings) > 0 {
		t.Errorf("the order is %v, with the warnings %q", kinds, r.Warnings)
	}
	if want := (Totals{Commits: 9, LinkedCommits: 6, FixedIssues: 5, LinkedIssues: 2}); r.Totals != want {
		t.Errorf("%+v, want %+v", r.Totals, want)
	}
	if got, want := p.want("", "no-commit APP-2", "no-commit APP-123").Totals, (Totals{FixedIssues: 8, LinkedIssues: 6}); got != want {
		t.Errorf("of all versions: %+v, want %+v", got, want)
	}

	p.rules.Failing = []finding.Kind{finding.NoIssue}
	if r := p.audit("v1.1"); r.Findings[0].Kind != finding.NoIssue || r.Findings[1].Fails {
		t.Error("what fails the build is to come first")
	}
	p.decided = "waive APP-2\nwaive APP-3 kind=no-commit\nwaive APP-4\nwaive APP-5 kind=still-open\nwaive APP-6\nwaive APP-8\nwaive APP-9\nwaive APP-10\n" +
		"waive " + early + "\nreject APP-132 " + typo + "\nlink APP-1 " + typo + "\nwaive " + bare
	r = p.want("v1.1", "shipped APP-9 "+half, "shipped APP-1 "+good+" "+typo, "shipped APP-5 "+open, "shipped APP-7 "+early, "not-in-range APP-3 "+late)
	if r.Totals.Waived != 9 || r.Fails {
		t.Errorf("%d waived", r.Totals.Waived)
	}
}

func TestARevertWithdrawsAFixUntilItIsAppliedAgain(t *testing.T) {
	p := newProject(t)
	p.fixed("APP-1", "1.1", "1.4")
	fix := p.Commit("APP-1 Fix")
	p.release("v1.1")
	revert := p.Do("revert", fix)
	p.release("v1.2", "v1.3")
	again := p.Do("revert", revert)
	p.release("v1.4")
	p.want("v1.1", "shipped APP-1 "+fix)
	wantIn(t, p.want("v1.2", "reverted APP-1 "+fix+" "+revert).Findings[0].Detail, "an earlier fix was withdrawn; it first shipped in v1.1")
	wantIn(t, p.want("v1.0..v1.2", "reverted APP-1 "+fix+" "+revert).Findings[0].Detail, "undone before the release")
	p.want("v1.3")
	p.want("v1.4", "shipped APP-1 "+again)
	p.want("v1.1..v1.4", "earlier APP-1 "+fix)
}

func TestWhatIsAndIsNotARevert(t *testing.T) {
	p := newProject(t)
	for _, key := range []issues.Key{"APP-1", "APP-2", "APP-3", "APP-4"} {
		p.fixed(key, "1.1")
	}
	first := p.Commit("APP-1 Fix")
	byKey := p.Commit("Back out the fix for APP-1")
	p.Do("revert", p.Commit("APP-2 Fix"))
	redone := p.Commit("APP-2 Fix it another way")
	ordinary := p.Commit("APP-3 Revert the search library to 7.10.2")
	p.Git("switch", "-qc", "APP-4-form")
	merged := p.Commit("Add the form")
	p.Git("switch", "-q", "main")
	unmerge := p.Do("revert", "-m", "1", p.Do("merge", "--no-ff", "APP-4-form"))
	p.Do("revert", p.Commit("Try a cache"))
	p.release("v1.1")
	p.want("v1.1", "reverted APP-1 "+first+" "+byKey, "shipped APP-2 "+redone, "shipped APP-3 "+ordinary, "reverted APP-4 "+merged+" "+unmerge)
}

func TestBackports(t *testing.T) {
	p := newProject(t)
	p.fixed("APP-1", "1.0.1", "1.1.0")
	p.fixed("APP-2", "1.0.1", "1.1.0")
	p.fixed("APP-3", "1.0.1")
	p.Git("branch", "1.0.x")
	fix, missed, reworked := p.Commit("APP-1 Fix"), p.Commit("APP-2 Fix"), p.Commit("APP-3 Fix")
	bare := p.Commit("Tidy the parser")
	p.Git("switch", "1.0.x")
	pick, barePick, port := p.Do("cherry-pick", fix), p.Do("cherry-pick", bare), p.Commit("APP-3 Fix, for the old parser")
	p.Commit("Note APP-2", "CHANGES.txt")
	p.release("v1.0.1")
	p.Git("switch", "main")
	p.release("v1.1.0")
	r := p.want("v1.0.1", "shipped APP-1 "+pick, "not-in-range APP-2 "+missed, "shipped APP-3 "+port, "no-issue "+barePick)
	wantIn(t, r.Findings[0].Detail, "first released in v1.1.0")
	r = p.want("v1.0.1..v1.1.0", "earlier APP-1 "+fix, "shipped APP-2 "+missed, "shipped APP-3 "+reworked)
	wantIn(t, r.Commits[r.Earlier[0].Commits[0]].Release, "v1.0.1")
}

func TestSubTasksAndTheirParentsSpeakForEachOther(t *testing.T) {
	p := newProject(t)
	p.fixed("APP-1", "1.1")
	p.fixed("APP-2").Parent = "APP-1"
	p.fixed("APP-3", "1.1")
	p.fixed("APP-4", "1.1").Parent = "APP-3"
	p.fixed("APP-5", "1.1").Type = "Epic"
	p.fixed("APP-6", "1.1").Parent = "APP-5"
	child, parent, epic := p.Commit("APP-2 Fix"), p.Commit("APP-3 Fix"), p.Commit("APP-5 Begin")
	p.release("v1.1")
	p.want("v1.1", "shipped APP-2 "+child, "shipped APP-3 "+parent, "shipped APP-5 "+epic, "no-commit APP-6")
}

func TestAMentionShipsNothing(t *testing.T) {
	p := newProject(t)
	p.fixed("APP-1", "1.1")
	p.fixed("APP-2", "1.1")
	fix := p.Commit("APP-2 Add retry for UTF-8\n\nFollows https://jira.example.com/browse/APP-1")
	typo := p.Commit("APPP-1 Fix")
	p.release("v1.1")
	wantIn(t, p.want("v1.1", "shipped APP-2 "+fix, "no-commit APP-1", "no-issue "+typo).Findings[1].Remarks(), "did it mean APP-1?")
}

func TestMilestones(t *testing.T) {
	p := newProject(t)
	p.syntax, p.syncs = issues.Syntax{Numbers: true, GitHub: "our/repo"}, map[string]issues.Sync{"": {Finished: time.Now(), Highest: 9}}
	p.fixed("#3", "v1.1 - Bugfix")
	p.fixed("#4", "v1.1 - Bugfix").Links = []issues.Link{{Pull: 6, Fixes: true}}
	cited, tracked := p.Commit("Fix crash (#5)\n\nFixes #3"), p.Commit("Handle nil (#6)")
	foreign, pull, unknown := p.Commit("Fixes other/repo#3"), p.Commit("Tidy\n\nCloses #7"), p.Commit("Fixes #33")
	p.release("v1.1")
	p.want("v1.1", "shipped #3 "+cited, "shipped #4 "+tracked, "no-issue "+foreign, "no-issue "+pull, "unknown-key #33 "+unknown)
}

func TestOnlyAFinishedSyncProvesAKeyUnknown(t *testing.T) {
	p := newProject(t)
	p.fixed("APP-1", "1.0")
	fix := p.Commit("APP-50 Fix")
	p.release("v1.1")
	p.want("v1.1", "unknown-key APP-50 "+fix)
	for words, syncs := range map[string]map[string]issues.Sync{
		"partial: 1 cited key not imported":                       nil,
		"A sync has not finished":                                 {"APP": {}},
		"lack 1 cited key from commits made since the last sync.": {"APP": {Finished: p.Now.AddDate(0, 0, -1)}},
		"may be stale: they were last synced on 2024-02-28":       {"APP": {Finished: p.Now.AddDate(0, 0, -2)}},
	} {
		p.syncs = syncs
		r := p.want("v1.1", "shipped APP-50 "+fix)
		wantIn(t, fmt.Sprint(r.Warnings, r.Unchecked), words)
	}
	p.decided = "link APP-1 0123456789ab\nlink APP-1 " + fix + "\nreject APP-1 " + fix
	r := p.audit("v1.1")
	wantIn(t, r.Unchecked, "this clone lacks, on line 1")
	wantIn(t, r.Warnings, "both links and rejects a pair, on line 2")
}

func TestATeamsRules(t *testing.T) {
	p := newProject(t)
	p.rules = Rules{
		Subjects: []*regexp.Regexp{regexp.MustCompile("^style:")}, Authors: []*regexp.Regexp{regexp.MustCompile("<weblate@")},
		Paths: ParsePaths([]string{"docs/", "*.md", "!SPEC.md"}), Labels: []string{"WIKI"},
	}
	p.fixed("APP-1", "1.1").Labels = []string{"wiki"}
	p.issue("APP-2", "", "1.1").Components = []string{"Wiki"}
	p.Commit("style: indent")
	p.Commit("Explain", "docs/a/b.txt", "src/README.md")
	mixed, excepted := p.Commit("Explain and mend", "docs/c.txt", "main.go"), p.Commit("Specify", "SPEC.md")
	p.Author = "Weblate"
	p.Commit("Translate")
	p.release("v1.1")
	if r := p.want("v1.1", "no-issue "+mixed, "no-issue "+excepted); r.Fails || len(r.Folded) != 4 {
		t.Errorf("folded %v", r.Folded)
	}
}

func TestACopyWithADateOfItsOwnShippedBefore(t *testing.T) {
	p := newProject(t)
	p.fixed("APP-1", "1.0.1", "1.1.0")
	p.fixed("APP-2", "1.1.0")
	p.Git("branch", "1.0.x")
	copied, kept := p.Commit("APP-1 Fix"), p.Commit("APP-2 Fix")
	p.Git("switch", "1.0.x")
	p.Commit("APP-1 Fix")
	p.Do("revert", p.Commit("APP-2 Fix"))
	p.release("v1.0.1")
	p.Git("switch", "main")
	p.release("v1.1.0")
	p.want("v1.1.0", "earlier APP-1 "+copied, "shipped APP-2 "+kept)
}

func TestNamingAnOldIssueAsksForNoNewVersion(t *testing.T) {
	p := newProject(t)
	p.fixed("APP-1", "1.1")
	p.fixed("APP-2", "1.1")
	p.fixed("APP-9", "1.2")
	p.Commit("APP-1 APP-2 Fix")
	p.release("v1.1")
	named, followUp := p.Commit("APP-9 Mend the test of APP-1"), p.Commit("APP-2 Fix another case")
	p.release("v1.2")
	p.want("v1.2", "shipped APP-9 "+named, "shipped APP-2 "+followUp, "wrong-version APP-2 "+followUp)
}

func TestWithoutTagsOlderVersionsAreNotWrong(t *testing.T) {
	p := newProject(t)
	p.Git("tag", "--delete", "v1.0")
	p.fixed("APP-1", "1.0")
	p.fixed("APP-2", "1.1")
	p.fixed("APP-3", "1.1")
	p.fixed("APP-4", "1.2")
	old, fix, early := p.Commit("APP-1 Fix"), p.Commit("APP-2 APP-3 Fix"), p.Commit("APP-4 Fix")
	r := p.want("HEAD", "shipped APP-1 "+old, "shipped APP-2 "+fix, "shipped APP-3 "+fix, "shipped APP-4 "+early, "wrong-version APP-4 "+early)
	wantIn(t, r.Assumed, "git fetch --tags")
}
