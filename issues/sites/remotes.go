package sites

import (
	"cmp"
	"strings"

	"github.com/git-easylink/git-easylink/internal/web"
	"github.com/git-easylink/git-easylink/issues/forge"
)

const commitURLKey = "easylink.commitUrl"

// Remotes lists the remotes on a forge, the likeliest home of the project first.
func (c Clone) Remotes() (remotes []forge.Remote) {
	for _, address := range c.Repo.RemoteURLs() {
		if remote := forge.ParseRewritten(address, c.Repo.RewriteURL(address)); remote.Path != "" {
			remotes = append(remotes, remote)
		}
	}
	return remotes
}

func (c Clone) remote() forge.Remote { return cmp.Or(c.Remotes()...) }

// firstRemote returns the likeliest of the remotes that are wanted, or the zero Remote.
func (c Clone) firstRemote(wanted func(forge.Remote) bool) forge.Remote {
	for _, remote := range c.Remotes() {
		if wanted(remote) {
			return remote
		}
	}
	return forge.Remote{}
}

// Repository is the path, such as OWNER/REPO, whose pull requests are in this history, or "".
func (c Clone) Repository() string {
	_, place := c.forge()
	return cmp.Or(place.Address, c.remote().Path)
}

// CommitURLs returns what gives a commit's page on the forge, or "".
func (c Clone) CommitURLs() func(id string) string {
	if pattern := c.Repo.Config(commitURLKey); strings.HasPrefix(pattern, "https://") || strings.HasPrefix(pattern, "http://") {
		return func(id string) string { return strings.ReplaceAll(pattern, "%H", id) }
	}
	return c.Forge().CommitURL
}

// Forge returns the repository that the clone was made from, or the zero Remote. On a
// configured GitLab or Gitea it has that server's web address, which the remote may not show.
func (c Clone) Forge() forge.Remote {
	remote := c.remote()
	service, place := c.forge()
	site := giteaSite(place)
	if service.name == GitLab {
		site, _ = web.ParseBase(siteOf(place.API))
	}
	if site == nil || place.Implied || service.name == GitHub {
		remote.GitLab = runsGitLab(remote)
		return remote
	}
	home := forge.Remote{Site: site.String(), Path: place.Address, GitLab: service.name == GitLab, Gitea: service.name == Gitea}
	switch {
	case remote.Path == "":
	case remote.Host == site.Hostname() || remote.IsSSH && strings.EqualFold(remote.Path, place.Address) && !runsGitHub(remote):
		home.Path = below(home.Site, remote).Address
	default:
		return remote
	}
	return home
}
