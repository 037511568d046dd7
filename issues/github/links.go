package github

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/git-easylink/git-easylink/issues"
	"github.com/git-easylink/git-easylink/issues/tracker"
)

type event struct {
	comment
	Event  string
	Commit string `json:"commit_id"`
	Source struct{ Issue *rawIssue }
}

type timeline struct {
	key    issues.Key
	events []event
}

// commentsFromTimeline gets an issue's comments with the request that Links would make next anyway.
func (c *Client) commentsFromTimeline(ctx context.Context, key issues.Key, raw *rawIssue) error {
	if c.timeline = nil; raw.Comments.count == 0 {
		return nil
	}
	events, err := list[event](ctx, c, key, "timeline")
	if err != nil {
		return err
	}
	c.timeline = &timeline{key, events}
	for _, e := range events {
		if e.Event == "commented" {
			raw.Comments.list = append(raw.Comments.list, e.comment)
		}
	}
	return c.fetchComments(ctx, key, raw)
}

func (c *Client) events(ctx context.Context, key issues.Key) ([]event, error) {
	read := c.timeline
	if c.timeline = nil; read != nil && read.key == key {
		return read.events, nil
	}
	return list[event](ctx, c, key, "timeline")
}

// linkSearch gathers the links of one issue.
type linkSearch struct {
	*Client
	tracker.Links
	issue   *issues.Issue
	pulls   map[int]*pull
	missing error // why some links may be missing
}

// Links reads what closed an issue, and what mentions it, from its timeline.
// If only a part of them could be read, it returns that part with the error.
func (c *Client) Links(ctx context.Context, issue *issues.Issue) ([]issues.Link, error) {
	events, err := c.events(ctx, issue.Key)
	if err != nil {
		return nil, err
	}
	if issue.URL != "" && !strings.HasSuffix(issue.URL, fmt.Sprint("/", issue.Key.Number())) {
		return nil, nil // transferred, so its numbers are another repository's
	}
	s := &linkSearch{Client: c, issue: issue, pulls: map[int]*pull{}}
	s.Repository = cmp.Or(repositoryOf(issue.URL), c.repository) // the issue's own address has the present name
	connected := false
	for at, e := range events {
		switch {
		case e.Event == "closed" && e.Commit != "":
			s.Closing(e.Commit, "GitHub", slices.ContainsFunc(events[at:], func(e event) bool { return e.Event == "reopened" }))
		case e.Event == "referenced" && e.Commit != "":
			s.Add(issues.Link{Commit: e.Commit, Source: "a reference on GitHub"})
		case e.Event == "commented":
			s.Comment(e.Body)
		case e.Event == "cross-referenced" && e.Source.Issue != nil:
			if err := s.addCrossReference(ctx, e.Source.Issue); err != nil {
				return nil, err
			}
		case e.Event == "connected":
			connected = true
		}
	}
	if err := s.findMergeCommits(ctx); err != nil {
		return nil, err
	}
	if issue.Outcome() != issues.Open && (connected || !tracker.HasFix(s.List)) && !c.IsAnonymous() {
		s.missing = cmp.Or(s.addClosers(ctx), s.missing)
	}
	return s.List, tracker.Partial(s.missing)
}
