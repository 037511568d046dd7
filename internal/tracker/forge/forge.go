// Package forge turns a git remote into the web addresses of its forge.
package forge

import (
	"strconv"
	"strings"

	"github.com/go-git/go-git/v5/plumbing/transport"
)

// Remote is a repository on a forge. The zero Remote is none.
type Remote struct {
	Site string // such as https://github.com; never with credentials
	Host string // without a port
	Path string // such as OWNER/REPO
}

// Parse reads a remote's URL in any form that git takes. A local path gives the zero Remote.
func Parse(url string) Remote {
	endpoint, err := transport.NewEndpoint(url)
	if err != nil || endpoint.Host == "" || endpoint.Protocol == "file" {
		return Remote{}
	}
	host := strings.ToLower(endpoint.Host)
	// A second account is often set up as an ssh alias such as github.com-work.
	if host == "ssh.github.com" || host == "www.github.com" || endpoint.Protocol == "ssh" && isAlias(host) {
		host = "github.com"
	}
	path, _, _ := strings.Cut(endpoint.Path, "?")
	remote := Remote{Site: "https://" + host, Host: host, Path: strings.TrimSuffix(strings.Trim(path, "/"), ".git")}
	if strings.HasPrefix(endpoint.Protocol, "http") {
		remote.Site = endpoint.Protocol + "://" + host
		if endpoint.Port != 0 {
			remote.Site += ":" + strconv.Itoa(endpoint.Port)
		}
	}
	return remote
}

func isAlias(host string) bool {
	account, found := strings.CutPrefix(host, "github.com-")
	return found && !strings.Contains(account, ".")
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
	case r.Host == "bitbucket.org":
		return r.URL() + "/commits/" + id
	}
	return r.URL() + "/commit/" + id
}

// OnGitHub reports a repository on GitHub's own servers.
func (r Remote) OnGitHub() bool {
	return r.Host == "github.com" || strings.HasSuffix(r.Host, ".ghe.com")
}

// GitHubAPI is the address of the REST API of a site such as https://github.com.
func GitHubAPI(site string) string {
	if scheme, host, _ := strings.Cut(site, "://"); (Remote{Host: host}).OnGitHub() {
		return scheme + "://api." + host
	}
	return site + "/api/v3"
}
