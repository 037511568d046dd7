package git

import (
	"context"
	"fmt"
	"strings"
)

// Blame returns the commit that last changed a line of a file: of the work tree, or of HEAD where there is none.
func (r *Repo) Blame(ctx context.Context, path string, line int) (string, error) {
	out, err := r.Output(ctx, "blame", "--porcelain", "--no-textconv", fmt.Sprintf("-L%d,%d", line, line), "--", path)
	if err != nil {
		return "", fmt.Errorf("%s:%d is neither a commit nor a line that git can trace: %w", path, line, err)
	}
	id, _, _ := strings.Cut(string(out), " ")
	if strings.Trim(id, "0") == "" {
		return "", fmt.Errorf("%s:%d is not committed yet; name another line", path, line)
	}
	return id, nil
}
