package osv

import (
	"regexp"
	"strings"

	"github.com/git-easylink/git-easylink/internal/text/cite"
	"github.com/git-easylink/git-easylink/issues"
	"github.com/git-easylink/git-easylink/issues/tracker"
)

// commitAddress matches a commit's page on the forges, and on cgit, gitweb, Gitiles and git.kernel.org.
var commitAddress = regexp.MustCompile(`(?:/commits?/|/commit/?\?(?:.*[;&])?id=|/\+/|[;?&]h=|/(?:stable/c|linus)/)([0-9a-f]{7,64})(?:$|[^0-9a-z])`)

// links returns the commits and pull requests that a record names. The clone settles whether a commit is ours.
func (r *Record) links(project Project, ours []affected) []issues.Link {
	var links tracker.Links
	addReferences := func(kind, source string) {
		for _, reference := range r.References {
			if link, ok := project.linkAt(reference.URL); ok && strings.EqualFold(reference.Type, kind) {
				link.Fixes, link.Source = true, source
				links.Add(link)
			}
		}
	}
	addReferences("FIX", issues.FromAdvisoryFix)
	for _, entry := range ours {
		for _, id := range entry.fixedCommits() {
			if cite.IsID(id) {
				links.Add(issues.Link{Commit: id, Fixes: true, Source: issues.FromAdvisoryRange})
			}
		}
	}
	// GitHub's database gives all its fixes this type.
	addReferences("WEB", issues.FromAdvisoryPage)
	return links.List
}

func isStatedFix(link issues.Link) bool { return link.Source != issues.FromAdvisoryPage }

func (p Project) linkAt(address string) (issues.Link, bool) {
	if m := commitAddress.FindStringSubmatch(strings.ToLower(address)); m != nil {
		return issues.Link{Commit: m[1]}, true
	}
	for ref := range cite.Scan(address) {
		if ref.Pull && ref.Repository != "" && cite.IsRepository(ref.Repository, p.Repository) {
			return issues.Link{Pull: ref.Number}, true
		}
	}
	return issues.Link{}, false
}
