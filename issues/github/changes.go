package github

import (
	"context"
	"errors"
	"fmt"
	"net/url"
	"strconv"
	"time"

	"github.com/git-easylink/git-easylink/internal/web"
	"github.com/git-easylink/git-easylink/issues"
	"github.com/git-easylink/git-easylink/issues/tracker"
)

// Changes passes on the issues updated at or after a time, the earliest first. With no account,
// their Comments are nil where the rate limit leaves no room for them.
func (c *Client) Changes(ctx context.Context, _ []string, since time.Time, each func(tracker.Page) error) error {
	since = since.Add(time.Second - 1).Truncate(time.Second) // GitHub's times are whole seconds
	feed := c.newCommentFeed(since)
	listing := tracker.Listing[rawIssue]{
		Name: "the issues of " + c.Name(), Since: since, Call: c.call,
		From:    func(since time.Time) web.Request { return c.listSince("/issues", url.Values{"state": {"all"}}, since) },
		Version: func(raw rawIssue) (int64, time.Time) { return int64(raw.Number), raw.Updated.Time },
	}
	for {
		page, date, more, err := listing.Next(ctx)
		if err != nil {
			return c.explainHidden(err)
		}
		if err := feed.quota.plan(ctx, len(page), since.Unix() <= 0, more); err != nil {
			return err
		}
		useFeed := feed.expect(page)
		err = listing.Deliver(page, date, func(raw rawIssue) (*issues.Issue, error) {
			if raw.isPull() {
				return nil, nil
			}
			if useFeed && raw.Comments.count > 0 {
				if err := feed.readPast(ctx, raw.Updated.Time); err != nil {
					return nil, err
				}
			}
			if feed.complete(&raw); feed.quota.allowsComments() {
				if err := c.fetchComments(ctx, raw.key(), &raw); err != nil {
					return nil, err
				}
			}
			return c.convert(ctx, &raw)
		}, each)
		if err != nil || !more {
			return err
		}
	}
}

func (c *Client) listSince(path string, query url.Values, since time.Time) web.Request {
	query.Set("sort", "updated")
	query.Set("direction", "asc")
	if query.Set("per_page", strconv.Itoa(pageSize)); since.Unix() > 0 {
		query.Set("since", since.UTC().Format(time.RFC3339))
	}
	return web.Request{Path: c.path("%s", path), Query: query}
}

// fetchComments asks for an issue's comments, unless they are known.
func (c *Client) fetchComments(ctx context.Context, key issues.Key, raw *rawIssue) (err error) {
	if raw.Comments.list == nil && raw.Comments.count > 0 {
		raw.Comments.list, err = list[comment](ctx, c, key, "comments")
	}
	if errors.Is(err, issues.ErrNotFound) {
		return nil // it has gone since it was listed, which must not end a sync
	}
	return err
}

func (c *Client) convert(ctx context.Context, raw *rawIssue) (issue *issues.Issue, err error) {
	if issue, err = raw.convert(); err != nil {
		return nil, fmt.Errorf("the answer of %s cannot be read: %w", c.Name(), err)
	}
	issue.Fetched = time.Now().UTC()
	return issue, c.addOriginal(ctx, raw, issue)
}
