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

// lateSeconds is how long after an issue's fix and resolution a commit that cites it is no more a part of that fix.
const lateSeconds = 90 * 24 * 60 * 60

// FixOf returns the timelines of an issue's fix. A line in a change log is no part of a fix that was made elsewhere.
func (s *Set) FixOf(issue *issues.Issue) []Timeline { return s.fixOf(issue, s.OfIssue(issue)) }

func (s *Set) fixOf(issue *issues.Issue, linked []Link) []Timeline {
	timelines := s.Timelines(s.withoutChangelogs(linked))
	if len(timelines) == 0 || issue.Resolved.IsZero() {
		return timelines
	}
	done := max(issue.Resolved.Unix(), s.History.Time(timelines[0].Change))
	for i, t := range timelines {
		timelines[i].Late = s.History.Time(t.Events[0].Commit) > done+lateSeconds
	}
	return timelines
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
// Nor is one that was reverted and then done in another way. A late change, or a test that was added or mended,
// is lacking and leaves the state as it is.
func (s *Set) PresenceIn(timelines []Timeline, has func(index.Pos) bool) Presence {
	return s.presence(timelines, has, s.History.OnDefault)
}

// presence is PresenceIn against any branch that has the whole fix.
func (s *Set) presence(timelines []Timeline, has, inWhole func(index.Pos) bool) (p Presence) {
	if len(timelines) == 0 {
		return Presence{State: Unknown}
	}
	var present, absent []Timeline
	isAnyInWhole := false
	for _, t := range timelines {
		if t.InEffect(has) {
			present, p.Commits = append(present, t), append(p.Commits, t.Last(has, true))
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
	case p.Commits != nil && !slices.ContainsFunc(p.Lacking, func(t Timeline) bool { return s.isEssential(t, present) }):
		p.State = Present
	case p.Commits != nil && (p.Reverts == nil || !s.areOnlyTests(present) || s.areOnlyTests(p.Lacking)):
		p.State = Partly
	case p.Reverts != nil:
		p.State = Reverted
	default:
		p.State = Absent
	}
	return p
}

func (s *Set) isEssential(lacking Timeline, present []Timeline) bool {
	return !lacking.Late && (!s.areOnlyTests([]Timeline{lacking}) || s.areOnlyTests(present))
}

func (s *Set) areOnlyTests(changes []Timeline) bool {
	return !slices.ContainsFunc(changes, func(t Timeline) bool {
		files := s.coreFiles(t.Change)
		return len(files) == 0 || slices.ContainsFunc(files, func(file string) bool { return paths.KindOf(file) != paths.Test })
	})
}
