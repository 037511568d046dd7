package notes

import (
	"slices"

	"github.com/git-easylink/git-easylink/index"
	"github.com/git-easylink/git-easylink/internal/record/links"
	"github.com/git-easylink/git-easylink/internal/release"
	"github.com/git-easylink/git-easylink/internal/text/cite"
)

// markSecurity gives an entry the advisories that its commits fix, and reports whether it belongs under Security.
// An id in the subject of a change to the product is enough for that, though it puts no fix on record.
func markSecurity(linkSet *links.Set, entry *Entry) bool {
	named := false
	for _, id := range entry.Commits {
		p := linkSet.History.Lookup(id)
		entry.Advisories, named = append(entry.Advisories, linkSet.FixedAdvisories(p)...), named || namesAdvisory(linkSet.History.Commit(p))
	}
	slices.Sort(entry.Advisories)
	entry.Advisories = slices.Compact(entry.Advisories)
	return named || entry.Advisories != nil
}

func namesAdvisory(c *index.Commit) bool {
	for range cite.Advisories(cite.Subject(c.Message)) {
		return !release.IsAside(c, nil)
	}
	return false
}

var securityTraits = traits{labels: []string{"security"}}
