package easylink

import "github.com/git-easylink/git-easylink/internal/release/catalog"

// releaseTags returns the patterns that name the release tags, or none if they are to be guessed.
func (c *call) releaseTags() []string { return c.repo.ConfigAll("easylink.releaseTags") }

// releases returns the release tags and branches of the call's history.
func (c *call) releases() (*catalog.Catalog, error) {
	history, err := c.history()
	if err != nil {
		return nil, err
	}
	return c.owner.catalogs.get(c, source[*catalog.Catalog]{
		key:  history,
		open: func() (*catalog.Catalog, error) { return catalog.New(history, c.releaseTags()), nil },
	})
}
