package links

import (
	"cmp"
	"slices"
	"strings"

	"github.com/git-easylink/git-easylink/index"
	"github.com/git-easylink/git-easylink/internal/text/cite"
)

// isForeign reports a commit in whose message a bare "#12" is another repository's number.
func (s *Set) isForeign(p index.Pos) bool {
	h := s.History
	return s.Foreign || s.IsImported(p) ||
		!h.OnDefault(p) && slices.ContainsFunc(s.plain().ForeignTips, func(id string) bool { return h.Lookup(id) != index.None && h.IsAncestor(p, h.Lookup(id)) }) &&
			!slices.ContainsFunc(h.Branches(), func(branch index.Ref) bool { return h.IsAncestor(p, branch.Commit) })
}

// IsImported reports a commit of another repository's history, as a subtree or a second remote brings it.
// Such a commit does not descend from the first one of the default branch.
func (s *Set) IsImported(p index.Pos) bool {
	h, root := s.History, s.root()
	if root == index.None || h.IsAncestor(root, p) {
		return false
	}
	join := h.LandedBy(p)
	for join != index.None && !h.IsAncestor(root, join) {
		join = h.LandedBy(join)
	}
	if join == index.None { // a branch of ours may start from nothing too, as one for a web site does
		return !slices.ContainsFunc(h.Branches(), func(branch index.Ref) bool { return h.IsAncestor(p, branch.Commit) })
	}
	// Someone may have started afresh, and then pulled our history in.
	subject, ours := cite.Subject(h.Commit(join).Message), cmp.Or(s.Syntax.GitLab, s.Syntax.GitHub)
	_, source, _ := strings.Cut(subject, " of ")
	source, _, _ = strings.Cut(source, " ")
	return !strings.Contains(subject, "'origin/") && (source == "" || !cite.IsRepository(strings.ReplaceAll(strings.TrimSuffix(source, ".git"), ":", "/"), ours))
}

// root returns the commit that the default branch's first parents lead back to, or None.
func (s *Set) root() index.Pos {
	s = s.plain()
	s.rootOnce.Do(func() {
		s.firstCommit = index.None
		for _, branch := range s.History.Branches() {
			for line := []index.Pos{branch.Commit}; branch.Default && len(line) > 0 && line[0] != index.None; line = s.History.Parents(line[0]) {
				s.firstCommit = line[0]
			}
		}
	})
	return s.firstCommit
}

// landingsOf lists the merges and squashed commits that say they land one of our pull requests.
func (s *Set) landingsOf(pull int) []index.Pos {
	h := s.History
	landings := h.Named(cite.Name{Pull: pull}.String())
	if len(landings) == 0 {
		landings = slices.DeleteFunc(h.Citing(pull), func(p index.Pos) bool { return s.pullIn(p) != pull })
	}
	return slices.DeleteFunc(landings, s.isForeign)
}
