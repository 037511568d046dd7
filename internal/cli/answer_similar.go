package cli

import (
	"fmt"
	"slices"
	"strings"

	"github.com/git-easylink/git-easylink/easylink"
	"github.com/git-easylink/git-easylink/internal/text/term"
	"github.com/git-easylink/git-easylink/issues"
	"github.com/git-easylink/git-easylink/rank"
)

// An issue is shown as similar from the first of these confidences, and probably is the same fault from the second.
const (
	worthComparing = 0.15
	probablySame   = 0.6
)

func (a answer) isSearch() bool { return a.Issue != nil && a.Issue.Key == "" }

// similarWorthShowing is stricter where the issue's own fix is known.
func (a answer) similarWorthShowing(everyGuess bool) []easylink.SimilarIssue {
	least := worthComparing
	if everyGuess {
		least = 0
	} else if a.Verdict == easylink.VerdictRecorded {
		least = probablySame
	}
	return slices.DeleteFunc(slices.Clone(a.Similar), func(s easylink.SimilarIssue) bool { return s.Confidence < least && !s.SameError })
}

// similarLead says what the likest issue means for the one that was asked about.
func (a answer) similarLead() string {
	first := a.Similar[0]
	key, fixed, probable := term.Line(string(first.Issue)), len(first.Commits) > 0 && !first.Reverted, first.Confidence >= probablySame
	unresolved := a.Issue.Outcome == issues.Open || a.Issue.Outcome == issues.Declined
	switch {
	case first.Confidence < rank.UnsureFrom, !a.isSearch() && (!unresolved || !fixed || a.Verdict == easylink.VerdictRecorded):
		return "Similar issues:"
	case !a.isSearch() && probable:
		return "Probably fixed already, by " + key + ":"
	case !a.isSearch():
		return "Perhaps fixed already, by " + key + ":"
	}
	state := "is closed, with no fix on record"
	switch {
	case first.Reverted:
		state = "had its fix reverted"
	case fixed && first.Outcome == issues.Open:
		state = "has commits on record, but is still open"
	case fixed:
		state = "is fixed"
	case first.Outcome == issues.Open:
		state = "is known and still open"
	case first.Outcome == issues.Declined:
		state = "was closed without a fix"
	case first.Outcome == issues.Unknown:
		state = "has no fix on record"
	}
	if probable {
		return fmt.Sprintf("This looks like %s, which %s:", key, state)
	}
	return fmt.Sprintf("This may be %s, which %s:", key, state)
}

func (p *page) similar(a answer, everyGuess bool) {
	shown := a.similarWorthShowing(everyGuess)
	quoting := slices.DeleteFunc(slices.Clone(shown), func(s easylink.SimilarIssue) bool { return !s.SameError })
	if len(quoting) > 1 { // so naming one of them as the fault would mislead
		p.WriteString("\n" + term.Count(len(quoting), "issue") + " have this error:\n")
		p.similarRows(quoting)
		if shown = slices.DeleteFunc(shown, func(s easylink.SimilarIssue) bool { return s.SameError }); len(shown) > 0 {
			p.WriteString("\nSimilar issues:\n")
		}
	} else if len(shown) > 0 {
		p.WriteString("\n" + a.similarLead() + "\n")
	}
	p.similarRows(shown)
}

func (p *page) similarRows(shown []easylink.SimilarIssue) {
	p.labelWidth = len("100%")
	for _, s := range shown {
		ink := term.Dim
		if s.Confidence >= rank.UnsureFrom {
			ink = term.Bold
		}
		label := ""
		if s.Confidence > 0 {
			label = fmt.Sprintf("%4s", term.Chance(s.Confidence))
		}
		p.row(label, ink, easylink.Match{Issue: s.Issue, Title: s.Title, State: s.State})
		var facts []string
		if len(s.Commits) > 0 {
			facts = append(facts, "fixed by "+someCommits(s.Commits))
		}
		if len(s.Releases) > 0 {
			facts = append(facts, "released in "+strings.Join(s.Releases, ", "))
		}
		if s.Reverted {
			facts = append(facts, "reverted since")
		}
		p.details(facts)
	}
}

// searchLead introduces the commits that a search found.
func (a answer) searchLead(guesses []easylink.Match) string {
	switch known := len(a.Similar) > 0 && a.Similar[0].Confidence >= rank.UnsureFrom; {
	case len(guesses) == 0 && a.Affects != nil:
		return "Nothing that " + term.Line(a.Affects.Revision) + " lacks is much like it."
	case len(a.Candidates) == 0:
		return "No commit matches."
	case len(guesses) == 0:
		return "No commit is much like it; -n 3 shows the nearest."
	case a.Method != rank.Fused:
		return "Best matches:"
	case a.Verdict == rank.Likely:
		return "Likely fix:"
	case a.Verdict == rank.Unsure:
		return "Best matches:"
	case known:
		return "No commit is convincing; the nearest:"
	}
	return "Nothing is much like it; the nearest commits:"
}

// someCommits abbreviates the first few of some ids.
func someCommits(ids []string) string {
	const named = 3
	var short []string
	for _, id := range ids[:min(len(ids), named)] {
		short = append(short, id[:10])
	}
	if len(ids) > named {
		short = append(short, fmt.Sprintf("and %d more", len(ids)-named))
	}
	return strings.Join(short, " ")
}
