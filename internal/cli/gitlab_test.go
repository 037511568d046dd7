//go:build unix

package cli

import (
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/git-easylink/git-easylink/issues/faketracker"
)

// newGitLabClone has its remote on a GitLab that is installed in a folder, and whose name does not give it away.
func newGitLabClone(t *testing.T) (s site, page string) {
	t.Parallel()
	s = newSite(t, faketracker.SelfManaged)
	page = s.server.Site() + "/" + faketracker.GitLabProject
	s.Git("remote", "set-url", "origin", page+".git")
	return s, page
}

func TestGitLabsTokenGoesOnlyToItsHost(t *testing.T) {
	s, page := newGitLabClone(t)
	s.failAlways(func(w http.ResponseWriter, r *http.Request, proper http.HandlerFunc) {
		if proper(w, r); r.Header.Get("Authorization") != "" {
			t.Errorf("%s came with a token", r.URL)
		}
	})
	// glab gives the environment's token for any host, and its default host's for one that it does not know.
	s.withProgram("glab", `test -n "$GITLAB_TOKEN" && echo "$GITLAB_TOKEN"`).says(`GitLab: .*/git/acme/web/app, with no token\n.*shows no comments.*GITLAB_HOST=http`, "init")
	s.withProgram("glab", `test "$1" = config && echo other`).says("shows no comments.*5 issues stored", "sync")
	s.with("GITLAB_HOST=gitlab.example.org").says("with no token", "init", "--gitlab", page)

	s.server.Inject(nil)
	s.private()
	s.says("with the token from GITLAB_TOKEN", "init", "--gitlab", page+"/-/issues/3#note_1")
	s.Git("config", "--remove-section", "easylink")
	s.refuses("if it is private, set GITLAB_TOKEN and GITLAB_HOST", "init")
	s.with("GITLAB_HOST="+s.server.Site()).says("with the token from GITLAB_TOKEN", "init")
	// In a job, the remote may be any address of the server.
	s.Git("config", "--remove-section", "easylink")
	s.Git("remote", "set-url", "origin", "git@127.0.0.1:"+faketracker.GitLabProject+".git")
	s.with("CI_SERVER_URL="+s.server.Site()).says("/git/acme/web/app, with the token", "init")
}

func TestInitTakesOneForge(t *testing.T) {
	s, _ := newGitLabClone(t)
	s.refuses("so name one of them", "init", "--github", "a/b", "--gitlab", "a/b")
	s.Git("config", "easylink.github", "acme/app")
	s.server.Set(func(o *faketracker.Options) { o.DecodesPaths = true })
	s.refuses("there is no project", s.initArgs()...)
	s.says("/git/acme/web/app", "init", "--gitlab", "7", "--api-url", s.server.URL)
	s.says("5 issues stored", "sync")
	s.says(`/git/acme/web/app\n.*5 issues of GitLab`, "status")
}

func TestGitLabFromMergeRequestsToAReport(t *testing.T) {
	s, page := newGitLabClone(t)
	s.init()
	s.Git("tag", "v1.0")
	s.Git("switch", "-qc", "topic")
	squashed := s.Commit("Mend the timer")
	s.Git("switch", "-q", "main")
	merge := s.Do("merge", "-q", "--no-ff", "-m", "Merge branch 'topic'\n\nSee merge request acme/web/app!2", "topic")
	first, last := s.Commit("Mend the parser"), s.Commit("Test the parser")
	cited := s.Commit("Mend the cache\n\nCloses acme/web/app#5")
	s.Git("tag", "v1.1")
	for number, mr := range map[int]faketracker.MergeRequest{
		1: {Number: 2, Closes: true, Squash: squashed, Merge: merge}, 4: {Number: 5, Closes: true, Head: last, Commits: []string{first, last}},
	} {
		s.server.Edit(s.server.Key(number), func(i *faketracker.Issue) { i.MergeRequests = []faketracker.MergeRequest{mr} })
	}
	s.server.Edit("#5", func(i *faketracker.Issue) { i.FixVersions = []string{"1.1"} })
	s.run("sync")
	s.says(page+`/-/commit/`+squashed, "audit", "v1.1", "--fail-on", "none", "--json")
	s.says(page+`/-/issues/4`, "audit", "v1.1", "--format", "html", "--fail-on", "none", "--all")
	for issue, want := range map[string][]string{"1": {squashed}, "2": nil, page + "/-/issues/4": {first, last}, "acme/web/app#5": {cited}} {
		var got []string
		for _, link := range s.find(issue).Recorded {
			got = append(got, link.Commit+strings.TrimPrefix(link.Relation, "fixes"))
		}
		if fmt.Sprint(got) != fmt.Sprint(want) {
			t.Errorf("%s has %s, want %s", issue, got, want)
		}
	}
}

func TestRemotesFollowInsteadOf(t *testing.T) {
	t.Parallel()
	s := newSite(t, faketracker.GitLab)
	s.Git("remote", "set-url", "origin", "work:web/app")
	s.Git("config", "url.git@github.com:.insteadOf", "w")
	s.Git("config", "url.git@GitLab.com:acme/.insteadOf", "work:")
	s.says("gitlab.com/acme/web/app, going by the remote", "status")
	s.Git("config", "easylink.gitlabApiUrl", s.server.URL)
	if got := s.find("1").Issue; got.Key != "#1" {
		t.Errorf("with no init: got %+v", got)
	}
}

func TestTheGuidesGitLabJobRuns(t *testing.T) {
	s, page := newGitLabClone(t)
	s.private()
	s.Git("tag", "v0.9")
	s.Commit("Mend the timer\n\nCloses #1 and #4")
	s.Git("tag", "v1.1")
	guide, err := os.ReadFile("../../docs/auditing.md")
	s.must(err)
	script := regexp.MustCompile(`\n  script:\n((?:    - .*\n)+)`).FindSubmatch(guide)[1]
	s.through = []string{"sh", "-ec", strings.ReplaceAll(string(script), "    - ", "")}
	s = s.with("CI_SERVER_URL="+s.server.Site(), "CI_API_V4_URL="+s.server.URL, "CI_PROJECT_PATH="+faketracker.GitLabProject, "CI_COMMIT_TAG=v1.1")
	s.run()

	s.Commit("Mend the cache\n\nCloses #5")
	s.server.Edit("#5", func(issue *faketracker.Issue) { issue.FixVersions = []string{"1.1"} })
	if stdout, stderr, status := s.try(); status != exitFindings {
		t.Errorf("a fix after the tag gave exit status %d\n%s%s", status, stdout, stderr)
	}
	if report, _ := os.ReadFile(filepath.Join(s.Dir, "audit.html")); !strings.Contains(string(report), page+"/-/issues/5") {
		t.Errorf("got %s", report)
	}
}
