package audit

import (
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/git-easylink/git-easylink/index"
	"github.com/git-easylink/git-easylink/internal/record/decisions"
	"github.com/git-easylink/git-easylink/internal/text/term"
	"github.com/git-easylink/git-easylink/issues"
)

// staleAfter is the age at which stored issues are flagged, even if no commit is newer.
const staleAfter = 7 * 24 * time.Hour

// Ready refuses a store on which an audit would be all false findings.
func Ready(info issues.Info) error {
	switch {
	case !info.Synced().IsZero() || !info.Imported.IsZero() && info.Count() > 0:
		return nil
	case len(info.Syncs) > 0:
		return errors.New("the first sync has not finished, so the audit cannot be trusted; run 'git easylink sync'")
	}
	return errors.New("the issues were never synced, so there is nothing to audit against; " +
		"run 'git easylink init' and 'git easylink sync', or 'git easylink import FILE'")
}

// warn says what the audit could not see.
func (a *auditor) warn() {
	info := a.linkSet.Store.Info()
	say := func(format string, args ...any) { a.Warnings = append(a.Warnings, fmt.Sprintf(format, args...)) }
	projects := slices.Clone(a.linkSet.Syntax.Projects)
	if a.linkSet.Syntax.Numbers {
		projects = append(projects, "")
	}
	partial := slices.ContainsFunc(projects, func(project string) bool { return !info.Whole(project) })
	unstored := term.Count(a.Totals.Unstored, "cited key")
	switch {
	case partial && info.Imported.IsZero():
		say("A sync has not finished, so the issues are partial, and lack %s; run 'git easylink sync'.", unstored)
	case partial && a.Totals.Unstored > 0:
		say("The imported issues are partial: %s not imported, and not checked.", unstored)
	case partial:
		say("The issues were imported, so they may be partial.")
	case a.Totals.Unstored > 0:
		say("The issues lack %s from commits made since the last sync.", unstored)
	}

	fresh, how, remedy := info.Imported, "imported", "import a new export"
	for _, sync := range info.Syncs {
		if !sync.Finished.IsZero() && (how == "imported" || sync.Finished.Before(fresh)) {
			fresh, how, remedy = sync.Finished, "last synced", "run 'git easylink sync'"
		}
	}
	if time.Since(fresh) > staleAfter || a.end != index.None && a.history.Time(a.end) > fresh.Unix() {
		say("The issues may be stale: they were %s on %s; %s.", how, fresh.UTC().Format("2006-01-02 at 15:04 UTC"), remedy)
	}

	if lost := a.linkSet.Lost(); len(lost) > 0 {
		say("%s names commits that this clone lacks, on %s; fetch their branches, or unlink them.", decisions.Name, lineNumbers(lost))
	}
	if disputed := a.linkSet.Disputed(); len(disputed) > 0 {
		say("%s both links and rejects a pair, on %s; the rejection holds.", decisions.Name, lineNumbers(disputed))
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
