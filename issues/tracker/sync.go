package tracker

import (
	"cmp"
	"context"
	"errors"
	"maps"
	"slices"
	"time"

	"github.com/git-easylink/git-easylink/issues"
	"github.com/git-easylink/git-easylink/issues/login"
)

// SyncOptions shape a sync.
type SyncOptions struct {
	Projects []string // [""] on a forge
	// Full pulls everything again, and drops the pulled issues that the tracker no longer has.
	Full      bool
	SaveEvery int                    // issues; 0 for the usual number
	Progress  func(issues, left int) // may be nil
}

const (
	// searchLag is how long a change may take to show in a tracker's search.
	searchLag = 5 * time.Minute

	checkpointInterval = 2 * time.Second
	checkpointIssues   = 2000
)

// Sync brings a store up to date. What has arrived is kept even if it fails, and the next sync goes on from there.
func Sync(ctx context.Context, from Tracker, store *issues.Store, options SyncOptions) (issues.Tally, error) {
	s := &syncer{from: from, store: store, options: options, began: time.Now().UTC(), saved: time.Now(),
		states: map[string]issues.Sync{}, seen: map[issues.Key]bool{}}
	err := s.run(ctx)
	if errors.Is(err, errOtherView) {
		err = s.run(ctx)
	}
	// Also after an interrupt, which is why the context is set aside.
	saving, cancel := context.WithTimeout(context.WithoutCancel(ctx), time.Minute)
	defer cancel()
	if err == nil || s.unsaved {
		if saveErr := s.save(saving); err == nil {
			err = saveErr
		}
	}
	return s.tally, err
}

// errOtherView means that the client has had to give up its credential, and now sees less.
var errOtherView = errors.New("the account changed during the sync")

type syncer struct {
	from    Tracker
	store   *issues.Store
	options SyncOptions

	account      login.Account
	began, saved time.Time
	horizon      time.Time // by the tracker's clock, changes before this were searchable when the sync began
	latest       time.Time // the last update seen
	states       map[string]issues.Sync
	seen         map[issues.Key]bool
	pending      issues.Pull
	unsaved      bool
	tally        issues.Tally
}

func (s *syncer) run(ctx context.Context) error {
	// Projects that have got equally far share their requests.
	groups := map[time.Time][]string{}
	var unproven []string
	s.account = s.from.Account()
	source := s.from.Source()
	for _, project := range s.options.Projects {
		state := s.store.Info().Syncs[project]
		if state.Source != source {
			state = issues.Sync{Source: source}
		}
		if s.options.Full || !state.Discussions || state.LacksComments && !s.isAnonymous() {
			state.Since, state.Discussions, state.LacksComments = time.Time{}, true, false
		}
		if state.Finished.IsZero() || s.options.Full {
			unproven = append(unproven, project)
		}
		s.states[project], groups[state.Since.UTC()] = state, append(groups[state.Since.UTC()], project)
	}
	// A search for a wrong project can succeed and find nothing.
	if len(unproven) > 0 {
		if err := s.from.Check(ctx, unproven); err != nil {
			return err
		}
	}
	var since time.Time
	for _, since = range slices.SortedFunc(maps.Keys(groups), time.Time.Compare) {
		if err := s.pull(ctx, groups[since], since); err != nil {
			return err
		}
	}
	if s.options.Full {
		if err := s.dropVanished(ctx); err != nil {
			return err
		}
	}
	// The next sync starts just after the last change, or earlier if that is recent enough to have unseen neighbours.
	if !s.latest.IsZero() {
		since = s.latest.Add(time.Millisecond)
	}
	for project, state := range s.states {
		state.Finished, state.Since, state.Partway = s.began, s.capped(since), false
		s.states[project] = state
	}
	return nil
}

func (s *syncer) isAnonymous() bool { return s.account.Secret == "" }

func lacksComments(issue *issues.Issue) bool { return issue.Comments == nil }

func (s *syncer) capped(at time.Time) time.Time {
	if at.After(s.horizon) {
		return s.horizon
	}
	return at
}

func (s *syncer) pull(ctx context.Context, projects []string, since time.Time) error {
	return s.from.Changes(ctx, projects, since, func(page Page) error {
		if s.from.Account() != s.account {
			return errOtherView
		}
		if s.horizon.IsZero() {
			s.horizon = page.Date.Add(-searchLag).UTC()
		}
		if page.Latest.IsZero() {
			return nil
		}
		if page.Latest.After(s.latest) {
			s.latest = page.Latest
		}
		before := len(s.seen)
		for _, issue := range page.Issues {
			s.seen[issue.Key] = true
		}
		for _, project := range projects {
			state := s.states[project]
			state.Since, state.Highest, state.Partway = s.capped(page.Latest), max(state.Highest, page.Highest), true
			state.LacksComments = state.LacksComments || s.isAnonymous() && slices.ContainsFunc(page.Issues, lacksComments)
			s.states[project] = state
		}
		s.pending.Issues, s.unsaved = append(s.pending.Issues, page.Issues...), true
		if s.options.Progress != nil {
			s.options.Progress(len(s.seen)-before, page.Left)
		}
		if len(s.pending.Issues) < cmp.Or(s.options.SaveEvery, checkpointIssues) && time.Since(s.saved) < checkpointInterval {
			return nil
		}
		return s.save(ctx)
	})
}

// dropVanished asks after each pulled issue that the search lacked: it may have moved, or the search may lag.
func (s *syncer) dropVanished(ctx context.Context) error {
	for stored, err := range s.store.All() {
		if err != nil {
			return err
		}
		if s.seen[stored.Key] || stored.Fetched.IsZero() || !slices.Contains(s.options.Projects, stored.Key.Project()) {
			continue
		}
		switch issue, err := s.from.Issue(ctx, stored.Key); {
		case errors.Is(err, issues.ErrNotFound):
			s.pending.Removed = append(s.pending.Removed, stored.Key)
		case err != nil:
			return err
		default:
			s.pending.Issues = append(s.pending.Issues, issue)
		}
	}
	return nil
}

func (s *syncer) save(ctx context.Context) error {
	s.pending.Syncs = s.states
	tally, err := s.store.Save(ctx, s.pending)
	if err != nil {
		return err
	}
	s.tally.Added += tally.Added
	s.tally.Changed += tally.Changed
	s.tally.Same += tally.Same
	s.tally.Removed += tally.Removed
	s.pending, s.unsaved, s.saved = issues.Pull{}, false, time.Now()
	return nil
}
