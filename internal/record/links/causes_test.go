package links

import (
	"fmt"
	"testing"
	"time"

	"github.com/git-easylink/git-easylink/index"
	"github.com/git-easylink/git-easylink/issues"
)

func TestCausesAreKnownFromBothEnds(t *testing.T) {
	p := newProject(t, jira)
	causedBy := []issues.Relation{{Type: "Regression", Key: "APP-1"}}
	p.issues = []*issues.Issue{
		{Key: "APP-1"}, {Key: "APP-2", Related: causedBy, Created: p.Now.Add(48 * time.Hour)}, {Key: "APP-3"}, {Key: "APP-4"},
		{Key: "APP-5", Related: causedBy, Created: p.Now.Add(-48 * time.Hour)}, // older than the fix
	}
	fix := p.Commit("APP-1 Close idle sockets")
	byKey := p.Commit("APP-3 APP-1 breaks old clients")
	byID := p.Commit("APP-4 Keep busy sockets\n\nFixes: " + fix[:12] + ` ("APP-1 Close idle sockets")`)
	bare := p.Commit("Mend a leak introduced in " + fix[:7])
	p.Commit("Use the timer introduced in APP-1")
	set := p.linkSet()
	spell := func(list []Blame) (text string) {
		for _, b := range list {
			if text += " " + string(b.key()); b.Commit != index.None {
				text += "@" + set.History.ID(b.Commit)
			}
		}
		return text
	}
	if got, want := spell(set.EffectsOf(p.issues[0])), fmt.Sprintf(" APP-2 APP-3@%s APP-4@%s @%s", byKey, byID, bare); got != want {
		t.Errorf("APP-1 caused%s, want%s", got, want)
	}
	for i, want := range []string{"", " APP-1@" + fix, " APP-1@" + fix, " APP-1@" + fix, ""} {
		if got := spell(set.CausesOf(p.issues[i])); got != want {
			t.Errorf("%s was caused by%s, want%s", p.issues[i].Key, got, want)
		}
	}
}
