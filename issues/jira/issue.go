// Package jira talks to Jira Cloud and Jira Data Center.
package jira

import (
	"cmp"
	"encoding/json"
	"fmt"
	"strings"

	"github.com/git-easylink/git-easylink/internal/text/limit"
	"github.com/git-easylink/git-easylink/issues"
	"github.com/git-easylink/git-easylink/issues/tracker"
)

// rawIssue is an issue as the REST API gives it, in version 2 or 3.
type rawIssue struct {
	ID     json.Number
	Key    string
	Self   string
	Fields *struct {
		Summary                          string
		Description                      richText
		Created, Updated, ResolutionDate tracker.Time
		IssueType, Priority, Resolution  named
		Assignee, Reporter               person
		Status                           struct {
			Name           string
			StatusCategory struct{ Key string }
		}
		Labels                            []string
		Components, FixVersions, Versions []named
		IssueLinks                        []issueLink
		Parent                            struct{ Key string }
		Comment                           commentPage
	}
}

const fields = "summary,description,issuetype,status,resolution,priority,created,updated,resolutiondate," +
	"assignee,reporter,labels,components,fixVersions,parent,comment,issuelinks,versions"

type named struct{ Name string }

type person struct{ DisplayName, Name string }

func (p person) name() string { return cmp.Or(p.DisplayName, p.Name) }

// Decode reads one issue as the REST API gives it, with the links in its comments.
// repository is our OWNER/REPO, if known, to tell our pull requests from others.
func Decode(data []byte, repository string) (*issues.Issue, error) {
	var raw rawIssue
	if err := limit.Unmarshal(data, &raw); err != nil {
		return nil, err
	}
	return raw.convert(repository)
}

func (i *rawIssue) convert(repository string) (*issues.Issue, error) {
	key, ok := issues.ParseKey(i.Key)
	if !ok || key.Project() == "" {
		return nil, fmt.Errorf("an issue has %.40q for its key", i.Key)
	}
	f := i.Fields
	if f == nil {
		return nil, fmt.Errorf("%s has no fields; ask Jira for fields=%s", key, fields)
	}
	comments := tracker.Map(f.Comment.Comments, comment.convert)
	issue := &issues.Issue{
		Key: key, Title: f.Summary, Body: f.Description.text,
		Created: f.Created.Time, Updated: f.Updated.Time, Resolved: f.ResolutionDate.Time,
		Status: f.Status.Name, Resolution: f.Resolution.Name, Category: f.Status.StatusCategory.Key,
		Type: f.IssueType.Name, Priority: f.Priority.Name,
		Reporter: f.Reporter.name(), Assignee: f.Assignee.name(),
		Components: names(f.Components), Labels: f.Labels, FixVersions: names(f.FixVersions), AffectsVersions: names(f.Versions),
		Related: tracker.Map(f.IssueLinks, issueLink.convert), Comments: comments, Links: tracker.Links{Repository: repository}.In(comments),
	}
	issue.Parent, _ = issues.ParseKey(f.Parent.Key)
	if site, _, found := strings.Cut(i.Self, "/rest/api/"); found && !strings.Contains(site, "/ex/jira/") {
		issue.URL = site + "/browse/" + string(key)
	}
	return tracker.Tidy(issue), nil
}

func names(list []named) []string { return tracker.Map(list, func(n named) string { return n.Name }) }

// issueLink has one of the two issues.
type issueLink struct {
	Type                      struct{ Name, Inward, Outward string }
	InwardIssue, OutwardIssue struct{ Key string }
}

func (l issueLink) convert() issues.Relation {
	if l.OutwardIssue.Key != "" {
		return tracker.NewRelation(l.Type.Name, l.Type.Outward, true, l.OutwardIssue.Key)
	}
	return tracker.NewRelation(l.Type.Name, l.Type.Inward, false, l.InwardIssue.Key)
}
