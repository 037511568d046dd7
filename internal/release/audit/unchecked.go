package audit

import (
	"fmt"
	"maps"
	"slices"

	"github.com/git-easylink/git-easylink/index"
	"github.com/git-easylink/git-easylink/internal/record/decisions"
	"github.com/git-easylink/git-easylink/internal/text/term"
	"github.com/git-easylink/git-easylink/issues"
)

// Unchecked is something that an audit could not tell. A report with any is no clean bill.
type Unchecked struct {
	Reason string `json:"reason"` // not-synced, no-version, no-state, not-guessed, unstored-issues, lost-decision or submodule; later releases may add more
	Detail string `json:"detail"` // what was not checked, in a sentence
	Remedy string `json:"remedy"` // how to have it checked, in a sentence
	Fails  bool   `json:"fails"`
}

// Sentences is the Detail and the Remedy.
func (u Unchecked) Sentences() string { return u.Detail + " " + u.Remedy }

// Why something was not checked.
const (
	notSynced      = "not-synced"
	noState        = "no-state"
	notGuessed     = "not-guessed"
	noVersion      = "no-version"
	unstoredIssues = "unstored-issues"
	lostDecision   = "lost-decision"
	unreadModule   = "submodule"
)

func (a *Audit) addUnchecked(reason, detail, remedy string) {
	a.Unchecked = append(a.Unchecked, Unchecked{reason, detail, remedy, a.rules.FailUnchecked})
	a.Fails = a.Fails || a.rules.FailUnchecked
}

func (a *Audit) listUnchecked() {
	if err := a.scope.SyncErr; err != nil {
		a.addUnchecked(notSynced, fmt.Sprintf("The issues could not be synced, so the tracker may have more: %v.", err),
			"Mend that, or give --no-sync to accept the stored issues as they are.")
	}
	if len(a.stateless) > 0 {
		a.addUnchecked(noState, fmt.Sprintf("It is not known whether these issues are resolved: %s.", nameSome(a.stateless)),
			"Import them again with their status or resolution.")
	}
	if u := a.scope.unmatched; u != nil {
		a.addUnchecked(u.Reason, u.Detail, u.Remedy)
	}
	a.listUnstored()
	for _, s := range a.scope.unread {
		if !a.rules.Paths.coverFolder(s.path) {
			a.addUnchecked(unreadModule, fmt.Sprintf("The submodule %s %s, so the fixes in it were not checked.", s.path, s.why),
				s.remedy+", or leave it out with --ignore-path.")
		}
	}
	if lost := a.linkSet.Lost(); len(lost) > 0 {
		remedy := "Fetch their branches, or unlink them."
		if successor := a.linkSet.Successor(lost[0]); successor != index.None {
			remedy = fmt.Sprintf("%.10s seems to have taken the place of %.10s: decide on it anew, and unlink the old one.", a.History.ID(successor), lost[0].Commit)
		}
		a.addUnchecked(lostDecision, fmt.Sprintf("%s names commits that this clone lacks, on %s, so those decisions are lost.", decisions.Name, lineNumbers(lost)), remedy)
	}
}

// isPartial reports a store that may lack issues which the tracker had when it was read.
func (a *Audit) isPartial() bool {
	info, syntax := a.linkSet.Store.Info(), a.linkSet.Syntax
	return syntax.Numbers && !info.Whole("") || slices.ContainsFunc(syntax.Projects, func(project string) bool { return !info.Whole(project) })
}

func (a *Audit) listUnstored() {
	const sync = "Run 'git easylink sync'"
	count, keys := term.Count(len(a.unstored), "cited key"), ""
	if len(a.unstored) > 0 {
		keys = "; it lacks " + nameSome(slices.SortedFunc(maps.Keys(a.unstored), issues.Key.Compare))
	}
	switch partial := a.isPartial(); {
	case partial && a.linkSet.Store.Info().Imported.IsZero():
		a.addUnchecked(unstoredIssues, fmt.Sprintf("A sync has not finished, so the issues are partial, and lack %s.", count), sync+".")
	case partial && keys != "":
		a.addUnchecked(unstoredIssues, fmt.Sprintf("The imported issues are partial: %s not imported, and not checked.", count), "Import a fuller export"+keys+".")
	case keys != "":
		a.addUnchecked(unstoredIssues, fmt.Sprintf("The issues lack %s from commits made since the last sync.", count), sync+".")
	}
}
