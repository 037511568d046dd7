package gitea

import (
	"context"
	"strings"

	"github.com/git-easylink/git-easylink/internal/web"
	"github.com/git-easylink/git-easylink/issues"
	"github.com/git-easylink/git-easylink/issues/tracker"
)

// Plan keeps one comment on the issue that lists the commits.
func (c *Client) Plan(ctx context.Context, key issues.Key, wanted tracker.Publication) (tracker.Plan, error) {
	comments, err := c.comments(ctx, key)
	if err != nil {
		return tracker.Plan{}, err
	}
	var marked []tracker.Published
	for _, found := range comments {
		if !strings.HasPrefix(found.Body, tracker.Marker) {
			continue
		}
		if err := c.findTeam(ctx); err != nil {
			return tracker.Plan{}, err
		}
		marked = append(marked, tracker.Published{
			Path: c.path("/issues/comments/%d", found.ID), Body: found.Body, IsTrusted: found.User.ID < 0 || c.team[found.User.ID],
		})
	}
	return c.commenter.Plan(key, wanted, c.path("/issues/%d/comments", key.Number()), marked)
}

// findTeam asks, once, for those with write access, who are the ones that an issue can be assigned to.
func (c *Client) findTeam(ctx context.Context) error {
	if c.team != nil || c.IsAnonymous() {
		return nil
	}
	var users []user
	if _, err := c.call(ctx, web.Request{Path: c.path("/assignees")}, &users); err != nil {
		return err
	}
	c.team = map[int64]bool{}
	for _, member := range users {
		c.team[member.ID] = true
	}
	return nil
}
