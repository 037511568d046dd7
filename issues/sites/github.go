package sites

import (
	"cmp"
	"fmt"
	"net/url"
	"strings"

	"github.com/git-easylink/git-easylink/issues"
	"github.com/git-easylink/git-easylink/issues/forge"
	"github.com/git-easylink/git-easylink/issues/github"
	"github.com/git-easylink/git-easylink/issues/login"
	"github.com/git-easylink/git-easylink/issues/tracker"
)

const (
	gitHubKey    = "easylink.github"
	gitHubAPIKey = "easylink.githubApiUrl"
)

func gitHubService() service {
	return service{
		name: GitHub, address: "OWNER/REPO", settings: []string{gitHubKey, gitHubAPIKey},
		locate: locateGitHub, connect: connectGitHub, setUp: setUpGitHub, hosts: runsGitHub,
		named:     func(r Request) *string { return r.GitHub },
		cited:     func(syntax *issues.Syntax) *string { return &syntax.GitHub },
		anonymous: anonymous{slower: "allows about 6,000 issues, pull requests and comments an hour"},
	}
}

func runsGitHub(remote forge.Remote) bool {
	return strings.Contains(remote.Host, "github") || remote.OnGitHub() || login.NamesGitHubHost(remote.Site) && namedGitea(remote) == nil
}

func locateGitHub(c Clone) Place {
	place := Place{Address: c.Repo.Config(gitHubKey), API: c.Repo.Config(gitHubAPIKey)}
	if remote := c.firstRemote(forge.Remote.OnGitHub); place.Address == "" && remote.Path != "" {
		return Place{Address: remote.Path, API: cmp.Or(place.API, forge.GitHubAPI("https://"+remote.Host)), Implied: true}
	}
	return place
}

func connectGitHub(c Clone, place Place) (tracker.Tracker, error) {
	return github.New(github.Config{Repository: place.Address, API: place.API, Policy: c.Policy, Store: c.Store,
		Account: func(site, api *url.URL) login.Account { return login.GitHub(c.Context, c.Repo, site, api) }})
}

func setUpGitHub(c Clone, s *Setup) error {
	place, err := chooseGitHub(c, valueOf(s.request.GitHub), valueOf(s.request.APIURL))
	if err != nil {
		return err
	}
	client, err := connectGitHub(c, place)
	if err == nil {
		err = client.Check(c.Context, nil)
	}
	if err != nil {
		return err
	}
	s.set(gitHubKey, place.Address)
	s.setIf(place.API != forge.GitHubAPI("https://github.com"), gitHubAPIKey, place.API)
	s.describe(gitHubService(), client.Name(), client)
	return nil
}

// chooseGitHub goes by what the user has named, then the settings, then the remotes.
func chooseGitHub(c Clone, named, api string) (Place, error) {
	place := locateGitHub(c)
	isChosen := place.Address != "" && !place.Implied
	if named != "" {
		place.Address, isChosen = strings.TrimSuffix(strings.Trim(named, "/"), ".git"), false
		if remote := forge.Parse(named); remote.Path != "" {
			parts := strings.Split(remote.Path, "/")
			return Place{Address: strings.Join(parts[:min(2, len(parts))], "/"), API: cmp.Or(api, forge.GitHubAPI(remote.Site))}, nil
		}
	}
	// A remote of any other name might be any forge, so it is taken only on the user's word.
	if remote := c.firstRemote(func(r forge.Remote) bool { return runsGitHub(r) || api != "" }); remote.Path != "" && !isChosen {
		if variable := login.EnterpriseToken().Source; variable != "" && api == "" && !remote.OnGitHub() && !login.NamesGitHubHost(remote.Site) {
			return place, fmt.Errorf("the token in %s may be for another server than %s; if it is for this one, run 'git easylink init --github %s'",
				variable, remote.Host, remote.URL())
		}
		place.Address, place.API = cmp.Or(place.Address, remote.Path), cmp.Or(place.API, forge.GitHubAPI(remote.Site))
	}
	if place.API = cmp.Or(api, place.API); place.Address == "" {
		return place, errNoRemote
	}
	return place, nil
}
