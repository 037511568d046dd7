//go:build unix

package cli

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/git-easylink/git-easylink/issues/faketracker"
)

// The whole path, on the real server.
func TestGiteaFromAPushToAPublishedLink(t *testing.T) {
	t.Parallel()
	t.Cleanup(faketracker.StopGitea)
	s := newSite(t, faketracker.Gitea) // #1 and #4 are closed for 1.1, and #3 is open
	call := func(method, path string, body map[string]any) { s.must(s.server.Call(method, path, body, nil)) }
	page := s.server.Site() + "/" + s.server.Repository
	s.Git("remote", "set-url", "origin", page+".git")
	s.Git("config", "credential.helper", fmt.Sprintf("!echo username=a-dev; echo password=%s; :", faketracker.Token))
	s.server.Edit("#3", func(i *faketracker.Issue) { i.FixVersions = []string{"1.1"} })
	s.Git("tag", "v1.0")
	s.Write("cache.go", "mended\n")
	unnamed := s.Commit("Mend the cache")
	s.Commit("Mend the parser\n\nFixes #4")
	s.Git("switch", "-qc", "topic")
	s.Write("timer.go", "mended\n")
	mended := s.Commit("Mend the timer")
	s.Git("push", "-q", "origin", "main", "topic")
	s.Git("switch", "-q", "main")
	eventually := func(path string, body map[string]any) { // the server takes in a push, and tries a merge, in the background
		for deadline := time.Now().Add(time.Minute); s.server.Call("POST", path, body, nil) != nil; time.Sleep(200 * time.Millisecond) {
			if time.Now().After(deadline) {
				call("POST", path, body)
				return
			}
		}
	}
	eventually("/pulls", map[string]any{"title": "Mend the timer", "body": "Fixes #3", "head": "topic", "base": "main"})
	eventually("/pulls/6/merge", map[string]any{"Do": "merge"})
	s.Git("pull", "-q", "--ff-only", "origin", "main")
	s.Git("tag", "v1.1")

	s.private()
	s.refuses("use --gitea URL", "init", "--github", page, "--api-url", s.server.URL)
	s.anonymous().says(`Gitea: .*/a-dev/app1, with the token from git's credential helper`, "init")
	s.Git("config", "--unset", "credential.helper")
	s.with("GITEA_HOST=git.example.org").refuses("if it is private, set GITEA_TOKEN and GITEA_HOST=http", "init", "--gitea", page)
	s.says("with the token from GITEA_TOKEN", "init", "--gitea", page+"/issues/3#issuecomment-1")
	s.says("5 new; 5 issues stored", "sync")
	s.says("5 issues of Gitea", "status")
	if got := s.find(page + "/issues/3").Recorded; len(got) != 1 || got[0].Commit != mended || got[0].Source != "pull request #6" {
		t.Errorf("#3 has %+v", got)
	}
	audit := func(want int, pattern string, args ...string) {
		t.Helper()
		stdout, stderr, status := s.try(append([]string{"audit", "v1.1", "--no-guess"}, args...)...)
		if s.matches(stderr+stdout, pattern); status != want {
			t.Errorf("exit status %d:\n%s%s", status, stderr, stdout)
		}
	}
	audit(1, `/a-dev/app1/issues/1\b.*`+page+"/commit/"+mended, "--format", "html", "--all")
	s.run("link", "1", unnamed)
	audit(0, "")
	s.run("publish", "--yes")
	s.run("publish", "--yes")
	if got := s.server.Issue("#1").Comments; len(got) != 1 || !strings.Contains(got[0].Body, unnamed) {
		t.Errorf("#1 has %+v", got)
	}

	// The issues of 1.2, which have no commits, now belong to this release.
	s.server.Rename("1.1", "1.0.5")
	s.server.Rename("1.2", "1.1")
	audit(1, `again, since "1.\d" was renamed.*#2`)
}

func TestARemoteOnCodebergNeedsNoInit(t *testing.T) {
	t.Parallel()
	s := newSite(t, faketracker.GitHub)
	s.Git("remote", "set-url", "origin", "git@codeberg.org:acme/app.git")
	s.says("codeberg.org/acme/app, going by the remote", "status")
}
