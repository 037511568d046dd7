package sites

import (
	"cmp"
	"fmt"
	"iter"
	"net/url"
	"slices"
	"strings"

	"github.com/git-easylink/git-easylink/issues"
	"github.com/git-easylink/git-easylink/issues/jira"
	"github.com/git-easylink/git-easylink/issues/login"
	"github.com/git-easylink/git-easylink/issues/tracker"
)

const (
	jiraKey     = "easylink.jira"
	jiraAPIKey  = "easylink.jiraApiUrl"
	jiraKindKey = "easylink.jiraKind"
	projectKey  = "easylink.project"
	aliasKey    = "easylink.alias"
)

func jiraService() service {
	return service{
		name: Jira, address: "URL", settings: []string{jiraKey, jiraAPIKey, jiraKindKey}, setUp: setUpJira,
		locate: func(c Clone) Place { return Place{Address: c.Repo.Config(jiraKey), API: c.Repo.Config(jiraAPIKey)} },
		connect: func(c Clone, place Place) (tracker.Tracker, error) {
			return connectJira(c, place, c.Repo.Config(jiraKindKey))
		},
	}
}

func connectJira(c Clone, place Place, kind string) (*jira.Client, error) {
	return jira.New(jira.Config{Site: place.Address, API: place.API, Kind: kind, Repository: c.Repository(), Policy: c.Policy,
		Account: func(site *url.URL) login.Account { return login.Jira(c.Context, c.Repo, site) }})
}

func setUpJira(c Clone, s *Setup) error {
	site, inAddress, err := jira.SplitAddress(cmp.Or(valueOf(s.request.Jira), c.Repo.Config(jiraKey)))
	if err != nil {
		return err
	}
	place, projects := Place{Address: site}, s.projects
	if site == c.Repo.Config(jiraKey) {
		if place.API = c.Repo.Config(jiraAPIKey); len(projects) == 0 {
			projects = c.Projects()
		}
	}
	if s.request.APIURL != nil && len(s.forges) == 0 {
		place.API = *s.request.APIURL
	}
	client, err := connectJira(c, place, "")
	if err != nil {
		return err
	}
	if len(projects) == 0 && inAddress != "" {
		projects = []string{inAddress}
	}
	choice, err := client.ChooseProjects(c.Context, projects, c.messages(), s.aliases)
	if err != nil {
		return err
	}
	kind, err := client.Kind(c.Context)
	if err != nil {
		return err
	}
	s.set(jiraKey, site)
	s.set(jiraAPIKey, place.API)
	s.set(jiraKindKey, kind)
	s.set(projectKey, choice.Projects...)
	s.describe(jiraService(), fmt.Sprintf("%s (%s)", site, map[string]string{jira.Cloud: "Cloud", jira.DataCenter: "Data Center"}[kind]), client)
	s.say("Projects", "%s", strings.Join(choice.Projects, ", "))
	if len(choice.Rare) > 0 {
		s.say("", "The history seldom cites %s; to add one, list all with --project.", strings.Join(choice.Rare, ", "))
	}
	return nil
}

// Projects lists the Jira projects in the settings.
func (c Clone) Projects() []string { return splitProjects(c.Repo.ConfigAll(projectKey)) }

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

// messages yields the messages of the latest commits.
func (c Clone) messages() iter.Seq2[string, error] {
	const enough = 20_000
	return func(yield func(string, error) bool) {
		refs, err := c.Repo.Refs(c.Context)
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
		for commit, err := range c.Repo.Walk(c.Context, tips, nil) {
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
