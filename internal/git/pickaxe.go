package git

import (
	"context"
	"strings"
)

// FilesChanging lists the files that have a text more or less often in one commit than in another. It downloads nothing.
func (r *Repo) FilesChanging(ctx context.Context, from, to, text string) ([]File, error) {
	out, err := r.Output(ctx, "diff-tree", "-r", "-z", "--no-renames", "--no-textconv", "--no-abbrev", "-S"+text, from, to, "--")
	var changed Commit
	for fields := strings.Split(string(out), "\x00"); len(fields) > 1 && err == nil; fields = fields[2:] {
		err = changed.readFile(fields[0], fields[1])
	}
	return changed.Files, err
}
