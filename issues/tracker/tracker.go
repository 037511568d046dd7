// Package tracker holds what all issue trackers share: the calls that they
// answer, the sync that keeps a store current, and the reading of links in comments.
package tracker

import (
	"context"
	"errors"
	"time"

	"github.com/git-easylink/git-easylink/issues"
	"github.com/git-easylink/git-easylink/issues/login"
)

// Tracker is a Jira site, or a repository on a forge. It is not safe for concurrent use.
type Tracker interface {
	// Account is whom the requests are made as.
	Account() login.Account
	// Source tells apart trackers, and views of one tracker, whose issues differ.
	Source() string
	// Check proves that the credentials work and the projects can be read.
	Check(ctx context.Context, projects []string) error
	// Changes passes on the issues updated at or after a time, the earliest first.
	// It fails, rather than find nothing, if the tracker can no longer be read.
	Changes(ctx context.Context, projects []string, since time.Time, each func(Page) error) error
	// Names gives, by an id that outlasts a renaming, the versions, labels and the like that a project's issues may have.
	// It is nil if the tracker does not tell.
	Names(ctx context.Context, project string) (map[string]string, error)
	// Count says how many of a project's issues were created before a time. It is nil if the tracker does not tell.
	Count(ctx context.Context, project string, before time.Time) (*Count, error)
	// Issue fetches one issue. The error matches issues.ErrNotFound if there is none.
	Issue(ctx context.Context, key issues.Key) (*issues.Issue, error)
	// Links fetches the commits and pull requests that the tracker ties to an issue, without those that we published.
	Links(ctx context.Context, issue *issues.Issue) ([]issues.Link, error)
	// Plan works out how to bring an issue's published links in line with those wanted. It writes nothing.
	Plan(ctx context.Context, key issues.Key, wanted Publication) (Plan, error)

	// Name is the tracker as a person knows it.
	Name() string
	// IssueURL is an issue's page.
	IssueURL(key issues.Key) string
	// LoginAdvice says how to give a token.
	LoginAdvice() string
}

// Page is a part of a tracker's changes.
type Page struct {
	Issues  []*issues.Issue
	Latest  time.Time // the last update on the page, pull requests included
	Highest int       // the highest number on the page, where one that is no issue may still be in use
	Left    int       // issues after this page, or 0 if unknown
	Date    time.Time // the tracker's clock
}

// Count is a number of issues.
type Count struct {
	Issues     int
	IsEstimate bool
}

// ErrPartial comes with the links of an issue when the tracker could not give them all.
// They may be used, and must be asked for again.
var ErrPartial = errors.New("some links could not be read")

// Partial makes an error, or nil, into one that matches ErrPartial.
func Partial(cause error) error {
	if cause == nil {
		return nil
	}
	return partialError{cause}
}

type partialError struct{ error }

func (e partialError) Unwrap() []error { return []error{ErrPartial, e.error} }
