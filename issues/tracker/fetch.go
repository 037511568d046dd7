package tracker

import (
	"context"
	"errors"

	"github.com/git-easylink/git-easylink/issues"
)

// The values of an issue's LinksAccess.
const (
	withAccount = "account"
	anonymously = "anonymous"
)

// HasAllLinks reports that asking the tracker for a copy's links again would tell nothing new. That does not
// hold if a token might now show the fix, or if they are stored with no access, as those may stem from a failed request.
func HasAllLinks(from Tracker, issue *issues.Issue) bool {
	switch {
	case !issue.LinksFetched || issue.LinksAccess == "":
		return false
	case issue.LinksAccess == anonymously && !HasFix(issue.Links):
		return from.Account().Secret == ""
	}
	return true
}

// AddLinks gives an issue the tracker's links. After any failure they count as not fetched, so that they are asked for again.
func AddLinks(ctx context.Context, from Tracker, issue *issues.Issue) error {
	links, err := from.Links(ctx, issue)
	if err == nil || errors.Is(err, ErrPartial) {
		issue.Links = links
	}
	switch issue.LinksFetched = err == nil; {
	case err != nil:
		issue.LinksAccess = ""
	case from.Account().Secret == "":
		issue.LinksAccess = anonymously
	default:
		issue.LinksAccess = withAccount
	}
	return err
}

// WithLinks returns a copy of a stored issue, fetched anew if asked, that has the tracker's links.
// If it has only a part of them, the error comes with it.
func WithLinks(ctx context.Context, from Tracker, stored *issues.Issue, anew bool) (issue *issues.Issue, err error) {
	if issue = new(*stored); anew {
		if issue, err = from.Issue(ctx, stored.Key); err != nil {
			return nil, err
		}
	}
	if stored.Updated.Equal(issue.Updated) && HasAllLinks(from, stored) {
		issue.Links, issue.LinksFetched, issue.LinksAccess = stored.Links, true, stored.LinksAccess
		return issue, nil
	}
	if err = AddLinks(ctx, from, issue); err != nil && !errors.Is(err, ErrPartial) {
		return nil, err
	}
	return issue, err
}
