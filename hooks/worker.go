package hooks

import (
	"context"
	"encoding/json"
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/git-easylink/git-easylink/internal/git"
	"github.com/git-easylink/git-easylink/internal/storage/disk"
)

// A hook leaves the request file and then tries the lock. A worker releases the lock and then
// looks for the file. So either the hook starts a worker, or the worker sees the request.
const (
	requestFile = "hook/request"
	lockFile    = "hook/lock"
	runFile     = "hook/last-run"
)

var runFormat = disk.Format{Name: "hook-run", Version: 1, Cache: true}

// Event is a hook that has fired.
type Event struct {
	Hook   string // git's name for it; empty if the script has already ruled out a step of a rebase
	Amend  bool   // post-rewrite is for an amend
	IfUsed bool   // do nothing in a repository that has no state folder
}

// Request asks for an update of the repository that holds dir, and returns at once. Unless
// one is at work, it starts worker, a program that calls Work, detached and at low priority.
func Request(ctx context.Context, dir string, event Event, worker *exec.Cmd) error {
	repo, err := git.Open(ctx, dir)
	if err != nil {
		return err
	}
	if event.Amend || event.Hook == postCommit && repo.Rebasing() {
		return nil
	}
	if _, err := os.Stat(repo.StateDir()); event.IfUsed && err != nil {
		return nil
	}
	request := filepath.Join(repo.StateDir(), requestFile)
	if err := os.MkdirAll(filepath.Dir(request), 0o777); err != nil {
		return err
	}
	if err := os.WriteFile(request, nil, 0o666); err != nil {
		return err
	}
	unlock, err := disk.TryLock(filepath.Join(repo.StateDir(), lockFile))
	if err != nil {
		return unlessBusy(err)
	}
	unlock()
	// The worker serves all worktrees, and this one may be removed while it runs.
	worker.Dir = repo.CommonDir
	worker.Env = append(slices.DeleteFunc(worker.Environ(), isWorktreeVariable), "GIT_DIR="+repo.CommonDir)
	return startDetached(worker)
}

func isWorktreeVariable(variable string) bool {
	name, _, _ := strings.Cut(variable, "=")
	return slices.Contains([]string{"GIT_WORK_TREE", "GIT_COMMON_DIR", "GIT_INDEX_FILE", "GIT_PREFIX"}, name)
}

func unlessBusy(err error) error {
	if errors.Is(err, disk.ErrBusy) {
		return nil
	}
	return err
}

// Work calls update until no request is left, and records each run. It returns at once if another worker is at it.
func Work(ctx context.Context, dir string, update func() error) error {
	repo, err := git.Open(ctx, dir)
	if err != nil {
		return err
	}
	state := repo.StateDir()
	if _, err := readRun(state); err != nil {
		return err
	}
	for requested(state) && ctx.Err() == nil {
		unlock, err := disk.TryLock(filepath.Join(state, lockFile))
		if err != nil {
			return unlessBusy(err)
		}
		for err == nil && requested(state) && ctx.Err() == nil {
			err = serve(state, update)
		}
		if unlock(); err != nil {
			return err
		}
	}
	return ctx.Err()
}

func requested(state string) bool {
	_, err := os.Stat(filepath.Join(state, requestFile))
	return err == nil
}

// A burst of commits is served once it pauses, but no later than this many pauses on.
const (
	pause     = 250 * time.Millisecond
	maxPauses = 8
)

func serve(state string, update func() error) error {
	run := Run{Started: time.Now().UTC(), Process: os.Getpid()}
	// The update is worth trying even where its record finds no room.
	_ = run.write(state)
	for pauses := 0; pauses < maxPauses && requested(state); pauses++ {
		if err := os.Remove(filepath.Join(state, requestFile)); err != nil {
			return err
		}
		time.Sleep(pause)
	}
	if err := update(); err != nil {
		run.Error = err.Error()
	}
	run.Finished = time.Now().UTC()
	return run.write(state)
}

// Run is one update by a worker.
type Run struct {
	Started  time.Time `json:"started"`
	Finished time.Time `json:"finished,omitzero"` // zero while it runs, and if it was killed
	Error    string    `json:"error,omitempty"`
	Process  int       `json:"process"`
}

// Running tells a run that is under way from one that has ended or was killed.
func (r Run) Running() bool { return r.Finished.IsZero() && isAlive(r.Process) }

func (r Run) write(state string) error {
	payload, err := json.Marshal(r)
	if err != nil {
		return err
	}
	return runFormat.Write(filepath.Join(state, runFile), payload)
}

// LastRun returns the latest run in the repository that holds dir, or nil.
func LastRun(ctx context.Context, dir string) (*Run, error) {
	repo, err := git.Open(ctx, dir)
	if err != nil {
		return nil, err
	}
	return readRun(repo.StateDir())
}

func readRun(state string) (run *Run, err error) {
	payload, err := runFormat.Read(filepath.Join(state, runFile))
	if disk.NeedsRebuild(err) {
		return nil, nil
	} else if err != nil {
		return nil, err
	}
	err = json.Unmarshal(payload, &run)
	return run, err
}
