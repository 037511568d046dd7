package audit

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/git-easylink/git-easylink/index"
	"github.com/git-easylink/git-easylink/internal/git"
	"github.com/git-easylink/git-easylink/issues"
)

// part narrows a scope to one package of a monorepo. The zero part is the whole.
type part struct {
	paths      *git.Pathspec
	components []string
}

func (p part) hasCommit(c *index.Commit) bool {
	// Of a huge commit only the first paths are known.
	return p.paths == nil || c.FileCount > len(c.Files) || slices.ContainsFunc(c.Files, func(f index.File) bool { return p.paths.Matches(f.Path) })
}

// hasIssue keeps an issue that is not stored, whose components nobody knows.
func (a *Audit) hasIssue(issue *issues.Issue) bool {
	if len(a.scope.part.components) == 0 || a.stored[issue.Key] == nil {
		return true
	}
	parent := a.parent(issue)
	return hasLabel(issue, a.scope.part.components) || parent != nil && len(issue.Components) == 0 && hasLabel(parent, a.scope.part.components)
}

// narrow refuses a path or a component that there is none of, which would leave nothing to check.
func (r *resolver) narrow(request Request) (err error) {
	for _, name := range request.Components {
		if !slices.ContainsFunc(r.scope.issues, func(issue *issues.Issue) bool { return hasLabel(issue, []string{name}) }) {
			return fmt.Errorf("no stored issue has the component or label %q; %s", name, r.knownComponents())
		}
	}
	if r.scope.part.components = request.Components; len(request.Components) > 0 {
		r.assume("Only the issues of %s are covered.", nameSome(request.Components))
	}
	if len(request.Paths) == 0 {
		if len(request.Components) > 0 {
			r.assume("A commit with no issue has no component, so it stays unless --path leaves it out.")
		}
		return nil
	}
	repo := r.repo
	if request.PathsFromTop && repo.WorkTree != "" {
		repo = repo.Reread()
		repo.Dir = repo.WorkTree
	}
	for _, path := range request.Paths {
		spec, err := repo.Pathspec([]string{path})
		if err != nil {
			return err
		}
		if !r.isEverChanged(spec) {
			return fmt.Errorf("no commit changes the path %q; check the spelling, and the folder that you are in", path)
		}
	}
	r.assume("Only the commits that change %s are covered.", nameSome(request.Paths))
	r.scope.part.paths, err = repo.Pathspec(request.Paths)
	return err
}

// isEverChanged looks from the range's end backwards, where a live path is soon found, and then at what came later.
func (r *resolver) isEverChanged(paths *git.Pathspec) bool {
	h := r.linkSet.History
	for i := range h.Len() {
		c := h.Commit(index.Pos((int(r.scope.end) - i + h.Len()) % h.Len()))
		if r.ctx.Err() != nil || slices.ContainsFunc(c.Files, func(f index.File) bool { return paths.Matches(f.Path) }) {
			return true
		}
	}
	return false
}

func (r *resolver) knownComponents() string {
	counts := map[string]int{}
	for _, issue := range r.scope.issues {
		for _, name := range slices.Concat(issue.Components, issue.Labels) {
			counts[name]++
		}
	}
	if len(counts) == 0 {
		return "none has any, so use --path"
	}
	names := slices.Sorted(maps.Keys(counts))
	slices.SortStableFunc(names, func(a, b string) int { return counts[b] - counts[a] })
	return "the most used are " + strings.TrimSpace(nameSome(names))
}
