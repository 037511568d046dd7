package git

import (
	"context"
	"slices"
	"strings"
)

// AddedLines lists, each once, the lines that commits of HEAD have added to a file at the top of the tree.
func (r *Repo) AddedLines(ctx context.Context, name string) (lines []string, err error) {
	const mark = "\x01" // "+" also starts a file's header
	out, err := r.Output(ctx, "log", "--format=", "--patch", "--unified=0", "--text", "--root", "--full-history", "--no-follow",
		"--no-renames", "--no-relative", "--no-color", "--no-ext-diff", "--no-textconv", "--no-show-signature",
		"--output-indicator-new="+mark, "--ignore-missing", "HEAD", "--", ":(top,literal)"+name)
	for line := range strings.Lines(string(out)) {
		if added, ok := strings.CutPrefix(line, mark); ok {
			lines = append(lines, strings.TrimRight(added, "\r\n"))
		}
	}
	slices.Sort(lines)
	return slices.Compact(lines), err
}

// Unpushed returns the commits of HEAD and the branches that no remote branch has.
// A repository with no remote branches cannot tell, and has none.
func (r *Repo) Unpushed(ctx context.Context) (map[string]bool, error) {
	out, err := r.Output(ctx, "for-each-ref", "--count=1", "refs/remotes")
	if len(out) > 0 {
		out, err = r.Output(ctx, "rev-list", "--ignore-missing", "HEAD", "--branches", "--not", "--remotes", "--")
	}
	ids := map[string]bool{}
	for id := range strings.FieldsSeq(string(out)) {
		ids[id] = true
	}
	return ids, err
}
