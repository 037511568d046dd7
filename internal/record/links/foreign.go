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
func (s *Set) IsImported(p index.Pos) bool {
	source, imported := s.History.ImportedFrom(p)
	ours := cmp.Or(s.Syntax.GitLab, s.Syntax.GitHub)
	return imported && (source == "" || !cite.IsRepository(strings.ReplaceAll(strings.TrimSuffix(source, ".git"), ":", "/"), ours))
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
