package release

import (
	"fmt"
	"strings"
	"testing"

	"github.com/git-easylink/git-easylink/index"
	"github.com/git-easylink/git-easylink/issues"
)

const idle = "\nif (idle_seconds(s) > MAX_IDLE) {\nclose_socket(s);\nremove_from_pool(s);\n}"

// fix adds four lines in the middle of pool.c.
func (p *project) fix() string {
	return p.edit("pool.c", "line 10.", "line 10."+idle).commit("APP-1 Close idle sockets")
}

// work edits pool.c six times, once right beside the fix.
func (p *project) work() {
	for _, line := range []int{1, 3, 5, 11, 15, 17} {
		p.edit("pool.c", fmt.Sprint("line ", line, "."), fmt.Sprint("row ", line)).commit(fmt.Sprint("Work on row ", line))
	}
}

func TestAMergeThatKeepsOurSideLacksTheFix(t *testing.T) {
	p := newProject(t, "pool.c", "menu.c")
	p.branch("topic").fix()
	p.edit("menu.c", "line 3.", "wider").commit("Widen the menu")
	p.edit("pool.c", "line 7.", "seven()").edit("menu.c", "line 15.", "fifteen()").commit("APP-2 Count")
	p.Git("switch", "-q", "main")
	p.edit("pool.c", "line 18.", "eighteen").commit("Other work")
	p.Git("merge", "--no-commit", "topic")
	p.Git("checkout", "main", "--", "pool.c")
	merge := p.commit("Merge branch 'topic'")
	p.work()
	p.wantStates("APP-1", "topic yes", merge+" reverted "+merge, "main reverted "+merge)
	p.wantStates("APP-2", "topic yes", "main partly "+merge)
}

func TestLinesThatAreTakenOutLaterAreMissed(t *testing.T) {
	p := newProject(t, "pool.c", "menu.c")
	p.fix()
	p.Git("switch", "-qc", "stale")
	p.edit("pool.c", "line 19.", "nineteen").commit("Go on")
	p.Git("checkout", "base", "--", "pool.c")
	stale := p.edit("pool.c", "line 2.", "two").edit("menu.c", "line 2.", "two").commit("Import the vendor's changes")
	p.Git("switch", "-q", "main")
	p.work()
	p.Git("branch", "kept")
	p.Git("switch", "-qc", "renamed")
	p.Git("mv", "pool.c", "sockets.c")
	p.commit("Rename it")
	p.Write("net/README", "")
	p.Git("mv", "sockets.c", "net")
	moved := p.commit("Move it")
	renamed := p.edit("net/sockets.c", idle, "").edit("menu.c", "line 2.", "two").commit("Tidy up")
	p.Git("switch", "-qc", "remarked", "main")
	remarked := p.edit("pool.c", idle, strings.ReplaceAll(idle, "\n", "\n// ")).commit("Go faster")
	p.Git("switch", "-q", "main")
	p.Now = p.Now.AddDate(3, 0, 0)
	late := p.edit("pool.c", idle, "").edit("pool.c", "line 19.", "a()\nb()\nc()").edit("menu.c", "line 2.", "two").commit("Tidy the pool")
	p.wantStates("APP-1", "kept yes", moved+" yes", "stale reverted "+stale, "renamed reverted "+renamed, "remarked reverted "+remarked, "main reverted "+late)
}

func TestCodeThatHasMovedOnStillHasTheFix(t *testing.T) {
	p := newProject(t, "pool.c", "reaper.c")
	fix := p.fix()
	from := func(branch string) *project { p.Git("switch", "-qc", branch, fix); return p }
	from("edited").edit("pool.c", idle, "\nreap(s);").commit("Shorten it")
	from("rewritten").edit("pool.c", idle, "").edit("reaper.c", "line 3.", "while (MAX_IDLE < idle_seconds(x))\nx = close_socket(x);").commit("Reap in the background")
	from("copied").edit("reaper.c", "line 3.", "line 3."+idle).commit("Reap here too")
	p.edit("pool.c", idle, "").commit("Drop the second check")
	from("gone").Git("rm", "-q", "pool.c")
	p.commit("Drop the pool")
	from("worded").edit("reaper.c", "line 3.", "three").commit("Give up\n\nThis reverts commit " + fix + ".")
	p.wantStates("APP-1", "edited yes", "rewritten yes", "copied yes", "gone yes", "worded yes")
}

func TestABackportMustShowInTheFiles(t *testing.T) {
	p := newProject(t, "pool.c", "menu.c", "old.c", "README")
	fix := p.edit("menu.c", "line 3.", "three()").fix()
	picked := "APP-1 Close idle sockets\n\n(cherry picked from commit " + fix + ")"
	empty := p.branch("empty").commit(picked)
	p.branch("some").edit("menu.c", "line 3.", "three()").commit(picked)
	p.branch("documented").edit("pool.c", "line 10.", "ten").edit("menu.c", "line 3.", "3").commit("Go another way")
	documented := p.edit("README", "line 3.", "It leaks.").commit("APP-1 Document the known issue")
	own := p.branch("own").edit("old.c", "line 3.", "reap()").commit("APP-1 Mend the old pool")
	squash := p.branch("squash").edit("old.c", "line 3.", strings.Repeat("\nwork()", 60)).edit("menu.c", "line 3.", "three()").
		edit("pool.c", "line 10.", "line 10."+idle).commit("Fixes for 1.0.1")
	p.wantStates("APP-1", "empty unknown "+empty+" "+fix, "some partly "+fix, "documented unknown "+documented, "own unknown "+own, "squash yes "+squash)
	p.decided = "link APP-1 " + own + "\nlink APP-1 " + fix
	p.wantStates("APP-1", "own yes", "empty unknown")
}

func TestAPickOntoTheDefaultBranchMustShowInTheFilesToo(t *testing.T) {
	p := newProject(t, "pool.c", "menu.c")
	fix := p.branch("topic").edit("menu.c", "line 3.", "three()").fix()
	p.Git("switch", "-q", "main")
	p.edit("menu.c", "line 3.", "three()").commit("APP-1 Close idle sockets\n\n(cherry picked from commit " + fix + ")")
	p.wantStates("APP-1", "topic yes", "main partly "+fix)
}

func TestASecondAttemptThatIsSmallerThanTheFirstIsAFix(t *testing.T) {
	p := newProject(t, "pool.c")
	p.fix()
	p.edit("pool.c", idle, "").edit("pool.c", "pool.c line 4.\n", "").edit("pool.c", "line 16.", "line 16.\npool.c line 4.").commit("APP-1 Addendum: check before closing")
	p.wantStates("APP-1", "main yes")
}

func TestAnAddendumThatOnlyTakesTheFixOutIsARevert(t *testing.T) {
	p := newProject(t, "pool.c")
	p.fix()
	dropped := p.edit("pool.c", idle, "").commit("APP-1 Addendum")
	p.wantStates("APP-1", "main reverted "+dropped)
}

func TestTheRestOfAFixMayBeOnAnotherMainLine(t *testing.T) {
	for _, ref := range []string{"refs/heads/develop", "refs/remotes/upstream/main"} {
		t.Run(ref, func(t *testing.T) {
			p := newProject(t, "pool.c", "menu.c")
			first := p.fix()
			second := p.edit("menu.c", "line 3.", "three").commit("APP-1 Close them on exit too")
			p.Git("update-ref", ref, second)
			p.Git("reset", "-q", "--hard", first)
			p.wantStates("APP-1", "main partly "+second, second+" yes")
			p.edit("pool.c", "line 18.", "eighteen").commit("Go on with other work")
			p.wantStates("APP-1", "main partly "+second)
		})
	}
}

func TestALateSecondAttemptIsAPartOfTheFix(t *testing.T) {
	p := newProject(t, "pool.c", "menu.c")
	first := p.fix()
	p.issues = []*issues.Issue{{Key: "APP-1", Resolved: p.Now}, {Key: "APP-2", Resolution: "Fixed"}}
	p.Now = p.Now.AddDate(0, 0, 200)
	second := p.edit("menu.c", "line 3.", "three").commit("APP-1 Really close idle sockets")
	other := p.edit("pool.c", "line 3.", "three").commit("APP-1 Count them too")
	p.wantStates("APP-1", first+" partly "+second, second+" yes "+other, "main yes")
	part := p.edit("menu.c", "line 15.", "fifteen").commit("Widen the menu\n\nPartially fixes APP-2")
	p.wantStates("APP-2", "main partly "+part)
	p.decided = "link APP-2 " + part
	p.wantStates("APP-2", "main yes")
}

func TestAnOldReleaseMayNeverHaveHadTheFault(t *testing.T) {
	p := newProject(t, "pool.c")
	p.work()
	cause := p.edit("pool.c", "line 8.", "line 8.\nkeep_open(s, FOREVER);").commit("Keep sockets open")
	p.edit("pool.c", "line 19.", "nineteen").commit("Go on")
	p.edit("pool.c", "FOREVER", "MAX_IDLE").commit("APP-1 Close idle sockets")
	c := p.checker()
	for revision, want := range map[string]index.Pos{"base": p.place(c, cause), cause: index.None} {
		if got := c.Origin(c.FixOf(p.issue("APP-1")), c.At(p.place(c, revision))); got != want {
			t.Errorf("%s: got %d, want %d", revision, got, want)
		}
	}
}

func TestABloblessCloneGoesByTheRecord(t *testing.T) {
	p := newProject(t, "pool.c", "menu.c")
	p.fix()
	p.work()
	p.edit("pool.c", idle, "").edit("menu.c", "line 2.", "two").commit("Tidy up")
	p.Repo = p.Clone("--filter=blob:none")
	before := p.Git("count-objects", "-v")
	if p.wantStates("APP-1", "HEAD yes"); p.Git("count-objects", "-v") != before {
		t.Error("something was downloaded")
	}
}

func TestAFixOfSeveralCommits(t *testing.T) {
	p := newProject(t, "a.go", "b.go", "old.go")
	first := p.edit("a.go", "line 3.", "three").commit("APP-1 Close idle sockets")
	second := p.edit("b.go", "line 3.", "three").commit("APP-1 Close them on exit too")
	p.branch("half").Do("cherry-pick", first)
	p.branch("adapted").edit("old.go", "line 3.", "3").commit("APP-1 Close idle sockets")
	p.branch("own").edit("old.go", "line 4.", "4").commit("APP-1 Mend the leak in the old pool")
	p.branch("more").Do("cherry-pick", first, second)
	p.edit("old.go", "line 5.", "5").commit("APP-1 Compile with the old pool")
	p.branch("undone").Do("cherry-pick", first, second)
	p.Do("revert", "HEAD")
	p.wantStates("APP-1", "base no", first+" partly", "main yes", "half partly", "adapted unknown", "own unknown", "more yes", "undone partly")
	p.branch("redone").Do("cherry-pick", first)
	p.Do("revert", "HEAD")
	p.edit("old.go", "line 6.", "6").commit("APP-9 Backport APP-1 properly")
	p.wantStates("APP-1", "redone unknown")
	p.wantStates("APP-2", "main unknown")
	p.Git("switch", "-q", "main")
	p.Commit("APP-1 Mend the flaky test", "a_test.go")
	p.Commit("APP-1 Note it", "CHANGES.txt")
	p.issues = []*issues.Issue{{Key: "APP-1", Resolved: p.Now}}
	p.Now = p.Now.AddDate(5, 0, 0)
	p.Commit("APP-1 Do the same for the new pool")
	p.wantStates("APP-1", first+" partly", second+" yes")
}

func TestABackportMayTakeASmallFollowUpAlong(t *testing.T) {
	p := newProject(t, "a.go")
	p.Git("branch", "old")
	var work string
	for i := range 30 {
		work += fmt.Sprintf("\nstep(%d)", i)
	}
	p.edit("a.go", "line 3.", "line 3."+work).commit("APP-1 Tell errors apart")
	p.edit("a.go", "line 15.", "line 15.\nretain()").commit("APP-1 Keep a reference")
	p.Git("switch", "-q", "old")
	part := p.edit("a.go", "line 3.", "line 3."+work).commit("APP-1 Tell errors apart")
	p.Git("switch", "-qc", "older", "old~")
	p.edit("a.go", "line 3.", "line 3."+work).edit("a.go", "line 15.", "line 15.\nretain()").commit("APP-1 Tell errors apart")
	p.wantStates("APP-1", part+" partly", "older yes")
}

func TestAChangeThatALaterOneReplacesIsNotMissed(t *testing.T) {
	p := newProject(t, "pool.c")
	p.edit("pool.c", "line 3.", "wait(1)").commit("APP-1 Wait")
	p.edit("pool.c", "wait(1)", "wait(2)").commit("APP-1 Wait longer")
	p.branch("old").edit("pool.c", "line 3.", "wait(2)").commit("APP-1 Wait longer")
	p.wantStates("APP-1", "old yes")
}

func TestAValueThatIsSetBackIsNoRework(t *testing.T) {
	p := newProject(t, "pool.c", "menu.c")
	p.edit("pool.c", "line 10.", "idle_timeout = 0;").commit("Add a timeout")
	p.edit("pool.c", "= 0;", "= 30;").commit("APP-1 Close idle sockets")
	back := p.edit("pool.c", "= 30;", "= 0;").edit("menu.c", "line 3.", "three").commit("Tidy up")
	p.wantStates("APP-1", "main reverted "+back)
}
