package gitlab

import (
	"context"
	"errors"
	"fmt"
	"net/url"
	"slices"
	"time"

	"github.com/git-easylink/git-easylink/internal/web"
	"github.com/git-easylink/git-easylink/issues"
	"github.com/git-easylink/git-easylink/issues/tracker"
)

// Changes passes on the issues updated at or after a time, the earliest first. Their relations are
// their originals alone, beside those in Config.Store, as the others would take a request for every issue.
func (c *Client) Changes(ctx context.Context, _ []string, since time.Time, each func(tracker.Page) error) error {
	listing := tracker.Listing[rawIssue]{
		Name: "the issues of " + c.Name(), Since: since, Call: c.call, From: c.listSince,
		Version: func(raw rawIssue) (int64, time.Time) { return int64(raw.IID), raw.Updated.Time },
	}
	for {
		page, date, more, err := listing.Next(ctx)
		if err != nil {
			return c.explainHidden(err)
		}
		if err := c.addStatuses(ctx, page); err != nil {
			return err
		}
		err = listing.Deliver(page, date, func(raw rawIssue) (*issues.Issue, error) { return c.complete(ctx, &raw, !since.IsZero()) }, each)
		if err != nil || !more {
			return err
		}
	}
}

func (c *Client) listSince(since time.Time) web.Request {
	query := url.Values{"state": {"all"}, "order_by": {"updated_at"}, "sort": {"asc"}, "per_page": {pageSize}}
	if since.Unix() > 0 {
		query.Set("updated_after", since.UTC().Format(time.RFC3339Nano))
	}
	return web.Request{Path: c.path("/issues"), Query: query}
}

// complete converts an issue, and adds its comments and what the store knows better.
func (c *Client) complete(ctx context.Context, raw *rawIssue, reuseComments bool) (*issues.Issue, error) {
	issue, err := raw.convert()
	if err != nil {
		return nil, fmt.Errorf("the answer of %s cannot be read: %w", c.Name(), err)
	}
	stored := tracker.Stored(c.config.Store, issue.Key, issue.Created)
	switch {
	case raw.CommentCount == 0:
		issue.Comments = []issues.Comment{}
	case c.IsAnonymous():
	case reuseComments && stored != nil && stored.Updated.Equal(issue.Updated) && len(stored.Comments) == raw.CommentCount:
		issue.Comments = stored.Comments
	default:
		// An issue that has gone since it was listed must not end a sync.
		notes, err := c.notes(ctx, issue.Key)
		if err != nil && !errors.Is(err, issues.ErrNotFound) {
			return nil, err
		}
		issue.Comments = commentsIn(notes)
	}
	if stored != nil {
		c.keepUnlisted(issue, stored)
	}
	issue.Links, issue.Fetched = tracker.Links{Repository: c.config.Project, OnGitLab: true}.In(issue.Comments), time.Now().UTC()
	return tracker.Tidy(issue), nil
}

// keepUnlisted takes from a stored copy what the list of issues does not tell.
func (c *Client) keepUnlisted(issue, stored *issues.Issue) {
	hiddenDuplicate := c.IsAnonymous() && stored.Resolution == "duplicate" && stored.Resolved.Equal(issue.Resolved)
	if hiddenDuplicate {
		issue.Resolution = stored.Resolution
	}
	issue.Related = append([]issues.Relation{}, issue.Related...)
	for _, relation := range stored.Related {
		if relation.Kind() != issues.Duplicate || hiddenDuplicate {
			issue.Related = append(issue.Related, relation)
		}
	}
}

func (c *Client) notes(ctx context.Context, key issues.Key) ([]note, error) {
	notes, err := list[note](ctx, c, c.path("/issues/%d/notes", key.Number()), url.Values{"order_by": {"created_at"}, "sort": {"asc"}})
	return notes, c.explainMissing(key, err)
}

// Issue fetches an issue, with all of its relations in the project.
func (c *Client) Issue(ctx context.Context, key issues.Key) (*issues.Issue, error) {
	alone := make([]rawIssue, 1)
	raw := &alone[0]
	if _, err := c.call(ctx, web.Request{Path: c.path("/issues/%d", key.Number())}, raw); err != nil {
		return nil, c.explainMissing(key, err)
	}
	if err := c.addStatuses(ctx, alone); err != nil {
		return nil, err
	}
	issue, err := c.complete(ctx, raw, false)
	if err != nil || c.IsAnonymous() {
		return issue, err
	}
	var linked []struct {
		IID       int
		ProjectID int    `json:"project_id"`
		Type      string `json:"link_type"`
	}
	if _, err := c.call(ctx, web.Request{Path: c.path("/issues/%d/links", key.Number())}, &linked); isUnavailable(err) {
		return issue, nil
	} else if err != nil {
		return nil, err
	}
	issue.Related = slices.DeleteFunc(append([]issues.Relation{}, issue.Related...), func(r issues.Relation) bool { return r.Kind() != issues.Duplicate })
	for _, other := range linked {
		relation := issues.Relation{Type: "Relates", Outward: other.Type != "is_blocked_by", Key: tracker.Numbered(other.IID)}
		if other.Type != "relates_to" {
			relation.Type = "Blocks"
		}
		// Marking a duplicate adds a plain link too.
		if other.ProjectID == raw.ProjectID && !slices.Contains(issue.Related, tracker.DuplicateOf(relation.Key)[0]) {
			issue.Related = append(issue.Related, relation)
		}
	}
	return tracker.Tidy(issue), nil
}
