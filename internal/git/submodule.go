package git

import (
	"context"
	"slices"
	"strings"
)

const submoduleMode = "160000"

// SubmoduleMove is a submodule that points to another commit than it did. Old is empty if it is new.
type SubmoduleMove struct{ Path, Old, New string }

// MovedSubmodules compares two commits. With no start it lists every submodule of the end.
func (r *Repo) MovedSubmodules(ctx context.Context, start, end string) (moves []SubmoduleMove, err error) {
	// Comparing whole trees takes long, and git gives every submodule a line in this file.
	if r.lacksTrees() {
		return nil, nil
	} else if out, err := r.Output(ctx, "ls-tree", "--full-tree", end); err != nil || !strings.Contains(string(out), "\t.gitmodules\n") && !strings.Contains(string(out), submoduleMode+" commit ") {
		return nil, err
	}
	if start == "" {
		empty, err := r.Output(ctx, "hash-object", "-t", "tree", "--stdin")
		if err != nil {
			return nil, err
		}
		start = strings.TrimSpace(string(empty))
	}
	out, err := r.Output(ctx, "diff-tree", "-r", "-z", "--raw", "--no-abbrev", "--no-renames", "--no-relative", "--ignore-submodules=none", start, end)
	for entry := range slices.Chunk(strings.Split(string(out), "\x00"), 2) {
		// ":OLDMODE NEWMODE OLD NEW STATUS", and then the path.
		if f := strings.Fields(entry[0]); len(f) == 5 && f[1] == submoduleMode {
			move := SubmoduleMove{Path: entry[1], New: f[3]}
			if f[0] == ":"+submoduleMode {
				move.Old = f[2]
			}
			moves = append(moves, move)
		}
	}
	return moves, err
}

// SubmoduleTargets returns the commit that a submodule points to in each of some commits.
func (r *Repo) SubmoduleTargets(ctx context.Context, ids []string, path string) (targets []string, err error) {
	const fitsCommandLine = 100
	for chunk := range slices.Chunk(ids, fitsCommandLine) {
		args := []string{"rev-parse"}
		for _, id := range chunk {
			args = append(args, id+":"+path)
		}
		out, err := r.Output(ctx, args...)
		if err != nil {
			return nil, err
		}
		targets = append(targets, strings.Fields(string(out))...)
	}
	return targets, nil
}
