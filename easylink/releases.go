package easylink

import (
	"fmt"
	"path"
	"strings"

	"github.com/git-easylink/git-easylink/index"
	"github.com/git-easylink/git-easylink/internal/record/links"
	"github.com/git-easylink/git-easylink/internal/release"
	"github.com/git-easylink/git-easylink/internal/release/catalog"
	"github.com/git-easylink/git-easylink/issues"
)

// releaseTags returns the patterns that name the release tags, or none if they are to be guessed.
func (s *settings) releaseTags() (patterns []string, err error) {
	for _, value := range s.adding("releaseTags") {
		for pattern := range strings.FieldsSeq(value) {
			if _, err := path.Match(pattern, ""); err != nil {
				return nil, fmt.Errorf("%s: %q is no pattern; write it as for git tag --list, such as v*", s.source("", "releaseTags"), pattern)
			}
			patterns = append(patterns, pattern)
		}
	}
	return patterns, nil
}

// releaseTags is for what must work whatever the settings, as a hook must. Where releases are shown, a fault is reported.
func (c *call) releaseTags() []string {
	s, _ := c.settings()
	patterns, _ := s.releaseTags()
	return patterns
}

// releases returns the release tags and branches of the call's history.
func (c *call) releases() (*catalog.Catalog, error) {
	history, err := c.history()
	if err != nil {
		return nil, err
	}
	s, err := c.settings()
	if err != nil {
		return nil, err
	}
	patterns, err := s.releaseTags()
	if err != nil {
		return nil, err
	}
	for _, sentence := range s.assumed() {
		c.toldOfTeam.Do(func() { c.notify("%s", sentence) })
	}
	return c.owner.catalogs.get(c, source[*catalog.Catalog]{
		key: history,
		open: func() (*catalog.Catalog, error) {
			c.warnIfNoTagMatches(history, s, patterns)
			return catalog.New(history, patterns), nil
		},
	})
}

// warnIfNoTagMatches gives no error, since the first release of that name may be still to come.
func (c *call) warnIfNoTagMatches(history *index.History, s *settings, patterns []string) {
	if len(patterns) == 0 {
		return
	}
	if tags := history.Tags(); len(tags) > 0 && len(catalog.New(history, patterns).All) == 0 {
		c.notify("%s (%s) matches no tag, so nothing counts as released. The newest tag is %s; mend the pattern, or unset it.",
			s.source("", "releaseTags"), strings.Join(patterns, " "), tags[len(tags)-1].Name)
	}
}

// checker tells what the revisions of the call's history have, by the record as it is now.
func (c *call) checker() (*release.Checker, error) {
	linkSet, err := c.linkSet()
	if err != nil {
		return nil, err
	}
	return c.checkerOf(linkSet)
}

func (c *call) checkerOf(linkSet *links.Set) (*release.Checker, error) {
	releases, err := c.releases()
	return release.NewChecker(linkSet, releases), err
}

// Shipping is where a fix that is on record has got to.
type Shipping = release.Shipping

// shipping returns an issue's fix, and where that has got to. It reads the tags only if there is a fix to look for.
func (c *call) shipping(linkSet *links.Set, issue *issues.Issue) (release.Fix, *Shipping, error) {
	fix := release.NewChecker(linkSet, nil).FixOf(issue)
	if len(fix.Changes) == 0 {
		return fix, &Shipping{Releases: []string{}}, nil
	}
	checker, err := c.checkerOf(linkSet)
	if err != nil {
		return fix, nil, err
	}
	return fix, checker.Shipping(fix), nil
}
