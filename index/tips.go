package index

import (
	"context"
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
	branches []git.Ref // here and at origin, by whole name

	defaultNames []string
	mainlines    []string // the ids of the branches where work goes on, here and at any remote
}

const (
	localPrefix  = "refs/heads/"
	originPrefix = "refs/remotes/origin/"
)

func readTips(ctx context.Context, repo *git.Repo) (tips, error) {
	if repo.Shallow {
		return tips{}, git.ErrShallow
	}
	refs, err := repo.Refs(ctx)
	if err != nil {
		return tips{}, err
	}
	if len(refs) == 0 {
		return tips{}, git.ErrEmpty
	}
	heads, err := repo.Heads(ctx)
	return arrange(refs, heads), err
}

// arrange orders refs, and the heads of the worktrees, alike from whichever worktree they are seen.
func arrange(refs []git.Ref, heads []string) tips {
	var t tips
	var named []string
	ids := make(map[string]string, len(refs))
	for _, ref := range refs {
		ids[ref.Name] = ref.ID
		if name, isTag := strings.CutPrefix(ref.Name, "refs/tags/"); isTag {
			t.tags = append(t.tags, git.Ref{Name: name, ID: ref.ID})
		} else if strings.HasPrefix(ref.Name, localPrefix) || strings.HasPrefix(ref.Name, originPrefix) && ref.Name != originPrefix+"HEAD" {
			t.branches = append(t.branches, ref)
		}
		if isMainline(ref.Name) {
			t.mainlines = append(t.mainlines, ref.ID)
		}
		if ref.Name == "HEAD" {
			heads = append(heads, ref.ID)
		} else {
			named = append(named, ref.ID)
		}
	}
	t.defaultNames = defaultNames(refs, ids)
	for _, name := range t.defaultNames {
		for _, prefix := range []string{originPrefix, localPrefix} {
			if id, ok := ids[prefix+name]; ok {
				t.defaults = append(t.defaults, id)
			}
		}
	}
	if len(t.defaults) == 0 {
		t.defaults = slices.Concat(heads, named)[:1]
	}
	seen := map[string]bool{}
	for _, id := range slices.Concat(t.defaults, named, heads) {
		if !seen[id] {
			seen[id] = true
			t.all = append(t.all, id)
		}
	}
	return t
}

func isMainline(ref string) bool {
	name, isLocal := strings.CutPrefix(ref, localPrefix)
	if remote, isRemote := strings.CutPrefix(ref, "refs/remotes/"); isRemote {
		_, name, _ = strings.Cut(remote, "/")
	} else if !isLocal {
		return false
	}
	return slices.Contains([]string{"HEAD", "main", "master", "trunk", "develop", "development", "devel", "dev", "next", "integration"}, name)
}

// defaultNames names the default branch: origin's, or else those with a usual name.
// HEAD is the last resort, since it moves with every checkout.
func defaultNames(refs []git.Ref, ids map[string]string) (names []string) {
	usual := []string{"main", "master", "trunk"}
	if head, known := ids[originPrefix+"HEAD"]; known {
		if at := slices.IndexFunc(usual, func(name string) bool { return ids[originPrefix+name] == head }); at >= 0 {
			return usual[at : at+1]
		}
		for _, ref := range refs {
			if name, ok := strings.CutPrefix(ref.Name, originPrefix); ok && ref.ID == head {
				names = append(names, name)
			}
		}
		return names
	}
	if slices.ContainsFunc(usual, func(name string) bool { return ids[originPrefix+name]+ids[localPrefix+name] != "" }) {
		return usual
	}
	return []string{"develop"}
}

// fingerprint changes whenever the graph would.
func (t tips) fingerprint() []byte {
	sum := sha256.New()
	fmt.Fprint(sum, t.defaults, t.all)
	return sum.Sum(nil)
}
