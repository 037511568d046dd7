package cli

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/git-easylink/git-easylink/internal/text/term"
	"github.com/git-easylink/git-easylink/internal/tracker"
	"github.com/git-easylink/git-easylink/issues"
)

// tracking is what a workspace has opened of the issues and their trackers.
type tracking struct {
	store *issues.Store
}

// store opens the stored issues.
func (w *workspace) store() (*issues.Store, error) {
	if w.tracking.store == nil {
		store, err := issues.OpenStore(w.repo.StateDir())
		if err != nil {
			return nil, err
		}
		w.tracking.store = store
		w.onClose(store.Close)
	}
	return w.tracking.store, nil
}

// syntax says which references are this repository's issues.
func (w *workspace) syntax() (issues.Syntax, error) {
	store, err := w.store()
	if err != nil {
		return issues.Syntax{}, err
	}
	aliases, err := parseAliases(w.repo.ConfigAll(aliasKey))
	if err != nil {
		return issues.Syntax{}, fmt.Errorf("%s in git config: %w", aliasKey, err)
	}
	projects := slices.Concat(w.projects(), store.Info().Projects())
	slices.Sort(projects)
	syntax := issues.Syntax{Projects: slices.Compact(projects), Aliases: aliases, GitHub: w.gitHub().repository}
	syntax.Numbers = store.Info().Numbers() || len(projects) == 0 && syntax.GitHub != ""
	return syntax, nil
}

// How long a question waits for the tracker, with and without a stored copy to fall back on.
const (
	refreshTimeout = 5 * time.Second
	fetchTimeout   = 20 * time.Second
)

// issue returns the issue that the user named, from the tracker if the store lacks it or its links.
func (w *workspace) issue(name string) (*issues.Issue, error) {
	syntax, err := w.syntax()
	if err != nil {
		return nil, err
	}
	key, err := syntax.Parse(name)
	if err != nil {
		return nil, err
	}
	stored, err := w.tracking.store.Get(key)
	if err != nil && !errors.Is(err, issues.ErrNotFound) {
		return nil, err
	}
	sites, err := w.trackers(quickPolicy)
	if err != nil {
		return nil, err
	}
	switch site := sites.serving(key); {
	case stored == nil && site == nil:
		return nil, w.notStored(key, syntax)
	case stored == nil:
		return w.fetchLacking(site, key)
	case w.needsFetch(sites, stored):
		return w.refresh(site, stored), nil
	}
	return stored, nil
}

func (w *workspace) notStored(key issues.Key, syntax issues.Syntax) error {
	advice := "run 'git easylink init' to reach a tracker, or 'git easylink import FILE' to read an export"
	if project := key.Project(); project != "" && len(syntax.Projects) > 0 && !slices.Contains(syntax.Projects, project) {
		advice = fmt.Sprintf("the projects here are %v; %s", syntax.Projects, advice)
	}
	return fmt.Errorf("%s: %w is stored; %s", key, issues.ErrNotFound, advice)
}

// needsFetch reports whether the tracker should be asked about a stored issue.
func (w *workspace) needsFetch(sites trackers, issue *issues.Issue) bool {
	// An import is looked up online only where the user has set a tracker up.
	if sites.serving(issue.Key) == nil || issue.Fetched.IsZero() && sites.implied {
		return false
	}
	return !issue.LinksFetched || w.isDoubtful(issue)
}

// isDoubtful spots a copy that is likely out of date. An open issue that someone asks about may well have been closed.
func (w *workspace) isDoubtful(issue *issues.Issue) bool {
	return issue.Fetched.IsZero() || issue.Outcome() == issues.Open && time.Since(w.confirmed(issue)) > time.Hour
}

// confirmed is when the tracker last vouched for a copy, or else when it was imported.
func (w *workspace) confirmed(issue *issues.Issue) time.Time {
	info := w.tracking.store.Info()
	if issue.Fetched.IsZero() {
		return info.Imported
	}
	return slices.MaxFunc([]time.Time{issue.Fetched, info.Syncs[issue.Key.Project()].Finished}, time.Time.Compare)
}

func (w *workspace) deadline(timeout time.Duration) (context.Context, context.CancelFunc) {
	return context.WithTimeoutCause(w.ctx, timeout, fmt.Errorf("no answer came in %v", timeout))
}

func (w *workspace) fetchLacking(site tracker.Tracker, key issues.Key) (*issues.Issue, error) {
	ctx, cancel := w.deadline(fetchTimeout)
	defer cancel()
	issue, err := site.Issue(ctx, key)
	if errors.Is(err, issues.ErrNotFound) {
		return nil, err
	}
	if err != nil {
		return nil, fmt.Errorf("%s: %w is stored, and fetching it failed: %w", key, issues.ErrNotFound, err)
	}
	if issue.Links, err = site.Links(ctx, issue); err != nil {
		w.note("Links that %s knows may be missing: %v", site.Name(), err)
	}
	issue.LinksFetched = err == nil
	w.keep(issue)
	return issue, nil
}

// refresh returns the tracker's copy of an issue with its links, or failing that the stored one.
func (w *workspace) refresh(site tracker.Tracker, stored *issues.Issue) *issues.Issue {
	ctx, cancel := w.deadline(refreshTimeout)
	defer cancel()
	issue, err := withLinks(ctx, site, stored, true)
	if err != nil {
		w.note("Using the copy of %s stored %s ago, as %s gave none: %v", stored.Key, roughly(time.Since(w.confirmed(stored))), site.Name(), err)
		return stored
	}
	w.keep(issue)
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
func (w *workspace) keep(fetched ...*issues.Issue) {
	if len(fetched) == 0 {
		return
	}
	ctx, cancel := context.WithTimeout(context.WithoutCancel(w.ctx), refreshTimeout)
	defer cancel()
	if _, err := w.tracking.store.Save(ctx, issues.Pull{Issues: fetched}); err != nil {
		w.note("What was fetched could not be kept: %v", err)
	}
}

// fetchLinks gives issues the links that their tracker knows, in place. If the tracker fails, it says so and leaves the rest as stored.
func (w *workspace) fetchLinks(list []*issues.Issue) error {
	store, err := w.store()
	if err != nil {
		return err
	}
	sites, err := w.trackers(w.patientPolicy(2 * time.Minute))
	if err != nil {
		return err
	}
	list = slices.DeleteFunc(slices.Clone(list), func(issue *issues.Issue) bool { return !w.needsFetch(sites, issue) })
	progress := term.NewProgress(w.stderr, "Fetching the tracker's links", len(list))
	defer progress.Done()
	var fetched []*issues.Issue
	defer func() { w.keep(fetched...) }()
	for done, given := range list {
		stored, err := store.Get(given.Key) // the given one may lack its body
		if err != nil {
			return err
		}
		site := sites.serving(given.Key)
		issue, err := withLinks(w.ctx, site, stored, w.isDoubtful(stored))
		switch {
		case w.ctx.Err() != nil:
			return w.ctx.Err()
		case errors.Is(err, issues.ErrNotFound):
		case err != nil:
			w.note("Links that %s knows may be missing for %s: %v", site.Name(), term.Count(len(list)-done, "issue"), err)
			return nil
		default:
			*given, fetched = *issue, append(fetched, issue)
		}
		if progress.Add(1); len(fetched) == 50 {
			w.keep(fetched...)
			fetched = nil
		}
	}
	return nil
}

// roughly spells an age.
func roughly(age time.Duration) string {
	switch {
	case age >= 48*time.Hour:
		return term.Count(int(age.Hours()/24), "day")
	case age >= time.Hour:
		return term.Count(int(age.Hours()), "hour")
	case age >= time.Minute:
		return term.Count(int(age.Minutes()), "minute")
	}
	return "under a minute"
}
