package gitea

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"math"
	"net/http"
	"net/url"
	"path"
	"slices"
	"strings"
	"time"

	"github.com/git-easylink/git-easylink/internal/web"
	"github.com/git-easylink/git-easylink/issues"
	"github.com/git-easylink/git-easylink/issues/tracker"
)

// Changes passes on the issues updated at or after a time, the earliest first. The server lists the
// newest first whatever it is asked, so the whole list is read before any is passed on.
func (c *Client) Changes(ctx context.Context, _ []string, since time.Time, each func(tracker.Page) error) error {
	since = since.Add(time.Second - 1).Truncate(time.Second) // its times are whole seconds
	start, err := c.firstPage(ctx)
	if err != nil {
		return c.explainHidden(err)
	}
	changed, err := c.listSince(ctx, since)
	if err != nil {
		return err
	}
	doubted, err := c.withOtherComments(ctx, since)
	if err != nil {
		return err
	}
	// These come first, as no later sync would list them again.
	for _, key := range slices.Sorted(maps.Keys(doubted)) {
		if _, isListed := changed[key.Number()]; isListed {
			continue
		}
		if issue, err := c.Issue(ctx, key); err == nil {
			start.Issues = append(start.Issues, issue)
		} else if !errors.Is(err, issues.ErrNotFound) {
			return err
		}
	}
	if err := each(start); err != nil {
		return err
	}
	ordered := slices.SortedFunc(maps.Values(changed), func(a, b rawIssue) int { return cmp.Or(a.Updated.Compare(b.Updated.Time), a.Number-b.Number) })
	for at, raw := range ordered {
		var stored *issues.Issue
		if key := tracker.Numbered(raw.Number); since.Unix() > 0 && !doubted[key] {
			stored = tracker.Stored(c.config.Store, key, raw.Created.Time)
		}
		issue, err := c.complete(ctx, &raw, stored)
		if err == nil {
			err = each(tracker.Page{Issues: []*issues.Issue{issue}, Latest: issue.Updated, Highest: raw.Number, Left: len(ordered) - at - 1, Date: start.Date})
		}
		if err != nil && !errors.Is(err, issues.ErrNotFound) { // one that has gone since it was listed must not end a sync
			return err
		}
	}
	return nil
}

// firstPage has the server's clock, and the highest number, which may be a pull request's.
func (c *Client) firstPage(ctx context.Context) (page tracker.Page, err error) {
	var newest []struct{ Number int }
	resp, err := c.call(ctx, web.Request{Path: c.path("/issues"), Query: url.Values{"state": {"all"}, "limit": {"5"}}}, &newest)
	for _, found := range newest {
		page.Highest = max(page.Highest, found.Number)
	}
	page.Date = resp.Date
	return page, err
}

func sinceQuery(since time.Time) url.Values {
	if since.Unix() <= 0 {
		return url.Values{}
	}
	return url.Values{"since": {since.UTC().Format(time.RFC3339)}}
}

// listSince returns issues by their numbers. Pages slip when one is deleted meanwhile, so a list that comes short is read once more.
func (c *Client) listSince(ctx context.Context, since time.Time) (map[int]rawIssue, error) {
	query, changed, total := sinceQuery(since), map[int]rawIssue{}, 0
	query.Set("state", "all")
	query.Set("type", "issues")
	for range 2 {
		total = math.MaxInt
		err := pages(ctx, c, c.path("/issues"), query, func(page []rawIssue, resp web.Response) bool {
			for _, raw := range page {
				changed[raw.Number] = raw
			}
			if total == math.MaxInt { // those that are made meanwhile are for the next sync
				total = tracker.Total(resp.Header)
			}
			return true
		})
		if err != nil || len(changed) >= total {
			maps.DeleteFunc(changed, func(_ int, raw rawIssue) bool { return raw.Pull != nil })
			return changed, err
		}
	}
	return nil, fmt.Errorf("listing the issues of %s: %w: the server counts %d, and gave %d", c.Name(), tracker.ErrIncomplete, total, len(changed))
}

// withOtherComments finds the issues whose stored comments may be outdated, as editing or deleting one leaves an issue's date
// as it was. Edits are listed. Deletions are not, so it adds each issue where a comment has put a fix on record.
func (c *Client) withOtherComments(ctx context.Context, since time.Time) (map[issues.Key]bool, error) {
	keys := map[issues.Key]bool{}
	if since.Unix() <= 0 || c.config.Store == nil {
		return keys, nil
	}
	edited, err := list[comment](ctx, c, c.path("/issues/comments"), sinceQuery(since))
	if err != nil {
		return nil, err
	}
	for _, found := range edited {
		if key, ok := issues.ParseKey(path.Base(found.Issue)); ok {
			keys[key] = true
		}
	}
	for stored, err := range c.config.Store.All() {
		if err != nil {
			return nil, err
		}
		if stored.Key.Project() == "" && slices.ContainsFunc(stored.Links, func(link issues.Link) bool { return link.Fixes && link.IsFromComment() }) {
			keys[stored.Key] = true
		}
	}
	return keys, nil
}

// Names lists the milestones and the labels, those of an organisation too.
func (c *Client) Names(ctx context.Context, _ string) (map[string]string, error) {
	owner, _, _ := strings.Cut(c.config.Repository, "/")
	return tracker.NamesAt(func(path string) ([]tracker.Named, error) {
		found, err := list[tracker.Named](ctx, c, path, url.Values{"state": {"all"}})
		if strings.HasPrefix(path, "/orgs/") && web.HasStatus(err, http.StatusNotFound, http.StatusForbidden) {
			return nil, nil // the owner is a person, or the token is for repositories alone
		}
		return found, err
	}, c.path("/milestones"), c.path("/labels"), "/orgs/"+owner+"/labels")
}

// Count takes the list's total, less the newest, since the server cannot pick by the time of creation.
func (c *Client) Count(ctx context.Context, _ string, before time.Time) (*tracker.Count, error) {
	total, newer := -1, map[int]bool{}
	err := pages(ctx, c, c.path("/issues"), url.Values{"state": {"all"}, "type": {"issues"}}, func(page []rawIssue, resp web.Response) bool {
		if len(newer) == 0 {
			total = tracker.Total(resp.Header)
		}
		for _, raw := range page {
			if raw.Created.Before(before) {
				return false
			}
			newer[raw.Number] = true
		}
		return true
	})
	if err != nil || total < 0 {
		return nil, err
	}
	return &tracker.Count{Issues: total - len(newer)}, nil
}
