package index

import (
	"crypto/sha256"
	"fmt"
	"slices"
	"strings"

	"github.com/git-easylink/git-easylink/internal/git"
)

// tips are the refs as the graph needs them.
type tips struct {
	defaults []string  // the ids of the default branch, here and at origin
	all      []string  // every id once, the defaults first
	tags     []git.Ref // by short name
}

// The default branch goes by name and not by HEAD, so that worktrees share one graph.
var defaultBranches = []string{
	"refs/remotes/origin/HEAD",
	"refs/remotes/origin/main", "refs/heads/main",
	"refs/remotes/origin/master", "refs/heads/master",
	"refs/remotes/origin/trunk", "refs/heads/trunk",
}

func arrange(refs []git.Ref) tips {
	var t tips
	ids := make(map[string]string, len(refs))
	for _, ref := range refs {
		ids[ref.Name] = ref.ID
		if name, isTag := strings.CutPrefix(ref.Name, "refs/tags/"); isTag {
			t.tags = append(t.tags, git.Ref{Name: name, ID: ref.ID})
		}
	}
	for _, name := range defaultBranches {
		if id, ok := ids[name]; ok {
			t.defaults = append(t.defaults, id)
		}
	}
	ordered := slices.Clone(t.defaults)
	for _, ref := range refs {
		if ref.Name != "HEAD" {
			ordered = append(ordered, ref.ID)
		}
	}
	seen := map[string]bool{"": true}
	for _, id := range append(ordered, ids["HEAD"]) {
		if !seen[id] {
			seen[id] = true
			t.all = append(t.all, id)
		}
	}
	if len(t.defaults) == 0 {
		t.defaults = t.all[:1]
	}
	return t
}

// fingerprint changes whenever the graph would.
func (t tips) fingerprint() []byte {
	sum := sha256.New()
	fmt.Fprint(sum, t.defaults, t.all, t.tags)
	return sum.Sum(nil)
}
