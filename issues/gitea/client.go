// Package gitea talks to Gitea, and to Forgejo, a fork with much the same API. That API looks like GitHub's, and is not.
package gitea

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"hash/crc32"
	"net/http"
	"net/url"
	"strconv"
	"strings"

	"github.com/git-easylink/git-easylink/internal/web"
	"github.com/git-easylink/git-easylink/issues"
	"github.com/git-easylink/git-easylink/issues/forge"
	"github.com/git-easylink/git-easylink/issues/login"
	"github.com/git-easylink/git-easylink/issues/tracker"
)

// Config says where a repository is.
type Config struct {
	Repository string // OWNER/REPO
	API        string // such as https://HOST/api/v1, or just the site
	Policy     web.Policy
	Account    func(site *url.URL) login.Account // called when first needed
	Store      *issues.Store                     // if set, Changes does not fetch again the comments that it holds
}

// Client is a repository on Gitea. It is not safe for concurrent use.
type Client struct {
	tracker.Session
	config    Config
	site      *url.URL
	commenter tracker.Commenter
	team      map[int64]bool // by user id, once it has been asked
}

// New prepares a client, and asks nothing yet.
func New(config Config) (*Client, error) {
	if !forge.IsRepository(config.Repository) {
		return nil, fmt.Errorf("%q is not a Gitea repository; give it as https://HOST/OWNER/REPO", config.Repository)
	}
	site, err := web.ParseBase(config.API)
	if err != nil {
		return nil, fmt.Errorf("cannot use this Gitea: %w", err)
	}
	site.Path = strings.TrimSuffix(site.Path, forge.GiteaAPIPath)
	c := &Client{config: config, site: site, Session: tracker.Session{
		API:            web.Client{Base: &url.URL{Scheme: site.Scheme, Host: site.Host, Path: site.Path + forge.GiteaAPIPath}, Policy: config.Policy},
		Find:           func() login.Account { return config.Account(site) },
		Advice:         func() string { return login.GiteaAdvice(site) },
		TakesPasswords: true,
	}}
	c.commenter = tracker.Commenter{Call: c.call, Policy: config.Policy, Edit: http.MethodPatch,
		Advice: "the token needs the scope write:issue, the issue must not be locked, and to change a colleague's comment takes write access"}
	return c, nil
}

func (c *Client) page() string { return c.site.String() + "/" + c.config.Repository }

// Name is the repository's address without its scheme.
func (c *Client) Name() string { return strings.TrimPrefix(c.page(), c.site.Scheme+"://") }

// Source is the repository's address. Whoever can read one of its issues can read all.
func (c *Client) Source() string { return strings.ToLower(c.page()) }

// IssueURL is an issue's page.
func (c *Client) IssueURL(key issues.Key) string {
	return fmt.Sprintf("%s/issues/%d", c.page(), key.Number())
}

func (c *Client) path(format string, args ...any) string {
	return "/repos/" + c.config.Repository + fmt.Sprintf(format, args...)
}

func (c *Client) call(ctx context.Context, request web.Request, out any) (web.Response, error) {
	resp, err := c.Send(ctx, request, out)
	if !web.HasStatus(err, http.StatusForbidden) || request.Method != "" {
		return resp, err
	}
	if c.IsAnonymous() { // the whole site is for those who have signed in
		return resp, fmt.Errorf("%w; %s", err, c.LoginAdvice())
	}
	if strings.Contains(err.Error(), "read:issue") && c.DropGitPassword() {
		return c.call(ctx, request, out)
	}
	return resp, err
}

const pageSize = "50" // the most that a server gives, unless it is set otherwise

// pages reads a list until each says to stop, or the list ends. Only some lists have a Link header, and
// a server may give fewer than is asked for, so the end is an empty page or the list's own total.
func pages[T any](ctx context.Context, c *Client, path string, query url.Values, each func([]T, web.Response) (more bool)) error {
	var stall tracker.Stall
	query.Set("limit", cmp.Or(query.Get("limit"), pageSize))
	for number, count := 1, 0; ; number++ {
		var page []T
		query.Set("page", strconv.Itoa(number))
		isTimeline := strings.HasSuffix(path, "/timeline") // which counts only the page, and is null when empty
		resp, err := c.call(ctx, web.Request{Path: path, Query: query, MayBeNull: isTimeline}, &page)
		if err != nil {
			return err
		}
		if count += len(page); !each(page, resp) || len(page) == 0 || !isTimeline && tracker.Total(resp.Header) >= 0 && count >= tracker.Total(resp.Header) {
			return nil
		}
		if asJSON, _ := json.Marshal(page); !stall.Fresh(fmt.Sprint(crc32.ChecksumIEEE(asJSON), len(asJSON))) {
			return fmt.Errorf("reading %s%s: %w", c.API.Base, path, tracker.ErrLoop)
		}
	}
}

func list[T any](ctx context.Context, c *Client, path string, query url.Values) (all []T, err error) {
	err = pages(ctx, c, path, query, func(page []T, _ web.Response) bool {
		all = append(all, page...)
		return true
	})
	return all, err
}

// Check proves that the repository's issues can be read.
func (c *Client) Check(ctx context.Context, _ []string) error {
	var repository struct {
		HasIssues bool      `json:"has_issues"`
		External  *struct{} `json:"external_tracker"`
		Parent    struct {
			Page string `json:"html_url"`
		}
	}
	if _, err := c.call(ctx, web.Request{Path: c.path("")}, &repository); err != nil {
		return c.explainHidden(err)
	}
	if !repository.HasIssues || repository.External != nil {
		return &tracker.NoIssuesError{Tracker: c.Name(), Flag: "--gitea", Parent: repository.Parent.Page}
	}
	// A token may read the repository and not its issues.
	_, err := c.call(ctx, web.Request{Path: c.path("/issues"), Query: url.Values{"limit": {"1"}}}, &[]struct{}{})
	return err
}

func (c *Client) explainHidden(err error) error {
	if web.HasStatus(err, http.StatusNotFound) {
		return fmt.Errorf("%w; there is no repository %s%s", err, c.config.Repository, c.WhyHidden())
	}
	return err
}

func (c *Client) explainMissing(key issues.Key, err error) error {
	if web.HasStatus(err, http.StatusNotFound) {
		return fmt.Errorf("%s: %w on %s%s", key, issues.ErrNotFound, c.Name(), c.WhyHidden())
	}
	return err
}
