package cli

import (
	"cmp"
	"context"
	"errors"
	"io"
	"path/filepath"
	"strings"

	"github.com/urfave/cli/v2"

	"github.com/git-easylink/git-easylink/index"
	"github.com/git-easylink/git-easylink/internal/git"
)

// workspace is the repository that a command runs in, and the command's streams.
type workspace struct {
	ctx    context.Context
	flags  *cli.Context
	repo   *git.Repo
	stdin  io.Reader
	stdout io.Writer
	stderr io.Writer

	indexed  *index.History
	tracking tracking
	badLines []string // of .easylinks, as reported
	cleanups []func() error
}

// inRepository makes a command's action out of a function that needs a repository.
func inRepository(action func(*workspace) error) cli.ActionFunc {
	return func(c *cli.Context) error {
		repo, err := git.Open(c.Context, ".")
		if err != nil {
			return err
		}
		return inWorkspace(c, repo, action)
	}
}

// inRepositoryOrCorpus is inRepository for a command that needs none if it is given a folder.
func inRepositoryOrCorpus(action func(*workspace) error) cli.ActionFunc {
	return func(c *cli.Context) error {
		repo, err := git.Open(c.Context, ".")
		if errors.Is(err, git.ErrNoRepository) && c.Args().Present() {
			repo, err = &git.Repo{}, nil // for the user's own git config
		}
		if err != nil {
			return err
		}
		return inWorkspace(c, repo, action)
	}
}

func inWorkspace(c *cli.Context, repo *git.Repo, action func(*workspace) error) error {
	w := &workspace{ctx: c.Context, flags: c, repo: repo, stdin: c.App.Reader, stdout: c.App.Writer, stderr: c.App.ErrWriter}
	defer w.close()
	return action(w)
}

// onClose releases something when the command ends.
func (w *workspace) onClose(release func() error) { w.cleanups = append(w.cleanups, release) }

func (w *workspace) close() {
	for _, release := range w.cleanups {
		_ = release()
	}
}

// setting returns a flag's value if it was given, and otherwise that of easylink.KEY in git config.
func (w *workspace) setting(flag, key string) string {
	if w.flags.IsSet(flag) {
		return w.flags.String(flag)
	}
	return w.repo.Config("easylink." + key)
}

func (w *workspace) repositoryName() string {
	return cmp.Or(strings.TrimSuffix(filepath.Base(cmp.Or(w.repo.WorkTree, w.repo.CommonDir)), ".git"), "repository")
}
