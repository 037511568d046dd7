package easylink

import (
	"context"
	"iter"
	"time"

	"github.com/git-easylink/git-easylink/issues"
)

// issue returns the issue that the user named, from the tracker if the store lacks it or its links.
func (c *call) issue(name string) (*issues.Issue, error) {
	syntax, err := c.syntax()
	if err != nil {
		return nil, err
	}
	key, err := syntax.Parse(name)
	if err != nil {
		return nil, KindNotFound.mark(err)
	}
	store, err := c.store()
	if err != nil {
		return nil, err
	}
	return c.cloneWith(store, quickPolicy).Issue(key, syntax)
}

// fetchLinks gives issues the links that their tracker knows, in place. If the tracker fails, it says so and leaves the rest as stored.
func (c *call) fetchLinks(list []*issues.Issue) error {
	store, err := c.store()
	if err != nil {
		return err
	}
	return c.cloneWith(store, c.patientPolicy(2*time.Minute)).FetchLinks(list)
}

// Issues yields the stored issues, without their bodies.
func (r *Repository) Issues(ctx context.Context) iter.Seq2[*issues.Issue, error] {
	return func(yield func(*issues.Issue, error) bool) {
		c := r.begin(ctx)
		store, err := c.store()
		defer c.end(&err)
		if err != nil {
			yield(nil, err)
			return
		}
		store.All()(yield)
	}
}
