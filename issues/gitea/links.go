package gitea

import (
	"context"
	"fmt"
	"net/http"
	"net/url"
	"path"

	"github.com/git-easylink/git-easylink/internal/web"
	"github.com/git-easylink/git-easylink/issues"
	"github.com/git-easylink/git-easylink/issues/tracker"
)

type event struct {
	Type, Body string
	Action     string    `json:"ref_action"` // "closes" after a closing word
	Commit     string    `json:"ref_commit_sha"`
	From       *rawIssue `json:"ref_issue"`
}

// Links reads what closed an issue, and what mentions it, from its timeline.
func (c *Client) Links(ctx context.Context, issue *issues.Issue) ([]issues.Link, error) {
	events, err := list[event](ctx, c, c.path("/issues/%d/timeline", issue.Key.Number()), url.Values{})
	if err != nil {
		return nil, c.explainMissing(issue.Key, err)
	}
	links := tracker.Links{Repository: c.config.Repository}
	links.List = links.In(issue.Comments)
	for _, e := range events {
		switch {
		case e.Type == "commit_ref" && e.Commit != "": // if it closed the issue, its message says so, and the history has that
			links.Add(issues.Link{Commit: e.Commit, Source: "a reference on Gitea"})
		case e.Type == "pull_ref" && e.From != nil && e.From.Pull != nil && e.From.Pull.Merged && isBeside(e.From.Page, issue.URL):
			// Unlike GitHub, Gitea closes the issue whichever branch the merge went into.
			links.Add(issues.Link{Pull: e.From.Number, Fixes: e.Action == "closes", Source: fmt.Sprintf("pull request #%d", e.From.Number)})
		}
	}
	var landed []issues.Link
	for _, link := range links.List {
		if link.Pull != 0 && link.Fixes {
			if link.Commit, link.Count, err = c.merge(ctx, link.Pull); err != nil {
				return nil, err
			}
		}
		if link.Commit != "" || !link.Fixes {
			landed = append(landed, link)
		}
	}
	return landed, nil
}

// isBeside reports a pull request's page in the repository of an issue's page.
func isBeside(pull, issue string) bool { return path.Dir(path.Dir(pull)) == path.Dir(path.Dir(issue)) }

// merge returns the commit by which a pull request landed, or "" if it never did, and how many commits it had.
func (c *Client) merge(ctx context.Context, number int) (commit string, count int, err error) {
	var pull struct {
		Merged bool
		Commit string `json:"merge_commit_sha"`
	}
	_, err = c.call(ctx, web.Request{Path: c.path("/pulls/%d", number)}, &pull)
	if web.HasStatus(err, http.StatusNotFound) || err == nil && !pull.Merged {
		return "", 0, nil
	} else if err != nil {
		return "", 0, err
	}
	query := url.Values{"limit": {"1"}, "files": {"false"}, "verification": {"false"}}
	resp, err := c.call(ctx, web.Request{Path: c.path("/pulls/%d/commits", number), Query: query}, nil)
	return pull.Commit, max(0, tracker.Total(resp.Header)), err
}
