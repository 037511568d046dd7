package gitlab

import (
	"cmp"
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"github.com/git-easylink/git-easylink/internal/text/limit"
	"github.com/git-easylink/git-easylink/issues"
	"github.com/git-easylink/git-easylink/issues/tracker"
)

// rawIssue is an issue as the REST API gives it.
type rawIssue struct {
	IID                       int // the number that people write; its id is unique on the server
	ProjectID                 int `json:"project_id"`
	Title, Description, State string
	Type                      string `json:"issue_type"`
	Labels                    []label
	Author                    user
	Assignees                 []user
	Milestone                 struct{ Title string }
	Created                   tracker.Time `json:"created_at"`
	Updated                   tracker.Time `json:"updated_at"`
	Closed                    tracker.Time `json:"closed_at"`
	MovedTo                   int          `json:"moved_to_id"`
	Page                      string       `json:"web_url"`
	CommentCount              int          `json:"user_notes_count"`
	Links                     struct {
		DuplicateOf string `json:"closed_as_duplicate_of"` // an address in the API; hidden from the public
	} `json:"_links"`

	canceledAs string // the name of its status, if that is of the category "canceled"
}

type user struct {
	ID             int
	Name, Username string
}

// name is the full one, as a commit and GitLab's own export have it, or "" for a deleted user.
func (u user) name() string {
	if u.Username == "ghost" {
		return ""
	}
	return cmp.Or(u.Name, u.Username)
}

// label is a name, or in a page that was saved with_labels_details an object.
type label string

func (l *label) UnmarshalJSON(data []byte) error {
	if data[0] == '{' {
		return json.Unmarshal(data, &struct{ Name *string }{(*string)(l)})
	}
	return json.Unmarshal(data, (*string)(l))
}

// note is a comment, or one of GitLab's own remarks.
type note struct {
	ID      int64
	Body    string
	Author  user
	Created tracker.Time `json:"created_at"`
	System  bool
}

func commentsIn(notes []note) []issues.Comment {
	return tracker.Map(slices.DeleteFunc(slices.Clone(notes), func(n note) bool { return n.System }), func(n note) issues.Comment {
		return issues.Comment{Author: n.Author.name(), Created: n.Created.Time, Body: n.Body}
	})
}

// Decode reads one issue as the REST API gives it or glab prints it. A merge request gives nil.
func Decode(data []byte) (*issues.Issue, error) {
	var raw rawIssue
	if err := limit.Unmarshal(data, &raw); err != nil || strings.Contains(raw.Page, "/merge_requests/") {
		return nil, err
	}
	issue, err := raw.convert()
	if err != nil {
		return nil, err
	}
	return tracker.Tidy(issue), nil
}

func (i *rawIssue) convert() (*issues.Issue, error) {
	key, ok := issues.ParseKey(string(tracker.Numbered(i.IID)))
	if !ok || i.IID == 0 {
		return nil, fmt.Errorf("an issue has %d for its number", i.IID)
	}
	issue := &issues.Issue{
		Key: key, Title: i.Title, Body: i.Description, Type: i.Type, URL: i.Page, Created: i.Created.Time, Updated: i.Updated.Time,
		Status: strings.Replace(i.State, "opened", "open", 1), Reporter: i.Author.name(), FixVersions: []string{i.Milestone.Title},
		Labels: tracker.Map(i.Labels, func(l label) string { return string(l) }),
	}
	if len(i.Assignees) > 0 {
		issue.Assignee = i.Assignees[0].name()
	}
	if issue.Status != "closed" {
		return issue, nil
	}
	// The REST API has no resolution: fixed and rejected are both closed.
	switch issue.Resolved = i.Closed.Time; {
	case i.Links.DuplicateOf != "":
		issue.Resolution = "duplicate"
		if _, number, ours := strings.Cut(i.Links.DuplicateOf, fmt.Sprintf("/projects/%d/issues/", i.ProjectID)); ours {
			issue.Related = tracker.DuplicateOf(issues.Key(number))
		}
	case i.MovedTo != 0:
		issue.Resolution = "moved"
	case i.canceledAs != "": // a team may give it any name
		issue.Resolution = cmp.Or(tracker.ResolutionOf([]string{i.canceledAs}), "canceled: "+i.canceledAs)
	default:
		issue.Resolution = tracker.ResolutionOf(issue.Labels)
	}
	return issue, nil
}
