package sites

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/git-easylink/git-easylink/internal/text/term"
	"github.com/git-easylink/git-easylink/internal/web"
	"github.com/git-easylink/git-easylink/issues"
	"github.com/git-easylink/git-easylink/issues/tracker"
)

// How long a question waits for the tracker, with and without a stored copy to fall back on.
const (
	refreshTimeout = 5 * time.Second
	fetchTimeout   = 20 * time.Second
)

// Issue returns an issue, from the tracker if the store lacks it or its links.
func (c Clone) Issue(key issues.Key, syntax issues.Syntax) (*issues.Issue, error) {
	stored, err := c.Store.Get(key)
	if err != nil && !errors.Is(err, issues.ErrNotFound) {
		return nil, err
	}
	trackers, err := c.Sites()
	if err != nil {
		return nil, err
	}
	switch site := trackers.Serving(key); {
	case stored == nil && site == nil:
		return nil, notStored(key, syntax)
	case stored == nil:
		return c.fetchLacking(site, key)
	case c.needsFetch(site, stored):
		return c.refresh(site, stored), nil
	}
	return stored, nil
}

// ImportAdvice says how to get an advisory's record. We ask no database ourselves.
func ImportAdvice(id issues.Key) string {
	return fmt.Sprintf("to import its record, run: curl -fsS https://api.osv.dev/v1/vulns/%s | git easylink import -", id)
}

func notStored(key issues.Key, syntax issues.Syntax) error {
	advice := "run 'git easylink init' to reach a tracker, or 'git easylink import FILE' to read an export"
	if key.IsAdvisory() {
		advice = ImportAdvice(key)
	} else if project := key.Project(); project != "" && len(syntax.Projects) > 0 && !slices.Contains(syntax.Projects, project) {
		advice = fmt.Sprintf("the projects here are %v; %s", syntax.Projects, advice)
	}
	return fmt.Errorf("%s: %w is stored; %s", key, issues.ErrNotFound, advice)
}

// needsFetch reports whether the tracker, which may be nil, should be asked about a stored issue.
func (c Clone) needsFetch(site *Site, issue *issues.Issue) bool {
	// An import is looked up online only where the user has set a tracker up.
	if site == nil || issue.Fetched.IsZero() && site.Implied {
		return false
	}
	return c.isDoubtful(issue) || !tracker.HasAllLinks(site, issue)
}

// isDoubtful spots a copy that is likely out of date. An open issue that someone asks about may well have been closed.
func (c Clone) isDoubtful(issue *issues.Issue) bool {
	return issue.Fetched.IsZero() || issue.Outcome() == issues.Open && time.Since(c.confirmed(issue)) > time.Hour
}

// confirmed is when the tracker last vouched for a copy, or else when it was imported.
func (c Clone) confirmed(issue *issues.Issue) time.Time {
	info := c.Store.Info()
	if issue.Fetched.IsZero() {
		return info.Imported
	}
	return slices.MaxFunc([]time.Time{issue.Fetched, info.Syncs[issue.Key.Project()].Finished}, time.Time.Compare)
}

func (c Clone) deadline(timeout time.Duration) (context.Context, context.CancelFunc) {
	return context.WithTimeoutCause(c.Context, timeout, fmt.Errorf("no answer came in %v", timeout))
}

func (c Clone) fetchLacking(site *Site, key issues.Key) (*issues.Issue, error) {
	ctx, cancel := c.deadline(fetchTimeout)
	defer cancel()
	issue, err := site.Issue(ctx, key)
	if errors.Is(err, issues.ErrNotFound) {
		return nil, err
	}
	if err != nil {
		return nil, fmt.Errorf("%s: %w is stored, and fetching it failed: %w", key, issues.ErrNotFound, err)
	}
	if err := tracker.AddLinks(ctx, site, issue); err != nil {
		c.Notify("Links that %s knows may be missing: %v", site.Name(), err)
	}
	c.keepAsked(site, issue)
	return issue, nil
}

// refresh returns the tracker's copy of an issue with its links, or failing that the stored one.
func (c Clone) refresh(site *Site, stored *issues.Issue) *issues.Issue {
	ctx, cancel := c.deadline(refreshTimeout)
	defer cancel()
	issue, err := tracker.WithLinks(ctx, site, stored, true)
	if issue == nil {
		c.Notify("Using the copy of %s stored %s ago, as %s gave none: %v", stored.Key, term.Age(time.Since(c.confirmed(stored))), site.Name(), err)
		return stored
	}
	if err != nil {
		c.Notify("Links that %s knows may be missing: %v", site.Name(), err)
	}
	c.keepAsked(site, issue)
	return issue
}

// keepAsked stores the issue that a question is about, and says if a token might have shown its fix.
func (c Clone) keepAsked(site *Site, issue *issues.Issue) {
	if c.keep(issue); issue.Outcome() != issues.Open && !tracker.HasFix(issue.Links) {
		c.notifyIfAny(site.Lacks())
	}
}

// keep stores what was fetched for a question. The answer does not depend on it: .git may be read-only.
func (c Clone) keep(fetched ...*issues.Issue) {
	if len(fetched) == 0 {
		return
	}
	ctx, cancel := context.WithTimeout(context.WithoutCancel(c.Context), refreshTimeout)
	defer cancel()
	_, err := c.Store.Save(ctx, issues.Pull{Issues: fetched})
	if c.OnSave(); err != nil {
		c.Notify("What was fetched could not be kept: %v", err)
	}
}

// FetchLinks gives issues the links that their tracker knows, in place. If the tracker fails, it says so and leaves the rest as stored.
func (c Clone) FetchLinks(list []*issues.Issue) error {
	trackers, err := c.Sites()
	if err != nil {
		return err
	}
	list = slices.DeleteFunc(slices.Clone(list), func(issue *issues.Issue) bool { return !c.needsFetch(trackers.Serving(issue.Key), issue) })
	progress := term.NewProgress(c.Progress, "Fetching the tracker's links", len(list))
	defer progress.Done()
	var fetched []*issues.Issue
	defer func() { c.keep(fetched...) }()
	partial, cause := 0, error(nil)
	for done, given := range list {
		stored, err := c.Store.Get(given.Key) // the given one may lack its body
		if err != nil {
			return err
		}
		site := trackers.Serving(given.Key)
		issue, err := tracker.WithLinks(c.Context, site, stored, c.isDoubtful(stored))
		switch {
		case c.Context.Err() != nil:
			return c.Context.Err()
		case errors.Is(err, issues.ErrNotFound):
		case issue == nil || errors.Is(err, web.ErrRateLimit):
			c.Notify("Links that %s knows may be missing for %s: %v", site.Name(), term.Count(len(list)-done, "issue"), err)
			return nil
		default:
			if *given, fetched = *issue, append(fetched, issue); err != nil {
				partial, cause = partial+1, err
			}
		}
		if progress.Add(1); len(fetched) == 50 {
			c.keep(fetched...)
			fetched = nil
		}
	}
	if partial > 0 {
		c.Notify("Links that the tracker knows may be missing for %s: %v", term.Count(partial, "issue"), cause)
	}
	if len(list) > 0 {
		c.notifyIfAny(trackers.Serving(list[0].Key).Lacks())
	}
	return nil
}
