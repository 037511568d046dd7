// Package login finds credentials where users already keep them. It never asks for one and never stores one.
package login

import (
	"context"
	"net"
	"net/url"
	"os"
	"os/exec"
	"strings"
	"time"

	"github.com/git-easylink/git-easylink/internal/git"
)

// Account is a credential for a tracker. The zero Account is anonymous.
type Account struct {
	User, Secret string
	IsPassword   bool   // not a token
	Source       string // where it was found, for messages
}

// Helper is the Source of a credential that git keeps. It may be a password that no API takes.
const Helper = "git's credential helper"

// Jira finds the account for the site that the user has configured.
func Jira(ctx context.Context, repo *git.Repo, site *url.URL) Account {
	account := fromEnvironment("JIRA_API_TOKEN")
	if account.Secret == "" {
		account = fromEnvironment("JIRA_PASSWORD")
		account.IsPassword = true
	}
	if account.Secret == "" {
		return fromHelper(ctx, repo, site)
	}
	account.User = strings.TrimSpace(os.Getenv("JIRA_USER"))
	return account
}

// GitHub finds the token for a site, in the order of gh.
func GitHub(ctx context.Context, repo *git.Repo, site, api *url.URL) Account {
	if account := fromEnvironment(GitHubVariables(site, api)...); account.Secret != "" {
		return account
	}
	limited, cancel := context.WithTimeout(ctx, programTimeout)
	defer cancel()
	gh := exec.CommandContext(limited, "gh", "auth", "token", "--hostname", site.Host)
	gh.WaitDelay = time.Second
	if token, err := gh.Output(); err == nil && len(strings.Fields(string(token))) == 1 {
		return Account{Secret: strings.TrimSpace(string(token)), Source: "gh"}
	}
	return fromHelper(ctx, repo, site)
}

// GitHubVariables names the variables whose token is meant for a site, the usual one first.
func GitHubVariables(site, api *url.URL) []string {
	cloud, enterprise := []string{"GH_TOKEN", "GITHUB_TOKEN"}, enterpriseVariables()
	host := api.Hostname()
	switch {
	case host == "api.github.com" || strings.HasSuffix(host, ".ghe.com"):
		return cloud
	case api.Path == "" && isLocal(api): // a proxy on this machine
		return append(cloud, enterprise...)
	case strings.EqualFold(os.Getenv("GITHUB_SERVER_URL"), site.String()): // in a job of that very server
		return append(enterprise, cloud...)
	}
	return enterprise
}

func isLocal(site *url.URL) bool {
	return site.Hostname() == "localhost" || net.ParseIP(site.Hostname()).IsLoopback()
}

func enterpriseVariables() []string {
	return []string{"GH_ENTERPRISE_TOKEN", "GITHUB_ENTERPRISE_TOKEN"}
}

// EnterpriseToken is the environment's token for a GitHub Enterprise Server. It does not say for which.
func EnterpriseToken() Account { return fromEnvironment(enterpriseVariables()...) }

// NamesGitHubHost reports whether the environment says that a site such as https://git.example.org runs GitHub.
func NamesGitHubHost(site string) bool {
	_, host, _ := strings.Cut(site, "://")
	return strings.EqualFold(os.Getenv("GH_HOST"), host) || strings.EqualFold(os.Getenv("GITHUB_SERVER_URL"), site)
}

const programTimeout = 3 * time.Second

func fromEnvironment(names ...string) Account {
	for _, name := range names {
		if secret := strings.TrimSpace(os.Getenv(name)); secret != "" {
			return Account{Secret: secret, Source: name}
		}
	}
	return Account{}
}

func fromHelper(ctx context.Context, repo *git.Repo, site *url.URL) Account {
	ctx, cancel := context.WithTimeout(ctx, programTimeout)
	defer cancel()
	user, secret := repo.Credential(ctx, site.Scheme, site.Host)
	if secret == "" {
		return Account{}
	}
	return Account{User: user, Secret: secret, Source: Helper}
}
