package github

import (
	"cmp"
	"context"
	"fmt"
	"net/http"
	"net/url"
	"strconv"
	"time"

	"github.com/git-easylink/git-easylink/internal/web"
	"github.com/git-easylink/git-easylink/issues/tracker"
)

// Names lists the milestones and the labels.
func (c *Client) Names(ctx context.Context, _ string) (map[string]string, error) {
	query := url.Values{"state": {"all"}, "per_page": {strconv.Itoa(pageSize)}}
	return tracker.NamesAt(func(path string) ([]tracker.Named, error) {
		return tracker.AllPages[tracker.Named](ctx, c.call, web.Request{Path: path, Query: query})
	}, c.path("/milestones"), c.path("/labels"))
}

// Count asks the search, since the list of issues has no total.
func (c *Client) Count(ctx context.Context, _ string, before time.Time) (*tracker.Count, error) {
	var found struct {
		Total      *int `json:"total_count"`
		Incomplete bool `json:"incomplete_results"`
	}
	query := fmt.Sprintf("repo:%s is:issue created:<%s", cmp.Or(c.presentName, c.repository), before.UTC().Format(time.RFC3339))
	_, err := c.call(ctx, web.Request{Path: "/search/issues", Query: url.Values{"q": {query}, "per_page": {"1"}}}, &found)
	if web.HasStatus(err, http.StatusUnprocessableEntity) && c.presentName == "" { // the search knows no former name
		if err := c.Check(ctx, nil); err != nil {
			return nil, err
		}
		return c.Count(ctx, "", before)
	}
	if err != nil || found.Total == nil || found.Incomplete {
		return nil, err
	}
	return &tracker.Count{Issues: *found.Total, IsEstimate: true}, nil
}
