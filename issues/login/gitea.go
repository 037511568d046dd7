package login

import (
	"context"
	"net/url"
	"os"
	"strings"

	"github.com/git-easylink/git-easylink/internal/git"
	"github.com/git-easylink/git-easylink/internal/web"
)

// GiteaSite is the server that the environment names, or nil. Gitea's jobs name theirs as GitHub's do.
func GiteaSite() *url.URL {
	names := []string{"GITEA_HOST"}
	if os.Getenv("GITEA_ACTIONS") == "true" || os.Getenv("FORGEJO_ACTIONS") == "true" {
		names = append(names, "GITHUB_SERVER_URL")
	}
	site, _ := web.ParseBase(fromEnvironment(names...).Secret)
	return site
}

// Gitea finds the token for a site. GITEA_TOKEN is for the server that the environment names. If that
// names none, it is for one on this machine, or for one that the user, and not just a remote, has named.
func Gitea(ctx context.Context, repo *git.Repo, site *url.URL, isNamed bool) Account {
	isMeant := isNamed || isLocal(site)
	if named := GiteaSite(); named != nil {
		isMeant = named.Host == site.Host
	}
	if account := fromEnvironment("GITEA_TOKEN"); account.Secret != "" && isMeant {
		return account
	}
	return fromHelper(ctx, repo, site)
}

// GiteaAdvice says how to give a token for a site.
func GiteaAdvice(site *url.URL) string {
	return "set GITEA_TOKEN and GITEA_HOST=" + strings.TrimPrefix(site.String(), "https://")
}
