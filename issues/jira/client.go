package jira

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"regexp"
	"strings"
	"sync"
	"time"

	"github.com/git-easylink/git-easylink/internal/web"
	"github.com/git-easylink/git-easylink/issues"
	"github.com/git-easylink/git-easylink/issues/login"
)

// The kinds of Jira.
const (
	Cloud      = "cloud"
	DataCenter = "datacenter"
)

// Config says where a Jira is.
type Config struct {
	Site       string // where people browse it
	API        string // if not the site, as with a scoped Cloud token
	Kind       string // Cloud, DataCenter, or "" to ask the server
	Repository string // our OWNER/REPO, if known, to tell our pull requests from others
	Policy     web.Policy
	Account    func(site *url.URL) login.Account // called when first needed
}

// Client is a Jira site. It is not safe for concurrent use.
type Client struct {
	site       *url.URL
	api        web.Client
	kind       string
	repository string
	account    func() login.Account

	signedIn        bool               // the credentials have been proved
	projects        map[string]project // those that have been proved readable
	resolutions     []identified
	searchesByToken bool // as the last search did
}

// New prepares a client, and asks nothing yet.
func New(config Config) (*Client, error) {
	site, err := web.ParseBase(config.Site)
	if err != nil {
		return nil, fmt.Errorf("cannot use this Jira: %w", err)
	}
	api, err := web.ParseBase(cmp.Or(config.API, config.Site))
	if err != nil {
		return nil, fmt.Errorf("cannot use this Jira API: %w", err)
	}
	if config.Kind == "" && isCloudHost(site) {
		config.Kind = Cloud
	}
	// Outcomes are told from the names of resolutions, which Jira would translate for the account.
	header := http.Header{"Accept-Language": {"en"}, "X-Force-Accept-Language": {"true"}}
	return &Client{site: site, api: web.Client{Base: api, Header: header, Policy: config.Policy}, kind: config.Kind,
		repository: config.Repository, projects: map[string]project{},
		account: sync.OnceValue(func() login.Account { return config.Account(site) })}, nil
}

func isCloudHost(site *url.URL) bool { return strings.HasSuffix(site.Host, ".atlassian.net") }

const (
	pagePath    = `/(browse|projects|secure|issues|rest|plugins|login\.jsp|jira/(software|core|servicedesk|your-work|projects|for-you|dashboards))(/.*)?$`
	projectPath = `/(?:browse|projects)/([A-Za-z][A-Za-z0-9_]+)`
)

// SplitAddress finds the site, and the project if there is one, in the address of any Jira page.
func SplitAddress(address string) (site, project string, err error) {
	base, err := web.ParseBase(address)
	if err != nil {
		return "", "", fmt.Errorf("cannot use this Jira: %w", err)
	}
	if m := regexp.MustCompile(projectPath).FindStringSubmatch(base.Path); m != nil {
		project = strings.ToUpper(m[1])
	}
	if base.Path = regexp.MustCompile(pagePath).ReplaceAllString(base.Path, ""); isCloudHost(base) {
		base.Path = ""
	}
	return base.String(), project, nil
}

// Name is the site without its scheme.
func (c *Client) Name() string { return c.site.Host + c.site.Path }

// Source tells an anonymous view, which may lack issues, from an account's.
func (c *Client) Source() string {
	if c.account().Secret == "" {
		return c.site.String() + " (anonymous)"
	}
	return c.site.String()
}

// Account is whom the client acts as.
func (c *Client) Account() login.Account { return c.account() }

// IssueURL is an issue's page.
func (c *Client) IssueURL(key issues.Key) string { return c.site.String() + "/browse/" + string(key) }

// Kind tells Cloud from Data Center, which take their tokens in different ways.
func (c *Client) Kind(ctx context.Context) (string, error) {
	if c.kind != "" {
		return c.kind, nil
	}
	var info struct{ DeploymentType string }
	_, err := c.api.Do(ctx, web.Request{Path: "/rest/api/2/serverInfo"}, &info)
	switch {
	case info.DeploymentType == "Cloud" || strings.Contains(c.api.Base.Path, "/ex/jira/"):
		c.kind = Cloud
	case err == nil || web.HasStatus(err, http.StatusUnauthorized, http.StatusForbidden):
		c.kind = DataCenter // Cloud answers this to anyone
	case web.HasStatus(err, http.StatusNotFound):
		return "", fmt.Errorf("%w; no Jira is at this address, which may need a path such as /jira", err)
	case c.account().Secret != "" && (errors.Is(err, web.ErrPage) || errors.Is(err, web.ErrElsewhere)):
		return DataCenter, nil // behind single sign-on, which a token may pass; the next call tells
	default:
		return "", err
	}
	return c.kind, nil
}

// cloudTokenPrefix starts the API tokens of Atlassian accounts.
const cloudTokenPrefix = "ATATT"

// call makes a request as the account.
func (c *Client) call(ctx context.Context, request web.Request, out any) (web.Response, error) {
	kind, err := c.Kind(ctx)
	if err != nil {
		return web.Response{}, err
	}
	switch account := c.account(); {
	case account.Secret == "":
	case kind == Cloud && account.User == "":
		return web.Response{}, fmt.Errorf("the token from %s needs its account on Jira Cloud; set JIRA_USER to your e-mail address", account.Source)
	case kind != Cloud && strings.HasPrefix(account.Secret, cloudTokenPrefix):
		return web.Response{}, fmt.Errorf("the token from %s is for Jira Cloud, so it is not sent to %s; unset it, or %s", account.Source, c.Name(), c.LoginAdvice())
	case kind == Cloud || account.IsPassword:
		request.Login = web.Basic(account.User, account.Secret)
	default:
		request.Login = web.Bearer(account.Secret)
	}
	request.Path = "/rest/api/2" + request.Path
	resp, err := c.api.Do(ctx, request, out)
	// Cloud treats a bad token as none, and answers with what the public may see.
	failed := strings.Contains(resp.Header.Get("X-Seraph-LoginReason"), "AUTHENTICATED_FAILED")
	switch {
	case resp.Header.Get("X-Authentication-Denied-Reason") != "":
		return resp, fmt.Errorf("%s wants a CAPTCHA solved after failed logins; log in once in a browser", c.Name())
	case !failed && web.HasStatus(err, http.StatusUnauthorized) && strings.Contains(err.Error(), "scope does not match"):
		return resp, fmt.Errorf("%w; the token from %s %w: reading needs read:jira-work, and publishing write:jira-work too",
			err, c.account().Source, errScope)
	case failed || web.HasStatus(err, http.StatusUnauthorized):
		return resp, c.rejected(request.Path)
	}
	return resp, err
}

// errScope means that Jira knows the token, and does not allow it a request.
var errScope = errors.New("lacks a scope")

// errRejected means that Jira did not accept the credentials, or wants some.
var errRejected = errors.New("access denied")

func (c *Client) rejected(path string) error {
	problem := "the tracker is not public"
	if account := c.account(); account.Secret != "" {
		problem = "the token from " + account.Source + " is wrong or has expired"
	}
	return fmt.Errorf("%s%s: %w: %s; %s", c.api.Base, path, errRejected, problem, c.LoginAdvice())
}

// LoginAdvice says how to give a token.
func (c *Client) LoginAdvice() string {
	if c.kind == Cloud {
		return "set JIRA_USER to your e-mail address and JIRA_API_TOKEN to a valid API token"
	}
	return "set JIRA_API_TOKEN to a valid personal access token"
}

// signIn proves the credentials, if there are any.
func (c *Client) signIn(ctx context.Context) error {
	if c.signedIn || c.account().Secret == "" {
		return nil
	}
	_, err := c.call(ctx, web.Request{Path: "/myself"}, &struct{}{})
	// To be refused for its scopes, a token must be good.
	if errors.Is(err, errScope) || c.kind == Cloud && web.HasStatus(err, http.StatusForbidden) {
		err = nil
	}
	if c.signedIn = err == nil; c.signedIn {
		c.kind = cmp.Or(c.kind, DataCenter)
	}
	return err
}

// scopedAPI is the address at which a Cloud site takes scoped tokens, or "".
func (c *Client) scopedAPI(ctx context.Context) string {
	var tenant struct{ CloudID string }
	if c.kind != Cloud || *c.api.Base != *c.site || c.account().Secret == "" {
		return ""
	}
	if _, err := c.api.Do(ctx, web.Request{Path: "/_edge/tenant_info"}, &tenant); err != nil || tenant.CloudID == "" {
		return ""
	}
	return "https://api.atlassian.com/ex/jira/" + url.PathEscape(tenant.CloudID)
}

// errNoProject means that a project is absent or hidden.
var errNoProject = errors.New("has no project")

// project returns a project's present key, which differs from the given one after a renaming.
func (c *Client) project(ctx context.Context, key string) (string, error) {
	if known, asked := c.projects[key]; asked {
		return known.Key, nil
	}
	if err := c.signIn(ctx); err != nil {
		return "", err
	}
	var found project
	_, err := c.call(ctx, web.Request{Path: "/project/" + url.PathEscape(key)}, &found)
	if web.HasStatus(err, http.StatusNotFound) || err == nil && found.Key == "" {
		return "", fmt.Errorf("%s %w %s%s", c.Name(), errNoProject, key, c.whyHidden())
	}
	if err == nil {
		c.projects[key] = found
	}
	return found.Key, err
}

func (c *Client) whyHidden() string {
	if c.account().Secret == "" {
		return " that the public may see; check the key, or " + c.LoginAdvice()
	}
	return " that your account may see; check the key"
}

// Check proves that the credentials work and the projects can be read.
func (c *Client) Check(ctx context.Context, projects []string) error {
	for _, key := range projects {
		present, err := c.project(ctx, key)
		if err != nil {
			return err
		}
		if present != key {
			return fmt.Errorf("the project %s is now %s; run 'git easylink init' to take that up", key, present)
		}
	}
	return nil
}

// Issue fetches an issue, which has another key if it has moved.
func (c *Client) Issue(ctx context.Context, key issues.Key) (*issues.Issue, error) {
	var raw rawIssue
	_, err := c.call(ctx, web.Request{Path: issuePath(key), Query: url.Values{"fields": {fields}}}, &raw)
	if err != nil {
		return nil, c.explainMissing(ctx, key, err)
	}
	issue, err := c.convert(ctx, &raw)
	if err == nil && issue.Key != key {
		issue.OldKeys = []issues.Key{key}
	}
	return issue, err
}

func issuePath(key issues.Key) string { return "/issue/" + url.PathEscape(string(key)) }

func (c *Client) explainMissing(ctx context.Context, key issues.Key, err error) error {
	if !web.HasStatus(err, http.StatusNotFound) {
		return err
	}
	if err := c.signIn(ctx); err != nil {
		return err
	}
	return fmt.Errorf("%s: %w on %s%s", key, issues.ErrNotFound, c.Name(), c.whyHidden())
}

func (c *Client) convert(ctx context.Context, raw *rawIssue) (*issues.Issue, error) {
	if err := c.completeComments(ctx, raw); err != nil {
		return nil, err
	}
	issue, err := raw.convert(c.repository)
	if err != nil {
		return nil, fmt.Errorf("the answer of %s cannot be read: %w", c.Name(), err)
	}
	issue.URL, issue.Fetched = c.IssueURL(issue.Key), time.Now().UTC()
	if raw.ID != "" {
		issue.ID = c.site.Host + "/" + raw.ID.String() // ids repeat from site to site
	}
	return issue, nil
}
