package sites

import (
	"context"
	"errors"
	"fmt"

	"github.com/git-easylink/git-easylink/internal/text/term"
	"github.com/git-easylink/git-easylink/internal/web"
	"github.com/git-easylink/git-easylink/issues"
	"github.com/git-easylink/git-easylink/issues/tracker"
)

// Change is what publishing would do to one issue.
type Change struct {
	Key issues.Key
	tracker.Plan
}

// Plan asks the tracker that has an issue how to make it show what is wanted.
func (s Sites) Plan(ctx context.Context, key issues.Key, wanted tracker.Publication) (Change, error) {
	site := s.Serving(key)
	if site == nil {
		return Change{}, fmt.Errorf("%s: %w is on the trackers that are set up", key, issues.ErrNotFound)
	}
	plan, err := site.Plan(ctx, key, wanted)
	return Change{key, plan}, err
}

// Applied counts the links that were written, and the issues that could not be.
type Applied struct{ Added, Withdrawn, Failed int }

// Apply makes the changes. One locked issue must not hold up the others, but a token that may not write fails on all.
func (c Clone) Apply(changes []Change) (done Applied, err error) {
	const mostInARow = 3
	progress := term.NewProgress(c.Progress, "Publishing", len(changes))
	defer progress.Done()
	inARow := 0
	for _, change := range changes {
		if err := change.Apply(c.Context); err == nil {
			done.Added, done.Withdrawn, inARow = done.Added+len(change.Add), done.Withdrawn+len(change.Withdraw), 0
		} else if inARow++; inARow == mostInARow || c.Context.Err() != nil || errors.Is(err, web.ErrRateLimit) {
			return done, fmt.Errorf("%s: %w. Stopped here; run 'git easylink publish' again to go on", change.Key, err)
		} else {
			c.Notify("%s: %v", change.Key, err)
			done.Failed++
		}
		progress.Add(1)
	}
	return done, nil
}
