package git

import (
	"context"
	"os"
	"path/filepath"
	"strings"
)

// Heads lists the commits that the worktrees have checked out, the main one's first.
// It is empty where there is no linked worktree.
func (r *Repo) Heads(ctx context.Context) (ids []string, err error) {
	if linked, _ := os.ReadDir(filepath.Join(r.CommonDir, "worktrees")); len(linked) == 0 {
		return nil, nil
	}
	out, err := r.Output(ctx, "worktree", "list", "--porcelain")
	for line := range strings.Lines(string(out)) {
		if id, ok := strings.CutPrefix(strings.TrimSpace(line), "HEAD "); ok && strings.Trim(id, "0") != "" {
			ids = append(ids, id)
		}
	}
	return ids, err
}

// HooksDir is where git looks for this worktree's hooks, given core.hooksPath.
func (r *Repo) HooksDir(ctx context.Context) (string, error) {
	out, err := r.Output(ctx, "rev-parse", "--path-format=absolute", "--git-path", "hooks")
	return filepath.Clean(strings.TrimSuffix(string(out), "\n")), err
}

// Branch is the name of the branch that is checked out, or "".
func (r *Repo) Branch(ctx context.Context) string {
	out, _ := r.Output(ctx, "branch", "--show-current")
	return strings.TrimSpace(string(out))
}

// Staged lists the paths of the next commit, as many as are kept of any commit.
func (r *Repo) Staged(ctx context.Context) ([]string, error) {
	out, err := r.Output(ctx, "diff", "--cached", "--name-only", "-z", "--no-renames", "--no-relative")
	paths := strings.FieldsFunc(string(out), func(c rune) bool { return c == 0 })
	return paths[:min(len(paths), MaxFiles)], err
}

// Rebasing reports a rebase that is under way in this worktree.
func (r *Repo) Rebasing() bool { return r.has("rebase-merge") || r.has("rebase-apply") }

// Merging reports a merge that waits for its commit in this worktree.
func (r *Repo) Merging() bool { return r.has("MERGE_HEAD") }

func (r *Repo) has(name string) bool {
	_, err := os.Stat(filepath.Join(r.GitDir, name))
	return err == nil
}
