package issues

import (
	"context"
	"time"
)

// This file has what the clients of Jira, GitHub and GitLab take and give.

// Account is a credential for a tracker. The zero Account is anonymous.
type Account struct {
	User, Secret string
	IsPassword   bool   // not a token
	Source       string // where it was found, for messages
}

// RetryPolicy says how long a client keeps trying. The zero RetryPolicy tries once.
type RetryPolicy struct {
	Retries  int           // after a failure that may pass
	Patience time.Duration // the longest that one call waits for rate limits
	// OnWait, if set, is told of each wait and returns how long it really is.
	OnWait func(wait time.Duration, rateLimit bool) time.Duration
}

// Pause waits as the policy would between two tries.
func (p RetryPolicy) Pause(ctx context.Context, wait time.Duration) error {
	if p.OnWait != nil {
		wait = p.OnWait(wait, false)
	}
	select {
	case <-ctx.Done():
		return ctx.Err()
	case <-time.After(wait):
		return nil
	}
}

// Page is a part of a tracker's changes.
type Page struct {
	Issues  []*Issue
	Latest  time.Time // the last update on the page, pull requests included
	Highest int       // the highest number on the page, where one that is no issue may still be in use
	Left    int       // issues after this page, or 0 if unknown
	Date    time.Time // the tracker's clock
}

// Commit is a commit to show on an issue.
type Commit struct{ ID, Subject, URL string }

// Publication is the commits that an issue is to show.
type Publication struct {
	Commits []Commit
	// TakenBack is asked of each published commit that is not in Commits, and says whether to withdraw it. If nil, all stay.
	TakenBack func(id string) bool
}

// Plan is what publishing would change on one issue.
type Plan struct {
	Add      []Commit
	Withdraw []string                    // commit ids
	Apply    func(context.Context) error // nil if there is nothing to write
}
