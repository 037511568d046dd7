package github

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"slices"
	"strings"
	"time"

	"github.com/git-easylink/git-easylink/internal/web"
	"github.com/git-easylink/git-easylink/issues"
	"github.com/git-easylink/git-easylink/issues/tracker"
)

// pull is a pull request as the REST API gives it.
type pull struct {
	Merged   bool
	MergedAt tracker.Time `json:"merged_at"`
	Commit   string       `json:"merge_commit_sha"` // before the merge, that of a trial; absent from version 2026-03-10
	Commits  int
	Base     struct {
		Ref  string
		Repo struct {
			DefaultBranch string `json:"default_branch"`
		}
	}

	hidden bool // from a token for issues only; the history may still show the merge
}

func pullLink(number int, fixes bool) issues.Link {
	return issues.Link{Pull: number, Fixes: fixes, Source: fmt.Sprintf("pull request #%d", number)}
}

// merged fetches a pull request, or returns nil if it was never merged.
func (s *linkSearch) merged(ctx context.Context, number int) (*pull, error) {
	if known, asked := s.pulls[number]; asked {
		return known, nil
	}
	p := &pull{}
	_, err := s.call(ctx, web.Request{Path: s.path("/pulls/%d", number)}, p)
	switch {
	case web.HasStatus(err, http.StatusForbidden):
		p.hidden, s.missing = true, fmt.Errorf("%w; the token needs read access to pull requests", err)
	case err != nil && !web.HasStatus(err, http.StatusNotFound):
		return nil, err
	case !p.Merged && p.MergedAt.IsZero():
		p = nil
	case p.Commit == "":
		events, err := list[event](ctx, s.Client, tracker.Numbered(number), "timeline")
		if err != nil && !errors.Is(err, issues.ErrNotFound) {
			return nil, err
		}
		if at := slices.IndexFunc(events, func(e event) bool { return e.Event == "merged" }); at >= 0 {
			p.Commit = events[at].Commit
		}
	}
	s.pulls[number] = p
	return p, nil
}

// addCrossReference takes a pull request of ours that names the issue. It is a fix if it
// does so after a closing word and was merged into the default branch, as only then does it close the issue.
func (s *linkSearch) addCrossReference(ctx context.Context, source *rawIssue) error {
	if home := source.repository(); source.PullRequest == nil || string(source.PullRequest.MergedAt) == "null" ||
		home != "" && !strings.EqualFold(home, s.Repository) {
		return nil
	}
	syntax := issues.Syntax{Numbers: true, GitHub: s.Repository}
	link := pullLink(source.Number, slices.Contains(syntax.Citations(source.Title+"\n"+source.Body), issues.Citation{Key: s.issue.Key, Fixes: true}))
	if link.Fixes {
		p, err := s.merged(ctx, source.Number)
		if p == nil {
			return err
		}
		link.Commit, link.Count = p.Commit, p.Commits
		if link.Fixes = tracker.ClosesOnMerge(s.issue, p.Base.Ref, p.Base.Repo.DefaultBranch, p.MergedAt.Time); p.hidden {
			link.Fixes = tracker.ClosedAt(s.issue, source.Closed.Time)
		}
	}
	s.Add(link)
	return nil
}

// findMergeCommits finds where the pull requests landed that comments call fixes, and drops those that never did.
func (s *linkSearch) findMergeCommits(ctx context.Context) error {
	var landed []issues.Link
	for _, link := range s.List {
		if link.Pull != 0 && link.Fixes && link.Commit == "" {
			p, err := s.merged(ctx, link.Pull)
			if err != nil {
				return err
			}
			if p == nil {
				continue
			}
			link.Commit, link.Count = p.Commit, p.Commits
		}
		landed = append(landed, link)
	}
	s.List = landed
	return nil
}

const (
	linkedPulls  = `closedByPullRequestsReferences(first: 10, includeClosedPrs: true) { nodes { ...pull } }`
	closersQuery = `query($owner: String!, $name: String!, $number: Int!) {
  repository(owner: $owner, name: $name) { defaultBranchRef { name } issue(number: $number) {
    timelineItems(itemTypes: [CLOSED_EVENT], last: 1) { nodes { ... on ClosedEvent { closer { ...pull } } } }
    ` + linkedPulls + `
  } }
}
fragment pull on PullRequest { number url merged mergedAt baseRefName mergeCommit { oid } commits { totalCount } }`
)

type closer struct {
	Number           int
	URL, BaseRefName string
	Merged           bool
	MergedAt         time.Time
	MergeCommit      struct{ OID string }
	Commits          struct{ TotalCount int }
}

// addClosers asks GraphQL, which alone names a pull request that was linked by hand.
func (s *linkSearch) addClosers(ctx context.Context) error {
	var answer struct {
		DefaultBranchRef struct{ Name string }
		Issue            struct {
			TimelineItems                  struct{ Nodes []struct{ Closer closer } }
			ClosedByPullRequestsReferences struct{ Nodes []closer }
		}
	}
	err := s.ask(ctx, closersQuery, s.Repository, s.issue.Key.Number(), &answer)
	if errors.Is(err, errUnknownField) { // an older server still knows what did the closing
		err = s.ask(ctx, strings.Replace(closersQuery, linkedPulls, "", 1), s.Repository, s.issue.Key.Number(), &answer)
	}
	if err != nil {
		return err
	}
	add := func(p closer, fixes bool) {
		if home := repositoryOf(p.URL); p.Merged && (home == "" || strings.EqualFold(home, s.Repository)) {
			link := pullLink(p.Number, fixes)
			link.Commit, link.Count = p.MergeCommit.OID, p.Commits.TotalCount
			s.Add(link)
		}
	}
	for _, p := range answer.Issue.ClosedByPullRequestsReferences.Nodes {
		add(p, tracker.ClosesOnMerge(s.issue, p.BaseRefName, answer.DefaultBranchRef.Name, p.MergedAt))
	}
	for _, node := range answer.Issue.TimelineItems.Nodes {
		add(node.Closer, true)
	}
	return nil
}
