// Package tracker holds what all issue trackers share: the calls that they
// answer, the sync that keeps a store current, and the reading of links in comments.
package tracker

import (
	"cmp"
	"context"
	"errors"
	"time"

	"github.com/git-easylink/git-easylink/issues"
)

// Tracker is a Jira site, a GitHub repository or a GitLab project. It is not safe for concurrent use.
type Tracker interface {
	Reader
	// Links fetches the commits and pull requests that the tracker ties to an issue, without those that we published.
	Links(ctx context.Context, issue *issues.Issue) ([]issues.Link, error)
	// Plan works out how to bring an issue's published links in line with those wanted. It writes nothing.
	Plan(ctx context.Context, key issues.Key, wanted issues.Publication) (issues.Plan, error)

	// Name is the tracker as a person knows it.
	Name() string
	// IssueURL is an issue's page.
	IssueURL(key issues.Key) string
	// LoginAdvice says how to give a token.
	LoginAdvice() string
}

// Reader is the part of a Tracker that a sync needs.
type Reader interface {
	// Account is whom the requests are made as.
	Account() issues.Account
	// Source tells apart trackers, and views of one tracker, whose issues differ.
	Source() string
	// Check proves that the credentials work and the projects can be read.
	Check(ctx context.Context, projects []string) error
	// Changes passes on the issues updated at or after a time, the earliest first.
	// It fails, rather than find nothing, if the tracker can no longer be read.
	Changes(ctx context.Context, projects []string, since time.Time, each func(issues.Page) error) error
	// Issue fetches one issue. The error matches issues.ErrNotFound if there is none.
	Issue(ctx context.Context, key issues.Key) (*issues.Issue, error)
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

// SourceOf says where a credential came from.
func SourceOf(account issues.Account) string { return cmp.Or(account.Source, "the calling program") }
