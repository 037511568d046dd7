package gitlab

import (
	"context"
	"net/url"
	"time"

	"github.com/git-easylink/git-easylink/internal/web"
	"github.com/git-easylink/git-easylink/issues/tracker"
)

// Names lists the milestones and the labels, those of the project's groups too. GitLab shows them only to an account.
func (c *Client) Names(ctx context.Context, _ string) (map[string]string, error) {
	return tracker.NamesAt(func(path string) ([]tracker.Named, error) {
		return list[tracker.Named](ctx, c, path, url.Values{"include_ancestors": {"true"}})
	}, c.path("/milestones"), c.path("/labels"))
}

// Count takes the list's total, or past 10,000 issues, where that is left out, the statistics.
func (c *Client) Count(ctx context.Context, _ string, before time.Time) (*tracker.Count, error) {
	query := url.Values{"per_page": {"1"}, "created_before": {before.Add(-time.Millisecond).UTC().Format(time.RFC3339Nano)}}
	resp, err := c.call(ctx, web.Request{Path: c.path("/issues"), Query: query}, &[]struct{}{})
	if err != nil {
		return nil, err
	}
	if total := tracker.Total(resp.Header); total >= 0 {
		return &tracker.Count{Issues: total}, nil
	}
	var found struct {
		Statistics struct{ Counts struct{ All *int } }
	}
	if _, err := c.call(ctx, web.Request{Path: c.path("/issues_statistics"), Query: query}, &found); err != nil || found.Statistics.Counts.All == nil {
		return nil, err
	}
	return &tracker.Count{Issues: *found.Statistics.Counts.All, IsEstimate: true}, nil
}
