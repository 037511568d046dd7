package jira

import (
	"context"
	"errors"
	"net/url"
	"strconv"

	"github.com/git-easylink/git-easylink/internal/web"
	"github.com/git-easylink/git-easylink/issues"
	"github.com/git-easylink/git-easylink/issues/tracker"
)

type comment struct {
	Author  person
	Created tracker.Time
	Body    richText
}

func (c comment) convert() issues.Comment {
	return issues.Comment{Author: c.Author.name(), Created: c.Created.Time, Body: c.Body.withTargets()}
}

type commentPage struct {
	Total    int
	Comments []comment
}

// comments fetches all of an issue's comments.
func (c *Client) comments(ctx context.Context, key issues.Key) ([]comment, error) {
	const mostPages = 50
	all := []comment{}
	for range mostPages {
		var page commentPage
		query := url.Values{"startAt": {strconv.Itoa(len(all))}, "maxResults": {"100"}, "orderBy": {"created"}}
		if _, err := c.call(ctx, web.Request{Path: issuePath(key) + "/comment", Query: query}, &page); err != nil {
			return nil, c.explainMissing(ctx, key, err)
		}
		if all = append(all, page.Comments...); len(all) >= page.Total || len(page.Comments) == 0 {
			break
		}
	}
	return all, nil
}

// completeComments fetches the comments of an issue that has more than came with it. Cloud sends at most twenty,
// and its total may stop there too.
func (c *Client) completeComments(ctx context.Context, raw *rawIssue) error {
	key, ok := issues.ParseKey(raw.Key)
	const mostOnCloud = 20
	if !ok || raw.Fields == nil {
		return nil
	}
	if sent := len(raw.Fields.Comment.Comments); raw.Fields.Comment.Total <= sent && (sent != mostOnCloud || c.kind != Cloud) {
		return nil
	}
	all, err := c.comments(ctx, key)
	if errors.Is(err, issues.ErrNotFound) {
		return nil // it has gone since it was listed, which must not end a sync
	}
	raw.Fields.Comment.Comments = all
	return err
}
