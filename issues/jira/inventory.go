package jira

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"strings"
	"time"

	"github.com/git-easylink/git-easylink/internal/web"
	"github.com/git-easylink/git-easylink/issues/tracker"
)

type identified struct {
	ID   json.Number
	Name string
}

// project is one as the REST API gives it.
type project struct {
	Key                              string
	Versions, Components, IssueTypes []identified
}

// Names lists a project's versions, components and types, and the site's resolutions. Jira cannot rename a label.
func (c *Client) Names(ctx context.Context, key string) (map[string]string, error) {
	if err := c.Check(ctx, []string{key}); err != nil || c.projects[key].Versions == nil {
		return nil, err
	}
	if c.resolutions == nil {
		list, err := listOf[identified](ctx, c, "/resolution")
		if err != nil && !errors.Is(err, errScope) && !web.HasStatus(err, http.StatusForbidden, http.StatusNotFound) {
			return nil, err
		}
		c.resolutions = append([]identified{}, list...)
	}
	found, names := c.projects[key], map[string]string{}
	for kind, list := range map[string][]identified{"version": found.Versions, "component": found.Components, "type": found.IssueTypes, "resolution": c.resolutions} {
		for _, named := range list {
			names[kind+"/"+named.ID.String()] = strings.TrimSpace(named.Name)
		}
	}
	return names, nil
}

// listOf fetches a list of the site's. Cloud has deprecated the whole ones for searches, of which this takes the first page.
func listOf[T any](ctx context.Context, c *Client, path string) (list []T, err error) {
	kind, err := c.Kind(ctx)
	if err != nil {
		return nil, err
	}
	if kind != Cloud {
		_, err = c.call(ctx, web.Request{Path: path}, &list)
		return list, err
	}
	var page struct{ Values []T }
	_, err = c.call(ctx, web.Request{Path: path + "/search", Query: url.Values{"maxResults": {"100"}}}, &page)
	return page.Values, err
}

// Count takes a search's total, or where the search has none, Cloud's estimate.
func (c *Client) Count(ctx context.Context, key string, before time.Time) (*tracker.Count, error) {
	jql := fmt.Sprintf("project in (%q) AND created < %d", key, before.UnixMilli())
	request := web.Request{Path: "/search", Query: url.Values{"jql": {jql}, "maxResults": {"0"}}}
	if c.searchesByToken {
		request = web.Request{Method: http.MethodPost, Path: "/search/approximate-count", Body: map[string]string{"jql": jql}}
	}
	var found struct{ Total, Count *int }
	if _, err := c.call(ctx, request, &found); err != nil || cmp.Or(found.Total, found.Count) == nil {
		return nil, err
	}
	return &tracker.Count{Issues: *cmp.Or(found.Total, found.Count), IsEstimate: c.searchesByToken}, nil
}
