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
		"git@gitlab.com-work:a/b/c.git":              "https://gitlab.com/a/b/c/-/commit/1",
		"ssh://git@altssh.gitlab.com:443/a/b.git":    "https://gitlab.com/a/b/-/commit/1",
		"../app":              "",
		"file:///srv/app.git": "",
	} {
		if got := Parse(remote).CommitURL("1"); got != want {
			t.Errorf("%s gives %q, want %q", remote, got, want)
		}
	}
}

func TestRewrittenRemotes(t *testing.T) {
	for _, c := range [][3]string{
		{"gh:acme/app", "git@github.com:acme/app", "https://github.com/acme/app"},
		{"work:app", "git@git.example.org:acme/app", "https://git.example.org/acme/app"},
		{"https://old.example.org/app", "git@gitlab.com:acme/app", "https://gitlab.com/acme/app"},
		{"https://old.example.org/app", "https://new.example.org/app", "https://new.example.org/app"},
		{"https://github.com/acme/app", "https://mirror.example.org/acme/app", "https://github.com/acme/app"},
		{"https://git.example.org/a/b", "ssh://ssh.example.org:2222/a/b", "https://git.example.org/a/b"},
		{"https://git.example.org/a/b", "/srv/a/b", "https://git.example.org/a/b"},
		{"local:app", "/srv/app", ""},
	} {
		if got := ParseRewritten(c[0], c[1]).URL(); got != c[2] {
			t.Errorf("%s as %s gives %q", c[0], c[1], got)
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
