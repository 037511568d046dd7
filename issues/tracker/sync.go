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
	// Full pulls everything again, comments too, and drops even the issues that only an earlier source showed.
	Full      bool
	SaveEvery int                    // issues; 0 for the usual number
	Progress  func(issues, left int) // may be nil
	OnRestart func(reason string)    // told why all issues are pulled again; may be nil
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
		states: map[string]*issues.Sync{}, seen: map[issues.Key]bool{}}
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
	reason       string    // for pulling all again, until that has been told
	states       map[string]*issues.Sync
	seen         map[issues.Key]bool
	pending      issues.Pull
	unsaved      bool
	tally        issues.Tally
}

func (s *syncer) run(ctx context.Context) error {
	s.account = s.from.Account()
	if err := s.prepare(ctx); err != nil {
		return err
	}
	// Projects that have got equally far share their requests.
	groups := map[time.Time][]string{}
	for _, project := range s.options.Projects {
		since := s.states[project].Since.UTC()
		groups[since] = append(groups[since], project)
	}
	for _, since := range slices.SortedFunc(maps.Keys(groups), time.Time.Compare) {
		if err := s.pull(ctx, groups[since], since); err != nil {
			return err
		}
		for _, project := range groups[since] {
			if err := s.reconcile(ctx, project, since); err != nil {
				return err
			}
		}
	}
	for _, state := range s.states {
		state.Finished, state.Partway = s.began, false
	}
	return nil
}

// prepare works out where each project's pull starts.
func (s *syncer) prepare(ctx context.Context) error {
	source := s.from.Source()
	var unproven []string
	for _, project := range s.options.Projects {
		state := new(s.store.Info().Syncs[project])
		if state.Source != source {
			state = &issues.Sync{Source: source, Former: state.Source}
		}
		switch s.states[project] = state; {
		case s.options.Full:
			s.restart(state, time.Time{}, "")
		case state.Listed.IsZero():
			s.restart(state, time.Time{}, "an earlier release stored them")
		case state.LacksComments && !s.isAnonymous():
			s.restart(state, time.Time{}, "some lack their comments")
		}
		if state.Finished.IsZero() {
			unproven = append(unproven, project)
		}
	}
	// A search for a wrong project can succeed and find nothing.
	if len(unproven) > 0 {
		if err := s.from.Check(ctx, unproven); err != nil {
			return err
		}
	}
	for _, project := range s.options.Projects {
		if err := s.compareNames(ctx, project); err != nil {
			return err
		}
	}
	return nil
}

// beginning starts a pull of all issues that may keep their stored comments, as the zero time starts one that may not.
var beginning = time.Unix(0, 0).UTC()

// restart has all of a project's issues pulled again. Until they are, it is not whole.
func (s *syncer) restart(state *issues.Sync, since time.Time, reason string) {
	if !state.Since.IsZero() {
		s.reason = cmp.Or(s.reason, reason)
	}
	if since.IsZero() {
		state.LacksComments = false
	}
	state.Since, state.Finished, state.Listed = since, time.Time{}, time.Now().UTC()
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
	next := since
	err := s.from.Changes(ctx, projects, since, func(page Page) error {
		if s.from.Account() != s.account {
			return errOtherView
		}
		// The next sync starts just after the last change, or earlier if that is recent enough to have unseen neighbours.
		if after := page.Latest.Add(time.Millisecond); !page.Latest.IsZero() && after.After(next) {
			next = after
		}
		return s.take(ctx, projects, page)
	})
	for _, project := range projects {
		if err == nil {
			s.states[project].Since = s.capped(next)
		} else if errors.Is(err, ErrOrder) {
			s.states[project].Since = since // the pages so far prove nothing of the issues before them
		}
	}
	return err
}

func (s *syncer) take(ctx context.Context, projects []string, page Page) error {
	if s.horizon.IsZero() {
		s.horizon = page.Date.Add(-searchLag).UTC()
	}
	if s.reason != "" && s.options.OnRestart != nil {
		s.options.OnRestart(s.reason)
	}
	s.reason = ""
	for _, project := range projects {
		state := s.states[project]
		if state.Highest = max(state.Highest, page.Highest); !page.Latest.IsZero() {
			state.Since, state.Partway, s.unsaved = s.capped(page.Latest), true, true
		}
		state.LacksComments = state.LacksComments || s.isAnonymous() && slices.ContainsFunc(page.Issues, lacksComments)
	}
	before := len(s.seen)
	for _, issue := range page.Issues {
		s.seen[issue.Key], s.pending.Issues, s.unsaved = true, append(s.pending.Issues, issue), true
	}
	if s.options.Progress != nil && len(page.Issues) > 0 {
		s.options.Progress(len(s.seen)-before, page.Left)
	}
	if !s.unsaved || len(s.pending.Issues) < cmp.Or(s.options.SaveEvery, checkpointIssues) && time.Since(s.saved) < checkpointInterval {
		return nil
	}
	return s.save(ctx)
}

func (s *syncer) save(ctx context.Context) error {
	s.pending.Syncs = map[string]issues.Sync{}
	for project, state := range s.states {
		s.pending.Syncs[project] = *state
	}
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
