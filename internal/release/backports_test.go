package release

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/git-easylink/git-easylink/issues"
)

// wantPicks checks the commits that main has for the bugs, and a branch needs.
func (p *project) wantPicks(branch string, want ...string) {
	p.t.Helper()
	c := p.checker()
	b := must(c.Backports(p.t.Context(), BackportsRequest{Types: []string{"bug"}}, p.place(c, branch), p.place(c, "main"), func(*issues.Issue) bool { return false }))
	var got []string
	for _, fix := range b.Missing {
		got = append(got, fix.Commits...)
	}
	if !slices.Equal(got, want) {
		p.t.Errorf("got %+v, want %s", b.Missing, want)
	}
}

func (p *project) bugs(keys ...issues.Key) {
	for _, key := range keys {
		p.issues = append(p.issues, &issues.Issue{Key: key, Type: "Bug", Resolution: "Fixed"})
	}
}

func TestABranchLacksASharedFixThatItHasLost(t *testing.T) {
	p := newProject(t, "a.go", "b.go", "pool.c")
	p.bugs("APP-1", "APP-2", "APP-3", "APP-4")
	stale := p.fix()
	silent, worded := p.edit("a.go", "line 3.", "three").commit("APP-2 Two"), p.Commit("APP-3 Three")
	p.edit("b.go", "line 3.", "three").commit("APP-4 Four")
	p.Git("switch", "-qc", "old")
	p.edit("a.go", "three", "line 3.").commit("As it was")
	p.Commit("Give up\n\nThis reverts commit " + worded + ".")
	p.work()
	p.edit("pool.c", idle, "").edit("b.go", "line 15.", "fifteen").commit("Tidy up")
	p.wantPicks("old", stale, silent, worded)
}

func TestAPickedFixNeedsItsFollowUps(t *testing.T) {
	p := newProject(t, "pool.c", "menu.c", "README")
	p.bugs("APP-1", "APP-2")
	shared := p.edit("menu.c", "line 3.", "three").commit("APP-2 Widen the menu")
	p.Git("branch", "old")
	fix := p.fix()
	mend := p.edit("pool.c", "MAX_IDLE", "MAX_IDLE + 1").commit("Wait a second more\n\nFixes: " + fix[:12] + ` ("APP-1 Close idle sockets")`)
	other := p.edit("menu.c", "line 15.", "fifteen").commit("Centre it\n\nFixes: " + shared[:12])
	p.edit("README", "line 3.", "three").commit("APP-1 Explain it")
	p.Git("switch", "-q", "old")
	p.Do("cherry-pick", fix)
	p.wantPicks("old", mend, other)
	p.Do("cherry-pick", mend, other)
	p.wantPicks("old")
}

func TestAFilterThatNoIssueHasIsAnError(t *testing.T) {
	p := newProject(t, "pool.c")
	p.bugs("APP-1")
	c := p.checker()
	if _, err := c.Backports(t.Context(), BackportsRequest{Types: []string{"Bug", "Bgu"}}, 0, 0, nil); !strings.Contains(fmt.Sprint(err), `"Bgu"; some have Bug`) {
		t.Error(err)
	}
}
