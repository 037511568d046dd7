package easylink

import (
	"context"

	"github.com/git-easylink/git-easylink/internal/record/suggest"
)

// Suggest adds the open issues that fit a commit in the making to git's comments in its message file.
// Where comments could end up in the commit, or nothing fits, it leaves the file alone.
func (r *Repository) Suggest(ctx context.Context, messageFile string) (err error) {
	c := r.begin(ctx)
	defer c.end(&err)
	syntax, err := c.syntax()
	if err != nil {
		return err
	}
	store, err := c.store()
	if err != nil {
		return err
	}
	return suggest.Annotate(ctx, c.repo, store, syntax, messageFile)
}
