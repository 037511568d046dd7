package easylink

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"iter"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/git-easylink/git-easylink/internal/tracker/forge"
	"github.com/git-easylink/git-easylink/internal/tracker/login"
	"github.com/git-easylink/git-easylink/issues/github"
	"github.com/git-easylink/git-easylink/issues/jira"
)

// InitRequest says where the issues are. A field that is nil follows the settings, and then the remotes.
type InitRequest struct {
	Jira     *string  // the URL of a Jira site, or of any page on it
	GitHub   *string  // OWNER/REPO or its URL; empty for that of the remote
	APIURL   *string  // for GitHub Enterprise Server, or a scoped Jira Cloud token
	Projects []string // Jira's keys; none for those that the history cites
	Aliases  []string // former keys, each as OLD=NEW
}

// Setup is what Init found out and saved.
type Setup struct {
	Settings map[string][]string `json:"settings"`  // by git config key
	Summary  []string            `json:"summary"`   // lines for a person to read
	KeysOnly bool                `json:"keys_only"` // no tracker was set up, only the keys of imported issues
}

func valueOf(given *string) string { return *cmp.Or(given, new("")) }

func (s *Setup) set(key string, values ...string) {
	s.Settings[key] = slices.DeleteFunc(values, func(value string) bool { return value == "" })
}

func (s *Setup) say(format string, args ...any) {
	s.Summary = append(s.Summary, fmt.Sprintf(format, args...))
}

const initPatience = 2 * time.Minute

// Init checks access to a tracker, and saves its address in the clone's git config. Tokens are never saved.
func (r *Repository) Init(ctx context.Context, request InitRequest) (*Setup, error) {
	c := r.begin(ctx)
	defer c.end()
	s := &Setup{Settings: map[string][]string{}}
	wantsGitHub := request.GitHub != nil
	wantsJira := request.Jira != nil || c.repo.Config(jiraKey) != "" && (!wantsGitHub || len(request.Projects) > 0)
	s.KeysOnly = !wantsJira && (len(request.Projects) > 0 || len(request.Aliases) > 0)
	aliases, err := parseAliases(append(slices.Clone(c.repo.ConfigAll(aliasKey)), request.Aliases...))
	if err != nil {
		return nil, KindUsage.mark(err)
	}
	projects := splitProjects(request.Projects)
	if at := slices.IndexFunc(projects, func(name string) bool { return !isProject(name) }); at >= 0 {
		return nil, KindUsage.errorf("%q is not a project's key, such as APP", projects[at])
	}
	switch {
	case wantsJira:
		err = c.setUpJira(s, request, projects, aliases)
	case s.KeysOnly && len(projects) > 0: // for imported issues
		s.set(projectKey, projects...)
		s.say("Projects: %s", strings.Join(projects, ", "))
	}
	if err == nil && (wantsGitHub || !wantsJira && !s.KeysOnly) {
		err = c.setUpGitHub(s, request)
	}
	if err != nil {
		return nil, fmt.Errorf("%w. Nothing was saved", err)
	}
	for _, old := range slices.Sorted(maps.Keys(aliases)) {
		s.Settings[aliasKey] = append(s.Settings[aliasKey], old+"="+aliases[old])
		s.say("Alias:    %s is now %s", old, aliases[old])
	}
	for _, key := range slices.Sorted(maps.Keys(s.Settings)) {
		if err := c.repo.SetConfig(c.ctx, key, s.Settings[key]...); err != nil {
			return nil, err
		}
	}
	return s, nil
}

func describeAccount(account login.Account) string {
	if account.Secret == "" {
		return "with no token"
	}
	return "with the token from " + account.Source
}

func (c *call) setUpGitHub(s *Setup, request InitRequest) error {
	place, err := c.chooseGitHub(request)
	if err != nil {
		return err
	}
	client, err := c.gitHubClient(place, c.patientPolicy(initPatience))
	if err != nil {
		return err
	}
	if err := client.Check(c.ctx, nil); errors.Is(err, github.ErrNoIssues) && s.Settings[jiraKey] != nil {
		s.say("GitHub:   %s has no issues, so #N is a pull request", client.Name())
		return nil
	} else if err != nil {
		return err
	}
	if place.api == forge.GitHubAPI("https://github.com") {
		place.api = ""
	}
	s.set(gitHubKey, place.repository)
	s.set(gitHubAPIKey, place.api)
	s.say("GitHub:   %s, %s", client.Name(), describeAccount(client.Account()))
	return nil
}

// chooseGitHub goes by the request, then the settings, then the remotes.
func (c *call) chooseGitHub(request InitRequest) (gitHubPlace, error) {
	place, api := c.gitHub(), valueOf(request.APIURL)
	remotes := c.remotes()
	if named := valueOf(request.GitHub); named != "" {
		place.repository, place.chosen = strings.TrimSuffix(strings.Trim(named, "/"), ".git"), false
		if remote := forge.Parse(named); remote.Path != "" {
			parts := strings.Split(remote.Path, "/")
			return gitHubPlace{repository: strings.Join(parts[:min(2, len(parts))], "/"), api: cmp.Or(api, forge.GitHubAPI(remote.Site))}, nil
		}
	}
	// A remote of any other name might be any forge, so it is taken only on the user's word.
	at := slices.IndexFunc(remotes, func(r forge.Remote) bool {
		return strings.Contains(r.Host, "github") || login.NamesGitHubHost(r.Site) || api != ""
	})
	if at >= 0 && !place.chosen {
		remote := remotes[at]
		if variable := login.EnterpriseToken().Source; variable != "" && api == "" && !remote.OnGitHub() && !login.NamesGitHubHost(remote.Site) {
			return place, fmt.Errorf("the token in %s may be for another server than %s; if it is for this one, run 'git easylink init --github %s'",
				variable, remote.Host, remote.URL())
		}
		place.repository, place.api = cmp.Or(place.repository, remote.Path), cmp.Or(place.api, forge.GitHubAPI(remote.Site))
	}
	if place.api = cmp.Or(api, place.api); place.repository == "" {
		return place, errors.New("no remote is on GitHub; say where the issues are with --jira URL or --github OWNER/REPO, " +
			"or read an export with 'git easylink import FILE'")
	}
	return place, nil
}

func (c *call) setUpJira(s *Setup, request InitRequest, projects []string, aliases map[string]string) error {
	site, inAddress, err := jira.SplitAddress(cmp.Or(valueOf(request.Jira), c.repo.Config(jiraKey)))
	if err != nil {
		return err
	}
	config := jira.Config{Site: site, Policy: c.patientPolicy(initPatience)}
	if site == c.repo.Config(jiraKey) {
		config.API = c.repo.Config(jiraAPIKey)
		if len(projects) == 0 {
			projects = c.projects()
		}
	}
	if request.APIURL != nil && request.GitHub == nil {
		config.API = valueOf(request.APIURL)
	}
	client, err := c.jiraClient(config)
	if err != nil {
		return err
	}
	if len(projects) == 0 && inAddress != "" {
		projects = []string{inAddress}
	}
	choice, err := client.ChooseProjects(c.ctx, projects, c.messages(), aliases)
	if err != nil {
		return err
	}
	kind, err := client.Kind(c.ctx)
	if err != nil {
		return err
	}
	s.set(jiraKey, site)
	s.set(jiraAPIKey, config.API)
	s.set(jiraKindKey, kind)
	s.set(projectKey, choice.Projects...)
	s.say("Jira:     %s (%s), %s", site, map[string]string{jira.Cloud: "Cloud", jira.DataCenter: "Data Center"}[kind], describeAccount(client.Account()))
	s.say("Projects: %s", strings.Join(choice.Projects, ", "))
	if len(choice.Rare) > 0 {
		s.say("          The history seldom cites %s; to add one, list all with --project.", strings.Join(choice.Rare, ", "))
	}
	return nil
}

// messages yields the messages of the latest commits.
func (c *call) messages() iter.Seq2[string, error] {
	const enough = 20_000
	return func(yield func(string, error) bool) {
		refs, err := c.repo.Refs(c.ctx)
		if err != nil {
			yield("", err)
			return
		}
		var tips []string
		for _, ref := range refs {
			tips = append(tips, ref.ID)
		}
		if len(tips) == 0 {
			return
		}
		count := 0
		for commit, err := range c.repo.Walk(c.ctx, tips, nil) {
			if err != nil {
				yield("", err)
				return
			}
			if count++; !yield(commit.Message, nil) || count == enough {
				return
			}
		}
	}
}
