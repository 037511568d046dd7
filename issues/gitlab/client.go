// Package gitlab talks to gitlab.com and to self-managed GitLab.
package gitlab

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"regexp"
	"strconv"
	"strings"

	"github.com/git-easylink/git-easylink/internal/web"
	"github.com/git-easylink/git-easylink/issues"
	"github.com/git-easylink/git-easylink/issues/forge"
	"github.com/git-easylink/git-easylink/issues/login"
	"github.com/git-easylink/git-easylink/issues/tracker"
)

// Config says where a project is.
type Config struct {
	Project string // its whole path, such as GROUP/SUBGROUP/PROJECT
	ID      int    // if set, the project is asked for by this number, as it must be behind a proxy that decodes %2F
	API     string // such as https://HOST/api/v4; "" for gitlab.com
	Policy  web.Policy
	Account func(site *url.URL) login.Account // called when first needed
	Store   *issues.Store                     // if set, Changes does not fetch again the comments that it holds
}

// Client is a GitLab project. It is not safe for concurrent use.
//
// With no account, GitLab shows a public project's issues and merge requests,
// but not its comments, duplicates, closing commits or confidential issues.
type Client struct {
	tracker.Session
	config    Config
	site      *url.URL
	commenter tracker.Commenter
	project   *project
	team      map[int]bool // by user id, as far as it has been asked

	hasNoStatuses bool
}

// New prepares a client, and asks nothing yet.
func New(config Config) (*Client, error) {
	if config.ID <= 0 && !regexp.MustCompile(`^\.*[\w-][\w.-]*(/\.*[\w-][\w.-]*)+$`).MatchString(config.Project) {
		return nil, fmt.Errorf("%q is not a GitLab project; give it as GROUP/PROJECT", config.Project)
	}
	site, err := web.ParseBase(cmp.Or(config.API, "https://gitlab.com"))
	if err != nil {
		return nil, fmt.Errorf("cannot use this GitLab API: %w", err)
	}
	site.Path = strings.TrimSuffix(site.Path, forge.GitLabAPIPath)
	c := &Client{config: config, site: site, Session: tracker.Session{
		API:    web.Client{Base: &url.URL{Scheme: site.Scheme, Host: site.Host, Path: site.Path + forge.GitLabAPIPath}, Policy: config.Policy},
		Find:   func() login.Account { return config.Account(site) },
		Advice: func() string { return login.GitLabAdvice(site) },
	}}
	c.commenter = tracker.Commenter{Call: c.call, Policy: config.Policy, Edit: http.MethodPut,
		Advice: "the token needs the scope api, the issue must not be locked, and to change a colleague's comment takes the role Maintainer"}
	return c, nil
}

// Name is the project's address without its scheme.
func (c *Client) Name() string { return strings.TrimPrefix(c.page(), c.site.Scheme+"://") }

func (c *Client) page() string {
	return c.site.String() + "/" + cmp.Or(c.config.Project, fmt.Sprint("projects/", c.config.ID))
}

// Source tells an anonymous view, which lacks much, from an account's.
func (c *Client) Source() string {
	if c.IsAnonymous() {
		return strings.ToLower(c.page()) + " (anonymous)"
	}
	return strings.ToLower(c.page())
}

// IssueURL is an issue's page.
func (c *Client) IssueURL(key issues.Key) string {
	return fmt.Sprintf("%s/-/issues/%d", c.page(), key.Number())
}

func (c *Client) call(ctx context.Context, request web.Request, out any) (web.Response, error) {
	resp, err := c.Send(ctx, request, out)
	if !web.HasStatus(err, http.StatusForbidden) || !strings.Contains(err.Error(), "insufficient_scope") {
		return resp, err
	}
	if cmp.Or(request.Method, http.MethodGet) == http.MethodGet && c.DropGitPassword() {
		return c.call(ctx, request, out)
	}
	// Without its status, which would pass for that of something hidden.
	return resp, errors.New(err.Error() + "; the token from " + c.Account().Source + " needs the scope read_api to read, and api for write access")
}

// path is below the project, by its number once that is known: only reading is redirected from a former path.
func (c *Client) path(format string, args ...any) string {
	name := url.PathEscape(c.config.Project)
	if c.project != nil {
		name = strconv.Itoa(c.project.ID)
	} else if c.config.ID > 0 {
		name = strconv.Itoa(c.config.ID)
	}
	return "/projects/" + name + fmt.Sprintf(format, args...)
}

const pageSize = "100"

// list fetches all pages of something below the project.
func list[T any](ctx context.Context, c *Client, path string, query url.Values) ([]T, error) {
	if query == nil {
		query = url.Values{}
	}
	query.Set("per_page", pageSize)
	return tracker.AllPages[T](ctx, c.call, web.Request{Path: path, Query: query})
}

type project struct {
	ID            int
	Path          string `json:"path_with_namespace"`
	DefaultBranch string `json:"default_branch"`
	HasIssues     *bool  `json:"issues_enabled"`
	Parent        struct {
		Path string `json:"path_with_namespace"`
	} `json:"forked_from_project"`
}

// identify fetches the project, once.
func (c *Client) identify(ctx context.Context) error {
	if c.project != nil {
		return nil
	}
	var found project
	if _, err := c.call(ctx, web.Request{Path: c.path("")}, &found); err != nil {
		return c.explainHidden(err)
	}
	if found.ID == 0 {
		return fmt.Errorf("%s%s: the answer is no project of GitLab; check the address", c.API.Base, c.path(""))
	}
	c.project = &found
	return nil
}

// Path is the project's present path, which differs from the one given after a move.
func (c *Client) Path(ctx context.Context) (string, error) {
	if err := c.identify(ctx); err != nil {
		return "", err
	}
	return cmp.Or(c.project.Path, c.config.Project), nil
}

// Check proves that the project's issues can be read.
func (c *Client) Check(ctx context.Context, _ []string) error {
	if err := c.identify(ctx); err != nil {
		return err
	}
	if c.project.HasIssues != nil && !*c.project.HasIssues {
		return &tracker.NoIssuesError{Tracker: c.Name(), Flag: "--gitlab", Parent: c.project.Parent.Path}
	}
	// A project may be public and keep its issues for its members.
	_, err := c.call(ctx, web.Request{Path: c.path("/issues"), Query: url.Values{"per_page": {"1"}}}, &[]struct{}{})
	return c.explainHidden(err)
}

func (c *Client) explainHidden(err error) error {
	switch {
	case web.HasStatus(err, http.StatusNotFound):
		return fmt.Errorf("%w; there is no project %s%s", err, cmp.Or(c.config.Project, strconv.Itoa(c.config.ID)), c.WhyHidden())
	case web.HasStatus(err, http.StatusForbidden):
		return fmt.Errorf("%w; %s has no issues%s", err, c.Name(), c.WhyHidden())
	}
	return err
}

// explainMissing tells a missing or confidential issue from a project that can no longer be read.
func (c *Client) explainMissing(key issues.Key, err error) error {
	if !web.HasStatus(err, http.StatusNotFound) || strings.Contains(err.Error(), "Project Not Found") {
		return c.explainHidden(err)
	}
	return fmt.Errorf("%s: %w on %s%s", key, issues.ErrNotFound, c.Name(), c.WhyHidden())
}
