package cli

import (
	"slices"
	"strings"
	"unicode"

	"github.com/git-easylink/git-easylink/easylink"
	"github.com/git-easylink/git-easylink/internal/release"
	"github.com/git-easylink/git-easylink/internal/text/term"
)

// shippingLines says which releases and branches have the fix on record, and which links are lost.
func (p *page) shippingLines(a answer) {
	var lines []string
	if s := a.Shipping; s != nil {
		branches := func(state easylink.FixState) (names []string) {
			for _, b := range s.Branches {
				if b.State == state && !b.Released {
					names = append(names, b.Branch)
				}
			}
			return names
		}
		lines = []string{
			releasedIn("Released in", s.Releases, s.AllFrom),
			listed("Unreleased on", branches(release.Present)),
			listed("Only a part is in", slices.Concat(s.PartlyIn, branches(release.Partly))),
			listed("Reverted in", slices.Concat(s.RevertedIn, branches(release.Reverted))),
			listed("Missing from", branches(release.Absent)),
		}
		lines = slices.DeleteFunc(lines, func(line string) bool { return line == "" })
		for i := range lines {
			lines[i] += "."
		}
	}
	for _, lost := range a.Lost {
		lines = append(lines, lost.Advice)
	}
	if len(lines) > 0 {
		p.WriteString("\n")
	}
	for _, line := range lines {
		p.WriteString(term.Line(line) + "\n")
	}
}

// releasedIn lists the first release of each line. Where many lines have had the fix from their start, it says so by their versions.
func releasedIn(lead string, tags []string, allFrom string) string {
	const fewestSaved = 3
	at := slices.Index(tags, allFrom)
	if at < 0 || len(tags)-at < fewestSaved {
		return listed(lead, tags)
	}
	var versions []string
	for _, tag := range tags[:at+1] {
		versions = append(versions, tag[max(0, strings.IndexFunc(tag, unicode.IsDigit)):])
	}
	switch at {
	case 0:
		return lead + " all from " + versions[0]
	case 1:
		return lead + " " + versions[0] + " and all from " + versions[1]
	}
	return listed(lead, versions[:at]) + ", and all from " + versions[at]
}

// alreadyIn lists what a search found that the user's version has.
func (p *page) alreadyIn(a answer, everyGuess bool) {
	if a.Affects == nil {
		return
	}
	had := answer{&easylink.Answer{Issue: a.Issue, Method: a.Method, Candidates: a.Affects.Candidates, Similar: a.Affects.Similar}}
	guesses, similar := had.Candidates, had.similarWorthShowing(everyGuess)
	if !everyGuess {
		guesses = had.worthShowing()
	}
	if len(guesses)+len(similar) > 0 {
		p.gap()
		p.WriteString(term.Line(a.Affects.Revision) + " has these already:\n")
		p.similarRows(similar)
		p.guesses(guesses)
	}
}
