// Package git is the only package that starts git.
//
// History comes from the git program rather than go-git, which lists changed
// paths about ninety times slower and cannot read partial or SHA-256 clones.
package git

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync"
)

// ErrNoRepository means that a folder is in no git repository.
var ErrNoRepository = errors.New("not in a git repository; change to a clone and try again")

// Why a repository cannot be indexed.
var (
	ErrEmpty   = errors.New("this repository has no commits yet; commit or fetch something, then try again")
	ErrShallow = errors.New("this clone is shallow, so most of its history is missing; " +
		"run git fetch --unshallow (in GitHub Actions, give actions/checkout fetch-depth: 0; in GitLab CI, set GIT_DEPTH: 0)")
)

// Repo is an open repository.
type Repo struct {
	Location  string // opens it again: Dir, or empty if the environment has a say
	Dir       string // where commands run
	GitDir    string // this worktree's git directory
	CommonDir string // the git directory that all worktrees share
	WorkTree  string // empty when there is none
	Shallow   bool

	configOnce sync.Once
	config     map[string][]string
}

// Open finds the repository that holds a folder, whatever GIT_DIR says. With no folder it
// finds the one that git would use here, by the current folder and the environment.
func Open(ctx context.Context, folder string) (*Repo, error) {
	if known, ok := ctx.Value(knownRepo{}).(*Repo); ok && known.Location == folder {
		return known, nil
	}
	dir, err := filepath.Abs(folder)
	if err != nil {
		return nil, err
	}
	r := &Repo{Dir: dir}
	if folder != "" {
		r.Location = dir
	}
	out, err := r.Output(ctx, "rev-parse", "--is-shallow-repository", "--is-inside-work-tree",
		"--path-format=absolute", "--git-dir", "--git-common-dir", "--show-cdup")
	if err != nil {
		if strings.Contains(err.Error(), "not a git repository") {
			return nil, ErrNoRepository
		}
		return nil, err
	}
	lines := strings.Split(string(out), "\n")
	if len(lines) < 5 || strings.HasPrefix(lines[2], "--path-format") {
		return nil, errors.New("this git is too old; install git 2.31 or later")
	}
	r.Shallow, r.GitDir, r.CommonDir = lines[0] == "true", lines[2], lines[3]
	if lines[1] == "true" {
		// git counts the way up from the real folder, not from a symbolic link to it.
		if dir, err = filepath.EvalSymlinks(dir); err != nil {
			return nil, err
		}
		r.WorkTree = filepath.Join(dir, lines[4])
	} else if named := os.Getenv("GIT_WORK_TREE"); folder == "" && named != "" {
		r.WorkTree, err = filepath.Abs(named)
	}
	return r, err
}

type knownRepo struct{}

// WithRepo spares an Open of the same Location two runs of git: it returns r itself.
func WithRepo(ctx context.Context, r *Repo) context.Context {
	return context.WithValue(ctx, knownRepo{}, r)
}

// Reread returns the same repository as it is now, with its config yet to be read.
func (r *Repo) Reread() *Repo {
	_, err := os.Stat(filepath.Join(r.CommonDir, "shallow"))
	return &Repo{Location: r.Location, Dir: r.Dir, GitDir: r.GitDir, CommonDir: r.CommonDir, WorkTree: r.WorkTree, Shallow: err == nil}
}

// StateDir is the folder that holds what easylink stores for this repository.
func (r *Repo) StateDir() string { return filepath.Join(r.CommonDir, "easylink") }

// command prepares a git command that downloads nothing. The second variable is for a git too old to know the first.
func (r *Repo) command(ctx context.Context, args ...string) *exec.Cmd {
	cmd := r.fetchingCommand(ctx, args...)
	cmd.Env = append(cmd.Env, "GIT_NO_LAZY_FETCH=1", "GIT_ALLOW_PROTOCOL=none")
	return cmd
}

// fetchingCommand prepares a git command that sees the history as it is stored and takes no optional lock.
// In a partial clone it downloads the objects that it lacks.
func (r *Repo) fetchingCommand(ctx context.Context, args ...string) *exec.Cmd {
	cmd := exec.CommandContext(ctx, "git", args...)
	cmd.Dir = r.Dir
	if cmd.Env = os.Environ(); r.Location != "" {
		cmd.Env = slices.DeleteFunc(cmd.Env, namesRepository)
	}
	cmd.Env = append(cmd.Env, "LC_ALL=C", "GIT_OPTIONAL_LOCKS=0",
		"GIT_NO_REPLACE_OBJECTS=1", "GIT_GRAFT_FILE=", "GIT_TERMINAL_PROMPT=0", "GIT_FLUSH=0")
	return cmd
}

// namesRepository reports a variable that git itself clears before it enters another repository.
func namesRepository(variable string) bool {
	switch name, _, _ := strings.Cut(variable, "="); name {
	case "GIT_DIR", "GIT_COMMON_DIR", "GIT_WORK_TREE", "GIT_IMPLICIT_WORK_TREE", "GIT_INDEX_FILE", "GIT_PREFIX",
		"GIT_OBJECT_DIRECTORY", "GIT_ALTERNATE_OBJECT_DIRECTORIES", "GIT_SHALLOW_FILE":
		return true
	}
	return false
}

// Output runs git and returns what it printed.
func (r *Repo) Output(ctx context.Context, args ...string) ([]byte, error) {
	cmd := r.command(ctx, args...)
	var stderr bytes.Buffer
	cmd.Stderr = &stderr
	out, err := cmd.Output()
	return out, failure(ctx, args[0], err, &stderr)
}

// Error is a git command that failed.
type Error struct {
	Command  string
	Stderr   string
	ExitCode int
}

func (e *Error) Error() string {
	if e.Stderr == "" {
		return fmt.Sprintf("git %s: exit status %d", e.Command, e.ExitCode)
	}
	return fmt.Sprintf("git %s: %s", e.Command, e.Stderr)
}

func failure(ctx context.Context, command string, err error, stderr *bytes.Buffer) error {
	var exit *exec.ExitError
	switch {
	case err == nil:
		return nil
	case ctx.Err() != nil:
		return ctx.Err()
	case errors.As(err, &exit):
		return &Error{Command: command, Stderr: strings.TrimSpace(stderr.String()), ExitCode: exit.ExitCode()}
	}
	return fmt.Errorf("git %s: %w", command, err)
}

// exitedWith reports whether err is git's own answer, given as an exit code.
func exitedWith(err error, code int) bool {
	var failed *Error
	return errors.As(err, &failed) && failed.ExitCode == code
}
