package github

import (
	"context"
	"net/http"
	"strings"

	"github.com/git-easylink/git-easylink/internal/web"
	"github.com/git-easylink/git-easylink/issues"
	"github.com/git-easylink/git-easylink/issues/tracker"
)

// Plan keeps one comment on the issue that lists the commits.
func (c *Client) Plan(ctx context.Context, key issues.Key, wanted tracker.Publication) (tracker.Plan, error) {
	marked, err := c.markedComments(ctx, key)
	if err != nil {
		return tracker.Plan{}, err
	}
	return c.commenter.Plan(key, wanted, c.path("/issues/%d/comments", key.Number()), marked)
}

// markedComments trusts those of the team, its bots and this account.
func (c *Client) markedComments(ctx context.Context, key issues.Key) (marked []tracker.Published, err error) {
	comments, err := list[comment](ctx, c, key, "comments")
	if err != nil {
		return nil, err
	}
	var self *user
	for _, found := range comments {
		if !strings.HasPrefix(found.Body, tracker.Marker) {
			continue
		}
		if !found.isByTeam() && self == nil && !c.IsAnonymous() {
			self = &user{}
			// An app's token is no user, and is refused.
			if _, err := c.call(ctx, web.Request{Path: "/user"}, self); err != nil && !web.HasStatus(err, http.StatusForbidden) {
				return nil, err
			}
		}
		trusted := found.isByTeam() || found.User.name() == "" || self != nil && self.Login == found.User.Login
		marked = append(marked, tracker.Published{Path: c.path("/issues/comments/%d", found.ID), Body: found.Body, IsTrusted: trusted})
	}
	return marked, nil
}
