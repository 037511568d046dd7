// Package forge turns a git remote into the web addresses of its forge.
package forge

import (
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/go-git/go-git/v5/plumbing/transport"
)

// Remote is a repository on a forge. The zero Remote is none.
type Remote struct {
	Site string // such as https://github.com; never with credentials
	Host string // without a port
	Path string // such as OWNER/REPO

	IsSSH  bool // so the site is a guess
	GitLab bool // the server runs GitLab, as far as its name tells
	Gitea  bool // or Gitea or Forgejo
}

// Parse reads a remote's URL in any form that git takes. A local path gives the zero Remote.
func Parse(url string) Remote {
	endpoint, err := transport.NewEndpoint(url)
	if err != nil || endpoint.Host == "" || endpoint.Protocol == "file" {
		return Remote{}
	}
	host, isSSH := strings.ToLower(endpoint.Host), endpoint.Protocol == "ssh"
	for _, public := range []string{"github.com", "gitlab.com"} {
		// A second account is often set up as an ssh alias such as github.com-work.
		account, isAlias := strings.CutPrefix(host, public+"-")
		if slices.Contains([]string{"ssh." + public, "altssh." + public, "www." + public}, host) || isSSH && isAlias && !strings.Contains(account, ".") {
			host = public
		}
	}
	path, _, _ := strings.Cut(endpoint.Path, "?")
	remote := Remote{Site: "https://" + host, Host: host, Path: strings.TrimSuffix(strings.Trim(path, "/"), ".git"),
		IsSSH: isSSH, GitLab: strings.Contains(host, "gitlab"),
		Gitea: host == "codeberg.org" || strings.Contains(host, "gitea") || strings.Contains(host, "forgejo")}
	if strings.HasPrefix(endpoint.Protocol, "http") {
		remote.Site = endpoint.Protocol + "://" + host
		if endpoint.Port != 0 {
			remote.Site += ":" + strconv.Itoa(endpoint.Port)
		}
	}
	return remote
}

// ParseRewritten reads a remote that url.*.insteadOf may have rewritten. That may spell out a short
// form, or else lead to a mirror or to SSH, where the address as written says more about the forge.
func ParseRewritten(written, rewritten string) Remote {
	before, after := Parse(written), Parse(rewritten)
	isPublic := func(r Remote) bool { return r.OnGitHub() || r.OnGitLab() || r.OnGitea() || r.Host == "bitbucket.org" }
	if !isPublic(after) && (isPublic(before) || after.IsSSH && before.Path != "" && !before.IsSSH || after.Path == "" && strings.Contains(before.Host, ".")) {
		return before
	}
	return after
}

// URL is the repository's page, or "".
func (r Remote) URL() string {
	if r.Path == "" {
		return ""
	}
	return r.Site + "/" + r.Path
}

// CommitURL is a commit's page, or "".
func (r Remote) CommitURL(id string) string {
	switch {
	case r.Path == "":
		return ""
	case r.GitLab:
		return r.URL() + "/-/commit/" + id
	case r.Host == "bitbucket.org":
		return r.URL() + "/commits/" + id
	}
	return r.URL() + "/commit/" + id
}

// PullRequest returns how the forge spells a pull request, and its page or "".
func (r Remote) PullRequest(number int) (name, url string) {
	name, page := "#", "/pull/"
	if r.GitLab {
		name, page = "!", "/-/merge_requests/"
	} else if r.Gitea {
		page = "/pulls/"
	} else if r.Host == "bitbucket.org" {
		page = "/pull-requests/"
	}
	if r.Path != "" {
		url = r.URL() + page + strconv.Itoa(number)
	}
	return name + strconv.Itoa(number), url
}

// OnGitHub reports a repository on GitHub's own servers.
func (r Remote) OnGitHub() bool {
	return r.Host == "github.com" || strings.HasSuffix(r.Host, ".ghe.com")
}

// OnGitLab reports a project on GitLab's own servers.
func (r Remote) OnGitLab() bool { return r.Host == "gitlab.com" }

// OnGitea reports a repository on the public servers of Gitea or Forgejo.
func (r Remote) OnGitea() bool { return r.Host == "gitea.com" || r.Host == "codeberg.org" }

// IsRepository reports a name of the form OWNER/REPO.
func IsRepository(name string) bool {
	return regexp.MustCompile(`^[\w-][\w.-]*/\.*[\w-][\w.-]*$`).MatchString(name)
}

// Where a site has its API.
const (
	GitLabAPIPath = "/api/v4"
	GiteaAPIPath  = "/api/v1"
)

// GitHubAPI is the address of the REST API of a site such as https://github.com.
func GitHubAPI(site string) string {
	if scheme, host, _ := strings.Cut(site, "://"); (Remote{Host: host}).OnGitHub() {
		return scheme + "://api." + host
	}
	return site + "/api/v3"
}
