//go:build unix

package cli

import (
	"maps"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/git-easylink/git-easylink/easylink"
	"github.com/git-easylink/git-easylink/internal/testkit/testrepo"
)

func TestTheHookKeepsTheIndexCurrent(t *testing.T) {
	r := newRig(t, 5)
	r.run("index")
	r.run("hook", "install")
	for range 5 {
		r.Commit("One of a burst")
	}
	r.Worktree("--detach").Commit("In another worktree")
	if s := r.settle(isWhole); s.Index.Commits != 11 || s.Hook.LastRun.State != easylink.RunDone {
		t.Errorf("got %+v after %+v", s.Index, s.Hook.LastRun)
	}
	before := testrepo.Files(t, r.state())
	r.run("find", "--text", "a burst", "--method", "vector")
	if !maps.Equal(before, testrepo.Files(t, r.state())) {
		t.Error("the worker left work for a query")
	}
}

func TestARebaseOfAHundredMakesOneUpdate(t *testing.T) {
	r := newRig(t, 101)
	r.run("hook", "install")
	trace := filepath.Join(t.TempDir(), "trace")
	t.Setenv("XDG_CACHE_HOME", t.TempDir())
	t.Setenv("GIT_TRACE", trace)
	r.Do("rebase", "--force-rebase", "HEAD~100")
	t.Setenv("GIT_TRACE", "")
	r.settle(isCurrent)
	if log, _ := os.ReadFile(trace); strings.Count(string(log), "git show-ref") != 1 {
		t.Errorf("the index was updated %d times", strings.Count(string(log), "git show-ref"))
	}
}

// brokenHub is a hub, and an embedding server, that fails. It counts requests.
func brokenHub(t *testing.T) (address string, requests *atomic.Int32) {
	requests = new(atomic.Int32)
	server := httptest.NewServer(http.HandlerFunc(func(http.ResponseWriter, *http.Request) {
		requests.Add(1)
		panic(http.ErrAbortHandler)
	}))
	t.Cleanup(server.Close)
	t.Setenv("XDG_CACHE_HOME", t.TempDir())
	t.Setenv("HF_ENDPOINT", server.URL)
	return server.URL, requests
}

func TestTheWorkerUsesNoNetworkAndReportsItsError(t *testing.T) {
	address, requests := brokenHub(t)
	r := newRig(t, 3)
	r.Git("config", "easylink.embedURL", address)
	r.Git("config", "easylink.embedModel", "remote")
	r.run("hook", "install")
	r.Commit("With no model")
	if s := r.settle(isCurrent); s.Hook.LastRun.State != easylink.RunDone || s.Index.Embedded != 0 || s.Model.Downloaded || requests.Load() != 0 {
		t.Errorf("got %+v after %+v and %d requests", s.Index, s.Hook.LastRun, requests.Load())
	}
	r.Git("config", "easylink.model", "no such model")
	r.Commit("With a wrong setting")
	r.settle(func(s easylink.Status) bool { return s.Hook.LastRun.State == easylink.RunFailed })
	if text := r.run("status"); !strings.Contains(text, `and failed: model "no such model"`) {
		t.Error(text)
	}
}

func TestWhatCannotBeIndexedSaysWhyAndChangesNothing(t *testing.T) {
	_, requests := brokenHub(t)
	empty, whole := rig{Repo: testrepo.New(t), t: t}, newRig(t, 3)
	shallow := rig{Repo: whole.Clone("--depth=1"), t: t}
	for words, r := range map[string]rig{"no commits yet": empty, "git fetch --unshallow": shallow} {
		r.refuses(words, "index")
		r.refuses(words, "find", "--text", "timer")
		r.refuses(words, "why", "HEAD")
		r.refuses(words, "audit", "--unlinked")
		if files := testrepo.Files(t, r.state()); len(files) > 0 || requests.Load() > 0 {
			t.Errorf("%s: left %v, after %d requests", words, files, requests.Load())
		}
	}
	whole.run("import", whole.export(1, "slow"))
	whole.run("index", "--no-vectors")
	whole.Commit("Not indexed")
	before := testrepo.Files(t, whole.state())
	whole.refuses("HF_ENDPOINT", "index")
	if !maps.Equal(before, testrepo.Files(t, whole.state())) {
		t.Error("a failed download changed the index")
	}
	if answer := whole.run("find", "--text", "timer", "--json"); !strings.Contains(answer, "Mend the timer") {
		t.Error("with no model, find gave", answer)
	}
}
