package links

import (
	"fmt"
	"slices"
	"testing"

	"github.com/git-easylink/git-easylink/internal/record/decisions"
	"github.com/git-easylink/git-easylink/issues"
)

// branch starts a branch at the commit before the fixes.
func (p *project) branch(name string) *project {
	p.Git("switch", "-qc", name, "base")
	return p
}

func (p *project) base(files ...string) *project {
	p.withFiles(append(files, "README")...).Git("tag", "base")
	return p
}

// These backports change other files than the fix did, so only their words can tell.
func TestBackportsByPullRequestOrReview(t *testing.T) {
	p := newProject(t, github).base()
	fix := p.Commit("Close idle sockets (#12)\n\nFixes #3\n\nChange-Id: I8485e9024a")
	other := p.Commit("Retry (#13)\n\nFixes #4\n\nChange-Id: I77aa")
	p.Commit("Unrelated (#12) (#20)")
	for i, message := range []string{
		"Backport of #12", "[3.x] Close idle sockets (backport #12) (#15)", "Close idle sockets (#12) (#16)",
		"Close idle sockets (#12)", "Mend it\n\nChange-Id: I8485e9024a", "Mend it\n\nCherry-pick of " + fix[:8],
	} {
		p.branch(fmt.Sprint("one", i)).Commit(message)
		p.wantStates("#3", "HEAD yes")
	}
	p.branch("merged").merged("Merge pull request #17 from dev/backport-12-to-3.x", "Mend it")
	p.wantStates("#3", "HEAD yes")
	p.wantStates("#4", "HEAD no", "one0 no")
	for i, message := range []string{
		"Backport #12 and #13 (#18)", "Fixes (#19)\n\n* Close idle sockets (#12)\n\n* Retry (#13)",
		"Both\n\nChange-Id: I8485e9024a\nChange-Id: I77aa",
		"Both\n\n(cherry picked from commit " + fix + ")\n(cherry picked from commit " + other + ")",
	} {
		p.branch(fmt.Sprint("both", i)).Commit(message)
		p.wantStates("#3", "HEAD yes")
		p.wantStates("#4", "HEAD yes", fix+" no", "one0 no")
	}
}

func TestBackportsByPatch(t *testing.T) {
	p := newProject(t, jira).base("a.go", "b.go", "c.go")
	p.edit("a.go", "line 15.", "fifteen").commit("Move on")
	fix := p.edit("a.go", "line 3.", "line 3.\nclose()").commit("APP-1 Close idle sockets")
	other := p.edit("b.go", "line 3.", "three").commit("APP-2 Spell it")
	equal := p.branch("equal").edit("a.go", "line 3.", "line 3.\n  close()").commit("Mend the leak")
	squash := p.branch("squash").edit("a.go", "line 3.", "line 3.\nclose()").edit("b.go", "line 3.", "three").commit("Fixes for 1.0.1")
	p.branch("elsewhere").edit("a.go", "line 9.", "line 9.\nclose()").commit("Close idle sockets")
	p.want("APP-1 fixes "+fix, "APP-1 backport "+equal, "APP-1 backport "+squash, "APP-2 fixes "+other, "APP-2 backport "+squash)
	p.wantStates("APP-2", "equal no", "squash yes", fix+" no")
	set := p.linkSet()
	if at := set.History.Lookup; !slices.Contains(set.Twins(at(fix)), at(equal)) || len(set.Twins(at(fix))) != 2 {
		t.Errorf("the twins are %v", set.Twins(at(fix)))
	}
}

func TestCommitsThatOnlyLookAlikeAreNoTwins(t *testing.T) {
	p := newProject(t, jira).base("a.go", "b.go")
	var ids []string
	for i, c := range [][2]string{{"a.go", "\n\nFixes APP-1"}, {"a.go", "\n\nFixes APP-2"}, {"b.go", ""}, {"a.go", ""}} {
		p.branch(fmt.Sprint("b", i)).edit(c[0], "line 3.", fmt.Sprint("version ", i)).Git("commit", "-qm", "Update dependencies"+c[1])
		ids = append(ids, p.Git("rev-parse", "HEAD"))
	}
	p.want("APP-1 fixes "+ids[0], "APP-2 fixes "+ids[1])
	p.wantStates("APP-1", "b0 yes", "b1 no", "b2 no", "b3 no")
}

func TestASquashLendsItsFirstCommitNoOtherIssue(t *testing.T) {
	p := newProject(t, jira).base("a.go")
	one := p.edit("a.go", "line 3.", "three").commit("APP-1 One")
	p.edit("a.go", "line 9.", "nine").commit("APP-2 Two")
	p.branch("stable").Do("cherry-pick", one)
	p.edit("a.go", "line 9.", "nine").Do("commit", "--amend", "-m", "APP-1 One\n\nFixes APP-2")
	p.wantStates("APP-2", one+" no", "main yes", "stable yes")
	p.wantStates("APP-1", one+" yes", "stable yes")
}

func TestALinkFollowsAnAmendmentAndNamesASquash(t *testing.T) {
	p := newProject(t, jira).base("a.go", "b.go", "c.go")
	decide := func(key issues.Key, id string) {
		set := p.linkSet()
		p.decided += set.Decide(decisions.Link, key, set.History.Lookup(id)).String() + "\n"
	}
	decide("APP-1", p.edit("a.go", "line 3.", "three").commit("wip"))
	amended := p.edit("a.go", "line 4.", "four").Do("commit", "--amend", "-m", "Spell the numbers")
	p.edit("b.go", "line 3.", "three").commit("Begin")
	decide("APP-2", p.edit("c.go", "line 3.", "three").commit("Go on"))
	p.Git("reset", "-q", "--soft", amended)
	squash := p.commit("All of it")
	decide("APP-3", p.Commit("Add the form"))
	p.Git("reset", "-q", "--hard", squash)
	listing := p.Commit("Forms (#5)\n\n* Add the form")
	p.want("APP-1 fixes " + amended)
	set := p.linkSet()
	for key, want := range map[issues.Key]string{"APP-2": squash, "APP-3": listing} {
		if lost := set.LostOf(key); len(lost) != 1 || set.Successor(lost[0]) != set.History.Lookup(want) {
			t.Errorf("%s: lost %v", key, lost)
		}
	}
}

func TestTheSameEditInAnotherPlaceIsNoTwin(t *testing.T) {
	p := newProject(t, jira)
	const block = "{\nread()\nfilter(labels)\nreturn\n}"
	p.edit("a.go", "line 3.", "list"+block).edit("a.go", "line 15.", "query"+block).commit("Add the file")
	p.Git("branch", "old")
	first := p.edit("a.go", "list{\nread()\nfilter(labels)", "list{\nread()\nkeep(labels)").commit("APP-1 Keep labels in a list")
	p.edit("a.go", "filter(labels)", "keep(labels)").commit("APP-2 Keep labels in a query")
	p.Git("switch", "-q", "old")
	p.Do("cherry-pick", "-x", first)
	p.wantStates("APP-1", "old yes")
	p.wantStates("APP-2", "old no", "main yes")
}
