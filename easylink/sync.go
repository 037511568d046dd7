package easylink

import (
	"context"
	"errors"
	"time"

	"github.com/git-easylink/git-easylink/internal/web"
	"github.com/git-easylink/git-easylink/issues/sites"
)

// SyncRequest shapes a sync.
type SyncRequest struct {
	Full    bool          // pull every issue again, and drop those that the tracker no longer has
	MaxWait time.Duration // the longest rate limit to wait out
}

// Synced is what a sync brought from one tracker.
type Synced struct {
	Tracker string `json:"tracker"`
	Tally
}

var errNoTracker = KindNotReady.errorf("no tracker is set up; run 'git easylink init', if need be with %s", sites.Advice())

// Sync pulls new and changed issues from each tracker. With an error it returns the trackers
// that succeeded. What has arrived is kept, and the next sync goes on from there.
func (r *Repository) Sync(ctx context.Context, request SyncRequest) (results []Synced, err error) {
	c := r.begin(ctx)
	defer c.end(&err)
	if _, err := c.store(); err != nil {
		return nil, err
	}
	trackers, err := c.trackers(c.patientPolicy(request.MaxWait))
	switch {
	case err != nil:
		return nil, err
	case len(trackers) == 0:
		return nil, errNoTracker
	case len(trackers[0].Projects) == 0:
		return nil, KindNotReady.errorf("no Jira project is chosen; run 'git easylink init'")
	}
	for _, site := range trackers {
		tally, failure := c.sync(site, request.Full)
		if failure == nil {
			results = append(results, Synced{site.Name(), tally})
		}
		if err = errors.Join(err, failure); c.ctx.Err() != nil {
			break
		}
	}
	return results, err
}

// sync pulls from one tracker.
func (c *call) sync(site *sites.Site, full bool) (Tally, error) {
	store, err := c.store()
	if err != nil {
		return Tally{}, err
	}
	tally, err := c.cloneWith(store, web.Policy{}).Sync(site, full)
	if err == nil {
		c.indexIssues(store)
	}
	return tally, err
}
