package git

import (
	"bytes"
	"context"
	"io"
)

// Patch returns a commit's message and diff, cut after limit bytes. It runs no diff driver.
func (r *Repo) Patch(ctx context.Context, id string, limit int64) (patch []byte, cut bool, err error) {
	return r.show(ctx, limit, "--stat", "--pretty=medium", id, "--")
}

// Diff is Patch for the diff alone, of some paths or of all. A merge's is against its first parent.
func (r *Repo) Diff(ctx context.Context, id string, paths []string, limit int64) (diff []byte, cut bool, err error) {
	args := []string{"--format=", "--diff-merges=first-parent", "--no-relative", "--find-renames", "--unified=3", "--submodule=short", id, "--"}
	for _, path := range paths {
		args = append(args, ":(top,literal)"+path)
	}
	return r.show(ctx, limit, args...)
}

func (r *Repo) show(ctx context.Context, limit int64, args ...string) (patch []byte, cut bool, err error) {
	running, stop := context.WithCancel(ctx)
	defer stop()
	cmd := r.command(running, append([]string{"--no-literal-pathspecs", "show", "--patch", "--root", "--src-prefix=a/", "--dst-prefix=b/",
		"--no-color", "--no-ext-diff", "--no-textconv", "--no-show-signature"}, args...)...)
	var stderr bytes.Buffer
	cmd.Stderr = &stderr
	stdout, err := cmd.StdoutPipe()
	if err == nil {
		err = cmd.Start()
	}
	if err != nil {
		return nil, false, failure(ctx, "show", err, &stderr)
	}
	// A failed read shows as git's own failure.
	if patch, _ = io.ReadAll(io.LimitReader(stdout, limit)); int64(len(patch)) == limit {
		stop()
		_ = cmd.Wait()
		return patch, true, nil
	}
	return patch, false, failure(ctx, "show", cmd.Wait(), &stderr)
}
