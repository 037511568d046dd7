package sites

import (
	"cmp"
	"context"
	"net/http"
	"net/url"
	"regexp"
	"strconv"
	"strings"
	"time"

	"github.com/git-easylink/git-easylink/internal/web"
	"github.com/git-easylink/git-easylink/issues"
	"github.com/git-easylink/git-easylink/issues/forge"
	"github.com/git-easylink/git-easylink/issues/gitlab"
	"github.com/git-easylink/git-easylink/issues/login"
	"github.com/git-easylink/git-easylink/issues/tracker"
)

const (
	gitLabKey    = "easylink.gitlab"
	gitLabAPIKey = "easylink.gitlabApiUrl"
	gitLabIDKey  = "easylink.gitlabProjectId"
	// Only a remote has named the server, so GITLAB_TOKEN may be for another.
	gitLabByRemoteKey = "easylink.gitlabByRemote"

	gitLabCom = "https://gitlab.com"
)

func gitLabService() service {
	return service{
		name: GitLab, address: "GROUP/PROJECT", settings: []string{gitLabKey, gitLabAPIKey, gitLabIDKey, gitLabByRemoteKey},
		locate: locateGitLab, setUp: setUpGitLab, hosts: runsGitLab,
		connect: func(c Clone, place Place) (tracker.Tracker, error) {
			return connectGitLab(c, withGitLabSettings(c, place))
		},
		named:     func(r Request) *string { return r.GitLab },
		cited:     func(syntax *issues.Syntax) *string { return &syntax.GitLab },
		anonymous: anonymous{lacks: "shows no comments, duplicates, closing commits or confidential issues"},
	}
}

func runsGitLab(remote forge.Remote) bool { return remote.GitLab || isNamedGitLab(remote) }

func isNamedGitLab(remote forge.Remote) bool {
	named := login.GitLabSite()
	return named != nil && named.Hostname() == remote.Host
}

func locateGitLab(c Clone) Place {
	place := Place{Address: c.Repo.Config(gitLabKey), API: c.Repo.Config(gitLabAPIKey)}
	if remote := c.firstRemote(forge.Remote.OnGitLab); place.Address == "" && remote.Path != "" {
		place.Address, place.Implied = remote.Path, true
	}
	return place
}

type gitLabPlace struct {
	Place
	id       int // if the user gave the project's number
	byRemote bool
}

func withGitLabSettings(c Clone, place Place) gitLabPlace {
	id, _ := strconv.Atoi(c.Repo.Config(gitLabIDKey))
	return gitLabPlace{place, id, c.Repo.ConfigBool(gitLabByRemoteKey)}
}

func connectGitLab(c Clone, place gitLabPlace) (*gitlab.Client, error) {
	return gitlab.New(gitlab.Config{Project: place.Address, ID: place.id, API: place.API, Policy: c.Policy, Store: c.Store,
		Account: func(site *url.URL) login.Account { return login.GitLab(c.Context, c.Repo, site, !place.byRemote) }})
}

func setUpGitLab(c Clone, s *Setup) error {
	named := s.request.GitLab
	place, err := chooseGitLab(c, strings.TrimSuffix(strings.Trim(valueOf(named), "/"), ".git"), valueOf(s.request.APIURL), named != nil)
	if err != nil {
		return err
	}
	if id, _ := strconv.Atoi(place.Address); id > 0 {
		place.Address, place.id = "", id
	}
	client, err := connectGitLab(c, place)
	if err == nil {
		err = client.Check(c.Context, nil)
	}
	if err == nil {
		place.Address, err = client.Path(c.Context)
	}
	if err != nil {
		return err
	}
	site := siteOf(place.API)
	s.set(gitLabKey, place.Address)
	s.setIf(site != gitLabCom, gitLabAPIKey, site+forge.GitLabAPIPath)
	s.setIf(site != gitLabCom && place.byRemote, gitLabByRemoteKey, "true")
	s.setIf(place.id > 0, gitLabIDKey, strconv.Itoa(place.id))
	_, name, _ := strings.Cut(site+"/"+place.Address, "://")
	s.describe(gitLabService(), name, client)
	return nil
}

// siteOf is the address of the server that has an API.
func siteOf(api string) string {
	site, err := web.ParseBase(cmp.Or(api, gitLabCom))
	if err != nil {
		return api // and the client will say what is wrong with it
	}
	return strings.TrimSuffix(site.String(), forge.GitLabAPIPath)
}

// below returns a project on a server, given a remote whose path may start with the server's own folder.
func below(site string, remote forge.Remote) Place {
	path := remote.Path
	if base, err := web.ParseBase(site); err == nil && strings.Count(path, "/") > strings.Count(base.Path, "/") {
		path = strings.TrimPrefix(strings.TrimPrefix("/"+path, base.Path+"/"), "/")
	}
	return Place{Address: path, API: site}
}

// chooseGitLab goes by what the user has named, then the settings, then the remotes.
func chooseGitLab(c Clone, named, api string, isAskedFor bool) (chosen gitLabPlace, err error) {
	place, remote := locateGitLab(c), forge.Parse(named)
	remote.Path = regexp.MustCompile(`#.*|/-(/.*)?$|/(issues|merge_requests)/\d+$`).ReplaceAllString(remote.Path, "")
	switch isConfigured := place.Address != "" && !place.Implied; {
	case remote.Path != "" && api != "":
		return gitLabPlace{Place: below(siteOf(api), remote)}, nil
	case remote.Path != "":
		chosen.Place, _ = findGitLab(c, remote)
		return chosen, nil
	case isConfigured:
		if chosen = withGitLabSettings(c, place); named != "" {
			chosen.Address, chosen.id = named, 0
		}
		if api != "" {
			chosen.API, chosen.byRemote = api, false
		}
		return chosen, nil
	}
	// With no sign of GitLab, the likeliest remote may still be on it.
	remote = cmp.Or(c.firstRemote(runsGitLab), c.firstRemote(func(r forge.Remote) bool { return !runsGitHub(r) && r.Host != "bitbucket.org" }))
	if chosen.API = cmp.Or(api, place.API); chosen.API != "" {
		chosen.Place = below(siteOf(chosen.API), remote)
	} else if remote.Path != "" {
		if found, answers := findGitLab(c, remote); answers || runsGitLab(remote) || isAskedFor && named == "" {
			chosen.Place, chosen.byRemote = found, true
		}
	}
	if site := login.GitLabSite(); chosen.API == "" && site != nil {
		chosen.API = site.String()
	}
	if chosen.Address = cmp.Or(named, chosen.Address); chosen.Address == "" {
		return chosen, errNoRemote
	}
	return chosen, nil
}

// findGitLab works out where a remote's server ends and its project begins, as groups nest and a server may be
// installed in a folder. It asks with no token, and reports whether the answer was GitLab's.
func findGitLab(c Clone, remote forge.Remote) (place Place, answers bool) {
	if remote.OnGitLab() {
		return Place{Address: remote.Path, API: gitLabCom}, true
	}
	// The environment knows the scheme, the port and the folder, which an SSH remote lacks.
	if named := login.GitLabSite(); isNamedGitLab(remote) && (remote.IsSSH || named.Path != "") {
		return below(named.String(), remote), true
	}
	ctx, cancel := context.WithTimeout(c.Context, 10*time.Second)
	defer cancel()
	const deepestFolder = 2
	parts := strings.Split(remote.Path, "/")
	for depth := 0; depth <= deepestFolder && depth < len(parts)-1; depth++ {
		site, path := strings.Join(append([]string{remote.Site}, parts[:depth]...), "/"), strings.Join(parts[depth:], "/")
		base, err := web.ParseBase(site + forge.GitLabAPIPath)
		if err != nil {
			break
		}
		var project struct {
			Path string `json:"path_with_namespace"`
		}
		_, err = (&web.Client{Base: base}).Do(ctx, web.Request{Path: "/projects/" + url.PathEscape(path)}, &project)
		if err == nil && project.Path != "" || web.HasStatus(err, http.StatusNotFound, http.StatusUnauthorized) &&
			(strings.Contains(err.Error(), "(404 Project Not Found)") || strings.Contains(err.Error(), "(401 Unauthorized)")) {
			return Place{Address: path, API: site}, true
		}
	}
	return Place{Address: remote.Path, API: remote.Site}, false
}
