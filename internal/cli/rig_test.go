//go:build unix

package cli

import (
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/git-easylink/git-easylink/easylink"
	"github.com/git-easylink/git-easylink/internal/testkit/testrepo"
)

// rig is a repository in which the program runs as a process of its own.
type rig struct {
	*testrepo.Repo
	t       testing.TB
	env     []string
	through []string // a command that starts the program
}

// newRig makes a history with a commit every three days.
func newRig(t testing.TB, commits int) rig {
	r := rig{Repo: testrepo.New(t), t: t}
	topics := strings.Fields("timer session cache parser socket index token")
	var stream strings.Builder
	for i := range commits {
		topic := topics[i%len(topics)]
		fmt.Fprintf(&stream, "commit refs/heads/main\ncommitter A <a@example.org> %d +0000\ndata <<END\nMend the %s, step %d\nEND\n"+
			"M 100644 inline %[2]s.go\ndata <<END\n%[3]d\nEND\n", r.Now.AddDate(0, 0, 3*(i-commits)).Unix(), topic, i)
	}
	r.Pipe(stream.String(), "fast-import", "--quiet")
	r.Git("reset", "-q", "--hard")
	return r
}

func (r rig) state(names ...string) string {
	return filepath.Join(r.Dir, ".git", "easylink", filepath.Join(names...))
}

func (r rig) command(args ...string) *exec.Cmd {
	line := slices.Concat(r.through, []string{"git-easylink"}, args)
	cmd := exec.Command(line[0], line[1:]...)
	// The race detector otherwise sleeps for a second at each exit.
	cmd.Dir, cmd.Env = r.Dir, slices.Concat(os.Environ(), []string{"GIT_CONFIG_GLOBAL=" + os.DevNull, "GIT_CONFIG_NOSYSTEM=1", "GORACE=atexit_sleep_ms=0"}, r.env)
	return cmd
}

func (r rig) try(args ...string) (stdout, stderr string, status int) {
	var out, errs strings.Builder
	cmd := r.command(args...)
	cmd.Stdout, cmd.Stderr = &out, &errs
	if err := cmd.Run(); cmd.ProcessState == nil {
		r.t.Error(err)
	}
	return out.String(), errs.String(), cmd.ProcessState.ExitCode()
}

func (r rig) run(args ...string) string {
	r.t.Helper()
	stdout, stderr, status := r.try(args...)
	if status != exitOK {
		r.t.Errorf("%s: exit status %d\n%s", args, status, stderr)
	}
	return stdout
}

// refuses checks that a command fails with a message that has some words.
func (r rig) refuses(words string, args ...string) {
	r.t.Helper()
	if stdout, stderr, status := r.try(args...); status != exitFailed || !strings.Contains(stderr, words) || strings.Contains(stderr, "goroutine") {
		r.t.Errorf("%s: want a failure that says %q, got exit status %d\n%s%s", args, words, status, stdout, stderr)
	}
}

func (r rig) status() (s easylink.Status) {
	r.t.Helper()
	r.must(json.Unmarshal([]byte(r.run("status", "--json")), &s))
	return s
}

func (r rig) must(err error) {
	r.t.Helper()
	if err != nil {
		r.t.Fatal(err)
	}
}

// settle waits for the hook's worker to leave a status that is wanted.
func (r rig) settle(wanted func(easylink.Status) bool) easylink.Status {
	r.t.Helper()
	for deadline := time.Now().Add(2 * time.Minute); ; time.Sleep(100 * time.Millisecond) {
		_, err := os.Stat(r.state("hook", "request"))
		s := r.status()
		if err != nil && s.Hook.LastRun != nil && s.Hook.LastRun.State != easylink.RunUnderWay && wanted(s) {
			return s
		}
		if time.Now().After(deadline) {
			r.t.Fatalf("the worker left %+v after %+v", s.Index, s.Hook.LastRun)
		}
	}
}

func isCurrent(s easylink.Status) bool { return s.Index.Current }
func isWhole(s easylink.Status) bool {
	return s.Index.Current && s.Index.Embedded == s.Index.Embeddable
}

// export writes issues APP-1 to APP-count, all with one word in their titles.
func (r rig) export(count int, word string) string {
	var lines strings.Builder
	for number := 1; number <= count; number++ {
		fmt.Fprintf(&lines, `{"key":"APP-%d","title":"The timer is %s","body":%q,"created":"2023-09-01T00:00:00Z"}`+"\n",
			number, word, strings.Repeat(fmt.Sprint("step ", number*7919, " fails. "), 20))
	}
	path := filepath.Join(r.t.TempDir(), "issues.jsonl")
	r.must(os.WriteFile(path, []byte(lines.String()), 0o666))
	return path
}
