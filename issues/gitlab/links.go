package gitlab

import (
	"cmp"
	"context"
	"fmt"
	"net/http"
	"regexp"
	"slices"
	"strings"

	"github.com/git-easylink/git-easylink/internal/text/limit"
	"github.com/git-easylink/git-easylink/internal/web"
	"github.com/git-easylink/git-easylink/issues"
	"github.com/git-easylink/git-easylink/issues/tracker"
)

type mergeRequest struct {
	ID, IID   int
	ProjectID int `json:"project_id"`
	State     string
	Branch    string       `json:"target_branch"`
	MergedAt  tracker.Time `json:"merged_at"`
	Head      string       `json:"sha"`
	Merge     string       `json:"merge_commit_sha"`
	Squash    string       `json:"squash_commit_sha"`
}

type stateEvent struct {
	State        string
	Commit       string `json:"source_commit"`
	MergeRequest int    `json:"source_merge_request_id"` // an id, not its number
}

// isUnavailable spots a part of the API that an older server or a lower tier lacks.
func isUnavailable(err error) bool {
	return web.HasStatus(err, http.StatusForbidden, http.StatusNotFound)
}

// linkSearch gathers the links of one issue.
type linkSearch struct {
	*Client
	tracker.Links
	issue  *issues.Issue
	closer int // the id of the merge request that last closed it
}

// Links reads the merge requests and commits that closed an issue, and those that mention it.
func (c *Client) Links(ctx context.Context, issue *issues.Issue) ([]issues.Link, error) {
	if err := c.identify(ctx); err != nil {
		return nil, err
	}
	s := &linkSearch{Client: c, issue: issue}
	s.Repository, s.OnGitLab = cmp.Or(c.project.Path, c.config.Project), true
	closing, err := list[mergeRequest](ctx, c, s.below("closed_by"), nil)
	if err != nil {
		return nil, c.explainMissing(issue.Key, err)
	}
	related, err := list[mergeRequest](ctx, c, s.below("related_merge_requests"), nil)
	if err != nil {
		return nil, c.explainMissing(issue.Key, err)
	}
	if !c.IsAnonymous() {
		if err := s.readActivity(ctx); err != nil {
			return nil, err
		}
	}
	return s.withMergeRequests(ctx, closing, related)
}

func (s *linkSearch) below(what string) string {
	return s.path("/issues/%d/%s", s.issue.Key.Number(), what)
}

// readActivity takes the commits that closed the issue or mention it, and what its comments name.
func (s *linkSearch) readActivity(ctx context.Context) error {
	events, err := list[stateEvent](ctx, s.Client, s.below("resource_state_events"), nil)
	if err != nil && !web.HasStatus(err, http.StatusNotFound) { // an older server has notes in their place
		return err
	}
	for at, event := range events {
		if event.State != "closed" {
			continue
		}
		undone := slices.ContainsFunc(events[at:], func(e stateEvent) bool { return strings.HasSuffix(e.State, "opened") })
		if s.closer = event.MergeRequest; event.Commit != "" {
			s.Closing(event.Commit, "GitLab", undone)
		}
	}
	notes, err := s.notes(ctx, s.issue.Key)
	// Another project's commit has that project's path in front.
	remark := regexp.MustCompile(`^(mentioned in|closed via) commit ([0-9a-f]{7,64})$`)
	for at, n := range notes {
		switch m := remark.FindStringSubmatch(n.Body); {
		case !n.System:
			s.Comment(n.Body)
		case m == nil:
		case m[1] == "closed via":
			s.Closing(m[2], "GitLab", slices.ContainsFunc(notes[at:], func(n note) bool { return n.System && n.Body == "reopened" }))
		default:
			s.Add(issues.Link{Commit: m[2], Source: "a reference on GitLab"})
		}
	}
	return err
}

// withMergeRequests returns the links so far, and the commits of each of our merge requests that was merged.
func (s *linkSearch) withMergeRequests(ctx context.Context, closing, related []mergeRequest) ([]issues.Link, error) {
	var links []issues.Link
	known, named := slices.Concat(closing, related), map[int]issues.Link{}
	for _, link := range s.List {
		if link.Pull == 0 {
			links = append(links, link)
			continue
		}
		named[link.Pull] = link
		if link.Fixes && !slices.ContainsFunc(known, func(mr mergeRequest) bool { return mr.IID == link.Pull && s.isOurs(mr) }) {
			var mr mergeRequest
			if _, err := s.call(ctx, web.Request{Path: s.path("/merge_requests/%d", link.Pull)}, &mr); err != nil && !web.HasStatus(err, http.StatusNotFound) {
				return nil, err
			}
			known = append(known, mr)
		}
	}
	var fixes, mentions []issues.Link
	seen := map[int]bool{}
	for at, mr := range known {
		if mr.State != "merged" || !s.isOurs(mr) || seen[mr.IID] {
			continue
		}
		seen[mr.IID] = true
		link := issues.Link{Pull: mr.IID, Source: fmt.Sprintf("merge request !%d", mr.IID)}
		link.Fixes = mr.ID == s.closer && s.closer != 0 ||
			at < len(closing) && tracker.ClosesOnMerge(s.issue, mr.Branch, s.project.DefaultBranch, mr.MergedAt.Time)
		if !link.Fixes && named[mr.IID].Fixes {
			link = named[mr.IID]
		}
		commits, err := s.landed(ctx, mr, link.Fixes)
		if err != nil {
			return nil, err
		}
		for _, link.Commit = range commits {
			if link.Fixes {
				fixes = append(fixes, link)
			} else {
				mentions = append(mentions, link)
			}
		}
	}
	links = slices.Concat(fixes, links, mentions)
	return links[:min(len(links), limit.List)], nil
}

func (s *linkSearch) isOurs(mr mergeRequest) bool { return mr.ProjectID == s.project.ID }

// landed returns the commits by which a merge request reached its branch. A squash may have a merge
// commit too, and the clone decides which of them it has. A fast-forward has neither, and keeps its own commits.
func (s *linkSearch) landed(ctx context.Context, mr mergeRequest, all bool) ([]string, error) {
	if ids := slices.Compact(strings.Fields(mr.Squash + " " + mr.Merge)); len(ids) > 0 {
		return ids, nil
	}
	if !all {
		return []string{mr.Head}, nil
	}
	commits, err := list[struct{ ID, Title string }](ctx, s.Client, s.path("/merge_requests/%d/commits", mr.IID), nil)
	var ids []string
	for _, commit := range slices.Backward(commits) {
		// A merge of the target into the branch would stand for other people's work. Its parents are not given.
		if !strings.HasPrefix(commit.Title, "Merge branch ") && !strings.HasPrefix(commit.Title, "Merge remote-tracking branch ") {
			ids = append(ids, commit.ID)
		}
	}
	if len(commits) == 0 {
		ids = []string{mr.Head}
	}
	return ids, err
}
