package audit

import (
	"cmp"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/git-easylink/git-easylink/index"
	"github.com/git-easylink/git-easylink/internal/git"
	"github.com/git-easylink/git-easylink/internal/record/links"
	"github.com/git-easylink/git-easylink/internal/release"
	"github.com/git-easylink/git-easylink/issues"
)

// submoduleFix is a fix that the range brings in, or takes away, by moving a submodule.
type submoduleFix struct {
	path    string
	pointer index.Pos // the commit that moved it
	applies bool
}

// unreadSubmodule is one that moved, and whose commits cannot be had.
type unreadSubmodule struct{ path, why, remedy string }

func (a *Audit) addSubmoduleFix(key issues.Key, f *fixState) {
	fix, found := a.scope.inSubmodules[key]
	if !found {
		return
	}
	f.outsidePart, f.where = false, " in the submodule "+fix.path
	if !fix.applies {
		// The commit that moved it may cite the issue, and fixes nothing by that.
		f.shipped = slices.DeleteFunc(f.shipped, func(p index.Pos) bool {
			return release.ChangesOnly(a.History.Commit(p), func(path string) bool { return path == fix.path })
		})
		f.withdrawn, f.undoneInRange = append(f.withdrawn, fix.pointer), true
	} else if !slices.Contains(f.shipped, fix.pointer) {
		f.shipped = append(f.shipped, fix.pointer)
		slices.Sort(f.shipped)
	}
}

// readSubmodules finds the fixes in the submodules that the range moves.
func (r *resolver) readSubmodules() error {
	h, start := r.linkSet.History, ""
	if r.scope.start != index.None {
		start = h.ID(r.scope.start)
	}
	moves, err := r.repo.MovedSubmodules(r.ctx, start, h.ID(r.scope.end))
	r.scope.inSubmodules = map[issues.Key]submoduleFix{}
	for _, move := range moves {
		if paths := r.scope.part.paths; paths != nil && !paths.Matches(move.Path) {
			continue
		}
		unread := func(why, remedy string) {
			r.scope.unread = append(r.scope.unread, unreadSubmodule{move.Path, why, remedy})
		}
		// git checks out nothing that is called .git, so a stranger's files cannot pass for the submodule.
		dir := filepath.Join(r.repo.WorkTree, move.Path)
		if _, err := os.Lstat(filepath.Join(dir, ".git")); err != nil || r.repo.WorkTree == "" {
			unread("is not checked out", "Run git submodule update --init")
		} else if !r.readSubmodule(dir, move) {
			unread("lacks commits of the range", "Run git fetch in it, with --unshallow if it is shallow")
		}
	}
	return cmp.Or(r.ctx.Err(), err)
}

// readSubmodule reports whether it could read all that the move covers.
func (r *resolver) readSubmodule(dir string, move git.SubmoduleMove) bool {
	repo, err := git.Open(r.ctx, dir)
	if err != nil || repo.Shallow || repo.WorkTree != dir {
		return false
	}
	// Most submodules are other people's, and not worth an index.
	if cites, ok := r.citesOurs(repo, move); !cites {
		return ok
	}
	h, err := index.Open(r.ctx, dir, index.Options{})
	if err != nil {
		return false
	}
	defer h.Close()
	start, end := h.Lookup(move.Old), h.Lookup(move.New)
	if end == index.None || start == index.None && move.Old != "" {
		return false
	}
	inner := (&links.Set{History: h, Syntax: r.linkSet.Syntax}).WithPatches(r.ctx, repo)
	inStart, inEnd, pointers := h.Ancestry(start), h.Ancestry(end), r.pointersOf(move.Path, h)
	for p := range index.Pos(h.Len()) {
		if inStart.Has(p) == inEnd.Has(p) {
			continue
		}
		for _, link := range inner.OfCommit(p) {
			if _, known := r.scope.inSubmodules[link.Issue]; known || link.Relation == links.Mentions || !r.isOurs(link.Issue, h.Commit(p).Message) {
				continue
			}
			timelines := inner.Timelines(inner.OfIssue(&issues.Issue{Key: link.Issue}))
			fix := submoduleFix{path: move.Path, pointer: r.scope.end}
			isNew := func(t links.Timeline) bool { return t.InEffect(inEnd.Has) && !t.InEffect(inStart.Has) }
			if fix.applies = slices.ContainsFunc(timelines, isNew); !fix.applies &&
				slices.ContainsFunc(timelines, func(t links.Timeline) bool { return t.InEffect(inEnd.Has) }) {
				continue
			}
			if at := slices.IndexFunc(pointers, func(to pointer) bool { return h.IsAncestor(p, to.inner) == inEnd.Has(p) }); at >= 0 {
				fix.pointer = pointers[at].outer
			}
			r.scope.inSubmodules[link.Issue] = fix
		}
	}
	return inner.Err() == nil
}

// isOurs tells our "#12" from the submodule's own, which is spelled without a repository.
func (r *resolver) isOurs(key issues.Key, message string) bool {
	ours := strings.ToLower(cmp.Or(r.linkSet.Syntax.GitHub, r.linkSet.Syntax.GitLab))
	return key.Project() != "" || ours != "" && strings.Contains(strings.ToLower(message), ours)
}

// citesOurs reports whether a commit that the move adds or takes away cites one of our issues.
func (r *resolver) citesOurs(repo *git.Repo, move git.SubmoduleMove) (cites, ok bool) {
	ends := slices.DeleteFunc([]string{move.New, move.Old}, func(id string) bool { return id == "" })
	for _, id := range ends {
		if _, err := repo.Resolve(r.ctx, id); err != nil {
			return false, false
		}
	}
	for i := range ends {
		for commit, err := range repo.Walk(r.ctx, ends[i:i+1], slices.Delete(slices.Clone(ends), i, i+1)) {
			if err != nil {
				return false, false
			}
			if slices.ContainsFunc(r.linkSet.Syntax.Citations(commit.Message), func(c issues.Citation) bool { return r.isOurs(c.Key, commit.Message) }) {
				return true, true
			}
		}
	}
	return false, true
}

// pointer is a commit of ours, and the submodule's commit that it points to.
type pointer struct{ outer, inner index.Pos }

// pointersOf lists the range's commits that move a submodule, oldest first.
func (r *resolver) pointersOf(path string, inner *index.History) (pointers []pointer) {
	h := r.linkSet.History
	inStart, inEnd := h.Ancestry(r.scope.start), h.Ancestry(r.scope.end)
	var outers []index.Pos
	var ids []string
	for p := range index.Pos(h.Len()) {
		if inEnd.Has(p) && !inStart.Has(p) && slices.ContainsFunc(h.Commit(p).Files, func(f index.File) bool { return f.Path == path && !f.Deleted }) {
			outers, ids = append(outers, p), append(ids, h.ID(p))
		}
	}
	// Without them, the range's end stands for the commit that moved it.
	targets, _ := r.repo.SubmoduleTargets(r.ctx, ids, path)
	for i, target := range targets {
		if p := inner.Lookup(target); p != index.None {
			pointers = append(pointers, pointer{outers[i], p})
		}
	}
	return pointers
}
