package login

import (
	"net/url"
	"testing"

	"github.com/git-easylink/git-easylink/internal/git"
	"github.com/git-easylink/git-easylink/internal/testkit/testrepo"
)

func TestGiteasTokenGoesOnlyToItsHost(t *testing.T) {
	testrepo.Isolate()
	repo, err := git.Open(t.Context(), testrepo.New(t).Dir)
	if err != nil {
		t.Fatal(err)
	}
	t.Setenv("GITEA_TOKEN", "secret")
	for _, c := range []struct {
		site, named    string
		isGiven, wants bool // the site was given to init; it gets the token
	}{
		{site: "codeberg.org"}, {site: "codeberg.org", isGiven: true, wants: true}, {site: "127.0.0.1:3000", wants: true},
		{site: "git.example.org", named: "https://git.example.org/gitea", wants: true},
		{site: "codeberg.org", named: "git.example.org", isGiven: true}, {site: "git.example.org:8443", named: "git.example.org"},
	} {
		t.Setenv("GITEA_HOST", c.named)
		if got := Gitea(t.Context(), repo, &url.URL{Scheme: "https", Host: c.site}, c.isGiven); (got.Secret != "") != c.wants {
			t.Errorf("%+v: got %+v", c, got)
		}
	}
}
