package git

import (
	"context"
	"fmt"
	"slices"
	"strings"
)

// Ref is a name and the object that it finally points to.
type Ref struct{ Name, ID string }

// Refs lists HEAD, then branches, remote branches and tags by name. Notes and stashes are left out.
func (r *Repo) Refs(ctx context.Context) ([]Ref, error) {
	const noRefs = 1
	out, err := r.Output(ctx, "show-ref", "--head", "--dereference")
	if err != nil && !exitedWith(err, noRefs) {
		return nil, err
	}
	var refs []Ref
	for line := range strings.Lines(string(out)) {
		id, name, _ := strings.Cut(strings.TrimSpace(line), " ")
		if tag, peeled := strings.CutSuffix(name, "^{}"); peeled {
			if last := len(refs) - 1; last >= 0 && refs[last].Name == tag {
				refs[last].ID = id
			}
			continue
		}
		if slices.ContainsFunc([]string{"HEAD", "refs/heads/", "refs/remotes/", "refs/tags/"},
			func(prefix string) bool { return strings.HasPrefix(name, prefix) }) {
			refs = append(refs, Ref{Name: name, ID: id})
		}
	}
	return refs, nil
}

// Resolve returns the id of the commit that a revision names.
func (r *Repo) Resolve(ctx context.Context, revision string) (string, error) {
	// Two steps, because a suffix would become part of a revision such as ":/words".
	id := revision
	for _, suffix := range []string{"", "^{commit}"} {
		out, err := r.Output(ctx, "rev-parse", "--verify", "--quiet", "--end-of-options", id+suffix)
		if ctx.Err() != nil {
			return "", ctx.Err()
		}
		if err != nil || out[0] == '^' {
			return "", fmt.Errorf("%q names no commit here; check the spelling, or run git fetch", revision)
		}
		id = strings.TrimSpace(string(out))
	}
	return id, nil
}

// Upstream names the branch that a local one follows, or is "".
func (r *Repo) Upstream(ctx context.Context, branch string) string {
	out, _ := r.Output(ctx, "rev-parse", "--verify", "--quiet", "--abbrev-ref", "--end-of-options", branch+"@{upstream}")
	return strings.TrimSpace(string(out))
}
