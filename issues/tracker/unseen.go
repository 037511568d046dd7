package tracker

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"iter"
	"net/http"
	"path"
	"slices"
	"strings"
	"time"

	"github.com/git-easylink/git-easylink/internal/text/term"
	"github.com/git-easylink/git-easylink/internal/web"
	"github.com/git-easylink/git-easylink/issues"
)

// This file finds the changes that no list of updated issues shows: a version or label that was renamed, merged
// or deleted, and an issue that was deleted, moved, hidden or revealed. Each has all issues pulled again.

// compareNames restarts a project if a stored issue has a name that the tracker has changed or dropped.
func (s *syncer) compareNames(ctx context.Context, project string) error {
	names, err := s.from.Names(ctx, project)
	if s.isWithheld(err) {
		names = nil
	} else if err != nil {
		return err
	}
	state, outdated := s.states[project], map[string]bool{}
	for id, name := range state.Names {
		if names[id] != name {
			outdated[name] = true
		}
	}
	state.Names = names
	switch {
	case !state.Since.After(beginning):
	case names == nil && !state.Finished.IsZero():
		s.restart(state, beginning, "it does not show whether a version was renamed")
	case len(outdated) > 0:
		for issue, err := range s.pulled(project) {
			if err != nil {
				return err
			}
			has := slices.Concat(issue.FixVersions, issue.AffectsVersions, issue.Labels, issue.Components, []string{issue.Type, issue.Resolution})
			if at := slices.IndexFunc(has, func(name string) bool { return outdated[name] }); at >= 0 {
				s.restart(state, beginning, fmt.Sprintf("%q was renamed or deleted", has[at]))
				break
			}
		}
	}
	return nil
}

// isWithheld spots a part of an API that the server lacks, or keeps from this account.
func (s *syncer) isWithheld(err error) bool {
	return web.HasStatus(err, http.StatusBadRequest, http.StatusForbidden, http.StatusNotFound, http.StatusMethodNotAllowed,
		http.StatusGone, http.StatusUnprocessableEntity, http.StatusNotImplemented) ||
		web.HasStatus(err, http.StatusUnauthorized) && s.from.Account().Secret == ""
}

// pulled yields a project's stored issues, without those that only an import has brought.
func (s *syncer) pulled(project string) iter.Seq2[*issues.Issue, error] {
	return func(yield func(*issues.Issue, error) bool) {
		for issue, err := range s.store.All() {
			if (err != nil || issue.Key.Project() == project && !issue.Fetched.IsZero()) && !yield(issue, err) {
				return
			}
		}
	}
}

// reconcile checks, after a pull from some time on, that the store has just the tracker's issues.
// The count leaves out the newest, which a search may not show yet, and which that pull has listed.
func (s *syncer) reconcile(ctx context.Context, project string, since time.Time) error {
	state, before := s.states[project], s.horizon.Truncate(time.Minute)
	if err := s.dropVanished(ctx, project, since); err != nil {
		return err
	}
	count, err := s.from.Count(ctx, project, before)
	if err != nil && !s.isWithheld(err) {
		return err
	}
	stored := 0
	for issue, err := range s.pulled(project) {
		if err != nil {
			return err
		}
		if issue.Created.Before(before) {
			stored++
		}
	}
	switch {
	case state.Finished.IsZero():
		return s.checkWhole(project, count, stored)
	case count == nil:
		s.restart(state, beginning, "it does not say how many it has")
	case count.Issues != stored+state.Surplus:
		s.restart(state, beginning, "some were deleted, moved, hidden or revealed")
	default:
		return nil
	}
	if err := s.pull(ctx, []string{project}, beginning); err != nil {
		return err
	}
	return s.reconcile(ctx, project, beginning)
}

// ErrIncomplete means that a tracker has listed fewer issues than it says it has.
var ErrIncomplete = errors.New("the list is incomplete")

// checkWhole compares the tracker's count with a pull of all issues.
func (s *syncer) checkWhole(project string, count *Count, stored int) error {
	state := s.states[project]
	if state.Surplus = 0; count == nil {
		return nil
	}
	const estimatesErr = 50 // by one issue in so many
	if missing := count.Issues - stored; missing <= 0 || count.IsEstimate && missing <= count.Issues/estimatesErr {
		state.Surplus = missing
		return nil
	}
	s.restart(state, beginning, "")
	s.unsaved = true
	return fmt.Errorf("%s counts %s and gave %d: %w; if that lasts, a proxy may be cutting its answers, or its search index needs rebuilding",
		strings.TrimSpace(s.from.Name()+" "+project), term.Count(count.Issues, "issue"), stored, ErrIncomplete)
}

// dropVanished asks after each stored issue that the pull should have listed and did not: it may
// have moved, or the search may lag. It leaves the store up to date.
func (s *syncer) dropVanished(ctx context.Context, project string, since time.Time) error {
	state := s.states[project]
	for stored, err := range s.pulled(project) {
		if err != nil {
			return err
		}
		wasDue := !stored.Updated.Before(since)
		if state.Finished.IsZero() { // a pull of all issues, which may have taken several syncs
			wasDue = !stored.Fetched.After(state.Listed)
		}
		if !wasDue || s.seen[stored.Key] {
			continue
		}
		switch issue, err := s.from.Issue(ctx, stored.Key); {
		case err == nil:
			s.pending.Issues, s.unsaved = append(s.pending.Issues, issue), true
		case !errors.Is(err, issues.ErrNotFound):
			return err
		case state.Former != "" && !s.options.Full:
			return fmt.Errorf("%w, but it was pulled from %s and is still stored; to drop all such issues, run 'git easylink sync --full'", err, state.Former)
		default:
			s.pending.Removed, s.unsaved = append(s.pending.Removed, stored.Key), true
		}
	}
	if state.Former = ""; !s.unsaved {
		return nil
	}
	return s.save(ctx)
}

// Named is a milestone or a label, as every forge lists it.
type Named struct {
	ID          int64
	Name, Title string
}

// NamesAt gathers a forge's Names from lists, each fetched by its path.
func NamesAt(list func(path string) ([]Named, error), paths ...string) (map[string]string, error) {
	names := map[string]string{}
	for _, address := range paths {
		found, err := list(address)
		if err != nil {
			return nil, err
		}
		for _, named := range found {
			names[fmt.Sprint(path.Base(address), "/", named.ID)] = strings.TrimSpace(cmp.Or(named.Title, named.Name))
		}
	}
	return names, nil
}
