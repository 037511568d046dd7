package git

import (
	"context"
	"fmt"
	"strings"
)

// Entry is a path in a tree.
type Entry struct {
	ID      string // empty if there is no such path
	Regular bool   // a file: no symbolic link, folder or submodule
	Size    int64
}

// HasFile reports a file of a commit, by its path from the folder in which git runs.
func (r *Repo) HasFile(ctx context.Context, commit, path string) bool {
	out, _ := r.Output(ctx, "--literal-pathspecs", "ls-tree", commit, "--", path)
	return strings.HasPrefix(string(out), "100") && !strings.HasSuffix(path, "/") && strings.Count(string(out), "\n") == 1
}

// HeadEntry describes a path in HEAD without reading it. A branch with no commits has none.
func (r *Repo) HeadEntry(ctx context.Context, path string) (Entry, error) {
	out, err := r.Output(ctx, "ls-tree", "--long", "--full-tree", "HEAD", "--", path)
	if err != nil {
		if _, unborn := r.Resolve(ctx, "HEAD"); unborn != nil {
			err = ctx.Err()
		}
		return Entry{}, err
	}
	var entry Entry
	var mode, kind string
	// Only a file has a size, and an absent path has no line.
	_, _ = fmt.Sscan(string(out), &mode, &kind, &entry.ID, &entry.Size)
	entry.Regular = strings.HasPrefix(mode, "100")
	return entry, nil
}
