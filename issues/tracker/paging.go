package tracker

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/http"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/git-easylink/git-easylink/internal/web"
	"github.com/git-easylink/git-easylink/issues"
)

// ErrLoop means that a tracker's pages lead nowhere.
var ErrLoop = errors.New("the pages repeat and bring nothing new (a paging loop)")

// ErrOrder means that a tracker has not sorted its answer as asked, so that pages which go by time would skip issues.
var ErrOrder = errors.New("the server does not list them in the order of their updates; check that the address is that of this kind of tracker")

// Total is the length of a whole list by the headers of one page, or -1.
func Total(header http.Header) int {
	if total, err := strconv.Atoi(cmp.Or(header.Get("X-Total"), header.Get("X-Total-Count"))); err == nil {
		return total
	}
	return -1
}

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

// Has reports whether something has been seen.
func (s *Stall) Has(name string) bool { return s.seen[name] }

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

// Call makes a request of a tracker's API, as its client's account.
type Call func(ctx context.Context, request web.Request, out any) (web.Response, error)

// AllPages fetches a list by its Link headers.
func AllPages[T any](ctx context.Context, call Call, first web.Request) (all []T, err error) {
	const mostPages = 100
	var stall Stall
	request := first
	for range mostPages {
		var page []T
		resp, err := call(ctx, request, &page)
		if err != nil {
			return nil, err
		}
		if all = append(all, page...); resp.Next == "" {
			return append([]T{}, all...), nil
		}
		if request = (web.Request{Path: resp.Next}); !stall.Fresh(resp.Next) {
			break
		}
	}
	return nil, fmt.Errorf("reading %s: %w", first.Path, ErrLoop)
}

// Listing pages through what has changed since a time, the earliest first, while it goes on changing.
//
// Pages by number slip when an item changes and moves to the end, and fail when they grow deep. So unless
// the server gives a cursor, each page is asked for as the first of a later listing. Only where more than a
// page of items share one time must it go by number, and those pages are then read twice.
type Listing[T any] struct {
	Name    string // of the list, for errors
	Since   time.Time
	Call    Call
	From    func(since time.Time) web.Request
	Version func(T) (id int64, updated time.Time)

	next      string // the Link to follow, or "" to list from Since
	byNumber  bool   // a numbered page has been followed since Since
	rereading bool
	newest    time.Time // of the items so far
	stall     Stall
	links     Stall // those followed since the listing last began
}

// Next returns what is new on the next page. After the last page, it looks for later changes.
func (l *Listing[T]) Next(ctx context.Context) (items []T, date time.Time, more bool, err error) {
	request := web.Request{Path: l.next}
	if l.next == "" {
		request, l.links = l.From(l.Since), Stall{}
	}
	resp, err := l.Call(ctx, request, &items)
	if err != nil {
		return nil, date, false, err
	}
	if total := Total(resp.Header); l.next == "" && resp.Next == "" && total > len(items) {
		return nil, date, false, fmt.Errorf("listing %s: %w: the server counts %d, and gave %d with no next page", l.Name, ErrIncomplete, total, len(items))
	}
	updated := func(item T) time.Time { _, at := l.Version(item); return at }
	latest := l.Since
	if len(items) > 0 && updated(items[len(items)-1]).After(latest) {
		latest = updated(items[len(items)-1])
	}
	hasCursor := strings.Contains(resp.Next, "&after=") || strings.Contains(resp.Next, "?after=")
	switch more = resp.Next != ""; {
	case hasCursor:
		l.next = resp.Next
	case more && latest.Equal(l.Since):
		l.next, l.byNumber = resp.Next, true
	case l.byNumber && !l.rereading:
		// The caller must not learn of later items, and note its progress, before the tie is whole.
		items = slices.DeleteFunc(items, func(item T) bool { return updated(item).After(l.Since) })
		l.next, l.rereading, more = "", true, true
	default:
		l.Since, l.next, l.byNumber, l.rereading = latest, "", false, false
	}
	count := len(items)
	items = slices.DeleteFunc(items, func(item T) bool {
		id, at := l.Version(item)
		return !l.stall.Fresh(fmt.Sprint(id, at.UnixMilli()))
	})
	for _, item := range items {
		if updated(item).Before(l.newest) {
			return nil, date, false, fmt.Errorf("listing %s: %w", l.Name, ErrOrder)
		}
		if !updated(item).After(resp.Date.Add(searchLag)) { // a date in the future says nothing of the changes to come
			l.newest = updated(item)
		}
	}
	// A second reading has nothing new, but ends where the first did.
	progress := len(items) > 0 || l.rereading && count > 0 && len(l.links.seen) < len(l.stall.seen)
	if more && (l.next != "" && !l.links.Fresh(l.next) || l.stall.Page(progress) != nil) {
		return nil, date, false, fmt.Errorf("listing %s: %w", l.Name, ErrLoop)
	}
	return items, resp.Date, more, nil
}

// Deliver passes on a page of a listing as issues. Making one may take requests, so if
// that fails, those before it are passed on first. An item that is no issue gives nil.
func (l *Listing[T]) Deliver(items []T, date time.Time, convert func(T) (*issues.Issue, error), each func(Page) error) error {
	page := Page{Date: date}
	for _, item := range items {
		issue, err := convert(item)
		if err != nil {
			_ = each(page) // the first failure is the one to tell
			return err
		}
		id, updated := l.Version(item)
		if page.Latest, page.Highest = updated, max(page.Highest, int(id)); issue != nil {
			page.Issues = append(page.Issues, issue)
		}
	}
	return each(page)
}
