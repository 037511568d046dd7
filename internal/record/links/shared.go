package links

import (
	"slices"

	"github.com/git-easylink/git-easylink/index"
	"github.com/git-easylink/git-easylink/internal/text/cite"
	"github.com/git-easylink/git-easylink/issues"
)

// WithoutShared leaves out the issues that were done with before two branches parted, and that the first has not reverted since.
func (s *Set) WithoutShared(wanted []*issues.Issue, inBranch, inSource func(index.Pos) bool) []*issues.Issue {
	shared := map[issues.Key]bool{}
	var fixes []index.Pos
	for _, issue := range wanted {
		if s.predates(issue, func(p index.Pos) bool { return inBranch(p) && inSource(p) }) {
			shared[issue.Key], fixes = true, append(fixes, s.naming(issue)...)
		}
	}
	if len(fixes) > 0 {
		suspects := s.mayUndo(fixes, shared, func(p index.Pos) bool { return inBranch(p) && !inSource(p) })
		s.Prepare(suspects)
		for _, p := range suspects {
			if _, announced := cite.RevertObject(cite.Subject(s.History.Commit(p).Message)); announced || len(s.Undoes(p)) > 0 {
				for _, link := range s.OfCommit(p) {
					delete(shared, link.Issue)
				}
			}
		}
	}
	return slices.DeleteFunc(slices.Clone(wanted), func(issue *issues.Issue) bool { return shared[issue.Key] })
}

// mayUndo lists, among some commits, those that may revert one of some fixes. It looks for likenesses from the smaller side.
func (s *Set) mayUndo(fixes []index.Pos, fixed map[issues.Key]bool, among func(index.Pos) bool) (suspects []index.Pos) {
	h := s.History
	for p := range index.Pos(h.Len()) {
		if among(p) {
			suspects = append(suspects, p)
		}
	}
	if len(suspects) <= len(fixes) {
		return suspects
	}
	alike := map[index.Pos]bool{}
	for _, fix := range fixes {
		for _, p := range h.Alike(fix) {
			alike[p] = true
		}
	}
	return slices.DeleteFunc(suspects, func(p index.Pos) bool {
		return !alike[p] && (!cite.SpeaksOfReverting(h.Commit(p).Message) ||
			!slices.ContainsFunc(s.plain().OfCommit(p), func(l Link) bool { return fixed[l.Issue] }))
	})
}

// predates spots, mostly without reading a commit, an issue that was done with before two branches parted.
func (s *Set) predates(issue *issues.Issue, inBoth func(index.Pos) bool) bool {
	h := s.History
	mayDiffer := func(p index.Pos) bool {
		return !inBoth(p) || len(h.DroppedBy(p)) > 0 || h.IsMerge(p) && slices.ContainsFunc(s.brought(p), func(q index.Pos) bool { return len(h.DroppedBy(q)) > 0 })
	}
	maybe := h.Citing(issue.Key.Number())
	if len(issue.Links)+len(issue.OldKeys)+len(s.decided().ofIssue[issue.Key]) == 0 && len(maybe) > 0 && !slices.ContainsFunc(maybe, mayDiffer) {
		return true
	}
	named := s.naming(issue)
	return len(named) > 0 && !slices.ContainsFunc(named, mayDiffer)
}
