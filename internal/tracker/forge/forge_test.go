package forge

import "testing"

func TestRemotesBecomePages(t *testing.T) {
	for remote, want := range map[string]string{
		"git@github.com:acme/app.git":                "https://github.com/acme/app/commit/1",
		"git@github.com-work:acme/app":               "https://github.com/acme/app/commit/1",
		"ssh://git@ssh.github.com:443/acme/app.git":  "https://github.com/acme/app/commit/1",
		"https://dev:secret@GitHub.com/acme/app/":    "https://github.com/acme/app/commit/1",
		"http://git.example.org:8080/a/b/c.git?t=42": "http://git.example.org:8080/a/b/c/commit/1",
		"git@github.com-x.example.org:acme/app":      "https://github.com-x.example.org/acme/app/commit/1",
		"git@bitbucket.org:acme/app.git":             "https://bitbucket.org/acme/app/commits/1",
		"../app":                                     "",
		"file:///srv/app.git":                        "",
	} {
		if got := Parse(remote).CommitURL("1"); got != want {
			t.Errorf("%s gives %q, want %q", remote, got, want)
		}
	}
}

func TestGitHubAPI(t *testing.T) {
	for site, want := range map[string]string{
		"https://github.com":      "https://api.github.com",
		"https://acme.ghe.com":    "https://api.acme.ghe.com",
		"https://git.example.org": "https://git.example.org/api/v3",
	} {
		if got := GitHubAPI(site); got != want {
			t.Errorf("%s gives %s, want %s", site, got, want)
		}
	}
}
