package github

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/url"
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
	API        string // "" for github.com
	Policy     web.Policy
	Account    func(site, api *url.URL) login.Account // called when first needed
	Store      *issues.Store                          // if set, Changes does not fetch again the comments that it holds
}

// Client is a GitHub repository. It is not safe for concurrent use.
type Client struct {
	tracker.Session
	repository  string
	presentName string // once Check has asked
	site        *url.URL
	version     int // in apiVersions
	store       *issues.Store
	remaining   string    // requests, by the last answer
	timeline    *timeline // that Issue last read, for Links
	commenter   tracker.Commenter
}

// New prepares a client, and asks nothing yet.
func New(config Config) (*Client, error) {
	if !forge.IsRepository(config.Repository) {
		return nil, fmt.Errorf("%q is not a GitHub repository; give it as OWNER/REPO", config.Repository)
	}
	api, err := web.ParseBase(cmp.Or(config.API, forge.GitHubAPI("https://github.com")))
	if err != nil {
		return nil, fmt.Errorf("cannot use this GitHub API: %w", err)
	}
	if strings.HasSuffix(api.Path, forge.GiteaAPIPath) {
		return nil, errors.New("an API at /api/v1 is Gitea's, which looks like GitHub's and is not, so use --gitea URL in place of --github")
	}
	site := &url.URL{Scheme: api.Scheme, Host: api.Host}
	if api.Path == "" {
		site.Host = strings.TrimPrefix(site.Host, "api.")
	}
	c := &Client{repository: config.Repository, site: site, store: config.Store, Session: tracker.Session{
		API:  web.Client{Base: api, Header: http.Header{"Accept": {"application/vnd.github+json"}}, Policy: config.Policy, Classify: classify},
		Find: func() login.Account { return config.Account(site, api) },
		Advice: func() string {
			return fmt.Sprintf("set %s or run 'gh auth login'", login.GitHubVariables(site, api)[0])
		},
	}}
	c.commenter = tracker.Commenter{Call: c.call, Policy: config.Policy, Edit: http.MethodPatch,
		Advice: "the token needs write access to issues, and the issue must not be locked"}
	return c, nil
}

// Name is the repository's address without its scheme.
func (c *Client) Name() string { return c.site.Host + "/" + c.repository }

// Source is the repository's address. Whoever can read one of its issues can read all.
func (c *Client) Source() string { return strings.ToLower(c.site.String() + "/" + c.repository) }

// IssueURL is an issue's page.
func (c *Client) IssueURL(key issues.Key) string {
	return fmt.Sprintf("%s/%s/issues/%d", c.site, c.repository, key.Number())
}

// Check proves that the repository's issues can be read.
func (c *Client) Check(ctx context.Context, _ []string) error {
	var repository struct {
		FullName  string `json:"full_name"`
		HasIssues *bool  `json:"has_issues"`
		Parent    struct {
			FullName string `json:"full_name"`
		}
	}
	_, err := c.call(ctx, web.Request{Path: c.path("")}, &repository)
	c.presentName = cmp.Or(repository.FullName, c.repository)
	if err == nil && repository.HasIssues != nil && !*repository.HasIssues {
		return &tracker.NoIssuesError{Tracker: c.Name(), Flag: "--github", Parent: repository.Parent.FullName}
	}
	return c.explainHidden(err)
}

func (c *Client) explainHidden(err error) error {
	if web.HasStatus(err, http.StatusNotFound) {
		return fmt.Errorf("%w; there is no repository %s%s", err, c.repository, c.WhyHidden())
	}
	return err
}

// Issue fetches an issue. One that was transferred keeps the number that our commits know it by.
func (c *Client) Issue(ctx context.Context, key issues.Key) (*issues.Issue, error) {
	var raw rawIssue
	if _, err := c.call(ctx, web.Request{Path: c.path("/issues/%d", key.Number())}, &raw); err != nil {
		return nil, c.explainMissing(key, err)
	}
	if raw.isPull() {
		return nil, tracker.IsPullError(key, c.Name())
	}
	if err := c.commentsFromTimeline(ctx, key, &raw); err != nil {
		return nil, err
	}
	issue, err := c.convert(ctx, &raw)
	if err != nil {
		return nil, err
	}
	if issue.Key != key { // its numbers and its milestone are another repository's
		issue.Key, issue.Links, issue.Related, issue.FixVersions = key, nil, []issues.Relation{}, nil
	}
	return issue, nil
}

func (c *Client) explainMissing(key issues.Key, err error) error {
	switch {
	case web.HasStatus(err, http.StatusNotFound):
		return fmt.Errorf("%s: %w on %s%s", key, issues.ErrNotFound, c.Name(), c.WhyHidden())
	case web.HasStatus(err, http.StatusGone):
		return fmt.Errorf("%s: %w on %s any more: it was deleted, or issues are switched off", key, issues.ErrNotFound, c.Name())
	}
	return err
}
