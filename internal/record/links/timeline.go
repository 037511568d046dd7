package links

import (
	"slices"

	"github.com/git-easylink/git-easylink/index"
	"github.com/git-easylink/git-easylink/internal/patch"
	"github.com/git-easylink/git-easylink/internal/record/decisions"
	"github.com/git-easylink/git-easylink/issues"
)

// Event is a commit that applies a change, or takes it away.
type Event struct {
	Commit   index.Pos
	Applies  bool
	Dropped  bool // a merge that brought the change into its history, and not into its files
	StandsIn bool // a branch's own fix of the issue, with another subject and patch
}

// Timeline is what happened to one change on every branch: its copies, their reverts, and the reverts of those.
type Timeline struct {
	Change index.Pos // the commit that stands for it
	Events []Event   // oldest first

	set *Set
}

// Within lists the events among some commits, such as the ancestors of a release.
func (t Timeline) Within(has func(index.Pos) bool) []Event {
	return slices.DeleteFunc(slices.Clone(t.Events), func(e Event) bool { return !has(e.Commit) })
}

// InEffect reports whether the change is in the files of a commit, given a test for its ancestors.
// The last event decides. Where merged lines end differently, the one that departed from their
// common past wins, as it does in git's merge.
func (t Timeline) InEffect(has func(index.Pos) bool) bool {
	return t.inEffect(has, map[index.Pos]bool{})
}

// inEffect keeps in merged what it has worked out for merges.
func (t Timeline) inEffect(has func(index.Pos) bool, merged map[index.Pos]bool) bool {
	s, events := t.set, t.Within(has)
	for disagree(events) {
		events = slices.DeleteFunc(slices.Clone(events), func(e Event) bool {
			return slices.ContainsFunc(events, func(later Event) bool { return later.Commit != e.Commit && s.descends(later.Commit, e.Commit) })
		})
		if !disagree(events) {
			break
		}
		merge := s.firstJoin(events, has)
		if merge == index.None { // has stands for several branches
			a, b := events[0], events[slices.IndexFunc(events, func(e Event) bool { return e.Applies != events[0].Applies })]
			return a.Commit == b.Commit || !t.inEffect(func(p index.Pos) bool { return s.descends(a.Commit, p) && s.descends(b.Commit, p) }, merged)
		}
		if _, known := merged[merge]; !known {
			merged[merge] = t.afterMerge(s.History.Parents(merge), merged)
		}
		events = append(events, Event{Commit: merge, Applies: merged[merge]})
	}
	return len(events) > 0 && events[0].Applies
}

func (t Timeline) afterMerge(parents []index.Pos, merged map[index.Pos]bool) bool {
	in := func(tips ...index.Pos) bool {
		return t.inEffect(func(p index.Pos) bool {
			return !slices.ContainsFunc(tips, func(tip index.Pos) bool { return !t.set.descends(tip, p) })
		}, merged)
	}
	first := in(parents[0])
	for _, other := range parents[1:] {
		if in(other) != first {
			return !in(parents[0], other)
		}
	}
	return first
}

// firstJoin finds, among some commits, the earliest merge that descends from two events that disagree; or None.
func (s *Set) firstJoin(events []Event, among func(index.Pos) bool) index.Pos {
	h := s.History
	var applying, undoing []index.CommitSet
	for _, e := range events {
		if e.Applies {
			applying = append(applying, s.Descendants(e.Commit))
		} else {
			undoing = append(undoing, s.Descendants(e.Commit))
		}
	}
	first := index.None
	for p := range index.Pos(h.Len()) {
		has := func(set index.CommitSet) bool { return set.Has(p) }
		if h.IsMerge(p) && (first == index.None || h.Order(p, first) < 0) && slices.ContainsFunc(applying, has) && slices.ContainsFunc(undoing, has) &&
			!slices.ContainsFunc(events, func(e Event) bool { return e.Commit == p }) && among(p) {
			first = p
		}
	}
	return first
}

// Descendants is the history's, worked out once for each commit.
func (s *Set) Descendants(p index.Pos) index.CommitSet {
	return s.descendants.get(p, s.History.Descendants)
}

func disagree(events []Event) bool {
	return slices.ContainsFunc(events, func(e Event) bool { return e.Applies != events[0].Applies })
}

// IsRevert reports a commit that takes the change back.
func (e Event) IsRevert() bool { return !e.Applies && !e.Dropped }

// Last returns the latest of the events among some commits that applies the change, or else that does not; or None.
func (t Timeline) Last(has func(index.Pos) bool, applies bool) index.Pos {
	for _, e := range slices.Backward(t.Events) {
		if e.Applies == applies && has(e.Commit) {
			return e.Commit
		}
	}
	return index.None
}

// Timelines sorts one issue's links by the change that they are about, oldest change first.
func (s *Set) Timelines(linked []Link) (timelines []Timeline) {
	changes := s.newChanges(linked)
	events := map[index.Pos][]Event{}
	for _, p := range changes.commits {
		for _, change := range changes.of(p) {
			events[change] = append(events[change], Event{Commit: p, Applies: changes.applies[p], StandsIn: changes.standsIn[p]})
		}
		for _, change := range changes.replacedBy(p) {
			events[change] = append(events[change], Event{Commit: p})
		}
	}
	for change, list := range events {
		timelines = append(timelines, s.withDrops(Timeline{Change: change, Events: list, set: s}))
	}
	slices.SortFunc(timelines, func(a, b Timeline) int { return int(a.Change - b.Change) })
	return timelines
}

func (s *Set) descends(later, earlier index.Pos) bool {
	return s.ancestors.get([2]index.Pos{earlier, later}, func([2]index.Pos) bool { return s.History.IsAncestor(earlier, later) })
}

// withDrops adds the merges that take one parent's files whole, where that parent lacks the change and another has it.
func (s *Set) withDrops(t Timeline) Timeline {
	h := s.History
	type drop struct{ commit, merge index.Pos }
	var drops []drop
	for _, e := range t.Events {
		for _, merge := range h.DroppedBy(e.Commit) {
			drops = append(drops, drop{e.Commit, merge})
		}
	}
	slices.SortStableFunc(drops, func(a, b drop) int { return int(a.merge - b.merge) })
	for _, d := range drops {
		parents := h.Parents(d.merge)
		kept := parents[slices.IndexFunc(parents, func(p index.Pos) bool { return !s.descends(p, d.commit) })]
		at := func(tip index.Pos) bool { return t.InEffect(func(p index.Pos) bool { return s.descends(tip, p) }) }
		switch had, has := at(kept), at(d.merge); {
		case had && !has: // it dropped a revert
			t.Events = append(t.Events, Event{Commit: d.merge, Applies: true})
		case has && !had && !s.isInFiles(d.commit, d.merge):
			t.Events = append(t.Events, Event{Commit: d.merge, Dropped: true})
		}
	}
	slices.SortStableFunc(t.Events, func(a, b Event) int { return int(a.Commit - b.Commit) })
	return t
}

// isInFiles reports that a commit's files have another's change, however it got there.
func (s *Set) isInFiles(change, commit index.Pos) bool {
	seen := s.InFiles(Sought{change, commit})[0]
	if seen.Is(patch.Readable) {
		return seen.Is(patch.SomeIn) && !seen.Is(patch.MuchOut)
	}
	has, err := s.patches.HasFiles(s.pair(change, commit), s.coreFiles(change))
	s.fail(err)
	return has
}

// OfChanges ties to some commits, as if they were an issue's fix, those that copy or revert them.
func (s *Set) OfChanges(commits []index.Pos) (found []Link) {
	seen := map[index.Pos]bool{}
	add := func(p index.Pos, applies bool) {
		if link := (Link{Commit: p, Relation: Reverts}); !seen[p] && len(found) < maxFollowed {
			if seen[p] = true; applies {
				link.Relation = Fixes
			}
			found = append(found, link)
		}
	}
	for _, p := range commits {
		add(p, true)
	}
	for i := 0; i < len(found); i++ {
		p, applies := found[i].Commit, found[i].Relation.IsFix()
		for _, other := range slices.Concat(s.Twins(p), s.carriers(p)) {
			if s.Change(other) == s.Change(p) || slices.Contains(s.carried(other), p) {
				add(other, applies)
			}
		}
		for _, other := range s.reverters(p) {
			if slices.Contains(s.Undoes(other), p) && s.History.Order(p, other) < 0 {
				add(other, !applies)
			}
		}
	}
	slices.SortFunc(found, func(a, b Link) int { return int(a.Commit - b.Commit) })
	return found
}

// IsDecidedFix reports that a person linked an issue to this very commit, and not only to a twin.
func (s *Set) IsDecidedFix(p index.Pos, key issues.Key) bool {
	return slices.ContainsFunc(s.decidedOn(p), func(d decisions.Decision) bool {
		return d.Verb == decisions.Link && !d.Automatic && d.Issue == key && slices.Contains(s.Work(s.History.Lookup(d.Commit)), p)
	})
}
