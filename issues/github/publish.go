package github

import (
	"context"
	"fmt"
	"net/http"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/git-easylink/git-easylink/internal/text/limit"
	"github.com/git-easylink/git-easylink/internal/text/term"
	"github.com/git-easylink/git-easylink/internal/tracker"
	"github.com/git-easylink/git-easylink/internal/tracker/web"
	"github.com/git-easylink/git-easylink/issues"
)

// marker starts our comment. GitHub does not show it.
const marker = "<!-- git-easylink:1 -->"

func isPublished(body string) bool { return strings.HasPrefix(body, "<!-- git-easylink:") }

type comment struct {
	ID          int64
	Body        string
	User        user
	Association string `json:"author_association"`
}

// Plan keeps one comment on the issue that lists the commits.
func (c *Client) Plan(ctx context.Context, key issues.Key, wish tracker.Wish) (tracker.Plan, error) {
	ours, err := c.ourComments(ctx, key)
	if err != nil {
		return tracker.Plan{}, err
	}
	var commits []tracker.Commit
	var published []string
	for _, found := range ours {
		for _, m := range regexp.MustCompile(listed).FindAllStringSubmatch(found.Body, limit.List) {
			if !slices.Contains(published, m[1]) {
				commits, published = append(commits, tracker.Commit{ID: m[1], Subject: m[2]}), append(published, m[1])
			}
		}
	}
	plan := tracker.NewPlan(wish, published)
	commits = slices.DeleteFunc(commits, func(commit tracker.Commit) bool { return slices.Contains(plan.Withdraw, commit.ID) })
	if commits = append(commits, plan.Add...); len(commits) > limit.List {
		return tracker.Plan{}, fmt.Errorf("%s has more than %d links, too many for one comment", key, limit.List)
	}
	body := map[string]string{"body": render(commits)}
	var writes []web.Request
	if len(commits) > 0 && len(ours) == 0 {
		writes = append(writes, web.Request{Method: http.MethodPost, Path: c.path("/issues/%d/comments", key.Number()), Body: body, Once: true})
	}
	for at, found := range ours {
		switch path := c.path("/issues/comments/%d", found.ID); {
		case at > 0 || len(commits) == 0: // a second one comes of two people publishing at once
			writes = append(writes, web.Request{Method: http.MethodDelete, Path: path})
		case len(plan.Add)+len(plan.Withdraw) > 0 || len(ours) > 1:
			writes = append(writes, web.Request{Method: http.MethodPatch, Path: path, Body: body})
		}
	}
	if len(writes) > 0 {
		plan.Apply = func(ctx context.Context) error { return c.write(ctx, writes) }
	}
	return plan, nil
}

// ourComments returns the marked comments of the team, its bots and this account. Anyone can type the marker.
func (c *Client) ourComments(ctx context.Context, key issues.Key) (ours []comment, err error) {
	comments, err := list[comment](ctx, c, key, "comments")
	if err != nil {
		return nil, err
	}
	var self *user
	for _, found := range comments {
		if !strings.HasPrefix(found.Body, marker) {
			continue
		}
		trusted := found.User.Type == "Bot" || slices.Contains([]string{"OWNER", "MEMBER", "COLLABORATOR"}, found.Association)
		if !trusted && self == nil && c.Account().Secret != "" {
			self = &user{}
			// An app's token is no user, and is refused.
			if _, err := c.call(ctx, web.Request{Path: "/user"}, self); err != nil && !web.HasStatus(err, http.StatusForbidden) {
				return nil, err
			}
		}
		if trusted || self != nil && self.Login != "" && self.Login == found.User.Login {
			ours = append(ours, found)
		}
	}
	return ours, nil
}

// render lists commits. GitHub makes each id a link, and a code span keeps a subject from mentioning or embedding anything.
func render(commits []tracker.Commit) string {
	body := marker + "\nFixed by:\n\n"
	for _, commit := range commits {
		subject := strings.ReplaceAll(limit.Text(term.Line(commit.Subject), 200), "`", "'")
		if body += "- " + commit.ID; subject != "" {
			body += " `" + subject + "`"
		}
		body += "\n"
	}
	return body + "\n<sub>Recorded in `.easylinks` and published by git easylink.</sub>\n"
}

// listed matches a commit as render has written it.
const listed = "(?m)^- ([0-9a-f]{40,64})(?: `(.*)`)?"

func (c *Client) write(ctx context.Context, writes []web.Request) error {
	for _, request := range writes {
		if c.hasWritten {
			// GitHub asks for a second between writes.
			if err := c.api.Policy.Pause(ctx, time.Second); err != nil {
				return err
			}
		}
		c.hasWritten = true
		_, err := c.call(ctx, request, nil)
		switch {
		case request.Method == http.MethodDelete && web.HasStatus(err, http.StatusNotFound): // gone already
		case web.HasStatus(err, http.StatusForbidden, http.StatusNotFound):
			return fmt.Errorf("%w; the token needs write access to issues, and the issue must not be locked", err)
		case err != nil:
			return err
		}
	}
	return nil
}
