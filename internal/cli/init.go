package cli

import (
	"cmp"
	"errors"
	"fmt"
	"iter"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/urfave/cli/v2"

	"github.com/git-easylink/git-easylink/internal/tracker/forge"
	"github.com/git-easylink/git-easylink/internal/tracker/login"
	"github.com/git-easylink/git-easylink/issues/github"
	"github.com/git-easylink/git-easylink/issues/jira"
)

func initCommand() *cli.Command {
	return &cli.Command{
		Name:  "init",
		Usage: "say where the issues are, and check access",
		Description: `For a clone of a GitHub repository no argument is needed, and for Jira only its
address. Tokens are read from JIRA_API_TOKEN (with JIRA_USER on Jira Cloud),
GH_TOKEN, GITHUB_TOKEN, gh or git's credential helper, and are never stored.
A public tracker needs none.

Examples:
   git easylink init
   git easylink init --jira https://example.atlassian.net --project APP`,
		Flags: []cli.Flag{
			&cli.StringFlag{Name: "jira", Usage: "the `URL` of a Jira site, or of any page on it"},
			&cli.StringSliceFlag{Name: "project", Usage: "a Jira project's `KEY`; repeatable", DefaultText: "those that the history cites"},
			&cli.StringSliceFlag{Name: "alias", Usage: "a project's former key, as `OLD=NEW`; repeatable"},
			&cli.StringFlag{Name: "github", Usage: "the GitHub repository, as `OWNER/REPO` or its URL", DefaultText: "that of the remote"},
			&cli.StringFlag{Name: "api-url", Usage: "the `URL` of the API: for GitHub Enterprise Server, or a scoped Jira Cloud token"},
		},
		Action: inRepository(runInit),
	}
}

// setup is what init has found out: settings to save, and lines to show once they are saved.
type setup struct {
	settings map[string][]string
	lines    []string
}

func (s *setup) set(key string, values ...string) {
	s.settings[key] = slices.DeleteFunc(values, func(value string) bool { return value == "" })
}

func (s *setup) say(format string, args ...any) {
	s.lines = append(s.lines, fmt.Sprintf(format, args...))
}

const initPatience = 2 * time.Minute

func runInit(w *workspace) error {
	if w.flags.Args().Present() {
		return misuse(w.flags, "init takes no arguments; give an address with --jira or --github")
	}
	s := &setup{settings: map[string][]string{}}
	wantsGitHub := w.flags.IsSet("github")
	wantsJira := w.flags.IsSet("jira") || w.repo.Config(jiraKey) != "" && (!wantsGitHub || w.flags.IsSet("project"))
	keysOnly := !wantsJira && (w.flags.IsSet("project") || w.flags.IsSet("alias"))
	aliases, err := parseAliases(append(slices.Clone(w.repo.ConfigAll(aliasKey)), w.flags.StringSlice("alias")...))
	if err != nil {
		return misuse(w.flags, "%v", err)
	}
	projects := splitProjects(w.flags.StringSlice("project"))
	if at := slices.IndexFunc(projects, func(name string) bool { return !isProject(name) }); at >= 0 {
		return misuse(w.flags, "%q is not a project's key, such as APP", projects[at])
	}
	switch {
	case wantsJira:
		err = w.setUpJira(s, projects, aliases)
	case keysOnly && len(projects) > 0: // for imported issues
		s.set(projectKey, projects...)
		s.say("Projects: %s", strings.Join(projects, ", "))
	}
	if err == nil && (wantsGitHub || !wantsJira && !keysOnly) {
		err = w.setUpGitHub(s)
	}
	if err != nil {
		return fmt.Errorf("%w. Nothing was saved", err)
	}
	for _, old := range slices.Sorted(maps.Keys(aliases)) {
		s.settings[aliasKey] = append(s.settings[aliasKey], old+"="+aliases[old])
		s.say("Alias:    %s is now %s", old, aliases[old])
	}
	for _, key := range slices.Sorted(maps.Keys(s.settings)) {
		if err := w.repo.SetConfig(w.ctx, key, s.settings[key]...); err != nil {
			return err
		}
	}
	fmt.Fprintln(w.stdout, strings.Join(s.lines, "\n"))
	if !keysOnly {
		w.note("Saved in this clone's git config. Ask with 'git easylink find ISSUE', or pull all issues with 'git easylink sync'.")
	}
	return nil
}

func describeAccount(account login.Account) string {
	if account.Secret == "" {
		return "with no token"
	}
	return "with the token from " + account.Source
}

func (w *workspace) setUpGitHub(s *setup) error {
	place, err := w.chooseGitHub()
	if err != nil {
		return err
	}
	client, err := w.gitHubClient(place, w.patientPolicy(initPatience))
	if err != nil {
		return err
	}
	if err := client.Check(w.ctx, nil); errors.Is(err, github.ErrNoIssues) && s.settings[jiraKey] != nil {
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

// chooseGitHub goes by the flags, then the settings, then the remotes.
func (w *workspace) chooseGitHub() (gitHubPlace, error) {
	place, api := w.gitHub(), w.flags.String("api-url")
	remotes := w.remotes()
	if named := w.flags.String("github"); named != "" {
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

func (w *workspace) setUpJira(s *setup, projects []string, aliases map[string]string) error {
	site, inAddress, err := jira.SplitAddress(cmp.Or(w.flags.String("jira"), w.repo.Config(jiraKey)))
	if err != nil {
		return err
	}
	config := jira.Config{Site: site, Policy: w.patientPolicy(initPatience)}
	if site == w.repo.Config(jiraKey) {
		config.API = w.repo.Config(jiraAPIKey)
		if len(projects) == 0 {
			projects = w.projects()
		}
	}
	if w.flags.IsSet("api-url") && !w.flags.IsSet("github") {
		config.API = w.flags.String("api-url")
	}
	client, err := w.jiraClient(config)
	if err != nil {
		return err
	}
	if len(projects) == 0 && inAddress != "" {
		projects = []string{inAddress}
	}
	choice, err := client.ChooseProjects(w.ctx, projects, w.messages(), aliases)
	if err != nil {
		return err
	}
	kind, err := client.Kind(w.ctx)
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
func (w *workspace) messages() iter.Seq2[string, error] {
	const enough = 20_000
	return func(yield func(string, error) bool) {
		refs, err := w.repo.Refs(w.ctx)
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
		for commit, err := range w.repo.Walk(w.ctx, tips, nil) {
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
