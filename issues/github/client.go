package github

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"regexp"
	"strings"
	"time"

	"github.com/git-easylink/git-easylink/internal/tracker"
	"github.com/git-easylink/git-easylink/internal/tracker/forge"
	"github.com/git-easylink/git-easylink/internal/tracker/login"
	"github.com/git-easylink/git-easylink/internal/tracker/web"
	"github.com/git-easylink/git-easylink/issues"
)

// Config says where a repository is.
type Config struct {
	Repository string // OWNER/REPO
	API        string // "" for github.com
	Policy     web.Policy
	Account    func(site, api *url.URL) login.Account // called when first needed
}

// Client is a GitHub repository as a tracker.Tracker.
type Client struct {
	repository  string
	site        *url.URL
	api         web.Client
	findAccount func(site, api *url.URL) login.Account
	account     *login.Account
	hasWritten  bool
}

// New prepares a client, and asks nothing yet.
func New(config Config) (*Client, error) {
	if !regexp.MustCompile(`^[\w-][\w.-]*/\.*[\w-][\w.-]*$`).MatchString(config.Repository) {
		return nil, fmt.Errorf("%q is not a GitHub repository; give it as OWNER/REPO", config.Repository)
	}
	api, err := web.ParseBase(cmp.Or(config.API, forge.GitHubAPI("https://github.com")))
	if err != nil {
		return nil, fmt.Errorf("cannot use this GitHub API: %w", err)
	}
	site := &url.URL{Scheme: api.Scheme, Host: api.Host}
	if api.Path == "" {
		site.Host = strings.TrimPrefix(site.Host, "api.")
	}
	header := http.Header{"Accept": {"application/vnd.github+json"}, "X-Github-Api-Version": {"2022-11-28"}}
	return &Client{repository: config.Repository, site: site, findAccount: config.Account,
		api: web.Client{Base: api, Header: header, Policy: config.Policy, Classify: classify}}, nil
}

// Name is the repository's address without its scheme.
func (c *Client) Name() string { return c.site.Host + "/" + c.repository }

// Source is the repository's address. Whoever can read one of its issues can read all.
func (c *Client) Source() string { return strings.ToLower(c.site.String() + "/" + c.repository) }

// IssueURL is an issue's page.
func (c *Client) IssueURL(key issues.Key) string {
	return fmt.Sprintf("%s/%s/issues/%d", c.site, c.repository, key.Number())
}

// Account is whom the client acts as.
func (c *Client) Account() login.Account {
	if c.account == nil {
		account := c.findAccount(c.site, c.api.Base)
		c.account = &account
	}
	return *c.account
}

// LoginAdvice says how to give a token.
func (c *Client) LoginAdvice() string {
	return fmt.Sprintf("set %s or run 'gh auth login'", login.GitHubVariables(c.site, c.api.Base)[0])
}

func (c *Client) call(ctx context.Context, request web.Request, out any) (web.Response, error) {
	account := c.Account()
	if request.Login = (web.Login{}); account.Secret != "" {
		request.Login = web.Bearer(account.Secret)
	}
	resp, err := c.api.Do(ctx, request, out)
	switch denied := web.HasStatus(err, http.StatusUnauthorized); {
	case denied && account.Source == login.Helper:
		// That was a password for git alone, and a public repository needs none.
		c.account = &login.Account{}
		return c.call(ctx, request, out)
	case denied && account.Secret != "":
		err = fmt.Errorf("%w; the token from %s is wrong or has expired, so replace it", err, account.Source)
	case denied:
		err = fmt.Errorf("%w; this needs a token, so %s", err, c.LoginAdvice())
	case errors.Is(err, web.ErrRateLimit) && account.Secret == "":
		err = fmt.Errorf("%w, or for a higher limit %s", err, c.LoginAdvice())
	}
	return resp, err
}

// classify spots the rate limits that GitHub gives as a 403.
func classify(resp *http.Response, err error) web.Failure {
	if err == nil && resp.StatusCode == http.StatusForbidden && (web.RetryAfter(resp) > 0 ||
		resp.Header.Get("X-RateLimit-Remaining") == "0" || bytes.Contains(web.Body(resp), []byte("secondary rate limit"))) {
		return web.RateLimit
	}
	return web.Usual
}

func (c *Client) path(format string, args ...any) string {
	return "/repos/" + c.repository + fmt.Sprintf(format, args...)
}

// ErrNoIssues means that a repository has its issues switched off.
var ErrNoIssues = errors.New("has its issues switched off")

// Check proves that the repository's issues can be read.
func (c *Client) Check(ctx context.Context, _ []string) error {
	var repository struct {
		HasIssues *bool `json:"has_issues"`
		Parent    struct {
			FullName string `json:"full_name"`
		}
	}
	_, err := c.call(ctx, web.Request{Path: c.path("")}, &repository)
	if err == nil && repository.HasIssues != nil && !*repository.HasIssues {
		advice := "for Jira, run 'git easylink init --jira URL'"
		if parent := repository.Parent.FullName; parent != "" {
			advice = "it is a fork, so run 'git easylink init --github " + parent + "'"
		}
		return fmt.Errorf("%s %w; %s", c.Name(), ErrNoIssues, advice)
	}
	return c.explainHidden(err)
}

func (c *Client) explainHidden(err error) error {
	if web.HasStatus(err, http.StatusNotFound) {
		return fmt.Errorf("%w; there is no repository %s%s", err, c.repository, c.whyHidden())
	}
	return err
}

func (c *Client) whyHidden() string {
	if account := c.Account(); account.Secret != "" {
		return " that the token from " + account.Source + " may read"
	}
	return " that the public may read; if it is private, " + c.LoginAdvice()
}

// Changes passes on the issues updated at or after a time, the earliest first.
func (c *Client) Changes(ctx context.Context, _ []string, since time.Time, each func(tracker.Page) error) error {
	var stall tracker.Stall
	for request := c.listSince(since); ; {
		var list []*rawIssue
		resp, err := c.call(ctx, request, &list)
		if err != nil {
			return c.explainHidden(err)
		}
		page, news := tracker.Page{Date: resp.Date}, false
		for _, raw := range list {
			issue, err := c.convert(raw)
			if err != nil {
				return err
			}
			if !stall.Fresh(fmt.Sprint(raw.Number, raw.Updated.Unix())) {
				continue
			}
			news, page.Latest, page.Highest = true, raw.Updated.Time, max(page.Highest, raw.Number)
			if !raw.isPull() {
				page.Issues = append(page.Issues, issue)
			}
		}
		if err := each(page); err != nil || resp.Next == "" {
			return err
		}
		if !stall.Fresh(resp.Next) || stall.Page(news) != nil {
			return fmt.Errorf("listing the issues of %s: %w", c.Name(), tracker.ErrLoop)
		}
		request = web.Request{Path: resp.Next}
		// Pages by number, not by cursor, slip when an issue changes. A later start does not.
		if !strings.Contains(resp.Next, "after=") && page.Latest.After(since) {
			since = page.Latest
			request = c.listSince(since)
		}
	}
}

func (c *Client) listSince(since time.Time) web.Request {
	query := url.Values{"state": {"all"}, "sort": {"updated"}, "direction": {"asc"}, "per_page": {"100"}}
	if since.Unix() > 0 {
		// GitHub's times are whole seconds, so round up.
		query.Set("since", since.Add(time.Second-1).UTC().Format(time.RFC3339))
	}
	return web.Request{Path: c.path("/issues"), Query: query}
}

func (c *Client) convert(raw *rawIssue) (*issues.Issue, error) {
	issue, err := cmp.Or(raw, &rawIssue{}).convert()
	if err != nil {
		return nil, fmt.Errorf("the answer of %s cannot be read: %w", c.Name(), err)
	}
	issue.Fetched = time.Now().UTC()
	return issue, nil
}

// Issue fetches an issue. One that was transferred keeps the number that our commits know it by.
func (c *Client) Issue(ctx context.Context, key issues.Key) (*issues.Issue, error) {
	var raw rawIssue
	if _, err := c.call(ctx, web.Request{Path: c.path("/issues/%d", key.Number())}, &raw); err != nil {
		return nil, c.explainMissing(key, err)
	}
	if raw.isPull() {
		return nil, fmt.Errorf("%s: %w on %s, as that is a pull request; for its issue, run 'git easylink why COMMIT'",
			key, issues.ErrNotFound, c.Name())
	}
	issue, err := c.convert(&raw)
	if err == nil {
		issue.Key = key
	}
	return issue, err
}

func (c *Client) explainMissing(key issues.Key, err error) error {
	switch {
	case web.HasStatus(err, http.StatusNotFound):
		return fmt.Errorf("%s: %w on %s%s", key, issues.ErrNotFound, c.Name(), c.whyHidden())
	case web.HasStatus(err, http.StatusGone):
		return fmt.Errorf("%s: %w on %s any more: it was deleted, or issues are switched off", key, issues.ErrNotFound, c.Name())
	}
	return err
}

// list fetches all pages of an issue's events or comments.
func list[T any](ctx context.Context, c *Client, key issues.Key, what string) (all []T, err error) {
	const mostPages = 100
	var stall tracker.Stall
	request := web.Request{Path: c.path("/issues/%d/%s", key.Number(), what), Query: url.Values{"per_page": {"100"}}}
	for range mostPages {
		var page []T
		resp, err := c.call(ctx, request, &page)
		if err != nil {
			return nil, c.explainMissing(key, err)
		}
		if all = append(all, page...); resp.Next == "" {
			return all, nil
		}
		if request = (web.Request{Path: resp.Next}); !stall.Fresh(resp.Next) {
			break
		}
	}
	return nil, fmt.Errorf("reading the %s of %s: %w", what, key, tracker.ErrLoop)
}
