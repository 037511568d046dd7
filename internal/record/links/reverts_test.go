package links

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/git-easylink/git-easylink/index"
	"github.com/git-easylink/git-easylink/issues"
)

func (p *project) edit(file, old, replacement string) *project {
	p.t.Helper()
	p.Edit(file, old, replacement)
	return p
}

func (p *project) commit(message string) string { return p.Do("commit", "-qm", message) }

// withFiles commits files for edit to change.
func (p *project) withFiles(files ...string) *project {
	for _, file := range files {
		p.edit(file, "", "")
	}
	p.commit("Add the files")
	return p
}

// wantStates checks what the record alone says of a fix of one change, given as "REVISION state".
func (p *project) wantStates(key issues.Key, states ...string) {
	p.t.Helper()
	set := p.linkSet()
	timelines := set.Timelines(set.OfIssue(cmp.Or(set.stored(key), &issues.Issue{Key: key})))
	for _, want := range states {
		revision, state, _ := strings.Cut(want, " ")
		has, got := set.History.Ancestry(set.History.Lookup(p.Git("rev-parse", revision))).Has, "no"
		if slices.ContainsFunc(timelines, func(t Timeline) bool { return t.InEffect(has) }) {
			got = "yes"
		} else if slices.ContainsFunc(timelines, func(t Timeline) bool { return slices.ContainsFunc(t.Within(has), Event.IsRevert) }) {
			got = "reverted"
		}
		if got != state || set.Err() != nil {
			p.t.Errorf("%s in %s: %s (%v), want %s\n%s", key, revision, got, set.Err(), state, p.Git("log", "--all", "--graph", "--oneline"))
		}
	}
}

func TestAnInverseRevertsWhateverItSays(t *testing.T) {
	p := newProject(t, jira).withFiles("price.go", "pool.go", "a.go", "b.go")
	exact := p.edit("a.go", "line 3.", "line 3.\ncache()").commit("APP-1 Cache the price list")
	backOut := p.edit("a.go", "\ncache()", "").commit("Back this out for now")

	fix := p.edit("price.go", "line 3.", "line 3.\nround()").edit("CHANGES", "", "").edit("price_test.go", "", "").commit("APP-2 Round prices")
	p.edit("price.go", "line 15.", "line fifteen.").commit("Spell a number")
	other := p.edit("price.go", "\nround()", "").edit("pool.go", "line 1.", "line one.").commit("APP-3 Keep the cents")

	one, two := p.edit("a.go", "line 9.", "nine").commit("APP-4 One"), p.edit("b.go", "line 9.", "nine").commit("APP-5 Two")
	both := p.edit("a.go", "nine", "line 9.").edit("b.go", "nine", "line 9.").commit("As it was")
	again := p.edit("a.go", "line 9.", "nine").commit("Once more")

	first, second := p.edit("pool.go", "line 7.", "seven").commit("APP-6 Try"), p.edit("pool.go", "seven", "sept").commit("APP-7 Translate")
	restore := p.edit("pool.go", "sept", "line 7.").commit("Start over")

	p.want("APP-1 fixes "+exact, "APP-1 reverts "+backOut, "APP-2 fixes "+fix, "APP-2 reverts "+other, "APP-3 fixes "+other,
		"APP-4 fixes "+one, "APP-5 fixes "+two, "APP-4 reverts "+both, "APP-5 reverts "+both, "APP-4 fixes "+again,
		"APP-6 fixes "+first, "APP-7 fixes "+second, "APP-6 reverts "+restore, "APP-7 reverts "+restore)
	p.wantStates("APP-4", both+" reverted", "main yes")
	p.wantStates("APP-5", "main reverted")
}

func TestWhatOnlyResemblesAnInverseRevertsNothing(t *testing.T) {
	p := newProject(t, jira).withFiles("lock.go", "gone.go")
	p.edit("lock.go", "line 15.", "line 15.\nunlock()").commit("Unlock at the end")
	elsewhere := p.edit("lock.go", "line 3.", "line 3.\nunlock()").commit("APP-1 Unlock early")
	p.edit("lock.go", "line 15.\nunlock()", "line 15.").commit("Do not unlock twice")
	added := p.edit("new.go", "", "").commit("APP-2 Add a file")
	p.Git("mv", "new.go", "renamed.go")
	p.edit("renamed.go", "line 1.", "line one.").commit("Rename it")
	edited := p.edit("gone.go", "line 3.", "line 3.\ncheck()").commit("APP-3 Check")
	p.Git("rm", "-q", "gone.go")
	p.commit("Remove the old reader")
	refined := p.edit("lock.go", "line 9.", "line 9.\nwait(1)").commit("APP-4 Wait")
	p.edit("lock.go", "wait(1)", "wait(2)").commit("Wait longer")
	p.want("APP-4 fixes "+refined, "APP-1 fixes "+elsewhere, "APP-2 fixes "+added, "APP-3 fixes "+edited)
}

func TestSayingTheSameElsewhereIsNoRevert(t *testing.T) {
	p := newProject(t, jira).withFiles("a.go", "b.go")
	moved := p.edit("a.go", "line 9.", "line 9.\nrequirePlatform(node)").commit("APP-1 Check the platform")
	p.edit("a.go", "\nrequirePlatform(node)", "").edit("a.go", "line 2.", "line 2. && requirePlatform(node)").commit("Check it sooner")
	lost := p.edit("b.go", "line 9.", "line 9.\nrequirePlatform(node)").commit("APP-2 Check the platform here too")
	off := p.edit("b.go", "\nrequirePlatform(node)", "").edit("b.go", "line 2.", "line 2.\n// requirePlatform(node) was too slow").commit("Go faster")
	p.want("APP-1 fixes "+moved, "APP-2 fixes "+lost, "APP-2 reverts "+off)
}

// These reverts change other files than their fixes did, so only their words can tell.
func TestRevertsByTheirWordsAlone(t *testing.T) {
	p := newProject(t, jira)
	var links []string
	for i, pair := range [][2]string{
		{"KEY Cache the price list", "KEY: Revert the price cache"},
		{"KEY Round the prices", `[KEY] Revert "Round the prices"`},
		{"KEY Sort the prices", "revert(api): it broke the shop (KEY)"},
		{"fix: cache prices (KEY)", "revert: fix: cache prices (KEY)"},
		{"fix: trim prices (KEY)", "revert: no more trimming\n\nRefs: ID"},
		{"KEY Pad prices", `Revert "Pad prices" (#99)`},
		{"KEY Log prices\n\ngit-svn-id: https://example.org/trunk@1380932 13f79535", "Revert r1380932: it hangs"},
	} {
		key := fmt.Sprint("APP-", i+1)
		fix := p.Commit(strings.ReplaceAll(pair[0], "KEY", key))
		revert := p.Commit(strings.NewReplacer("KEY", key, "ID", fix[:7]).Replace(pair[1]))
		links = append(links, key+" fixes "+fix, key+" reverts "+revert)
	}
	one, two := p.Commit("APP-11 One"), p.Commit("APP-12 Two")
	both := p.Commit("Give up\n\nThis reverts commits " + one + " and " + two[:9] + ".")
	upgrade := p.Commit("APP-13 Upgrade the library to 7.12")
	own := p.Commit("APP-14 Revert the library to 7.10")
	detail := p.Commit("APP-13 Revert an accidental library change")
	touch := p.Commit("APP-15 Revert one option of APP-13")
	p.want(append(links, "APP-15 fixes "+touch, "APP-13 mentions "+touch, "APP-11 fixes "+one, "APP-12 fixes "+two, "APP-11 reverts "+both, "APP-12 reverts "+both,
		"APP-13 fixes "+upgrade, "APP-14 fixes "+own, "APP-13 fixes "+detail)...)
}

func TestARevertBranchTakesBackItsPullRequest(t *testing.T) {
	p := newProject(t, github)
	fix := p.merged("Merge pull request #12 from dev/idle\n\nFixes #3", "Close idle sockets", "Test it")
	revert := p.merged("Merge pull request #13 from our/revert-12-idle", "Go back")
	p.want("#3 fixes "+fix[0], "#3 fixes "+fix[1], "#3 reverts "+revert[0])
	p.wantStates("#3", fix[2]+" yes", "main reverted")
}

func TestASecondAttemptReplacesTheFirst(t *testing.T) {
	p := newProject(t, jira).withFiles("a.go", "b.go")
	first := p.edit("a.go", "line 3.", "line 3.\nsleep()").commit("APP-1 Wait")
	second := p.edit("a.go", "\nsleep()", "").edit("b.go", "line 3.", "lock()\nwait()\nunlock()\nretry()").commit("APP-1 Use a lock")
	p.want("APP-1 fixes "+first, "APP-1 fixes "+second)
	p.wantStates("APP-1", "main yes")
}

func TestAMergeMayBringInNoChange(t *testing.T) {
	p := newProject(t, jira).withFiles("a.go", "b.go", "c.go")
	p.Git("switch", "-qc", "stable")
	p.edit("a.go", "line 3.", "three").commit("APP-1 Left out")
	picked := p.edit("b.go", "line 3.", "three").commit("APP-2 Picked")
	p.edit("c.go", "line 3.", "three").commit("APP-3 Done by hand")
	p.Git("switch", "-q", "main")
	p.Do("cherry-pick", picked)
	for line := 4; line < 20; line++ {
		p.edit("c.go", fmt.Sprint("line ", line, "."), fmt.Sprint("row ", line))
	}
	p.edit("c.go", "line 3.", "three").commit("Rewrite it all")
	ours := p.Do("merge", "-s", "ours", "stable")
	p.Git("switch", "-q", "stable")
	p.Commit("APP-4 Merged as usual")
	p.Git("switch", "-q", "main")
	p.Do("merge", "stable")
	p.wantStates("APP-1", "stable yes", ours+" no", "main no")
	for _, key := range []issues.Key{"APP-2", "APP-3", "APP-4"} {
		p.wantStates(key, "main yes")
	}
}

func TestABloblessCloneKnowsExactRevertsAndFetchesNothing(t *testing.T) {
	p := newProject(t, jira).withFiles("a.go")
	fix := p.edit("a.go", "line 3.", "three").commit("APP-1 Spell it")
	revert := p.edit("a.go", "three", "line 3.").commit("As it was")
	p.edit("a.go", "line 4.", "four").commit("Go on")
	p.Repo = p.Clone("--filter=blob:none")
	before := p.Git("count-objects", "-v")
	p.want("APP-1 fixes "+fix, "APP-1 reverts "+revert)
	if after := p.Git("count-objects", "-v"); after != before {
		t.Errorf("the clone had\n%s\nand has\n%s", before, after)
	}
}

func TestAWarmSetStartsNoGit(t *testing.T) {
	p := newProject(t, jira).withFiles("a.go")
	p.edit("a.go", "line 3.", "three").commit("APP-1 Spell it")
	p.edit("a.go", "line 9.", "nine").commit("Go on")
	revert := p.edit("a.go", "three", "line 3.").commit("As it was")
	issue := &issues.Issue{Key: "APP-1"}
	cold, warm := p.linkSet(), p.linkSet()
	cold.OfIssue(issue)
	for commit := range index.Pos(warm.History.Len()) {
		warm.History.Commit(commit)
	}
	if err := os.RemoveAll(filepath.Join(p.Dir, ".git", "objects")); err != nil {
		t.Fatal(err)
	}
	if got := warm.OfIssue(issue); len(got) != 2 || warm.History.ID(got[1].Commit) != revert || warm.Err() != nil {
		t.Errorf("got %v, %v", got, warm.Err())
	}
}
