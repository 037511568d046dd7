//go:build unix

package cli

import (
	"bytes"
	"compress/gzip"
	"fmt"
	"io/fs"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/git-easylink/git-easylink/issues"
	"github.com/git-easylink/git-easylink/issues/faketracker"
)

func (s site) private() { s.server.Set(func(o *faketracker.Options) { o.Private = true }) }

func (s site) failAlways(fault faketracker.Fault) {
	s.server.Inject(func(int) faketracker.Fault { return fault })
}

func (s site) hasNoSettings() {
	s.t.Helper()
	if settings, _ := s.Try("config", "--get-regexp", "^easylink"); settings != "" {
		s.t.Errorf("saved:\n%s", settings)
	}
}

func TestInitSyncAndFind(t *testing.T) {
	onSites(t, faketracker.Kinds, func(s site) {
		s.private()
		s.refuses("no tracker is set up", "sync")
		s.anonymous().refuses("_TOKEN", s.initArgs()...)
		s.with("JIRA_API_TOKEN=old", "GH_TOKEN=old", "GH_ENTERPRISE_TOKEN=old", "GITLAB_TOKEN=old").refuses("wrong or has expired", s.initArgs()...)
		s.hasNoSettings()
		s.says(`with the token from \w+_TOKEN`, s.initArgs()...)
		s.says("5 new; 5 issues stored", "sync")
		s.server.Requests()
		if s.says("no change", "sync"); len(s.server.Requests()) > 5 {
			s.t.Error("a sync with no change took more than five requests")
		}
		s.server.Edit(s.server.Key(1), func(issue *faketracker.Issue) { issue.Title = "Retitled" })
		s.says("1 changed", "sync")
		if got := s.find("1").Issue; got.Key != string(s.server.Key(1)) || got.Title != "Retitled" {
			s.t.Errorf("got %+v", got)
		}
		s.refuses("no such issue", findArgs("999")...)
	})
}

func TestInitProposesProjectsFromTheHistory(t *testing.T) {
	onSites(t, []faketracker.Kind{faketracker.Cloud, faketracker.DataCenter}, func(s site) {
		s.server.Edit("LIB-1", func(issue *faketracker.Issue) { issue.Title = "In another project" })
		s.server.Set(func(o *faketracker.Options) { o.Renamed = map[string]string{"OLD": "APP"} })
		s.refuses("--project KEY among APP, LIB", "init", "--jira", s.server.URL)
		s.refuses("has no project NOPE", "init", "--jira", s.server.URL, "--project", "nope")
		s.hasNoSettings()
		renamed := s.Commit("OLD-4 Use UTF-8 and SHA-256")
		s.Commit("APP-1 Mend the timer (#2)")
		s.Commit("LIB-1 Mend the cache")
		kind := map[faketracker.Kind]string{faketracker.Cloud: "Cloud", faketracker.DataCenter: "Data Center"}[s.server.Kind]
		s.says(`\(`+kind+`\).*Projects: APP, LIB\nAlias: +OLD is now APP`, "init", "--jira", s.server.URL+"/secure/Dashboard.jspa")
		s.says("6 issues stored", "sync")
		if got := s.find("old-4").Recorded; len(got) != 1 || got[0].Commit != renamed {
			s.t.Errorf("OLD-4 has %+v", got)
		}
		if got := s.find("APP-2").Recorded; len(got) != 0 {
			s.t.Errorf("the pull request #2 was taken for APP-2: %+v", got)
		}
		s.refuses("could be in any of APP, LIB", findArgs("1")...)
	})
}

func TestInitNeedsNoArgumentForARemoteOnGitHub(t *testing.T) {
	s := newSite(t, faketracker.Enterprise)
	home := s.server.Site()
	s.Git("remote", "set-url", "origin", home+"/acme/app.git")
	s.refuses("no remote is on GitHub", "init")
	s.with("GH_HOST="+strings.TrimPrefix(home, "http://")).says("GitHub: .*/acme/app, with the token", "init")
	s.says("5 issues stored", "sync")
}

func TestFindWorksWithoutInitAndKeepsWhatItFetched(t *testing.T) {
	s := newSite(t, faketracker.GitHub).anonymous()
	s.Git("remote", "set-url", "origin", "git@github.com:acme/app.git")
	s.Git("config", "easylink.githubApiUrl", s.server.URL)
	if got := s.find("1").Issue; got.Key != "#1" || got.Title != "Problem 1 in the café" {
		t.Errorf("got %+v", got)
	}
	s.server.Requests()
	if s.find("https://github.com/acme/app/issues/1"); len(s.server.Requests()) > 0 {
		t.Error("a closed issue was fetched twice")
	}
	if stored := s.status().Issues; stored.Count != 1 || stored.Whole {
		t.Errorf("the store says %+v", stored)
	}
	s.refuses("that is a pull request", findArgs("4")...)
}

func TestFindWithTheTrackerDown(t *testing.T) {
	onSites(t, oneOfEach, func(s site) {
		s.init()
		s.run("sync")
		s.failAlways(faketracker.Faults["no-answer"])
		s.says(`Using the copy of \S+1 stored under a minute ago.*Problem 1`, findArgs("1")...)
		s.refuses("fetching it failed", findArgs("999")...)
	})
}

func TestGitHubsClosingPullRequestIsRecorded(t *testing.T) {
	s := newSite(t, faketracker.GitHub)
	s.init()
	s.Git("switch", "-qc", "topic")
	merged := s.Commit("Mend the timer")
	s.Git("switch", "-q", "main")
	merge := s.Do("merge", "-q", "--no-ff", "-m", "Merge pull request #101 from a/topic", "topic")
	squashed := s.Commit("Mend the cache (#102)")
	s.Commit("Something else")
	first := s.Commit("Mend the parser")
	s.Now = s.Now.Add(time.Second - time.Hour) // a rebase commits all at once
	last := s.Commit("Test the parser")
	for number, landed := range map[int]struct {
		pull faketracker.Pull
		want []string
	}{
		1: {faketracker.Pull{Merged: true, Commit: merge, Commits: 1}, []string{merged}},
		2: {faketracker.Pull{Merged: true, Commit: squashed, Commits: 3}, []string{squashed}},
		5: {faketracker.Pull{Merged: true, Commit: last, Commits: 2}, []string{first, last}},
		6: {faketracker.Pull{Commit: last, Commits: 1}, nil},
	} {
		s.server.Edit(s.server.Key(100+number), func(pull *faketracker.Issue) { pull.Pull, pull.Body = &landed.pull, fmt.Sprint("Fixes #", number) })
		s.server.Edit(s.server.Key(number), func(issue *faketracker.Issue) {
			issue.Events = []faketracker.Event{{Name: "cross-referenced", Pull: 100 + number}, {Name: "closed"}}
		})
		var got []string
		for _, link := range s.find(fmt.Sprint(number)).Recorded {
			if got = append(got, link.Commit); link.Relation != "fixes" || link.Source != fmt.Sprint("pull request #", 100+number) {
				t.Errorf("#%d has %+v", number, link)
			}
		}
		if fmt.Sprint(got) != fmt.Sprint(landed.want) {
			t.Errorf("#%d has %s, want %s", number, got, landed.want)
		}
	}
}

func TestSyncSaysThatItWaitsForARateLimit(t *testing.T) {
	s := newSite(t, faketracker.DataCenter)
	s.init()
	s.server.Inject(func(request int) faketracker.Fault {
		return map[int]faketracker.Fault{1: faketracker.Faults["throttled"]}[request]
	})
	s.says("rate limit is reached; waiting 1s.*5 issues stored", "sync")
	s.failAlways(faketracker.Status(http.StatusTooManyRequests, "", "Retry-After", "600"))
	s.refuses("try again in 10m", "sync", "--max-wait", "1m")
}

func TestTokensComeFromGhGlabAndGit(t *testing.T) {
	onSites(t, oneOfEach, func(s site) {
		s.private()
		s = s.anonymous()
		if !s.server.Kind.IsJira() {
			name := map[bool]string{false: "gh", true: "glab"}[s.server.Kind.IsGitLab()]
			s.withProgram(name, "echo '"+faketracker.Token+"'").says("with the token from "+name, s.initArgs()...)
		}
		s.Git("config", "credential.helper", fmt.Sprintf("!echo username=%s; echo password=%s; :", faketracker.User, faketracker.Token))
		s.says("with the token from git's credential helper", s.initArgs()...)
		s.says("5 issues stored", "sync")
	})
}

func TestTokenReachesNeitherOutputNorDisk(t *testing.T) {
	repeatsIt := func(w http.ResponseWriter, r *http.Request, _ http.HandlerFunc) {
		_, password, _ := r.BasicAuth()
		http.Error(w, fmt.Sprintf(`{"message":"%s %s is no good"}`, password, r.Header.Get("Authorization")), http.StatusBadRequest)
	}
	onSites(t, faketracker.Kinds, func(s site) {
		s.private()
		s.Write(".easylinks", fmt.Sprintln("link", s.server.Key(1), s.Commit("Mend the timer")))
		var seen string
		for _, fault := range []faketracker.Fault{nil, repeatsIt} {
			s.failAlways(fault)
			for _, args := range [][]string{s.initArgs(), {"sync"}, findArgs("1"), findArgs("999"), {"publish", "--yes"}, {"status"}} {
				stdout, stderr, _ := s.try(args...)
				seen += stdout + stderr
			}
		}
		s.matches(seen, `5 issues stored.*\[token\] is no good`)
		s.must(filepath.WalkDir(s.Dir, func(path string, _ fs.DirEntry, err error) error {
			data, _ := os.ReadFile(path)
			seen += string(data)
			return err
		}))
		if strings.Contains(seen, faketracker.Token[:6]) || strings.Contains(seen, "Basic ZGV2") {
			s.t.Error("the token has leaked")
		}
		s.refuses("must not be stored", "init", "--jira", strings.Replace(s.server.URL, "://", "://dev:secret@", 1))
	})
}

func TestImportOverlappingFilesAllOrNothing(t *testing.T) {
	t.Parallel()
	r := newRig(t, 3)
	r.Write("old.csv", "Key,Title,Created,Updated\nAPP-1,Old,2024-01-02,2024-01-02\nAPP-2,Cache,2024-01-03,2024-01-03\n")
	r.Write("bad.csv", "Key,Title,Created\nAPP-3,Parser,2024-01-02\nAPP-4,Socket,soon\n")
	r.refuses(`bad.csv: line 3, column "Created": "soon" is not a date`, "import", "old.csv", "bad.csv")
	r.refuses("gone.csv: no such file", "import", "old.csv", "gone.csv")
	r.refuses("it is a folder with no advisories", "import", ".")
	if count := r.status().Issues.Count; count != 0 {
		t.Errorf("%d issues are stored", count)
	}

	var packed bytes.Buffer
	writer := gzip.NewWriter(&packed)
	fmt.Fprint(writer, `{"key":"APP-1","title":"New","created":"2024-01-02","updated":"2024-02-01"}`)
	r.must(writer.Close())
	cmd := r.command("import", "-", "old.csv")
	cmd.Stdin = &packed
	out, err := cmd.CombinedOutput()
	r.must(err)
	r.matches(string(out), "2 issues stored")
	if title := r.find("1").Issue.Title; title != "New" {
		t.Errorf("APP-1 is %q", title)
	}
	r.withStore(func(store *issues.Store) {
		if store.Info().Whole("APP") {
			t.Error("an import passes for the whole tracker")
		}
	})

	r.Write("own.csv", "Ref;What, in short\nAPP-9;Token\n")
	r.refuses("--column key=HEADING", "import", "own.csv")
	r.says("no dates for 1 issue.*3 issues stored", "import", "own.csv", "--column", "key=Ref", "--column", "title=What, in short")
}
