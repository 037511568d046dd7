package jira

import (
	"context"
	"fmt"
	"net/http"
	"net/url"
	"strings"

	"github.com/git-easylink/git-easylink/internal/text/limit"
	"github.com/git-easylink/git-easylink/internal/text/term"
	"github.com/git-easylink/git-easylink/internal/web"
	"github.com/git-easylink/git-easylink/issues"
	"github.com/git-easylink/git-easylink/issues/tracker"
)

// publishedPrefix starts the globalId of each remote link that we write.
const publishedPrefix = "git-easylink:"

type remoteLink struct {
	GlobalID     string `json:"globalId"`
	Relationship string `json:"relationship"`
	Object       struct {
		URL     string `json:"url"`
		Title   string `json:"title"`
		Summary string `json:"summary,omitempty"`
	} `json:"object"`
}

func (c *Client) remoteLinks(ctx context.Context, key issues.Key) (links []remoteLink, err error) {
	_, err = c.call(ctx, web.Request{Path: issuePath(key) + "/remotelink"}, &links)
	return links, err
}

// Links reads an issue's remote links and all of its comments.
func (c *Client) Links(ctx context.Context, issue *issues.Issue) ([]issues.Link, error) {
	links := tracker.Links{Repository: c.repository}
	remote, err := c.remoteLinks(ctx, issue.Key)
	// Linking may be switched off. If the issue is gone, the comments will tell.
	if err != nil && !web.HasStatus(err, http.StatusForbidden, http.StatusNotFound) {
		return nil, err
	}
	for _, link := range remote {
		if !strings.HasPrefix(link.GlobalID, publishedPrefix) {
			// A title is often the commit's subject, whose "Fix" says nothing of this issue.
			label, _, _ := strings.Cut(link.Object.Title, " by ")
			if label == link.Object.Title {
				label = ""
			}
			links.Address(link.Object.URL, link.Relationship+" "+label, "a link in Jira")
		}
	}
	comments, err := c.comments(ctx, issue.Key)
	if err != nil {
		return nil, err
	}
	for _, comment := range comments {
		links.Comment(comment.Body.withTargets())
	}
	return links.List, nil
}

// Plan makes each commit a remote link. Its globalId names the repository too,
// as several may publish to one issue and each must withdraw only its own.
func (c *Client) Plan(ctx context.Context, key issues.Key, wanted tracker.Publication) (tracker.Plan, error) {
	remote, err := c.remoteLinks(ctx, key)
	if err != nil {
		return tracker.Plan{}, c.explainMissing(ctx, key, err)
	}
	prefix := publishedPrefix + limit.Text(strings.ToLower(c.repository), 150) + "@"
	var published []string
	for _, link := range remote {
		if id, ours := strings.CutPrefix(link.GlobalID, prefix); ours {
			published = append(published, id)
		}
	}
	plan := tracker.NewPlan(wanted, published)
	var writes []web.Request
	for _, commit := range plan.Add {
		if commit.URL == "" {
			return plan, fmt.Errorf("a link in Jira needs the commit's web address, and this clone has no remote on a forge; "+
				"add one, or set easylink.commitUrl to an address such as %s", "https://HOST/OWNER/REPO/commit/%H")
		}
		link := remoteLink{GlobalID: prefix + commit.ID, Relationship: "fixed by"}
		link.Object.URL, link.Object.Title = commit.URL, fmt.Sprintf("Commit %.10s", commit.ID)
		link.Object.Summary = limit.Text(term.Line(commit.Subject), 250)
		writes = append(writes, web.Request{Method: http.MethodPost, Body: link})
	}
	for _, id := range plan.Withdraw {
		writes = append(writes, web.Request{Method: http.MethodDelete, Query: url.Values{"globalId": {prefix + id}}})
	}
	if len(writes) > 0 {
		plan.Apply = func(ctx context.Context) error { return c.write(ctx, key, writes) }
	}
	return plan, nil
}

func (c *Client) write(ctx context.Context, key issues.Key, writes []web.Request) error {
	for _, request := range writes {
		request.Path = issuePath(key) + "/remotelink"
		_, err := c.call(ctx, request, nil)
		switch {
		case web.HasStatus(err, http.StatusForbidden):
			return fmt.Errorf("%w; the account needs the Link Issues permission, and issue linking must be switched on", err)
		case request.Method == http.MethodDelete && web.HasStatus(err, http.StatusNotFound): // gone already
		case err != nil:
			return err
		}
	}
	return nil
}
