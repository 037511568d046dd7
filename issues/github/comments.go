package github

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"maps"
	"net/http"
	"net/url"
	"path"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/git-easylink/git-easylink/internal/web"
	"github.com/git-easylink/git-easylink/issues"
	"github.com/git-easylink/git-easylink/issues/tracker"
)

// comment is one as the REST API gives it or gh prints it.
type comment struct {
	Body string

	// The REST API.
	ID          commentID
	User        user
	Association string       `json:"author_association"`
	Created     tracker.Time `json:"created_at"`
	Updated     tracker.Time `json:"updated_at"`
	Page        string       `json:"html_url"`
	IssueURL    string       `json:"issue_url"`

	// gh.
	Author            user
	AuthorAssociation string
	CreatedAt         tracker.Time
}

// commentID is a number from the REST API. The text that gh has in its place is of no use.
type commentID int64

func (id *commentID) UnmarshalJSON(data []byte) error {
	if data[0] == '"' {
		return nil
	}
	return json.Unmarshal(data, (*int64)(id))
}

func (c comment) convert() issues.Comment {
	return issues.Comment{Author: cmp.Or(c.User.name(), c.Author.name()), Created: cmp.Or(c.Created, c.CreatedAt).Time, Body: c.Body}
}

// isByTeam reports a comment of someone with write access, or of a bot that they have installed.
func (c comment) isByTeam() bool {
	return c.User.Type == "Bot" || slices.Contains([]string{"OWNER", "MEMBER", "COLLABORATOR"}, cmp.Or(c.Association, c.AuthorAssociation))
}

// comments is a count from the REST API, and a list from gh. The list is nil until it is known.
type comments struct {
	count int
	list  []comment
}

func (c *comments) UnmarshalJSON(data []byte) error {
	if data[0] == '[' {
		return json.Unmarshal(data, &c.list)
	}
	if c.count, _ = strconv.Atoi(string(data)); string(data) == "0" {
		c.list = []comment{}
	}
	return nil
}

// commentFeed finds the comments of the issues in a sync, at a request for a hundred comments and not one for each issue.
//
// It reads the repository's list of changed comments in step with the list of changed issues. What the
// list and the stored copy give must add up to the issue's own count, or else that issue is asked.
type commentFeed struct {
	store   *issues.Store // nil unless its copies have all comments from before since
	quota   quota
	since   time.Time
	listing tracker.Listing[comment]
	upTo    time.Time // comments changed before this have been read
	atEnd   bool      // and so have all others, since the issues were last listed
	broken  bool      // the server does not give the list

	waiting   map[int]map[commentID]comment // by issue
	size      int                           // of what is waiting
	delivered map[int]bool

	// The list has the comments on pull requests too, so it is read only while that is the cheaper way.
	unread, wanted int
}

const maxWaiting = 100 << 20

func (c *Client) newCommentFeed(since time.Time) *commentFeed {
	store := c.store
	// After a sync that was cut short, a stored copy may lack an edit from before this one's start.
	if store != nil && (since.IsZero() || store.Info().Syncs[""].Partway || since.After(store.Info().Syncs[""].Since.Add(time.Second))) {
		store = nil
	}
	return &commentFeed{store: store, quota: quota{client: c}, since: since, waiting: map[int]map[commentID]comment{}, delivered: map[int]bool{},
		listing: tracker.Listing[comment]{
			Name: "the comments of " + c.Name(), Since: since, Call: c.call,
			From:    func(since time.Time) web.Request { return c.listSince("/issues/comments", url.Values{}, since) },
			Version: func(c comment) (int64, time.Time) { return int64(c.ID), c.Updated.Time },
		}}
}

// expect takes note of a page of issues, and reports whether the list of comments is worth reading for it.
func (f *commentFeed) expect(page []rawIssue) bool {
	f.atEnd = false
	for _, raw := range page {
		if f.unread += raw.Comments.count; raw.Comments.count > 0 && !raw.isPull() {
			f.wanted++
		}
	}
	if f.wanted <= 1+f.unread/pageSize {
		return false
	}
	f.unread, f.wanted = 0, 0
	return true
}

func (f *commentFeed) hasPassed(at time.Time) bool { return f.atEnd || f.upTo.After(at) }

// readPast reads the list of comments until it has passed a time.
func (f *commentFeed) readPast(ctx context.Context, at time.Time) error {
	for !f.broken && !f.hasPassed(at) && f.quota.allowsComments() {
		page, _, more, err := f.listing.Next(ctx)
		// GitHub gives up on this list in some very large repositories.
		if f.broken = errors.Is(err, tracker.ErrOrder) || web.HasStatus(err, http.StatusNotFound, http.StatusUnprocessableEntity, http.StatusInternalServerError,
			http.StatusBadGateway, http.StatusGatewayTimeout); err != nil && !f.broken {
			return err
		}
		for _, c := range page {
			f.upTo = c.Updated.Time
			f.hold(c)
		}
		f.atEnd = !more && !f.broken
	}
	return nil
}

func (f *commentFeed) hold(c comment) {
	number, _ := strconv.Atoi(path.Base(c.IssueURL))
	if strings.Contains(c.Page, "/pull/"+strconv.Itoa(number)+"#") || f.delivered[number] {
		return
	}
	if f.size > maxWaiting {
		f.take(number) // so that the issue is asked
		return
	}
	if f.waiting[number] == nil {
		f.waiting[number] = map[commentID]comment{}
	}
	c.Page, c.IssueURL = "", ""
	f.size += c.size() - f.waiting[number][c.ID].size()
	f.waiting[number][c.ID] = c
}

func (c comment) size() int {
	const overhead = 300
	if c.ID == 0 {
		return 0
	}
	return len(c.Body) + overhead
}

// take gives up the comments that have waited for an issue, the earliest first.
func (f *commentFeed) take(number int) []comment {
	list := slices.SortedFunc(maps.Values(f.waiting[number]), func(a, b comment) int {
		return cmp.Or(a.Created.Compare(b.Created.Time), cmp.Compare(a.ID, b.ID))
	})
	for _, c := range list {
		f.size -= c.size()
	}
	delete(f.waiting, number)
	f.delivered[number] = true
	return list
}

// complete gives an issue its comments if that takes no request of its own.
func (f *commentFeed) complete(raw *rawIssue) {
	again := f.delivered[raw.Number]
	list := f.take(raw.Number)
	if again || raw.Comments.list != nil || !f.hasPassed(raw.Updated.Time) {
		return
	}
	if len(list) < raw.Comments.count {
		list = f.withStored(raw, list)
	}
	if len(list) == raw.Comments.count {
		raw.Comments.list = list
	}
}

// withStored puts the comments from before this sync in front of those that have changed since.
func (f *commentFeed) withStored(raw *rawIssue, changed []comment) (list []comment) {
	stored := tracker.Stored(f.store, raw.key(), raw.Created.Time)
	if stored == nil {
		return changed
	}
	for _, old := range stored.Comments {
		isChanged := slices.ContainsFunc(changed, func(c comment) bool { return c.Created.Equal(old.Created) && c.User.name() == old.Author })
		if !isChanged && old.Created.Before(f.since) {
			list = append(list, comment{Body: old.Body, User: user{Login: old.Author}, Created: tracker.Time{Time: old.Created}})
		}
	}
	list = append(list, changed...)
	slices.SortStableFunc(list, func(a, b comment) int { return a.Created.Compare(b.Created.Time) })
	raw.storedRelated = stored.Related
	return list
}
