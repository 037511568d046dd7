// Package testrepo builds real git repositories for tests.
package testrepo

import (
	"cmp"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"
)

// Repo is a repository with a fixed author and a clock that each commit moves on by an hour.
type Repo struct {
	Dir    string
	Now    time.Time
	Author string
	Editor string // shell code; by default the message is left as it is

	t     testing.TB
	files int
	input string
}

// New makes an empty repository on the branch main. Options go to git init.
func New(t testing.TB, options ...string) *Repo {
	t.Helper()
	r := &Repo{Dir: t.TempDir(), Now: time.Date(2024, 3, 1, 9, 0, 0, 0, time.UTC), Author: "A Dev", t: t}
	r.Git(append([]string{"init", "-q", "-b", "main"}, options...)...)
	return r
}

// Try runs git and returns its output, errors included.
func (r *Repo) Try(args ...string) (string, error) {
	cmd := exec.Command("git", args...)
	cmd.Dir, cmd.Stdin = r.Dir, strings.NewReader(r.input)
	cmd.Env = append(os.Environ(), "GIT_CONFIG_GLOBAL="+os.DevNull, "GIT_CONFIG_NOSYSTEM=1", "GIT_EDITOR="+cmp.Or(r.Editor, "true"))
	email := strings.ToLower(strings.ReplaceAll(r.Author, " ", ".")) + "@example.org"
	for _, role := range []string{"GIT_AUTHOR", "GIT_COMMITTER"} {
		cmd.Env = append(cmd.Env, role+"_NAME="+r.Author, role+"_EMAIL="+email,
			fmt.Sprintf("%s_DATE=@%d +0000", role, r.Now.Unix()))
	}
	out, err := cmd.CombinedOutput()
	return strings.TrimSpace(string(out)), err
}

// Git runs git and fails the test if git does.
func (r *Repo) Git(args ...string) string {
	r.t.Helper()
	out, err := r.Try(args...)
	if err != nil {
		r.t.Fatalf("git %s: %v\n%s", strings.Join(args, " "), err, out)
	}
	return out
}

// Do moves the clock on, runs a git command that makes a commit, and returns the id of HEAD.
func (r *Repo) Do(args ...string) string {
	r.t.Helper()
	r.Now = r.Now.Add(time.Hour)
	r.Git(args...)
	return r.Git("rev-parse", "HEAD")
}

// Commit changes the given paths, or a new file, and returns the commit's id.
func (r *Repo) Commit(message string, paths ...string) string {
	r.t.Helper()
	r.files++
	if len(paths) == 0 {
		paths = []string{fmt.Sprintf("file%d", r.files)}
	}
	for _, path := range paths {
		r.Write(path, fmt.Sprintln(r.files))
	}
	r.Git(append([]string{"add", "--"}, paths...)...)
	return r.Do("commit", "-q", "-m", message)
}

// Edit replaces text in a file, which starts as twenty numbered lines, and stages it.
func (r *Repo) Edit(file, old, replacement string) *Repo {
	r.t.Helper()
	content, err := os.ReadFile(filepath.Join(r.Dir, file))
	for line := 1; err != nil && line <= 20; line++ {
		content = fmt.Appendf(content, "%s line %d.\n", filepath.Base(file), line)
	}
	if !strings.Contains(string(content), old) {
		r.t.Fatalf("%s lacks %q", file, old)
	}
	r.Write(file, strings.Replace(string(content), old, replacement, 1))
	r.Git("add", file)
	return r
}

// Write puts a file into the work tree.
func (r *Repo) Write(path, content string) {
	r.t.Helper()
	path = filepath.Join(r.Dir, path)
	if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
		r.t.Fatal(err)
	}
	if err := os.WriteFile(path, []byte(content), 0o666); err != nil {
		r.t.Fatal(err)
	}
}

// Shared returns the path of a file in the data folder beside the checkout, or skips the test.
func Shared(t testing.TB, name string) string {
	t.Helper()
	// Not runtime.Caller, whose paths -trimpath removes.
	module, _ := exec.Command("go", "env", "GOMOD").Output()
	path := filepath.Join(filepath.Dir(string(module)), "..", "shared", name)
	if _, err := os.Stat(path); err != nil {
		t.Skipf("skipped: ../shared/%s is absent", name)
	}
	return path
}
