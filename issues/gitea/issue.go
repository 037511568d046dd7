package gitea

import (
	"context"
	"fmt"
	"strconv"
	"time"

	"github.com/git-easylink/git-easylink/internal/web"
	"github.com/git-easylink/git-easylink/issues"
	"github.com/git-easylink/git-easylink/issues/tracker"
)

// rawIssue is an issue or a pull request as the API gives it.
type rawIssue struct {
	Number             int
	Title, Body, State string
	author
	Assignees []user
	Labels    []tracker.Named
	Milestone tracker.Named
	Comments  int
	Page      string       `json:"html_url"`
	Created   tracker.Time `json:"created_at"`
	Updated   tracker.Time `json:"updated_at"`
	Closed    tracker.Time `json:"closed_at"`
	Pull      *struct {
		Merged bool
	} `json:"pull_request"`
}

type user struct {
	ID    int64 // negative for a deleted user, and for the server's own jobs
	Login string
}

// author is who wrote something, here or on the forge that it was migrated from.
type author struct {
	User     user
	Original string `json:"original_author"`
}

func (a author) name() string {
	const deleted = -1
	if a.Original != "" || a.User.ID == deleted {
		return a.Original
	}
	return a.User.Login
}

type comment struct {
	ID   int64
	Body string
	author
	Issue   string       `json:"issue_url"` // empty on a pull request
	Created tracker.Time `json:"created_at"`
}

func (c comment) convert() issues.Comment {
	return issues.Comment{Author: c.name(), Created: c.Created.Time, Body: c.Body}
}

// convert returns an issue, with the links in its comments.
func (i *rawIssue) convert(repository string, comments []issues.Comment) (*issues.Issue, error) {
	key, ok := issues.ParseKey(strconv.Itoa(i.Number))
	if !ok || i.Number == 0 {
		return nil, fmt.Errorf("an issue has %d for its number", i.Number)
	}
	issue := &issues.Issue{
		Key: key, Title: i.Title, Body: i.Body, URL: i.Page, Created: i.Created.Time, Updated: i.Updated.Time, Status: i.State,
		Reporter: i.name(), FixVersions: []string{i.Milestone.Title}, Labels: tracker.Map(i.Labels, func(l tracker.Named) string { return l.Name }),
		Comments: comments, Links: tracker.Links{Repository: repository}.In(comments), Fetched: time.Now().UTC(),
	}
	if len(i.Assignees) > 0 {
		issue.Assignee = i.Assignees[0].Login
	}
	if i.State == "closed" { // fixed and rejected alike, so only a label tells them apart
		issue.Resolved, issue.Resolution = i.Closed.Time, tracker.ResolutionOf(issue.Labels)
	}
	return tracker.Tidy(issue), nil
}

// Issue fetches an issue with its comments.
func (c *Client) Issue(ctx context.Context, key issues.Key) (*issues.Issue, error) {
	var raw rawIssue
	if _, err := c.call(ctx, web.Request{Path: c.path("/issues/%d", key.Number())}, &raw); err != nil {
		return nil, c.explainMissing(key, err)
	}
	if raw.Pull != nil {
		return nil, tracker.IsPullError(key, c.Name())
	}
	return c.complete(ctx, &raw, nil)
}

// complete converts an issue, and fetches its comments unless a stored copy, which may be nil, has them.
func (c *Client) complete(ctx context.Context, raw *rawIssue, stored *issues.Issue) (*issues.Issue, error) {
	comments := []issues.Comment{}
	if stored != nil && stored.Updated.Equal(raw.Updated.Time) && len(stored.Comments) == raw.Comments {
		comments = append(comments, stored.Comments...)
	} else if raw.Comments > 0 {
		found, err := c.comments(ctx, tracker.Numbered(raw.Number))
		if err != nil {
			return nil, err
		}
		comments = append(comments, tracker.Map(found, comment.convert)...)
	}
	issue, err := raw.convert(c.config.Repository, comments)
	if err != nil {
		return nil, fmt.Errorf("the answer of %s cannot be read: %w", c.Name(), err)
	}
	return issue, nil
}

// comments fetches an issue's comments, which come all at once.
func (c *Client) comments(ctx context.Context, key issues.Key) (all []comment, err error) {
	_, err = c.call(ctx, web.Request{Path: c.path("/issues/%d/comments", key.Number())}, &all)
	return all, c.explainMissing(key, err)
}
