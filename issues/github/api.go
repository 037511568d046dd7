package github

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"strconv"
	"strings"

	"github.com/git-easylink/git-easylink/internal/web"
	"github.com/git-easylink/git-easylink/issues"
	"github.com/git-easylink/git-easylink/issues/tracker"
)

const pageSize = 100

// apiVersions are tried in turn. The oldest comes first, as every Enterprise Server has it and it names a merge commit
// with no further request. With none named, the server takes the oldest that it still has.
var apiVersions = []string{"2022-11-28", "2026-03-10", ""}

func (c *Client) call(ctx context.Context, request web.Request, out any) (web.Response, error) {
	resp, err := c.send(ctx, request, out)
	if !web.HasStatus(err, http.StatusGone, http.StatusBadRequest) {
		return resp, err
	}
	// A retired version is a 410, like a deleted issue. Only the former holds for the repository too.
	if _, said, _ := strings.Cut(err.Error(), " ("); !strings.Contains(strings.ToLower(said), "version") {
		if web.HasStatus(err, http.StatusBadRequest) {
			return resp, err
		}
		if _, probe := c.send(ctx, web.Request{Path: c.path("")}, nil); probe == nil {
			return resp, err
		} else if !web.HasStatus(probe, http.StatusGone) {
			return resp, probe
		}
	}
	if c.version == len(apiVersions)-1 {
		// Without its status, which would pass for that of a deleted issue.
		return resp, errors.New(err.Error() + "; the server has no version of its API that is known here, so upgrade git easylink")
	}
	c.version++
	return c.call(ctx, request, out)
}

func (c *Client) send(ctx context.Context, request web.Request, out any) (web.Response, error) {
	if c.API.Header.Del("X-Github-Api-Version"); apiVersions[c.version] != "" {
		c.API.Header.Set("X-Github-Api-Version", apiVersions[c.version])
	}
	resp, err := c.Send(ctx, request, out)
	c.remaining = resp.Header.Get("X-RateLimit-Remaining")
	return resp, err
}

// classify spots the rate limits that GitHub gives with another status than 429.
func classify(resp *http.Response, err error) web.Failure {
	switch {
	case err != nil:
	case resp.StatusCode == http.StatusOK && strings.HasSuffix(resp.Request.URL.Path, "/graphql"):
		return classifyGraph(resp)
	case resp.StatusCode == http.StatusForbidden && (web.RetryAfter(resp) > 0 ||
		resp.Header.Get("X-RateLimit-Remaining") == "0" || bytes.Contains(web.Body(resp), []byte("secondary rate limit"))):
		return web.RateLimit
	}
	return web.Usual
}

func (c *Client) path(format string, args ...any) string {
	return "/repos/" + c.repository + fmt.Sprintf(format, args...)
}

// list fetches all pages of an issue's events or comments.
func list[T any](ctx context.Context, c *Client, key issues.Key, what string) ([]T, error) {
	request := web.Request{Path: c.path("/issues/%d/%s", key.Number(), what), Query: url.Values{"per_page": {strconv.Itoa(pageSize)}}}
	all, err := tracker.AllPages[T](ctx, c.call, request)
	return all, c.explainMissing(key, err)
}
