package easylink

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/git-easylink/git-easylink/internal/text/term"
	"github.com/git-easylink/git-easylink/internal/tracker"
	"github.com/git-easylink/git-easylink/issues"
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

var errNoTracker = KindNotReady.errorf("no tracker is set up; run 'git easylink init --jira URL' or 'git easylink init --github OWNER/REPO'")

// Sync pulls new and changed issues from each tracker. With an error it returns the trackers
// that succeeded. What has arrived is kept, and the next sync goes on from there.
func (r *Repository) Sync(ctx context.Context, request SyncRequest) (results []Synced, err error) {
	c := r.begin(ctx)
	defer c.end()
	store, err := c.store()
	if err != nil {
		return nil, err
	}
	pull := func(site tracker.Tracker, projects []string) error {
		tally, err := c.sync(site, projects, store, request.Full)
		if err == nil {
			results = append(results, Synced{site.Name(), tally})
		}
		return err
	}
	sites, err := c.trackers(c.patientPolicy(request.MaxWait))
	switch {
	case err != nil:
		return nil, err
	case sites.jira == nil && sites.gitHub == nil:
		return nil, errNoTracker
	case sites.jira != nil && len(sites.projects) == 0:
		return nil, KindNotReady.errorf("no Jira project is chosen; run 'git easylink init'")
	case sites.jira != nil:
		err = pull(sites.jira, sites.projects)
	}
	if sites.gitHub != nil && c.ctx.Err() == nil {
		if sites.gitHub.Account().Secret == "" && !store.Info().Whole("") {
			c.notify("With no token, GitHub allows about 6,000 issues and pull requests an hour; for more, %s.", sites.gitHub.LoginAdvice())
		}
		err = errors.Join(err, pull(sites.gitHub, []string{""}))
	}
	return results, err
}

func (c *call) sync(site tracker.Tracker, projects []string, store *issues.Store, full bool) (Tally, error) {
	var progress *term.Progress
	tally, err := tracker.Sync(c.ctx, site, store, tracker.SyncOptions{Projects: projects, Full: full,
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
	stored := 0
	for _, project := range projects {
		count := store.Info().Counts[project]
		if stored += count; count == 0 {
			c.notify("%s can be read, but shows no issues.", strings.TrimSpace(site.Name()+" "+project))
		}
	}
	return tallyOf(tally, stored), nil
}
