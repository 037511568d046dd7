package audit

import (
	"slices"
	"testing"
)

const check = "\nif (idle_seconds(s) > MAX_IDLE)\nclose_socket(s);"

func (p *project) edited(message string, fileOldNew ...string) string {
	for edit := range slices.Chunk(fileOldNew, 3) {
		p.Edit(edit[0], edit[1], edit[2])
	}
	return p.Do("commit", "-qm", message)
}

func TestAnOldFixWhoseLinesAreTakenOutIsReverted(t *testing.T) {
	p := newProject(t)
	p.fixed("APP-1", "1.1")
	p.fixed("APP-2", "1.2")
	p.edited("Add the files", "pool.c", "", "", "menu.c", "", "")
	fix := p.edited("APP-1 Close idle sockets", "pool.c", "line 10.", "line 10."+check)
	p.Git("mv", "pool.c", "sockets.c")
	p.edited("Rename it")
	p.release("v1.1")
	other := p.edited("APP-2 Widen the menu", "sockets.c", check, "", "menu.c", "line 3.", "three")
	p.release("v1.2")
	p.want("v1.2", "shipped APP-2 "+other, "reverted APP-1 "+fix+" "+other)
}

func TestAHotfixIsLostOnlyIfTheNextReleaseCouldUseIt(t *testing.T) {
	p := newProject(t)
	p.fixed("APP-1", "1.1.1")
	p.fixed("APP-2", "1.1.1")
	p.fixed("APP-3", "1.1.1")
	p.fixed("APP-4", "1.2")
	p.edited("Add the files", "pool.c", "", "", "menu.c", "", "", "old.c", "", "")
	p.release("v1.1")
	p.Git("switch", "-qc", "1.1.x")
	lost, bare := p.edited("APP-1 Close idle sockets", "pool.c", "line 10.", "line 10."+check), p.edited("Mend the menu", "menu.c", "line 15.", "fifteen")
	p.edited("APP-2 Mend the old reader", "old.c", "line 3.", "three")
	picked := p.edited("APP-3 Widen the menu", "menu.c", "line 3.", "three")
	p.release("v1.1.1")
	p.Git("switch", "-q", "main")
	p.Git("rm", "-q", "old.c")
	drop, pick := p.edited("APP-4 Drop the old reader"), p.Do("cherry-pick", picked)
	p.release("v1.2")
	p.want("v1.2", "lost APP-1 "+lost, "lost "+bare, "earlier APP-3 "+pick, "shipped APP-4 "+drop)
}

func TestAHotfixThatItsMergeLeftOutIsLost(t *testing.T) {
	p := newProject(t)
	p.fixed("APP-1", "1.1.1")
	p.fixed("APP-2", "1.2")
	p.edited("Add the files", "pool.c", "", "", "menu.c", "", "")
	p.release("v1.1")
	p.Git("switch", "-qc", "1.1.x")
	lost := p.edited("APP-1 Close idle sockets", "pool.c", "line 10.", "line 10."+check)
	p.release("v1.1.1")
	p.Git("switch", "-q", "main")
	p.Do("merge", "--no-ff", "-s", "ours", "-m", "Merge 1.1.x", "1.1.x")
	other := p.edited("APP-2 Widen the menu", "menu.c", "line 3.", "three")
	p.release("v1.2")
	p.want("v1.2", "lost APP-1 "+lost, "shipped APP-2 "+other)
}

func TestWorkAfterTheReleaseAndTheResolutionIsNoFinding(t *testing.T) {
	p := newProject(t)
	one, two := p.Commit("APP-1 Fix"), p.Commit("APP-2 Fix")
	p.fixed("APP-1", "1.1").Resolved, p.fixed("APP-2", "1.1").Resolved = p.Now, p.Now
	p.release("v1.1")
	p.Commit("APP-1 Fix another case")
	again := p.Commit("APP-2 Really fix it")
	p.want("v1.1", "shipped APP-1 "+one, "shipped APP-2 "+two, "partly APP-2 "+again)
}

func TestAnIssueWithNoStateIsUnchecked(t *testing.T) {
	p := newProject(t)
	p.issue("APP-1", "", "1.1").Status = ""
	fix := p.Commit("APP-1 Fix")
	p.release("v1.1")
	wantIn(t, p.want("v1.1", "shipped APP-1 "+fix).Unchecked, "whether these issues are resolved: APP-1")
	wantIn(t, p.want("").Unchecked, noState)
}

func TestWhatBelongsToAnotherBranchIsNoFinding(t *testing.T) {
	p := newProject(t)
	p.fixed("APP-1", "1.1.1")
	p.fixed("APP-2", "1.1.1")
	p.fixed("APP-3").Title = "Backport APP-1 to 1.0"
	p.Git("branch", "1.0.x")
	p.release("v1.1")
	p.Git("branch", "1.1.x")
	fix := p.Commit("APP-1 Fix")
	p.Git("switch", "-q", "--orphan", "website")
	p.Commit("APP-2 Mend the download page")
	p.Git("switch", "-q", "1.0.x")
	p.Do("cherry-pick", fix)
	p.Git("commit", "--amend", "-m", "APP-1 Fix\n\nFixes APP-3")
	p.Git("switch", "-q", "1.1.x")
	pick := p.Do("cherry-pick", fix)
	p.release("v1.1.1")
	wantIn(t, p.want("v1.1.1", "shipped APP-1 "+pick).Siblings, "website")
}
