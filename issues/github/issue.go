// Package github talks to github.com and GitHub Enterprise Server.
package github

import (
	"cmp"
	"encoding/json"
	"fmt"
	"strconv"
	"strings"

	"github.com/git-easylink/git-easylink/internal/text/limit"
	"github.com/git-easylink/git-easylink/issues"
	"github.com/git-easylink/git-easylink/issues/tracker"
)

// rawIssue is an issue or pull request as the REST API gives it, or an issue as gh prints it.
type rawIssue struct {
	Number             int
	Title, Body, State string
	Labels             []label
	Assignees          []user
	Assignee           user
	Milestone          milestone

	// The REST API.
	User           user
	Type           struct{ Name string }
	Reason         string       `json:"state_reason"`
	Page           string       `json:"html_url"`
	Created        tracker.Time `json:"created_at"`
	Updated        tracker.Time `json:"updated_at"`
	Closed         tracker.Time `json:"closed_at"`
	ParentIssueURL string       `json:"parent_issue_url"`
	PullRequest    *struct {
		MergedAt json.RawMessage `json:"merged_at"` // absent from older servers
	} `json:"pull_request"`

	// gh.
	Author                         user
	StateReason, URL               string
	CreatedAt, UpdatedAt, ClosedAt tracker.Time
	Comments                       comments
	ClosedByPullRequestsReferences []struct {
		Number int
		URL    string
	}

	storedRelated []issues.Relation // where the comments that they came from are those of the store
}

type user struct{ Login, Type string }

// name is "" for a deleted user.
func (u user) name() string {
	if bot, isBot := strings.CutPrefix(u.Login, "app/"); isBot && bot != "" {
		return bot + "[bot]"
	} else if isBot || u.Login == "ghost" {
		return ""
	}
	return u.Login
}

// milestone is nil if the field is absent, and empty if it is null.
type milestone []string

func (m *milestone) UnmarshalJSON(data []byte) error {
	var fields struct{ Title string }
	err := json.Unmarshal(data, &fields)
	*m = milestone{fields.Title}
	return err
}

type label struct{ Name string }

func (i *rawIssue) key() issues.Key  { return tracker.Numbered(i.Number) }
func (i *rawIssue) isOpen() bool     { return strings.EqualFold(i.State, "open") }
func (i *rawIssue) reason() string   { return strings.ToLower(cmp.Or(i.Reason, i.StateReason)) }
func (i *rawIssue) reporter() string { return cmp.Or(i.User.name(), i.Author.name()) }

// isPull reports a pull request, which GitHub lists among the issues.
func (i *rawIssue) isPull() bool {
	return i.PullRequest != nil || strings.HasSuffix(i.URL, fmt.Sprint("/pull/", i.Number))
}

// repository is the OWNER/REPO in the issue's address, or "".
func (i *rawIssue) repository() string { return repositoryOf(cmp.Or(i.Page, i.URL)) }

// repositoryOf reads an address that ends in OWNER/REPO/KIND/NAME.
func repositoryOf(address string) string {
	parts := strings.Split(address, "/")
	if len(parts) < 7 {
		return ""
	}
	return strings.Join(parts[len(parts)-4:len(parts)-2], "/")
}

// Decode reads one issue as the REST API gives it or gh prints it. A pull request gives nil.
func Decode(data []byte) (*issues.Issue, error) {
	var raw rawIssue
	if err := limit.Unmarshal(data, &raw); err != nil || raw.isPull() {
		return nil, err
	}
	return raw.convert()
}

// convert returns the issue, with the links in its comments and in what gh has printed of it.
func (i *rawIssue) convert() (*issues.Issue, error) {
	key, ok := issues.ParseKey(strconv.Itoa(i.Number))
	if !ok || i.Number == 0 {
		return nil, fmt.Errorf("an issue has %d for its number", i.Number)
	}
	issue := &issues.Issue{
		Key: key, Title: i.Title, Body: i.Body, Type: i.Type.Name, URL: cmp.Or(i.Page, i.URL),
		Created: cmp.Or(i.Created, i.CreatedAt).Time, Updated: cmp.Or(i.Updated, i.UpdatedAt).Time,
		Status: strings.ToLower(i.State), Reporter: i.reporter(), Assignee: i.Assignee.name(),
		FixVersions: i.Milestone, Comments: tracker.Map(i.Comments.list, comment.convert), Related: i.related(),
	}
	if !i.isOpen() {
		issue.Resolved, issue.Resolution = cmp.Or(i.Closed, i.ClosedAt).Time, i.reason()
	} else if i.reason() == "reopened" {
		issue.Resolution = i.reason()
	}
	if len(i.Assignees) > 0 {
		issue.Assignee = i.Assignees[0].name()
	}
	issue.Labels = tracker.Map(i.Labels, func(l label) string { return l.Name })
	if i.ParentIssueURL != "" && repositoryOf(i.ParentIssueURL) == i.repository() {
		issue.Parent, _ = issues.ParseKey(i.ParentIssueURL[strings.LastIndexByte(i.ParentIssueURL, '/')+1:])
	}
	links := tracker.Links{Repository: i.repository()}
	for _, pull := range i.ClosedByPullRequestsReferences {
		if home := repositoryOf(pull.URL); pull.Number > 0 && (home == "" || links.Repository == "" || home == links.Repository) {
			links.Add(pullLink(pull.Number, !i.isOpen()))
		}
	}
	issue.Links = links.In(issue.Comments)
	return tracker.Tidy(issue), nil
}
