// Package tracker holds what all issue trackers share: the calls that they
// answer, the sync that keeps a store current, and the reading of links in comments.
package tracker

import (
	"context"
	"errors"
	"slices"
	"strings"
	"time"

	"github.com/git-easylink/git-easylink/internal/text/limit"
	"github.com/git-easylink/git-easylink/internal/tracker/login"
	"github.com/git-easylink/git-easylink/issues"
)

// Tracker is a Jira site or a GitHub repository. It is not safe for concurrent use.
type Tracker interface {
	// Name is the tracker as a person knows it.
	Name() string
	// Source tells apart trackers, and views of one tracker, whose issues differ.
	Source() string
	// Account is whom the requests are made as.
	Account() login.Account
	// LoginAdvice says how to give a token.
	LoginAdvice() string
	// Check proves that the credentials work and the projects can be read.
	Check(ctx context.Context, projects []string) error
	// Changes passes on the issues updated at or after a time, the earliest first.
	// It fails, rather than find nothing, if the tracker can no longer be read.
	Changes(ctx context.Context, projects []string, since time.Time, each func(Page) error) error
	// Issue fetches one issue. The error matches issues.ErrNotFound if there is none.
	Issue(ctx context.Context, key issues.Key) (*issues.Issue, error)
	// Links fetches the commits and pull requests that the tracker ties to an issue, without those that we published.
	Links(ctx context.Context, issue *issues.Issue) ([]issues.Link, error)
	// Plan works out how to bring an issue's published links in line with a wish. It writes nothing.
	Plan(ctx context.Context, key issues.Key, wish Wish) (Plan, error)
	// IssueURL is an issue's page.
	IssueURL(key issues.Key) string
}

// Page is a part of the changes.
type Page struct {
	Issues  []*issues.Issue
	Latest  time.Time // the last update on the page, pull requests included
	Highest int       // GitHub's highest number on the page
	Left    int       // issues after this page, or 0 if unknown
	Date    time.Time // the tracker's clock
}

// Commit is a link to publish.
type Commit struct{ ID, Subject, URL string }

// Wish is what an issue is to show.
type Wish struct {
	Commits   []Commit
	TakenBack func(id string) bool // asked of each published commit that is not in Commits; the others stay
}

// Plan is what publishing would change on one issue.
type Plan struct {
	Add      []Commit
	Withdraw []string                    // commit ids
	Apply    func(context.Context) error // nil if there is nothing to write
}

// NewPlan compares the commits that an issue should show with those it does.
func NewPlan(wish Wish, published []string) (plan Plan) {
	for _, commit := range wish.Commits {
		if !slices.Contains(published, commit.ID) {
			plan.Add = append(plan.Add, commit)
		}
	}
	for _, id := range published {
		if !slices.ContainsFunc(wish.Commits, func(c Commit) bool { return c.ID == id }) && wish.TakenBack(id) {
			plan.Withdraw = append(plan.Withdraw, id)
		}
	}
	return plan
}

// ErrLoop means that a tracker's pages lead nowhere.
var ErrLoop = errors.New("the pages repeat and bring nothing new (a paging loop)")

// Stall notices paging that has stopped making progress.
type Stall struct {
	seen  map[string]bool
	pages int
}

// Fresh reports whether something, such as a page's token or a version of an issue, is seen for the first time.
func (s *Stall) Fresh(name string) bool {
	if s.seen == nil {
		s.seen = map[string]bool{}
	}
	fresh := !s.seen[name]
	s.seen[name] = true
	return fresh
}

// Page counts a page that has a successor, and fails after too many in a row with nothing new.
func (s *Stall) Page(news bool) error {
	const patience = 10
	if s.pages++; news {
		s.pages = 0
	}
	if s.pages > patience {
		return ErrLoop
	}
	return nil
}

// Tidy gives an issue from any source one spelling, and cuts it to the limits.
func Tidy(issue *issues.Issue) *issues.Issue {
	issue.Body = tidyText(issue.Body, limit.Body)
	issue.Comments, issue.Related = tidyComments(issue.Comments), tidyRelations(issue)
	for _, text := range []*string{&issue.Title, &issue.Status, &issue.Resolution, &issue.Type,
		&issue.Priority, &issue.Reporter, &issue.Assignee, &issue.URL} {
		*text = limit.Text(strings.TrimSpace(*text), limit.Field)
	}
	issue.Category = category(issue.Category)
	for _, list := range []*[]string{&issue.Components, &issue.Labels, &issue.FixVersions, &issue.AffectsVersions} {
		*list = slices.DeleteFunc(*list, func(name string) bool { return strings.TrimSpace(name) == "" })
		*list = slices.Clone((*list)[:min(len(*list), limit.List)])
		for at, name := range *list {
			(*list)[at] = limit.Text(strings.TrimSpace(name), limit.Field)
		}
	}
	for _, at := range []*time.Time{&issue.Created, &issue.Updated, &issue.Resolved} {
		*at = at.UTC().Truncate(time.Millisecond)
	}
	// The address becomes a link in reports.
	if !strings.HasPrefix(issue.URL, "https://") && !strings.HasPrefix(issue.URL, "http://") {
		issue.URL = ""
	}
	return issue
}

func tidyText(text string, size int) string {
	return limit.Text(strings.TrimSpace(strings.ReplaceAll(text, "\r\n", "\n")), size)
}

// category returns the key of a status category, given that or its English name, or else "".
func category(name string) string {
	switch strings.ToLower(strings.TrimSpace(name)) {
	case "new", "to do":
		return "new"
	case "indeterminate", "in progress":
		return "indeterminate"
	case "done", "complete":
		return "done"
	}
	return ""
}

// Map converts a list. Nil stays nil: the store takes that for "not told", and an empty list for "none".
func Map[From, To any](list []From, convert func(From) To) []To {
	if list == nil {
		return nil
	}
	converted := make([]To, len(list))
	for at, item := range list {
		converted[at] = convert(item)
	}
	return converted
}
