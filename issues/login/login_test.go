package login

import (
	"net/url"
	"slices"
	"testing"
)

func TestGitHubsOwnTokenIsNotForOtherServers(t *testing.T) {
	t.Setenv("GITHUB_SERVER_URL", "https://ci.example.org")
	for _, c := range []struct {
		site, api, path string
		want            bool
	}{
		{"github.com", "api.github.com", "", true},
		{"acme.ghe.com", "api.acme.ghe.com", "", true},
		{"ci.example.org", "ci.example.org", "/api/v3", true},
		{"git.example.org", "git.example.org", "/api/v3", false},
		{"github.com.example.org", "api.github.com.example.org", "", false},
	} {
		names := GitHubVariables(&url.URL{Scheme: "https", Host: c.site}, &url.URL{Scheme: "https", Host: c.api, Path: c.path})
		if slices.Contains(names, "GH_TOKEN") != c.want || slices.Contains(names, "GITHUB_TOKEN") != c.want {
			t.Errorf("%s gets %s", c.site, names)
		}
	}
}
