package sites

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/git-easylink/git-easylink/issues/forge"
	"github.com/git-easylink/git-easylink/issues/tracker"
)

// Request says where the issues are. A field that is nil follows the settings, and then the remotes.
type Request struct {
	Jira     *string  // the URL of a Jira site, or of any page on it
	GitHub   *string  // OWNER/REPO or its URL; empty for that of the remote
	GitLab   *string  // a project's path, URL or number; empty for that of the remote
	Gitea    *string  // the URL of a repository on Gitea or Forgejo; empty for that of the remote
	APIURL   *string  // for a server of your own, or a scoped Jira Cloud token
	Projects []string // Jira's keys; none for those that the history cites
	Aliases  []string // former keys, each as OLD=NEW
}

func valueOf(given *string) string {
	if given == nil {
		return ""
	}
	return *given
}

// Setup is what has been found out: settings to save, and lines to show once they are saved.
type Setup struct {
	Settings map[string][]string `json:"settings"`  // by git config key
	Summary  []string            `json:"summary"`   // lines for a person to read
	KeysOnly bool                `json:"keys_only"` // no tracker was set up, only the keys of imported issues

	request  Request
	projects []string
	aliases  map[string]string
	forges   []service // that the user has named
}

func (s *Setup) set(key string, values ...string) {
	s.Settings[key] = slices.DeleteFunc(values, func(value string) bool { return value == "" })
}

// setIf gives a setting a value, or else removes it.
func (s *Setup) setIf(wanted bool, key, value string) {
	if s.set(key); wanted {
		s.set(key, value)
	}
}

func (s *Setup) say(label, format string, args ...any) {
	if label != "" {
		label += ":"
	}
	s.Summary = append(s.Summary, fmt.Sprintf("%-10s", label)+fmt.Sprintf(format, args...))
}

// NewSetup checks a request for what is wrong in any clone.
func (c Clone) NewSetup(request Request) (s *Setup, err error) {
	s = &Setup{Settings: map[string][]string{}, request: request, projects: splitProjects(request.Projects)}
	if s.aliases, err = parseAliases(slices.Concat(c.Repo.ConfigAll(aliasKey), request.Aliases)); err != nil {
		return nil, err
	}
	if at := slices.IndexFunc(s.projects, func(name string) bool { return !isProject(name) }); at >= 0 {
		return nil, fmt.Errorf("%q is not a project's key, such as APP", s.projects[at])
	}
	s.forges = slices.DeleteFunc(services(), func(s service) bool { return !s.isForge() || s.named(request) == nil })
	if len(s.forges) > 1 {
		return nil, fmt.Errorf("#12 can be an issue on %s or on %s, so name one of them", s.forges[0].name, s.forges[1].name)
	}
	return s, nil
}

// SetUp checks access to the trackers, and only then saves their settings.
func (c Clone) SetUp(s *Setup) (err error) {
	request := s.request
	wantsJira := request.Jira != nil || c.Repo.Config(jiraKey) != "" && (len(s.forges) == 0 || len(request.Projects) > 0)
	s.KeysOnly = !wantsJira && (len(request.Projects) > 0 || len(request.Aliases) > 0)
	switch {
	case wantsJira:
		err = setUpJira(c, s)
	case s.KeysOnly && len(s.projects) > 0: // for imported issues
		s.set(projectKey, s.projects...)
		s.say("Projects", "%s", strings.Join(s.projects, ", "))
	}
	if err == nil && (len(s.forges) > 0 || !wantsJira && !s.KeysOnly) {
		err = c.setUpForge(s)
	}
	if err != nil {
		return fmt.Errorf("%w. Nothing was saved", err)
	}
	for _, old := range slices.Sorted(maps.Keys(s.aliases)) {
		s.Settings[aliasKey] = append(s.Settings[aliasKey], old+"="+s.aliases[old])
		s.say("Alias", "%s is now %s", old, s.aliases[old])
	}
	for _, key := range slices.Sorted(maps.Keys(s.Settings)) {
		if err := c.Repo.SetConfig(c.Context, key, s.Settings[key]...); err != nil {
			return err
		}
	}
	return nil
}

func (c Clone) setUpForge(s *Setup) error {
	chosen := c.chooseForge(s)
	err := chosen.setUp(c, s)
	if off, ok := errors.AsType[*tracker.NoIssuesError](err); ok && s.Settings[jiraKey] != nil {
		s.say(chosen.name, "%s has no issues, so #N is a pull request", off.Tracker)
		return nil
	}
	if errors.Is(err, errNoRemote) {
		return fmt.Errorf("%w; say where the issues are with %s, or read an export with 'git easylink import FILE'", err, Advice())
	}
	for _, other := range services() {
		if other.isForge() && other.name != chosen.name && c.Repo.Config(other.settings[0]) != "" {
			for _, key := range other.settings {
				s.set(key)
			}
		}
	}
	return err
}

var errNoRemote = errors.New("no remote is on GitHub, GitLab or Gitea")

// chooseForge goes by the request, then the settings, then the remotes.
func (c Clone) chooseForge(s *Setup) service {
	api := valueOf(s.request.APIURL)
	configured, place := c.forge()
	switch {
	case len(s.forges) > 0:
		return s.forges[0]
	case strings.HasSuffix(strings.TrimRight(api, "/"), forge.GitLabAPIPath):
		return gitLabService()
	case strings.HasSuffix(strings.TrimRight(api, "/"), forge.GiteaAPIPath):
		return giteaService()
	case place.Address != "" && !place.Implied:
		return configured
	}
	for _, remote := range c.Remotes() {
		if at := slices.IndexFunc(services(), func(s service) bool { return s.isForge() && s.hosts(remote) }); at >= 0 {
			return services()[at]
		}
	}
	if api != "" {
		return gitHubService()
	}
	if c.answersAsGitea(c.remote()) {
		return giteaService()
	}
	return gitLabService() // which too can be told by its answer
}

// describe adds a tracker and its account to the summary.
func (s *Setup) describe(service service, name string, client tracker.Tracker) {
	if account := client.Account(); account.Secret != "" {
		s.say(service.name, "%s, with the token from %s", name, account.Source)
		return
	}
	s.say(service.name, "%s, with no token", name)
	if lacks := (&Site{Tracker: client, Service: service.name, anonymous: service.anonymous}).Lacks(); lacks != "" {
		s.say("", "%s", lacks)
	}
}
