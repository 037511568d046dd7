package jira

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"strconv"
	"strings"
	"time"

	"github.com/git-easylink/git-easylink/internal/text/limit"
	"github.com/git-easylink/git-easylink/internal/web"
	"github.com/git-easylink/git-easylink/issues/tracker"
)

// Changes passes on the issues updated at or after a time, the earliest first.
func (c *Client) Changes(ctx context.Context, projects []string, since time.Time, each func(tracker.Page) error) error {
	// A search may succeed and find nothing: with a bad token or none, and on Cloud also in a project that is now hidden.
	if err := c.Check(ctx, projects); err != nil {
		return err
	}
	s := &search{client: c, projects: projects, bound: since, latest: since, each: each, pageSize: 100}
	usual, other := s.byOffset, s.byToken
	if c.kind == Cloud {
		usual, other = other, usual
	}
	// Each kind has one of the two searches, but a site may be ahead of its kind or behind it.
	err := usual(ctx)
	if !s.answered && (web.HasStatus(err, http.StatusGone, http.StatusNotFound, http.StatusMethodNotAllowed) || errors.Is(err, web.ErrPage)) {
		if second := other(ctx); s.answered {
			err = second
		}
	}
	if errors.Is(err, tracker.ErrLoop) || errors.Is(err, tracker.ErrOrder) {
		return fmt.Errorf("searching %s: %w", c.Name(), err)
	}
	return err
}

type search struct {
	client   *Client
	projects []string
	each     func(tracker.Page) error

	bound    time.Time // the query's earliest update
	latest   time.Time // the last update seen
	pageSize int
	stall    tracker.Stall
	answered bool
}

type searchPage struct {
	Issues        []*rawIssue
	Total         int
	NextPageToken string
	date          time.Time
}

// jql gives the time in epoch milliseconds, as Jira would read a date in the account's own time zone.
func (s *search) jql() string {
	quoted := make([]string, len(s.projects))
	for at, project := range s.projects {
		quoted[at] = strconv.Quote(project)
	}
	jql := "project in (" + strings.Join(quoted, ", ") + ")"
	if s.bound.UnixMilli() > 0 {
		jql += fmt.Sprintf(" AND updated >= %d", s.bound.UnixMilli())
	}
	return jql + " ORDER BY updated ASC, key ASC"
}

func (s *search) get(ctx context.Context, path string, query url.Values) (page searchPage, err error) {
	query.Set("jql", s.jql())
	query.Set("fields", fields)
	query.Set("maxResults", strconv.Itoa(s.pageSize))
	resp, err := s.client.call(ctx, web.Request{Path: path, Query: query}, &page)
	const smallPage = 10
	if errors.Is(err, limit.ErrExceeded) && s.pageSize > smallPage {
		s.pageSize = smallPage // some projects' bots paste whole build logs into comments
		return s.get(ctx, path, query)
	}
	if err == nil && page.Issues == nil {
		err = fmt.Errorf("%s%s: the answer has no list of issues; check the address", s.client.Name(), "/rest/api/2"+path)
	}
	s.client.searchesByToken = path != "/search"
	page.date, s.answered = resp.Date, s.answered || err == nil
	return page, err
}

// deliver passes on what is new on a page, and reports whether anything was.
func (s *search) deliver(ctx context.Context, raw searchPage, left int) (news bool, err error) {
	if !s.isOrdered(raw.Issues) {
		return false, tracker.ErrOrder
	}
	page := tracker.Page{Date: raw.date, Left: left}
	for _, found := range raw.Issues {
		if found == nil {
			return false, fmt.Errorf("the answer of %s has null for an issue", s.client.Name())
		}
		if !s.stall.Fresh(found.version()) {
			continue
		}
		issue, err := s.client.convert(ctx, found)
		if err != nil {
			_ = s.each(page) // what came before it is kept, and the first failure is the one to tell
			return false, err
		}
		page.Issues, page.Latest = append(page.Issues, issue), issue.Updated
	}
	if page.Latest.After(s.latest) {
		s.latest = page.Latest
	}
	return len(page.Issues) > 0, s.each(page)
}

// isOrdered allows for Jira's index, which sorts by whole seconds and may be behind an issue or two.
func (s *search) isOrdered(page []*rawIssue) bool {
	previous, descents := s.latest, 0
	for _, found := range page {
		if version := found.version(); version != "" && !s.stall.Has(version) {
			if found.Fields.Updated.Before(previous.Add(-time.Minute)) {
				descents++
			}
			previous = found.Fields.Updated.Time
		}
	}
	return descents <= len(page)/20
}

func (i *rawIssue) version() string {
	if i == nil || i.Fields == nil {
		return ""
	}
	return i.Key + " " + strconv.FormatInt(i.Fields.Updated.UnixMilli(), 10)
}

// byToken pages as Cloud does.
func (s *search) byToken(ctx context.Context) error {
	for query := (url.Values{}); ; {
		page, err := s.get(ctx, "/search/jql", query)
		if query.Has("nextPageToken") && web.HasStatus(err, http.StatusBadRequest) && s.latest.After(s.bound) {
			s.bound, query = s.latest, url.Values{} // the token has expired
			continue
		}
		if err != nil {
			return err
		}
		news, err := s.deliver(ctx, page, 0)
		if err != nil || page.NextPageToken == "" {
			return err
		}
		if !s.stall.Fresh(s.jql()+page.NextPageToken) || s.stall.Page(news) != nil {
			return tracker.ErrLoop
		}
		query = url.Values{"nextPageToken": {page.NextPageToken}}
	}
}

// byOffset pages as Data Center does. Offsets slip when an issue changes, and
// fail when they grow large. So pages overlap by one issue to show a slip, and
// the search then starts again from the last update seen, as it also does now and then.
func (s *search) byOffset(ctx context.Context) error {
	const deepOffset = 800
	offset, overlap := 0, ""
	for {
		page, err := s.get(ctx, "/search", url.Values{"startAt": {strconv.Itoa(offset)}})
		tooDeep := offset > 0 && s.latest.After(s.bound) && web.HasStatus(err, http.StatusInternalServerError)
		if err != nil && !tooDeep {
			return err
		}
		count := len(page.Issues)
		if tooDeep || count == 0 && offset < page.Total || overlap != "" && (count == 0 || page.Issues[0].version() != overlap) {
			if err := s.stall.Page(false); err != nil {
				return err
			}
			s.bound, offset, overlap = s.latest, 0, ""
			continue
		}
		offset += count
		news, err := s.deliver(ctx, page, max(0, page.Total-offset))
		if err != nil || offset >= page.Total {
			return err
		}
		// Pages that were seen before a new start are no sign of a loop: the offset ends them.
		if news {
			_ = s.stall.Page(true)
		} else if count == 1 && s.stall.Page(false) != nil {
			return tracker.ErrLoop
		}
		switch overlap = ""; {
		case offset >= deepOffset && s.latest.Sub(s.bound) >= time.Minute:
			s.bound, offset = s.latest, 0
		case count > 1:
			offset, overlap = offset-1, page.Issues[count-1].version()
		}
	}
}
