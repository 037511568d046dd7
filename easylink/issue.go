package easylink

import (
	"context"
	"errors"
	"fmt"
	"iter"
	"slices"
	"time"

	"github.com/git-easylink/git-easylink/internal/text/term"
	"github.com/git-easylink/git-easylink/internal/tracker"
	"github.com/git-easylink/git-easylink/issues"
)

// How long a question waits for the tracker, with and without a stored copy to fall back on.
const (
	refreshTimeout = 5 * time.Second
	fetchTimeout   = 20 * time.Second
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
	stored, err := store.Get(key)
	if err != nil && !errors.Is(err, issues.ErrNotFound) {
		return nil, err
	}
	sites, err := c.trackers(quickPolicy)
	if err != nil {
		return nil, err
	}
	switch site := sites.serving(key); {
	case stored == nil && site == nil:
		return nil, c.notStored(key, syntax)
	case stored == nil:
		return c.fetchLacking(site, key)
	case c.needsFetch(sites, stored):
		return c.refresh(site, stored), nil
	}
	return stored, nil
}

func (c *call) notStored(key issues.Key, syntax issues.Syntax) error {
	advice := "run 'git easylink init' to reach a tracker, or 'git easylink import FILE' to read an export"
	if project := key.Project(); project != "" && len(syntax.Projects) > 0 && !slices.Contains(syntax.Projects, project) {
		advice = fmt.Sprintf("the projects here are %v; %s", syntax.Projects, advice)
	}
	return fmt.Errorf("%s: %w is stored; %s", key, issues.ErrNotFound, advice)
}

// needsFetch reports whether the tracker should be asked about a stored issue.
func (c *call) needsFetch(sites trackers, issue *issues.Issue) bool {
	// An import is looked up online only where the user has set a tracker up.
	if sites.serving(issue.Key) == nil || issue.Fetched.IsZero() && sites.implied {
		return false
	}
	return !issue.LinksFetched || c.isDoubtful(issue)
}

// isDoubtful spots a copy that is likely out of date. An open issue that someone asks about may well have been closed.
func (c *call) isDoubtful(issue *issues.Issue) bool {
	return issue.Fetched.IsZero() || issue.Outcome() == issues.Open && time.Since(c.confirmed(issue)) > time.Hour
}

// confirmed is when the tracker last vouched for a copy, or else when it was imported.
func (c *call) confirmed(issue *issues.Issue) time.Time {
	var info issues.Info
	if store, err := c.store(); err == nil {
		info = store.Info()
	}
	if issue.Fetched.IsZero() {
		return info.Imported
	}
	return slices.MaxFunc([]time.Time{issue.Fetched, info.Syncs[issue.Key.Project()].Finished}, time.Time.Compare)
}

func (c *call) deadline(timeout time.Duration) (context.Context, context.CancelFunc) {
	return context.WithTimeoutCause(c.ctx, timeout, fmt.Errorf("no answer came in %v", timeout))
}

func (c *call) fetchLacking(site tracker.Tracker, key issues.Key) (*issues.Issue, error) {
	ctx, cancel := c.deadline(fetchTimeout)
	defer cancel()
	issue, err := site.Issue(ctx, key)
	if errors.Is(err, issues.ErrNotFound) {
		return nil, err
	}
	if err != nil {
		return nil, fmt.Errorf("%s: %w is stored, and fetching it failed: %w", key, issues.ErrNotFound, err)
	}
	if issue.Links, err = site.Links(ctx, issue); err != nil {
		c.notify("Links that %s knows may be missing: %v", site.Name(), err)
	}
	issue.LinksFetched = err == nil
	c.keep(issue)
	return issue, nil
}

// refresh returns the tracker's copy of an issue with its links, or failing that the stored one.
func (c *call) refresh(site tracker.Tracker, stored *issues.Issue) *issues.Issue {
	ctx, cancel := c.deadline(refreshTimeout)
	defer cancel()
	issue, err := withLinks(ctx, site, stored, true)
	if err != nil {
		c.notify("Using the copy of %s stored %s ago, as %s gave none: %v", stored.Key, term.Age(time.Since(c.confirmed(stored))), site.Name(), err)
		return stored
	}
	c.keep(issue)
	return issue
}

// withLinks returns a copy of an issue, fetched anew if asked, that has the tracker's links.
func withLinks(ctx context.Context, site tracker.Tracker, stored *issues.Issue, anew bool) (issue *issues.Issue, err error) {
	if issue = new(*stored); anew {
		if issue, err = site.Issue(ctx, stored.Key); err != nil {
			return nil, err
		}
	}
	if stored.LinksFetched && stored.Updated.Equal(issue.Updated) {
		issue.Links = stored.Links
	} else if issue.Links, err = site.Links(ctx, issue); err != nil {
		return nil, err
	}
	issue.LinksFetched = true
	return issue, nil
}

// keep stores what was fetched for a question. The answer does not depend on it: .git may be read-only.
func (c *call) keep(fetched ...*issues.Issue) {
	if len(fetched) == 0 {
		return
	}
	ctx, cancel := context.WithTimeout(context.WithoutCancel(c.ctx), refreshTimeout)
	defer cancel()
	store, err := c.store()
	if err == nil {
		_, err = store.Save(ctx, issues.Pull{Issues: fetched})
	}
	if c.openStore = nil; err != nil {
		c.notify("What was fetched could not be kept: %v", err)
	}
}

// fetchLinks gives issues the links that their tracker knows, in place. If the tracker fails, it says so and leaves the rest as stored.
func (c *call) fetchLinks(list []*issues.Issue) error {
	store, err := c.store()
	if err != nil {
		return err
	}
	sites, err := c.trackers(c.patientPolicy(2 * time.Minute))
	if err != nil {
		return err
	}
	list = slices.DeleteFunc(slices.Clone(list), func(issue *issues.Issue) bool { return !c.needsFetch(sites, issue) })
	progress := term.NewProgress(c.events(), "Fetching the tracker's links", len(list))
	defer progress.Done()
	var fetched []*issues.Issue
	defer func() { c.keep(fetched...) }()
	for done, given := range list {
		stored, err := store.Get(given.Key) // the given one may lack its body
		if err != nil {
			return err
		}
		site := sites.serving(given.Key)
		issue, err := withLinks(c.ctx, site, stored, c.isDoubtful(stored))
		switch {
		case c.ctx.Err() != nil:
			return c.ctx.Err()
		case errors.Is(err, issues.ErrNotFound):
		case err != nil:
			c.notify("Links that %s knows may be missing for %s: %v", site.Name(), term.Count(len(list)-done, "issue"), err)
			return nil
		default:
			*given, fetched = *issue, append(fetched, issue)
		}
		if progress.Add(1); len(fetched) == 50 {
			c.keep(fetched...)
			fetched = nil
		}
	}
	return nil
}

// Issues yields the stored issues, without their bodies.
func (r *Repository) Issues(ctx context.Context) iter.Seq2[*issues.Issue, error] {
	return func(yield func(*issues.Issue, error) bool) {
		c := r.begin(ctx)
		defer c.end()
		store, err := c.store()
		if err != nil {
			yield(nil, err)
			return
		}
		store.All()(yield)
	}
}
