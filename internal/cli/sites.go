package cli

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
func (w *workspace) patientPolicy(patience time.Duration) web.Policy {
	return web.Policy{Retries: 4, Patience: patience, OnWait: func(wait time.Duration, rateLimit bool) time.Duration {
		if rateLimit {
			w.note("The tracker's rate limit is reached; waiting %v, until %s.", wait.Round(time.Second), time.Now().Add(wait).Format(time.TimeOnly))
		}
		return wait
	}}
}

func (w *workspace) trackers(policy web.Policy) (t trackers, err error) {
	if site := w.repo.Config(jiraKey); site != "" {
		t.projects = w.projects()
		t.jira, err = w.jiraClient(jira.Config{Site: site, API: w.repo.Config(jiraAPIKey), Kind: w.repo.Config(jiraKindKey), Policy: policy})
		if err != nil {
			return t, fmt.Errorf("%w; run 'git easylink init --jira URL'", err)
		}
	}
	// Beside Jira, a GitHub remote has only pull requests, unless the user says otherwise.
	if place := w.gitHub(); place.repository != "" && (place.chosen || t.jira == nil) {
		t.implied = !place.chosen
		if t.gitHub, err = w.gitHubClient(place, policy); err != nil && place.chosen {
			return t, fmt.Errorf("%w; run 'git easylink init --github OWNER/REPO'", err)
		}
	}
	return t, nil
}

func (w *workspace) jiraClient(config jira.Config) (*jira.Client, error) {
	config.Repository = w.ourRepository()
	config.Account = func(site *url.URL) login.Account { return login.Jira(w.ctx, w.repo, site) }
	return jira.New(config)
}

func (w *workspace) gitHubClient(place gitHubPlace, policy web.Policy) (*github.Client, error) {
	return github.New(github.Config{Repository: place.repository, API: place.api, Policy: policy,
		Account: func(site, api *url.URL) login.Account { return login.GitHub(w.ctx, w.repo, site, api) }})
}

type gitHubPlace struct {
	repository, api string
	chosen          bool // by the user, not by a remote
}

// gitHub is the repository in the settings, or else that of a remote on GitHub's own servers.
func (w *workspace) gitHub() gitHubPlace {
	place := gitHubPlace{repository: w.repo.Config(gitHubKey), api: w.repo.Config(gitHubAPIKey)}
	if place.chosen = place.repository != ""; !place.chosen {
		for _, remote := range w.remotes() {
			if remote.OnGitHub() {
				return gitHubPlace{repository: remote.Path, api: cmp.Or(place.api, forge.GitHubAPI("https://"+remote.Host))}
			}
		}
	}
	return place
}

// remotes lists the remotes on a forge, the likeliest home of the project first.
func (w *workspace) remotes() (remotes []forge.Remote) {
	for _, address := range w.repo.RemoteURLs() {
		if remote := forge.Parse(address); remote.Path != "" {
			remotes = append(remotes, remote)
		}
	}
	return remotes
}

func (w *workspace) remote() forge.Remote { return cmp.Or(w.remotes()...) }

// ourRepository is the OWNER/REPO whose pull requests are in this history, or "".
func (w *workspace) ourRepository() string { return cmp.Or(w.gitHub().repository, w.remote().Path) }

// projects lists the Jira projects in the settings.
func (w *workspace) projects() []string { return splitProjects(w.repo.ConfigAll(projectKey)) }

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
func (w *workspace) issueURL(key issues.Key) string {
	if store, err := w.store(); err == nil {
		if issue, err := store.Get(key); err == nil && issue.URL != "" {
			return issue.URL
		}
	}
	if sites, err := w.trackers(quickPolicy); err == nil && sites.serving(key) != nil {
		return sites.serving(key).IssueURL(key)
	}
	return ""
}

// commitURL is a commit's page on the forge, or "".
func (w *workspace) commitURL(id string) string {
	if pattern := w.repo.Config(commitURLKey); strings.HasPrefix(pattern, "https://") || strings.HasPrefix(pattern, "http://") {
		return strings.ReplaceAll(pattern, "%H", id)
	}
	return w.remote().CommitURL(id)
}
