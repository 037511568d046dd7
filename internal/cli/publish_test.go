//go:build unix

package cli

import (
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/git-easylink/git-easylink/issues/faketracker"
)

// shows checks which commits an issue has published links to.
func (s site) shows(number int, want ...string) {
	s.t.Helper()
	issue, text := s.server.Issue(s.server.Key(number)), ""
	for _, link := range issue.RemoteLinks {
		text += link.Object.URL + "\n"
	}
	for _, comment := range issue.Comments {
		text += comment.Body
	}
	got := regexp.MustCompile(`[0-9a-f]{40}`).FindAllString(text, -1)
	if slices.Sort(got); !slices.Equal(got, slices.Sorted(slices.Values(want))) || len(issue.Comments) > min(len(want), 1) {
		s.t.Errorf("issue %d shows %q, want %s", number, text, want)
	}
}

// writes counts the requests that could change something, since the last call.
func (s site) writes() int {
	return len(slices.DeleteFunc(s.server.Requests(), func(request string) bool {
		return strings.HasPrefix(request, "GET ") || strings.HasSuffix(request, "/graphql")
	}))
}

func (s site) answering(answer string, args ...string) string {
	s.t.Helper()
	cmd := s.command(args...)
	cmd.Stdin = strings.NewReader(answer)
	out, err := cmd.CombinedOutput()
	s.must(err)
	return string(out)
}

func (s site) commitDecisions() {
	s.Git("add", ".easylinks")
	s.Do("commit", "-qm", "Record links")
}

// forget leaves the repository as a new clone of it would be.
func (s site) forget() { s.must(os.RemoveAll(s.state())) }

var oneOfEach = []faketracker.Kind{faketracker.Cloud, faketracker.GitHub, faketracker.GitLab}

func TestPublishAsksWritesOnceAndWithdraws(t *testing.T) {
	onSites(t, faketracker.Kinds, func(s site) {
		s.init()
		s.says("has no links", "publish")
		first, second := s.Commit("Mend the timer"), s.Commit("Test the timer")
		s.run("link", "1", first, second)
		s.says(`add +`+first[:10]+`  Mend the timer\n.*Test the timer\nThis would change 1 issue on 127`, "publish", "--dry-run")
		s.refuses("give --yes", "publish")
		s.matches(s.answering("n\n", "publish"), `\[y/N\].*Nothing was written`)
		if s.writes() != 0 {
			s.t.Fatal("something was written unasked")
		}
		s.matches(s.answering("y\n", "publish"), "Published 2 links and withdrew 0")
		s.shows(1, first, second)
		s.writes()
		if s.says("up to date", "publish", "--yes"); s.writes() != 0 {
			s.t.Error("a second run wrote again")
		}
		s.run("unlink", "1", second)
		s.says("withdraw +"+second[:10]+"  Test the timer", "publish", "--yes")
		s.shows(1, first)
		// What we published must not come back as the tracker's own link.
		s.run("unlink", "1")
		if found := s.find("1"); len(found.Recorded) != 0 {
			s.t.Errorf("still recorded: %+v", found.Recorded)
		}
		s.says("Published 0 links and withdrew 1", "publish", "--yes")
		s.shows(1)
	})
}

func TestPublishFromAnotherClone(t *testing.T) {
	onSites(t, oneOfEach, func(s site) {
		s.init()
		ours, theirs := s.Commit("Mend the timer"), s.Commit("Mend the cache")
		s.run("link", "1", ours)
		s.commitDecisions()
		s.Git("switch", "-qc", "colleague")
		s.run("link", "1", theirs)
		s.commitDecisions()
		s.run("publish", "--yes")

		s.Git("switch", "-q", "main")
		s.forget()
		s.says("up to date", "publish", "--yes")
		s.Git("rm", "-q", ".easylinks")
		s.Do("commit", "-qm", "Take the link back")
		s.run("publish", "--yes")
		s.shows(1, theirs)
		s.run("publish", "--yes", "--prune")
		s.shows(1)
	})
}

func TestPublishFollowsARebaseAndARejection(t *testing.T) {
	onSites(t, oneOfEach, func(s site) {
		s.init()
		s.run("link", "1", s.Commit("Mend the timer"))
		s.run("publish", "--yes")
		s.Write("file1", "amended")
		amended := s.Do("commit", "-qa", "--amend", "--no-edit")
		s.says("Published 1 link and withdrew 1", "publish", "--yes")
		s.shows(1, amended)
		s.run("reject", "1", amended)
		s.run("publish", "--yes")
		s.shows(1)
	})
}

func TestPublishHoldsBackAutomaticUnpushedAndLostLinks(t *testing.T) {
	onSites(t, oneOfEach[:1], func(s site) {
		s.init()
		guessed := s.Commit("Mend the timer")
		s.Git("update-ref", "refs/remotes/origin/main", guessed)
		local := s.Commit("Mend the cache")
		s.Write(".easylinks", "link APP-1 "+guessed+" auto\nlink APP-2 "+local+"\nlink APP-3 abcdef123456\n")
		s.says("1 automatic link.*push them first.*git fetch", "publish", "--yes")
		s.shows(1)
		s.shows(2)
		s.Git("update-ref", "refs/remotes/origin/main", local)
		s.run("publish", "--yes", "--automatic", "1")
		s.shows(2)
		s.run("publish", "--yes", "--prune")
		s.shows(1, guessed)
		s.shows(2, local)
	})
}

func TestPublishSaysWhyItCannot(t *testing.T) {
	onSites(t, oneOfEach, func(s site) {
		s.init()
		id := s.Commit("Mend the timer")
		s.run("link", "1", id)
		s.anonymous().refuses("needs a token", "publish", "--yes")
		s.server.Set(func(o *faketracker.Options) { o.ReadOnly = true })
		s.refuses(map[bool]string{true: "Link Issues", false: "write access"}[s.server.Kind.IsJira()], "publish", "--yes")
		s.server.Set(func(o *faketracker.Options) { o.ReadOnly = false })

		s.run("link", "--force", "999", id)
		s.refuses("999: no such issue", "publish", "--yes")
		s.shows(1, id)
		s.run("unlink", "999")
		s.says("up to date", "publish")

		s.must(os.WriteFile(filepath.Join(s.state(), "published"), []byte("junk"), 0o666))
		s.refuses("published is damaged; delete it", "publish")
	})
}

func TestPublishToJiraNeedsTheCommitsAddress(t *testing.T) {
	s := newSite(t, faketracker.DataCenter)
	s.init()
	s.Git("remote", "remove", "origin")
	id := s.Commit("Mend the timer")
	s.run("link", "1", id)
	s.refuses("easylink.commitUrl", "publish", "--yes")
	s.Git("config", "easylink.commitUrl", "https://git.example.org/app?h=%H")
	s.run("publish", "--yes")
	s.shows(1, id)
}
