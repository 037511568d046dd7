//go:build unix

package cli

import (
	"encoding/json"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/git-easylink/git-easylink/issues/faketracker"
)

// site is a repository beside a tracker of five issues, with a token for it.
type site struct {
	rig
	server *faketracker.Server
}

func newSite(t *testing.T, kind faketracker.Kind) site {
	s := site{newRig(t, 3), faketracker.New(t, kind, 5)}.anonymous()
	s.env = append(s.env, s.server.Env()...)
	s.Git("remote", "add", "origin", "https://git.example.org/"+faketracker.Repository+".git")
	return s
}

func onSites(t *testing.T, kinds []faketracker.Kind, test func(site)) {
	t.Parallel()
	for _, kind := range kinds {
		t.Run(string(kind), func(t *testing.T) {
			t.Parallel()
			test(newSite(t, kind))
		})
	}
}

// anonymous drops all credentials, also those of whoever runs the tests.
func (s site) anonymous() site {
	s.env = strings.Fields("JIRA_USER= JIRA_API_TOKEN= JIRA_PASSWORD= GH_TOKEN= GITHUB_TOKEN= GH_ENTERPRISE_TOKEN= GITHUB_ENTERPRISE_TOKEN= GH_HOST= GITHUB_SERVER_URL= " +
		"GITLAB_TOKEN= GITLAB_ACCESS_TOKEN= GITLAB_HOST= GITLAB_URI= GL_HOST= CI_SERVER_URL= GITEA_TOKEN= GITEA_HOST=")
	return s
}

func (s site) with(variables ...string) site {
	s.env = slices.Concat(s.env, variables)
	return s
}

// withProgram puts a shell script on the path.
func (s site) withProgram(name, script string) site {
	bin := s.t.TempDir()
	s.must(os.WriteFile(filepath.Join(bin, name), []byte("#!/bin/sh\n"+script+"\n"), 0o777))
	return s.with("PATH=" + bin + ":" + os.Getenv("PATH"))
}

func (s site) initArgs() []string { return append([]string{"init"}, s.server.InitArgs()...) }

func (s site) init() { s.run(s.initArgs()...) }

// says checks that a command succeeds, and that its notes and then its result match a pattern.
func (r rig) says(pattern string, args ...string) {
	r.t.Helper()
	stdout, stderr, status := r.try(args...)
	if status != exitOK {
		r.t.Errorf("%s: exit status %d", args, status)
	}
	r.matches(stderr+stdout, pattern)
}

func (r rig) matches(text, pattern string) {
	r.t.Helper()
	if !regexp.MustCompile("(?s)" + pattern).MatchString(text) {
		r.t.Errorf("want %q in:\n%s", pattern, text)
	}
}

// findArgs asks in the way that needs no model.
func findArgs(issue string) []string { return []string{"find", issue, "--method", "vsm", "--json"} }

type foundLinks struct {
	Issue    struct{ Key, Title string }
	Recorded []struct{ Commit, Relation, Source string }
}

func (r rig) find(issue string) (found foundLinks) {
	r.t.Helper()
	r.must(json.Unmarshal([]byte(r.run(findArgs(issue)...)), &found))
	return found
}
