package git

import (
	"context"
	"strings"
)

// Pager returns the shell command that git would page a command's output with, or "" for none.
func (r *Repo) Pager(ctx context.Context, command string) string {
	args := []string{"var", "GIT_PAGER"}
	switch own := r.Config("pager." + command); strings.ToLower(own) {
	case "false", "no", "off", "0":
		return ""
	case "true", "yes", "on", "1", "":
	default:
		// It ranks as core.pager does: below GIT_PAGER and above PAGER.
		args = append([]string{"-c", "core.pager=" + own}, args...)
	}
	out, _ := r.Output(ctx, args...)
	if pager := strings.TrimSpace(string(out)); pager != "cat" {
		return pager
	}
	return ""
}
