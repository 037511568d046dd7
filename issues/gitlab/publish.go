package gitlab

import (
	"context"
	"net/http"
	"strings"

	"github.com/git-easylink/git-easylink/internal/web"
	"github.com/git-easylink/git-easylink/issues"
	"github.com/git-easylink/git-easylink/issues/tracker"
)

// Plan keeps one comment on the issue that lists the commits. It needs an account, as GitLab shows the public no comments.
func (c *Client) Plan(ctx context.Context, key issues.Key, wanted tracker.Publication) (tracker.Plan, error) {
	if err := c.identify(ctx); err != nil {
		return tracker.Plan{}, err
	}
	notes, err := c.notes(ctx, key)
	if err != nil {
		return tracker.Plan{}, err
	}
	var marked []tracker.Published
	for _, n := range notes {
		if n.System || !strings.HasPrefix(n.Body, tracker.Marker) {
			continue
		}
		trusted, err := c.isOfTeam(ctx, n.Author)
		if err != nil {
			return tracker.Plan{}, err
		}
		marked = append(marked, tracker.Published{Path: c.path("/issues/%d/notes/%d", key.Number(), n.ID), Body: n.Body, IsTrusted: trusted})
	}
	return c.commenter.Plan(key, wanted, c.path("/issues/%d/notes", key.Number()), marked)
}

// isOfTeam reports this account, and the project's members and bots above a guest.
// The notes of a deleted user, such as the bot of a revoked token, pass to a ghost, whom nobody can act as.
func (c *Client) isOfTeam(ctx context.Context, author user) (bool, error) {
	const reporter = 20
	if author.name() == "" {
		return true, nil
	}
	if c.team == nil {
		var self user
		if _, err := c.call(ctx, web.Request{Path: "/user"}, &self); err != nil {
			return false, err
		}
		c.team = map[int]bool{self.ID: true}
	}
	if _, known := c.team[author.ID]; !known {
		var member struct {
			Level int `json:"access_level"`
		}
		if _, err := c.call(ctx, web.Request{Path: c.path("/members/all/%d", author.ID)}, &member); err != nil && !web.HasStatus(err, http.StatusNotFound) {
			return false, err
		}
		c.team[author.ID] = member.Level >= reporter
	}
	return c.team[author.ID], nil
}
