package cli

import (
	"fmt"
	"slices"
	"strings"

	"github.com/git-easylink/git-easylink/easylink"
	"github.com/git-easylink/git-easylink/internal/release"
	"github.com/git-easylink/git-easylink/internal/text/term"
)

// advisoryFacts follows the heading with an advisory's other ids, and the releases that have its fix.
func (p *page) advisoryFacts(a answer) {
	if a.Advisory == nil {
		return
	}
	facts := []string{listed("also", strings.Fields(strings.Trim(fmt.Sprint(a.Advisory.Aliases), "[]"))), listed("fixed in", a.Advisory.FixedIn)}
	if a.Advisory.PointsTo != "" && a.Verdict != easylink.VerdictRecorded {
		facts = append(facts, "the commits that name it point to "+a.Advisory.PointsTo)
	}
	if line := joinFilled(facts, " · "); line != "" {
		p.WriteString(term.Line(line) + "\n")
	}
}

// namings lists the commits that have an advisory's id, but for the guesses that were shown.
func (p *page) namings(a answer, shown []easylink.Match) {
	const most = 5
	if a.Advisory == nil || a.Verdict == easylink.VerdictRecorded {
		return
	}
	count := 0
	for _, m := range a.Advisory.NamedBy {
		if slices.ContainsFunc(shown, func(guess easylink.Match) bool { return guess.Change == m.Change }) || count == most {
			continue
		}
		if count++; count == 1 {
			p.gap()
			p.WriteString("Also named by:\n")
		}
		p.labelWidth = 0
		p.row("", term.Dim, m)
		p.details(append(m.Reasons, shipping(m)...))
	}
}

// guessedFact words the guess beside an unknown state, or is "".
func guessedFact(fix release.ContainedFix) string {
	if fix.Guess == nil {
		return ""
	}
	has := "lacks"
	if fix.Guess.InRevision {
		has = "has"
	}
	return fmt.Sprintf("%s %.10s, a guess (%s)", has, fix.Guess.Commit, term.Chance(fix.Guess.Confidence))
}

// advisoriesSummary counts the four answers.
func advisoriesSummary(result *easylink.Containment) string {
	var has, lacks, never, unknown int
	for _, fix := range result.Issues {
		switch {
		case fix.State == release.Present:
			has++
		case fix.State == release.Unknown:
			unknown++
		case fix.Origin != "":
			never++
		default:
			lacks++
		}
	}
	return fmt.Sprintf("\nOf %s, %s has the fix for %d, lacks it for %d, and never had the code of %d; %d cannot be told.\n",
		term.Count(len(result.Issues), "advisory"), term.Line(result.Revision), has, lacks, never, unknown)
}
