package links

import (
	"slices"

	"github.com/git-easylink/git-easylink/index"
	"github.com/git-easylink/git-easylink/internal/record/decisions"
	"github.com/git-easylink/git-easylink/internal/text/paths"
	"github.com/git-easylink/git-easylink/issues"
)

// State is how much of an issue's fix a commit has.
type State string

// The states.
const (
	Present  State = "yes"
	Partly   State = "partly"
	Absent   State = "no"
	Reverted State = "reverted"
	Unknown  State = "unknown" // no fix is on record
)

// Presence is an issue's fix as one commit has it. Each list is oldest first.
type Presence struct {
	State   State
	Commits []index.Pos // those that put its changes into effect
	Reverts []index.Pos // those that took changes back
	Dropped []index.Pos // merges that left changes out
	Lacking []Timeline  // the changes that it needs to have the whole fix
}

// FixOf returns the timelines of an issue's fix. A line in a change log is no part of a fix that was made elsewhere.
func (s *Set) FixOf(issue *issues.Issue) []Timeline {
	return s.Timelines(s.withoutChangelogs(s.OfIssue(issue)))
}

func (s *Set) withoutChangelogs(linked []Link) []Link {
	work := slices.DeleteFunc(slices.Clone(linked), func(l Link) bool {
		files := s.History.Commit(l.Commit).Files
		return l.Relation == Mentions || l.Source != FromDecision && len(files) > 0 &&
			!slices.ContainsFunc(files, func(f index.File) bool { return f.Path != decisions.Name && paths.KindOf(f.Path) != paths.Changelog })
	})
	if len(work) == 0 {
		return linked
	}
	return work
}

// PresenceIn tells how much of a fix a commit has, given a test for its ancestors.
//
// The whole fix is what the default branch has of it, so a change that only one other branch needed is not missed.
// Nor is one that was reverted and then done in another way.
func (s *Set) PresenceIn(timelines []Timeline, has func(index.Pos) bool) Presence {
	return s.presence(timelines, has, s.History.OnDefault)
}

// presence is PresenceIn against any branch that has the whole fix.
func (s *Set) presence(timelines []Timeline, has, inWhole func(index.Pos) bool) (p Presence) {
	if len(timelines) == 0 {
		return Presence{State: Unknown}
	}
	var absent []Timeline
	isAnyInWhole := false
	for _, t := range timelines {
		if t.InEffect(has) {
			p.Commits = append(p.Commits, t.Last(has, true))
		} else {
			absent = append(absent, t)
		}
		isAnyInWhole = isAnyInWhole || t.InEffect(inWhole)
	}
	for _, t := range absent {
		lost := t.Last(has, false)
		isWanted := t.InEffect(inWhole)
		switch {
		case lost == index.None:
			isWanted = isWanted || !isAnyInWhole && !slices.ContainsFunc(t.Events, Event.IsRevert) &&
				(p.Commits == nil || slices.ContainsFunc(p.Commits, func(had index.Pos) bool { return s.descends(t.Change, had) }))
		case slices.ContainsFunc(p.Commits, func(later index.Pos) bool { return s.descends(later, lost) }) && !isWanted:
			continue
		case s.History.IsMerge(lost):
			p.Dropped, isWanted = append(p.Dropped, lost), isWanted || p.Commits == nil
		default:
			p.Reverts, isWanted = append(p.Reverts, lost), true
		}
		if isWanted {
			p.Lacking = append(p.Lacking, t)
		}
	}
	for _, list := range []*[]index.Pos{&p.Commits, &p.Reverts, &p.Dropped} {
		slices.Sort(*list)
		*list = slices.Compact(*list)
	}
	switch {
	case p.Commits != nil && p.Lacking == nil:
		p.State = Present
	case p.Commits != nil:
		p.State = Partly
	case p.Reverts != nil:
		p.State = Reverted
	default:
		p.State = Absent
	}
	return p
}
