package easylink

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/git-easylink/git-easylink/internal/text/term"
	"github.com/git-easylink/git-easylink/issues"
	"github.com/git-easylink/git-easylink/issues/sites"
	"github.com/git-easylink/git-easylink/issues/tracker"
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
	store, err := c.store()
	if err != nil {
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
		tally, failure := c.sync(site, store, request.Full)
		if failure == nil {
			results = append(results, Synced{site.Name(), tally})
		}
		if err = errors.Join(err, failure); c.ctx.Err() != nil {
			break
		}
	}
	return results, err
}

func (c *call) sync(site *sites.Site, store *issues.Store, full bool) (Tally, error) {
	state := store.Info().Syncs[site.Projects[0]]
	if !state.Since.IsZero() && !state.Discussions {
		c.notify("Pulling all issues of %s again, once, for their comments and relations.", site.Name())
	}
	if state.Finished.IsZero() || !state.Discussions {
		c.notifyIfAny(site.Slowness())
	}
	var progress *term.Progress
	tally, err := tracker.Sync(c.ctx, site, store, tracker.SyncOptions{Projects: site.Projects, Full: full,
		Progress: func(arrived, left int) {
			if progress == nil {
				total := arrived + left
				if left == 0 {
					total = -1
				}
				progress = term.NewProgress(c.events(), "Pulling issues", total)
			}
			progress.Add(arrived)
		}})
	progress.Done()
	if kept := tally.Added + tally.Changed; err != nil && kept > 0 {
		return Tally{}, fmt.Errorf("%w. Kept the %s that arrived; run 'git easylink sync' again to go on", err, term.Count(kept, "issue"))
	}
	if err != nil {
		return Tally{}, err
	}
	c.indexIssues(store)
	if c.notifyIfAny(site.Lacks()); site.Lacks() == "" && store.Info().Syncs[site.Projects[0]].LacksComments {
		c.notify("Some issues are stored without their comments, which 'git easylink find' fetches as it needs them; for all, %s.", site.LoginAdvice())
	}
	stored := 0
	for _, project := range site.Projects {
		count := store.Info().Counts[project]
		if stored += count; count == 0 {
			c.notify("%s can be read, but shows no issues.", strings.TrimSpace(site.Name()+" "+project))
		}
	}
	return tallyOf(tally, stored), nil
}
