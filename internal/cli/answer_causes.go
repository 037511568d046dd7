package cli

import (
	"cmp"
	"fmt"

	"github.com/git-easylink/git-easylink/easylink"
	"github.com/git-easylink/git-easylink/internal/text/term"
)

// causes says what brought the issue about, and warns of what its fix did.
func (p *page) causes(a answer) {
	list := func(heading string, ink term.Ink, entries []easylink.Match, commitVerb string) {
		if len(entries) == 0 {
			return
		}
		p.gap()
		p.WriteString(p.style.Paint(ink, heading) + "\n")
		p.labelWidth = 0
		for _, e := range entries {
			shown, phrases := e, []string{"from " + e.Source}
			if e.Issue != "" && e.CommitInfo != nil {
				shown.CommitInfo, shown.Title = nil, cmp.Or(e.Title, e.Headline)
				phrases = append(phrases, fmt.Sprintf("%s %.10s", commitVerb, e.Commit))
			}
			if e.CommitInfo != nil && e.Release != "" {
				phrases = append(phrases, "first released in "+e.Release)
			}
			p.row("", term.Plain, shown)
			p.details(phrases)
		}
	}
	list("Caused by:", term.Plain, a.CausedBy, "came with")
	list("Warning: this fix caused another fault:", term.Red, a.Caused, "fixed by")
}
