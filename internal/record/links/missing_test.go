package links

import (
	"testing"

	"github.com/git-easylink/git-easylink/issues"
)

func TestABranchLacksASharedFixThatItReverted(t *testing.T) {
	p := newProject(t, jira).withFiles("a.go", "b.go", "c.go")
	silent := p.edit("a.go", "line 3.", "three").commit("APP-1 One")
	worded := p.edit("b.go", "line 3.", "three").commit("APP-2 Two")
	p.edit("c.go", "line 3.", "three").commit("APP-3 Three")
	p.Git("switch", "-qc", "old")
	p.edit("a.go", "three", "line 3.").commit("As it was")
	p.Commit("Give up\n\nThis reverts commit " + worded + ".")
	// The branch has first fewer commits than there are fixes, and then more.
	for range 2 {
		set := p.linkSet()
		h := set.History
		missing := set.MissingFrom(h.Lookup(p.Git("rev-parse", "old")), h.Lookup(p.Git("rev-parse", "main")),
			[]*issues.Issue{{Key: "APP-1"}, {Key: "APP-2"}, {Key: "APP-3"}})
		if len(missing) != 2 || h.ID(missing[0].Commits[0]) != silent || h.ID(missing[1].Commits[0]) != worded {
			t.Fatalf("got %+v", missing)
		}
		p.Commit("Other work")
		p.Commit("More work")
	}
}
