package git

import (
	"context"
	"strings"
)

// FilesChanging lists the files of some kinds that have a text more or less often in one commit than in another.
// It downloads nothing, and fails if the clone lacks one of them.
func (r *Repo) FilesChanging(ctx context.Context, from, to, text string, extensions []string) ([]File, error) {
	args := []string{"--no-literal-pathspecs", "diff-tree", "-r", "-z", "--no-renames", "--no-textconv", "--no-abbrev", "-S" + text, from, to, "--"}
	for _, extension := range extensions {
		args = append(args, ":(top)*"+extension)
	}
	out, err := r.Output(ctx, args...)
	var changed Commit
	for fields := strings.Split(string(out), "\x00"); len(fields) > 1 && err == nil; fields = fields[2:] {
		err = changed.readFile(fields[0], fields[1])
	}
	return changed.Files, err
}

// Differ reports that two commits differ in one of some files, which are named from the top of the tree.
func (r *Repo) Differ(ctx context.Context, from, to string, files []string) (bool, error) {
	args := []string{"--no-literal-pathspecs", "diff-tree", "-r", "--name-only", from, to, "--"}
	for _, file := range files {
		args = append(args, ":(top,literal)"+file)
	}
	out, err := r.Output(ctx, args...)
	return len(out) > 0, err
}
