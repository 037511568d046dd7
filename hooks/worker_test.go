//go:build unix

package hooks

import (
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"github.com/git-easylink/git-easylink/internal/storage/disk"
	"github.com/git-easylink/git-easylink/internal/testkit/testrepo"
)

// request reports whether a hook started a worker.
func request(t *testing.T, dir string, event Event) bool {
	t.Helper()
	worker := exec.Command("true")
	must(t, Request(t.Context(), dir, event, worker))
	return worker.Process != nil
}

func TestABurstMakesOneWorkerAndItsEndIsNotMissed(t *testing.T) {
	r := testrepo.New(t)
	request(t, r.Dir, Event{})
	updates := 0
	must(t, Work(t.Context(), r.Dir, func() error {
		if updates++; updates > 1 {
			return errors.New("no room")
		}
		for range 5 {
			if request(t, r.Dir, Event{}) {
				t.Error("a second worker was started")
			}
		}
		if run, err := LastRun(t.Context(), r.Dir); err != nil || !run.Running() {
			t.Errorf("got %+v, %v", run, err)
		}
		return Work(t.Context(), r.Dir, func() error { t.Error("two workers ran at once"); return nil })
	}))
	if run, err := LastRun(t.Context(), r.Dir); updates != 2 || err != nil || run.Running() || run.Error != "no room" {
		t.Errorf("after %d updates, got %+v, %v", updates, run, err)
	}
	if !request(t, r.Dir, Event{}) {
		t.Error("the next commit started no worker")
	}
}

func TestSomeEventsStartNothing(t *testing.T) {
	r := testrepo.New(t)
	r.Write(".git/rebase-merge/head-name", "")
	for _, event := range []Event{{IfUsed: true}, {Hook: postCommit}, {Hook: postRewrite, Amend: true}} {
		if request(t, r.Dir, event) {
			t.Errorf("%+v started a worker", event)
		}
	}
	if !request(t, r.Dir, Event{Hook: postRewrite}) || !request(t, r.Dir, Event{IfUsed: true}) {
		t.Error("the end of a rebase, or a repository in use, started no worker")
	}
}

func TestTheWorkerIsDetachedAndYields(t *testing.T) {
	r := testrepo.New(t)
	t.Setenv("GIT_INDEX_FILE", ".git/index")
	report := filepath.Join(t.TempDir(), "report")
	worker := exec.Command("sh", "-c", `sleep 0.3; echo "$(nice) ${GIT_INDEX_FILE-unset}" >"$0"; kill -0 -$$ && echo leader >>"$0"`, report)
	must(t, Request(t.Context(), r.Dir, Event{}, worker))
	eventually(t, "the worker ends", func() bool { return !isAlive(worker.Process.Pid) })
	if got, _ := os.ReadFile(report); string(got) != "19 unset\nleader\n" {
		t.Errorf("got %q", got)
	}
}

func TestTheRecordOfARun(t *testing.T) {
	r := testrepo.New(t)
	path := filepath.Join(r.Dir, ".git/easylink", runFile)
	released, err := os.ReadFile("testdata/v1/last-run")
	must(t, err)
	put(t, path, string(released), 0o666)
	if run, err := LastRun(t.Context(), r.Dir); err != nil || run.Started.Year() != 2024 || run.Finished.IsZero() || run.Error != "no room" {
		t.Errorf("got %+v, %v", run, err)
	}
	put(t, path, string(released[:len(released)/2]), 0o666)
	if run, err := LastRun(t.Context(), r.Dir); run != nil || err != nil {
		t.Errorf("a damaged record gave %+v, %v", run, err)
	}
	newer := strings.Replace(string(released), " 1 ", " "+strconv.Itoa(runFormat.Version+1)+" ", 1)
	put(t, path, newer, 0o666)
	request(t, r.Dir, Event{})
	err = Work(t.Context(), r.Dir, func() error { return nil })
	if content, _ := os.ReadFile(path); !errors.Is(err, disk.ErrNewer) || string(content) != newer {
		t.Errorf("a newer record gave %v, and is now %q", err, content)
	}
}
