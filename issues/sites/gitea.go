package sites

import (
	"cmp"
	"context"
	"net/http"
	"net/url"
	"regexp"
	"strings"
	"time"

	"github.com/git-easylink/git-easylink/internal/web"
	"github.com/git-easylink/git-easylink/issues"
	"github.com/git-easylink/git-easylink/issues/forge"
	"github.com/git-easylink/git-easylink/issues/gitea"
	"github.com/git-easylink/git-easylink/issues/login"
	"github.com/git-easylink/git-easylink/issues/tracker"
)

const (
	giteaKey    = "easylink.gitea"
	giteaAPIKey = "easylink.giteaApiUrl"
	// Only a remote has named the server, so GITEA_TOKEN may be for another.
	giteaByRemoteKey = "easylink.giteaByRemote"
)

func giteaService() service {
	return service{
		name: Gitea, address: "URL", settings: []string{giteaKey, giteaAPIKey, giteaByRemoteKey},
		locate: locateGitea, setUp: setUpGitea, hosts: runsGitea,
		connect: func(c Clone, place Place) (tracker.Tracker, error) {
			return connectGitea(c, place, !place.Implied && !c.Repo.ConfigBool(giteaByRemoteKey))
		},
		named: func(r Request) *string { return r.Gitea },
		cited: func(syntax *issues.Syntax) *string { return &syntax.GitHub }, // whose closing words it has
	}
}

func runsGitea(remote forge.Remote) bool { return remote.Gitea || namedGitea(remote) != nil }

// namedGitea is the server that the environment names, if a remote is on it, or nil.
func namedGitea(remote forge.Remote) *url.URL {
	if named := login.GiteaSite(); named != nil && named.Hostname() == remote.Host {
		return named
	}
	return nil
}

func locateGitea(c Clone) Place {
	place := Place{Address: c.Repo.Config(giteaKey), API: c.Repo.Config(giteaAPIKey)}
	if remote := c.firstRemote(forge.Remote.OnGitea); place.Address == "" && remote.Path != "" {
		return Place{Address: remote.Path, API: cmp.Or(place.API, "https://"+remote.Host), Implied: true}
	}
	return place
}

func connectGitea(c Clone, place Place, isNamed bool) (tracker.Tracker, error) {
	return gitea.New(gitea.Config{Repository: place.Address, API: place.API, Policy: c.Policy, Store: c.Store,
		Account: func(site *url.URL) login.Account { return login.Gitea(c.Context, c.Repo, site, isNamed) }})
}

// giteaAt is the repository of a remote, or of any page of it. What stands before OWNER/REPO is the server's folder.
func giteaAt(remote forge.Remote) Place {
	page := regexp.MustCompile(`#.*`).ReplaceAllString(remote.Path, "")
	parts := strings.Split(regexp.MustCompile(`^([^/]+/.+?)/(issues|pulls|milestones?)(/\d+)?$`).ReplaceAllString(page, "$1"), "/")
	folder := max(0, len(parts)-2)
	if named := namedGitea(remote); named != nil && remote.IsSSH { // which lacks the scheme, the port and the folder
		remote.Site = named.String()
	}
	return Place{Address: strings.Join(parts[folder:], "/"), API: strings.Join(append([]string{remote.Site}, parts[:folder]...), "/")}
}

// answersAsGitea asks a remote's server, with no token, for its version.
func (c Clone) answersAsGitea(remote forge.Remote) bool {
	base, err := web.ParseBase(giteaAt(remote).API + forge.GiteaAPIPath)
	if err != nil || remote.Path == "" || remote.Host == "bitbucket.org" {
		return false
	}
	ctx, cancel := context.WithTimeout(c.Context, 10*time.Second)
	defer cancel()
	var answer struct{ Version string }
	_, err = (&web.Client{Base: base}).Do(ctx, web.Request{Path: "/version"}, &answer)
	return answer.Version != "" || web.HasStatus(err, http.StatusForbidden) && strings.Contains(err.Error(), "Only signed in user")
}

// chooseGitea goes by what the user has named, then the settings, then the remotes.
func chooseGitea(c Clone, named, api string) (place Place, isNamed bool) {
	place = locateGitea(c)
	isNamed = !c.Repo.ConfigBool(giteaByRemoteKey)
	if page := forge.Parse(named); page.Path != "" {
		place, isNamed, named = giteaAt(page), true, ""
	} else if place.Address == "" || place.Implied {
		place, isNamed = giteaAt(cmp.Or(c.firstRemote(runsGitea), c.firstRemote(func(r forge.Remote) bool { return !runsGitHub(r) && !runsGitLab(r) }))), false
	}
	if site := login.GiteaSite(); place.API == "" && site != nil {
		place.API = site.String()
	}
	return Place{Address: cmp.Or(named, place.Address), API: cmp.Or(api, place.API)}, isNamed || api != ""
}

func setUpGitea(c Clone, s *Setup) error {
	place, isNamed := chooseGitea(c, strings.TrimSuffix(strings.Trim(valueOf(s.request.Gitea), "/"), ".git"), valueOf(s.request.APIURL))
	if place.Address == "" || place.API == "" {
		return errNoRemote
	}
	client, err := connectGitea(c, place, isNamed)
	if err == nil {
		err = client.Check(c.Context, nil)
	}
	if err != nil {
		return err
	}
	s.set(giteaKey, place.Address)
	s.set(giteaAPIKey, giteaSite(place).String()+forge.GiteaAPIPath)
	s.setIf(!isNamed, giteaByRemoteKey, "true")
	s.describe(giteaService(), client.Name(), client)
	return nil
}

// giteaSite is the server of a repository, or nil.
func giteaSite(place Place) *url.URL {
	site, _ := web.ParseBase(strings.TrimSuffix(strings.TrimRight(place.API, "/"), forge.GiteaAPIPath))
	return site
}
