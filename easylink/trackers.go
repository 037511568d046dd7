package easylink

import (
	"cmp"
	"fmt"
	"net/url"
	"slices"
	"strings"
	"time"

	"github.com/git-easylink/git-easylink/internal/tracker"
	"github.com/git-easylink/git-easylink/internal/tracker/forge"
	"github.com/git-easylink/git-easylink/internal/tracker/login"
	"github.com/git-easylink/git-easylink/internal/tracker/web"
	"github.com/git-easylink/git-easylink/issues"
	"github.com/git-easylink/git-easylink/issues/github"
	"github.com/git-easylink/git-easylink/issues/jira"
)

// The settings that say where the trackers are.
const (
	jiraKey      = "easylink.jira"
	jiraAPIKey   = "easylink.jiraApiUrl"
	jiraKindKey  = "easylink.jiraKind"
	projectKey   = "easylink.project"
	aliasKey     = "easylink.alias"
	gitHubKey    = "easylink.github"
	gitHubAPIKey = "easylink.githubApiUrl"
	commitURLKey = "easylink.commitUrl"
)

// trackers are a repository's trackers. Making them asks nothing of the network.
type trackers struct {
	jira     *jira.Client
	projects []string // Jira's
	gitHub   *github.Client
	implied  bool // by the remote alone; the user has set nothing up
}

// serving returns the tracker that has a key, or nil.
func (t trackers) serving(key issues.Key) tracker.Tracker {
	switch project := key.Project(); {
	case project == "" && t.gitHub != nil:
		return t.gitHub
	case project != "" && t.jira != nil:
		return t.jira
	}
	return nil
}

// quickPolicy suits a person who waits for an answer.
var quickPolicy = web.Policy{Retries: 1, Patience: 2 * time.Second}

// patientPolicy waits out rate limits for so long, and says so.
func (c *call) patientPolicy(patience time.Duration) web.Policy {
	return web.Policy{Retries: 4, Patience: patience, OnWait: func(wait time.Duration, rateLimit bool) time.Duration {
		if rateLimit {
			c.notify("The tracker's rate limit is reached; waiting %v, until %s.", wait.Round(time.Second), time.Now().Add(wait).Format(time.TimeOnly))
		}
		return wait
	}}
}

func (c *call) trackers(policy web.Policy) (t trackers, err error) {
	if site := c.repo.Config(jiraKey); site != "" {
		t.projects = c.projects()
		t.jira, err = c.jiraClient(jira.Config{Site: site, API: c.repo.Config(jiraAPIKey), Kind: c.repo.Config(jiraKindKey), Policy: policy})
		if err != nil {
			return t, fmt.Errorf("%w; run 'git easylink init --jira URL'", err)
		}
	}
	// Beside Jira, a GitHub remote has only pull requests, unless the user says otherwise.
	if place := c.gitHub(); place.repository != "" && (place.chosen || t.jira == nil) {
		t.implied = !place.chosen
		if t.gitHub, err = c.gitHubClient(place, policy); err != nil && place.chosen {
			return t, fmt.Errorf("%w; run 'git easylink init --github OWNER/REPO'", err)
		}
	}
	return t, nil
}

func (c *call) jiraClient(config jira.Config) (*jira.Client, error) {
	config.Repository = c.ourRepository()
	config.Account = func(site *url.URL) login.Account { return login.Jira(c.ctx, c.repo, site) }
	return jira.New(config)
}

func (c *call) gitHubClient(place gitHubPlace, policy web.Policy) (*github.Client, error) {
	return github.New(github.Config{Repository: place.repository, API: place.api, Policy: policy,
		Account: func(site, api *url.URL) login.Account { return login.GitHub(c.ctx, c.repo, site, api) }})
}

type gitHubPlace struct {
	repository, api string
	chosen          bool // by the user, not by a remote
}

// gitHub is the repository in the settings, or else that of a remote on GitHub's own servers.
func (c *call) gitHub() gitHubPlace {
	place := gitHubPlace{repository: c.repo.Config(gitHubKey), api: c.repo.Config(gitHubAPIKey)}
	if place.chosen = place.repository != ""; !place.chosen {
		for _, remote := range c.remotes() {
			if remote.OnGitHub() {
				return gitHubPlace{repository: remote.Path, api: cmp.Or(place.api, forge.GitHubAPI("https://"+remote.Host))}
			}
		}
	}
	return place
}

// remotes lists the remotes on a forge, the likeliest home of the project first.
func (c *call) remotes() (remotes []forge.Remote) {
	for _, address := range c.repo.RemoteURLs() {
		if remote := forge.Parse(address); remote.Path != "" {
			remotes = append(remotes, remote)
		}
	}
	return remotes
}

func (c *call) remote() forge.Remote { return cmp.Or(c.remotes()...) }

// ourRepository is the OWNER/REPO whose pull requests are in this history, or "".
func (c *call) ourRepository() string { return cmp.Or(c.gitHub().repository, c.remote().Path) }

// projects lists the Jira projects in the settings.
func (c *call) projects() []string { return splitProjects(c.repo.ConfigAll(projectKey)) }

func splitProjects(values []string) []string {
	projects := strings.Fields(strings.ToUpper(strings.ReplaceAll(strings.Join(values, " "), ",", " ")))
	slices.Sort(projects)
	return slices.Compact(projects)
}

func isProject(name string) bool {
	key, ok := issues.ParseKey(name + "-1")
	return ok && key.Project() == name
}

// parseAliases reads pairs such as "OLD=APP".
func parseAliases(pairs []string) (map[string]string, error) {
	aliases := map[string]string{}
	for _, pair := range pairs {
		old, present, _ := strings.Cut(strings.ToUpper(strings.ReplaceAll(pair, " ", "")), "=")
		if !isProject(old) || !isProject(present) {
			return nil, fmt.Errorf("%q is not a project's former and present key, such as OLD=APP", pair)
		}
		aliases[old] = present
	}
	return aliases, nil
}

// issueURL is an issue's page, or "".
func (c *call) issueURL(key issues.Key) string {
	if store, err := c.store(); err == nil {
		if issue, err := store.Get(key); err == nil && issue.URL != "" {
			return issue.URL
		}
	}
	if sites, err := c.trackers(quickPolicy); err == nil && sites.serving(key) != nil {
		return sites.serving(key).IssueURL(key)
	}
	return ""
}

// commitURL is a commit's page on the forge, or "".
func (c *call) commitURL(id string) string {
	if pattern := c.repo.Config(commitURLKey); strings.HasPrefix(pattern, "https://") || strings.HasPrefix(pattern, "http://") {
		return strings.ReplaceAll(pattern, "%H", id)
	}
	return c.remote().CommitURL(id)
}
