package audit

import (
	"fmt"
	"maps"
	"slices"
	"time"

	"github.com/git-easylink/git-easylink/index"
	"github.com/git-easylink/git-easylink/internal/git"
	"github.com/git-easylink/git-easylink/internal/record/decisions"
	"github.com/git-easylink/git-easylink/internal/text/term"
	"github.com/git-easylink/git-easylink/issues"
)

// staleAfter is the age at which stored issues are flagged, even if no commit is newer.
const staleAfter = 7 * 24 * time.Hour

// warn says why the audit may be out of date.
func (a *Audit) warn() {
	info := a.linkSet.Store.Info()
	say := func(format string, args ...any) { a.Warnings = append(a.Warnings, fmt.Sprintf(format, args...)) }
	if a.isPartial() && !info.Imported.IsZero() && len(a.unstored) == 0 {
		say("The issues were imported, so they may be partial.")
	}

	fresh, how, remedy := info.Imported, "imported", "import a new export"
	for _, sync := range info.Syncs {
		if !sync.Finished.IsZero() && (how == "imported" || sync.Finished.Before(fresh)) {
			fresh, how, remedy = sync.Finished, "last synced", "run 'git easylink sync'"
		}
	}
	if time.Since(fresh) > staleAfter || a.scope.end != index.None && a.History.Time(a.scope.end) > fresh.Unix() {
		say("The issues may be stale: they were %s on %s; %s.", how, fresh.UTC().Format("2006-01-02 at 15:04 UTC"), remedy)
	}

	if disputed := a.linkSet.Disputed(); len(disputed) > 0 {
		say("%s both links and rejects a pair, on %s; the rejection holds.", decisions.Name, lineNumbers(disputed))
	}
	a.warnOfCutMessages()
}

// warnOfCutMessages names the range's commits whose message is past a limit, and so may have lost a key.
func (a *Audit) warnOfCutMessages() {
	const trimmed = 100 // the white space that a cut message may have lost from its ends
	var cut []string
	for p := range index.Pos(a.History.Len()) {
		if a.scope.open == nil && !a.scope.unlinked && a.inRange(p) {
			if message := a.History.Commit(p).Message; len(message) > git.MaxMessage-trimmed || issues.HasTooManyReferences(message) {
				cut = append(cut, a.History.ID(p)[:10])
			}
		}
	}
	if cut != nil {
		a.Warnings = append(a.Warnings, fmt.Sprintf("The message of %s is too long to be read whole; record the keys that were missed with git easylink link.", nameSome(cut)))
	}
}

// warnOfContents says what the notes of a release may lack.
func (a *Audit) warnOfContents() {
	a.listUnchecked()
	a.warnOfCutMessages()
	for _, u := range a.Unchecked {
		if u.Reason == unreadModule || u.Reason == lostDecision {
			a.Warnings = append(a.Warnings, u.Sentences())
		}
	}
	if len(a.unstored) > 0 {
		a.Warnings = append(a.Warnings, fmt.Sprintf("The stored issues lack %s, for which a commit's subject stands in; sync, or import them.",
			term.Count(len(a.unstored), "cited key")))
	}
	var withdrawn, partial []issues.Key
	for _, key := range slices.SortedFunc(maps.Keys(a.fixStates), issues.Key.Compare) {
		if f := a.fixStates[key]; f.wasInStart && !f.inEffect() {
			withdrawn = append(withdrawn, key)
		} else if _, commits := a.partlyOf(a.issue(key), *f, true); len(f.shipped) > 0 && commits != nil && a.issue(key).Outcome() != issues.Open {
			partial = append(partial, key)
		}
	}
	if len(withdrawn) > 0 {
		a.Warnings = append(a.Warnings, fmt.Sprintf("The release takes back what had shipped for %s; its users may want to know.", nameSome(withdrawn)))
	}
	if len(partial) > 0 {
		a.Warnings = append(a.Warnings, fmt.Sprintf("The release has only a part of the fix of %s; git easylink contains says what it lacks.", nameSome(partial)))
	}
}

func lineNumbers(list []decisions.Decision) string {
	var numbers []string
	for _, d := range list {
		numbers = append(numbers, fmt.Sprint(d.Line))
	}
	if len(list) == 1 {
		return "line " + numbers[0]
	}
	return "lines " + nameSome(numbers)
}
