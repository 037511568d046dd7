package login

import (
	"context"
	"fmt"
	"net/url"
	"os"
	"os/exec"
	"slices"
	"strings"
	"time"

	"github.com/git-easylink/git-easylink/internal/git"
	"github.com/git-easylink/git-easylink/internal/web"
)

// GitLabSite is the server that the environment names, as glab reads it or as a CI job has it, or nil.
func GitLabSite() *url.URL {
	site, _ := web.ParseBase(fromEnvironment("GITLAB_HOST", "GITLAB_URI", "GL_HOST", "CI_SERVER_URL").Secret)
	return site
}

// GitLab finds the token for a site. GITLAB_TOKEN is for the server that the environment names.
// If that names none, it is for gitlab.com or for a site that the user, and not just a remote, has named.
func GitLab(ctx context.Context, repo *git.Repo, site *url.URL, isNamed bool) Account {
	isMeant := isNamed || site.Host == "gitlab.com"
	if named := GitLabSite(); named != nil {
		isMeant = named.Host == site.Host
	}
	if account := fromEnvironment("GITLAB_TOKEN", "GITLAB_ACCESS_TOKEN"); account.Secret != "" && isMeant {
		return account
	}
	// For a host that it does not know, glab would give the token of its default one. The status also renews a token that has expired.
	if _, known := glab(ctx, "auth", "status", "--hostname", site.Host); known {
		if token, ok := glab(ctx, "config", "get", "token", "--host", site.Host); ok && len(strings.Fields(token)) == 1 {
			return Account{Secret: strings.TrimSpace(token), Source: "glab"}
		}
	}
	return fromHelper(ctx, repo, site)
}

func glab(ctx context.Context, args ...string) (output string, ok bool) {
	ctx, cancel := context.WithTimeout(ctx, programTimeout)
	defer cancel()
	cmd := exec.CommandContext(ctx, "glab", args...)
	// It takes these to be for any host.
	cmd.Env = slices.DeleteFunc(os.Environ(), func(variable string) bool {
		name, _, _ := strings.Cut(variable, "=")
		return slices.Contains([]string{"GITLAB_TOKEN", "GITLAB_ACCESS_TOKEN", "OAUTH_TOKEN"}, name)
	})
	cmd.WaitDelay = time.Second
	out, err := cmd.Output()
	return string(out), err == nil
}

// GitLabAdvice says how to give a token for a site.
func GitLabAdvice(site *url.URL) string {
	if site.Host == "gitlab.com" && GitLabSite() == nil {
		return "set GITLAB_TOKEN or run 'glab auth login'"
	}
	return fmt.Sprintf("set GITLAB_TOKEN and GITLAB_HOST=%s, or run 'glab auth login --hostname %s'", strings.TrimPrefix(site.String(), "https://"), site.Host)
}
