package github

import (
	"context"
	"net/url"
	"strconv"

	"github.com/git-easylink/git-easylink/internal/web"
)

// spareRequests are left for the questions that follow a sync.
const spareRequests = 5

// quota keeps comments from using up the 60 requests an hour that the public gets, since the issues matter more.
type quota struct {
	client  *Client
	listed  int // issues and pull requests so far
	highest int // the number of the newest, and so about how many there are; 0 if not asked
	reserve int
}

// remaining is how many requests GitHub has said are left, if that is a concern.
func (q *quota) remaining() (int, bool) {
	left, err := strconv.Atoi(q.client.remaining)
	return left, err == nil && q.client.IsAnonymous()
}

// plan sets aside the requests that the rest of the issues will take.
func (q *quota) plan(ctx context.Context, page int, listsAll, more bool) error {
	q.listed, q.reserve = q.listed+page, spareRequests
	if _, matters := q.remaining(); !matters || !more || !listsAll {
		return nil
	}
	if q.highest == 0 {
		var newest []struct{ Number int }
		request := web.Request{Path: q.client.path("/issues"), Query: url.Values{"state": {"all"}, "per_page": {"1"}}}
		if _, err := q.client.call(ctx, request, &newest); err != nil || len(newest) == 0 {
			return err
		}
		q.highest = newest[0].Number
	}
	q.reserve += max(0, q.highest-q.listed)/pageSize + 1
	return nil
}

func (q *quota) allowsComments() bool {
	left, matters := q.remaining()
	return !matters || left > q.reserve
}
