package links

import (
	"regexp"
	"slices"

	"github.com/git-easylink/git-easylink/index"
	"github.com/git-easylink/git-easylink/internal/text/cite"
	"github.com/git-easylink/git-easylink/issues"
)

// Missing is a fix that one branch lacks, wholly or in part.
type Missing struct {
	Issue   *issues.Issue
	State   State
	Commits []index.Pos // to pick from the other branch, in order; none if that has no fix on record either
}

// MissingFrom lists the issues whose fix a branch lacks and another, the source, has; and those with no fix on record.
func (s *Set) MissingFrom(branch, source index.Pos, wanted []*issues.Issue) (missing []Missing) {
	inBranch, inSource := s.History.Ancestry(branch).Has, s.History.Ancestry(source).Has
	wanted = s.withoutShared(wanted, inBranch, inSource)
	s.PrepareIssues(wanted)
	for _, issue := range wanted {
		linked := s.OfIssue(issue)
		timelines := s.fixOf(issue, linked)
		presence := s.presence(timelines, inBranch, inSource)
		var picks []index.Pos
		for _, t := range presence.Lacking {
			if t.InEffect(inSource) {
				picks = append(picks, s.toPick(t, inSource))
			}
		}
		if picks == nil {
			if presence.State == Unknown {
				missing = append(missing, Missing{Issue: issue, State: Unknown})
			}
			continue
		}
		// The branch may have a first attempt, which the source took back to make way for the second.
		for _, t := range timelines {
			if revert := t.Last(inSource, false); revert != index.None && !s.History.IsMerge(revert) && t.InEffect(inBranch) && !t.InEffect(inSource) {
				picks = append(picks, revert)
			}
		}
		picks = append(picks, s.followUps(linked, picks, inBranch, inSource)...)
		slices.SortFunc(picks, s.History.Order)
		if presence.State == Present { // but for a test or a late change
			presence.State = Partly
		}
		missing = append(missing, Missing{issue, presence.State, slices.Compact(picks)})
	}
	return missing
}

// withoutShared leaves out the issues that were done with before two branches parted, and that the first has not reverted since.
func (s *Set) withoutShared(wanted []*issues.Issue, inBranch, inSource func(index.Pos) bool) []*issues.Issue {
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

// toPick returns the commit that gave a branch a change that it has.
func (s *Set) toPick(t Timeline, has func(index.Pos) bool) index.Pos {
	h := s.History
	isPlain := func(p index.Pos) bool { return has(p) && !h.IsMerge(p) }
	if p := t.Last(func(p index.Pos) bool { return isPlain(p) && !slices.ContainsFunc(h.DroppedBy(p), has) }, true); p != index.None {
		return p
	}
	return t.Last(isPlain, true)
}

var followUpWords = regexp.MustCompile(`(?i)\b(follow[- ]?up|addendum)\b.{0,80}`)

// followUps finds the commits that say they complete or mend a fix, and are not on record as part of it.
func (s *Set) followUps(linked []Link, picks []index.Pos, inBranch, inSource func(index.Pos) bool) (found []index.Pos) {
	h := s.History
	add := func(p index.Pos) {
		isReverted := func(by index.Pos) bool { return inSource(by) && slices.Contains(s.Undoes(by), p) }
		if inSource(p) && !h.IsMerge(p) && !slices.Contains(picks, p) && !slices.ContainsFunc(s.Twins(p), inBranch) && !slices.ContainsFunc(s.reverters(p), isReverted) {
			picks, found = append(slices.Clip(picks), p), append(found, p)
		}
	}
	for _, link := range linked {
		cited := s.Syntax.Citations(followUpWords.FindString(h.Commit(link.Commit).Message))
		if link.Relation == Mentions && slices.ContainsFunc(cited, func(c issues.Citation) bool { return c.Key == link.Issue }) {
			add(link.Commit)
		}
	}
	for i := 0; i < len(picks); i++ {
		for _, p := range s.mayContinue(picks[i]) {
			names := cite.FollowedUp(h.Commit(p).Message)
			if slices.ContainsFunc(names, func(n cite.Name) bool { return slices.Contains(s.resolve(n), picks[i]) }) && h.IsAncestor(picks[i], p) {
				add(p)
			}
		}
	}
	return found
}
