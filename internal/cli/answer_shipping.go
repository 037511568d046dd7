package cli

import (
	"slices"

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
			listed("Released in", s.Releases),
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
