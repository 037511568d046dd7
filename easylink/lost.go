package easylink

import (
	"fmt"
	"strings"

	"github.com/git-easylink/git-easylink/index"
	"github.com/git-easylink/git-easylink/internal/record/decisions"
	"github.com/git-easylink/git-easylink/internal/record/links"
	"github.com/git-easylink/git-easylink/issues"
)

// LostDecision is a line of the DecisionsFile whose commit this clone has in no form, as after a squash.
type LostDecision struct {
	Line      int        `json:"line"`
	Issue     issues.Key `json:"issue,omitempty"`
	Commit    string     `json:"commit"`              // as the line has it
	Successor string     `json:"successor,omitempty"` // a guess at the commit that took its place
	Advice    string     `json:"advice"`              // sentences that say so, and what to run
}

// mostSuccessors bounds the search, since a clone of one branch lacks the commits of all the others.
const mostSuccessors = 20

func lostLinks(linkSet *links.Set, lost []decisions.Decision) (list []LostDecision) {
	for i, d := range lost {
		entry, remedy := LostDecision{Line: d.Line, Issue: d.Issue, Commit: d.Commit}, "Fetch its branch, or unlink it."
		name := strings.TrimSpace(string(d.Verb) + " " + strings.TrimPrefix(string(d.Issue), "#"))
		if i < mostSuccessors {
			if p := linkSet.Successor(d); p != index.None {
				entry.Successor = linkSet.History.ID(p)
				remedy = fmt.Sprintf("If %.10s took its place, run git easylink %s %.10[1]s.", entry.Successor, name)
			}
		}
		entry.Advice = fmt.Sprintf("%q on line %d of %s is lost: its commit is gone. %s", d.Summary(), d.Line, decisions.Name, remedy)
		list = append(list, entry)
	}
	return list
}

// lostDecisions is for Status, and so writes nothing. What fails here is shown as another part's problem.
func (c *call) lostDecisions() []LostDecision {
	history, err := index.Open(c.ctx, c.repo.Location, index.Options{ReadOnly: true})
	if err != nil {
		return nil
	}
	defer history.Close()
	syntax, _ := c.syntax()
	file, err := decisions.Read(c.ctx, c.repo, syntax)
	if err != nil {
		return nil
	}
	linkSet := (&links.Set{History: history, Syntax: syntax, Decisions: file.Decisions()}).WithPatches(c.ctx, c.repo)
	return lostLinks(linkSet, linkSet.Lost())
}
