package github

import (
	"context"
	"fmt"
	"net/http"
	"slices"
	"strings"

	"github.com/git-easylink/git-easylink/internal/tracker"
	"github.com/git-easylink/git-easylink/internal/tracker/web"
	"github.com/git-easylink/git-easylink/issues"
)

type event struct {
	Event  string
	Commit string `json:"commit_id"`
	Body   string
	Source struct{ Issue *rawIssue }
}

// Links reads what closed an issue, and what mentions it, from its timeline.
func (c *Client) Links(ctx context.Context, issue *issues.Issue) ([]issues.Link, error) {
	events, err := list[event](ctx, c, issue.Key, "timeline")
	if err != nil {
		return nil, err
	}
	// The issue's own address has the repository's present name.
	links := &tracker.Links{Repository: repositoryOf(issue.URL)}
	if issue.URL != "" && !strings.HasSuffix(issue.URL, fmt.Sprint("/", issue.Key.Number())) {
		return nil, nil // transferred, so its numbers are another repository's
	}
	if links.Repository == "" {
		links.Repository = c.repository
	}
	connected := false
	for at, e := range events {
		reopenedLater := func() bool {
			return slices.ContainsFunc(events[at:], func(e event) bool { return e.Event == "reopened" })
		}
		switch {
		case e.Event == "closed" && e.Commit != "" && reopenedLater():
			links.Add(issues.Link{Commit: e.Commit, Source: "a closing that was undone"})
		case e.Event == "closed" && e.Commit != "":
			links.Add(issues.Link{Commit: e.Commit, Fixes: true, Source: "GitHub's closing commit"})
		case e.Event == "referenced" && e.Commit != "":
			links.Add(issues.Link{Commit: e.Commit, Source: "a reference on GitHub"})
		case e.Event == "commented" && !isPublished(e.Body):
			links.Comment(e.Body)
		case e.Event == "cross-referenced" && e.Source.Issue != nil:
			addCrossReference(links, issue.Key, e.Source.Issue)
		case e.Event == "connected":
			connected = true
		}
	}
	hasFix := slices.ContainsFunc(links.List, func(link issues.Link) bool { return link.Fixes })
	if issue.Outcome() != issues.Open && (connected || !hasFix) && c.Account().Secret != "" {
		if err := c.addClosers(ctx, links, issue.Key); err != nil {
			return nil, err
		}
	}
	return c.withMergeCommits(ctx, links.List)
}

// addCrossReference takes a pull request of ours that names the issue, as a fix if it does so after a closing word.
func addCrossReference(links *tracker.Links, key issues.Key, source *rawIssue) {
	if home := source.repository(); source.PullRequest == nil || string(source.PullRequest.MergedAt) == "null" ||
		home != "" && !strings.EqualFold(home, links.Repository) {
		return
	}
	syntax := issues.Syntax{Numbers: true, GitHub: links.Repository}
	closes := slices.Contains(syntax.Citations(source.Title+"\n"+source.Body), issues.Citation{Key: key, Fixes: true})
	links.Add(pullLink(source.Number, closes))
}

// withMergeCommits finds where the fixing pull requests landed, and drops those that never did.
func (c *Client) withMergeCommits(ctx context.Context, links []issues.Link) (landed []issues.Link, err error) {
	for _, link := range links {
		if link.Pull != 0 && link.Fixes && link.Commit == "" {
			var pull struct {
				Merged   bool
				MergedAt string `json:"merged_at"`
				Commit   string `json:"merge_commit_sha"` // before the merge, that of a trial
				Commits  int
			}
			_, err := c.call(ctx, web.Request{Path: c.path("/pulls/%d", link.Pull)}, &pull)
			switch {
			case web.HasStatus(err, http.StatusForbidden): // a token for issues only; the history may still show the merge
			case err != nil && !web.HasStatus(err, http.StatusNotFound):
				return nil, err
			case !pull.Merged && pull.MergedAt == "":
				continue
			}
			link.Commit, link.Count = pull.Commit, pull.Commits
		}
		landed = append(landed, link)
	}
	return landed, nil
}

const closersQuery = `query($owner: String!, $name: String!, $number: Int!) {
  repository(owner: $owner, name: $name) { issue(number: $number) {
    timelineItems(itemTypes: [CLOSED_EVENT], last: 1) { nodes { ... on ClosedEvent { closer { ...pull } } } }
    closedByPullRequestsReferences(first: 10, includeClosedPrs: true) { nodes { ...pull } }
  } }
}
fragment pull on PullRequest { number url merged mergeCommit { oid } commits { totalCount } }`

type closer struct {
	Number      int
	URL         string
	Merged      bool
	MergeCommit struct{ OID string }
	Commits     struct{ TotalCount int }
}

// addClosers asks GraphQL, which alone names a pull request that was linked by hand.
func (c *Client) addClosers(ctx context.Context, links *tracker.Links, key issues.Key) error {
	var answer struct {
		Errors []struct{ Type string }
		Data   struct {
			Repository struct {
				Issue struct {
					TimelineItems                  struct{ Nodes []struct{ Closer closer } }
					ClosedByPullRequestsReferences struct{ Nodes []closer }
				}
			}
		}
	}
	owner, name, _ := strings.Cut(links.Repository, "/")
	_, err := c.call(ctx, web.Request{
		Method: http.MethodPost,
		Path:   strings.TrimSuffix(c.api.Base.String(), "/v3") + "/graphql",
		Body:   map[string]any{"query": closersQuery, "variables": map[string]any{"owner": owner, "name": name, "number": key.Number()}},
	}, &answer)
	// An older server or a narrow token cannot tell more than the timeline has.
	if err != nil && !web.HasStatus(err, http.StatusForbidden, http.StatusNotFound, http.StatusMethodNotAllowed, http.StatusNotImplemented) {
		return err
	}
	if len(answer.Errors) > 0 && answer.Errors[0].Type == "RATE_LIMITED" {
		return fmt.Errorf("asking %s what closed %s: %w", c.Name(), key, web.ErrRateLimit)
	}
	found := answer.Data.Repository.Issue
	closers := found.ClosedByPullRequestsReferences.Nodes
	for _, node := range found.TimelineItems.Nodes {
		closers = append(closers, node.Closer)
	}
	for _, pull := range closers {
		if home := repositoryOf(pull.URL); pull.Merged && (home == "" || strings.EqualFold(home, links.Repository)) {
			link := pullLink(pull.Number, true)
			link.Commit, link.Count = pull.MergeCommit.OID, pull.Commits.TotalCount
			links.Add(link)
		}
	}
	return nil
}
