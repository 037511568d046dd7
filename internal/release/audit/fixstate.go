package audit

import (
	"maps"
	"slices"

	"github.com/git-easylink/git-easylink/index"
	"github.com/git-easylink/git-easylink/internal/record/cite"
	"github.com/git-easylink/git-easylink/internal/record/links"
)

// event is a commit that applies a change, or undoes it.
type event struct {
	commit  index.Pos
	applies bool
}

// changeEvents is what happened to each change that was made for an issue, on every branch. A change goes by
// the twin that stands for it; its picks, its reverts and the reverts of those are its events.
type changeEvents map[index.Pos][]event

// eventsOf sorts an issue's links by the change that they are about.
func (a *auditor) eventsOf(linked []links.Link) changeEvents {
	linked = slices.DeleteFunc(slices.Clone(linked), func(l links.Link) bool { return l.Relation == links.Mentions })
	changeOf, applies := a.changesOf(linked), map[index.Pos]bool{}
	for _, link := range linked {
		applies[changeOf(link.Commit)] = link.Relation.IsFix()
	}
	// What a commit undoes, as far as this issue goes.
	targets := map[index.Pos][]index.Pos{}
	for _, link := range linked {
		change := changeOf(link.Commit)
		for _, undone := range a.linkSet.Undoes(link.Commit) {
			if sign, ours := applies[changeOf(undone)]; ours && sign != applies[change] {
				targets[change] = append(targets[change], changeOf(undone))
			}
		}
	}
	originals := slices.DeleteFunc(slices.Collect(maps.Keys(applies)), func(p index.Pos) bool { return !applies[p] || targets[p] != nil })
	s := changeEvents{}
	for _, link := range linked {
		seen := map[index.Pos]bool{}
		for queue := []index.Pos{changeOf(link.Commit)}; len(queue) > 0; queue = queue[1:] {
			switch change := queue[0]; {
			case seen[change]:
			case targets[change] != nil:
				queue = append(queue, targets[change]...)
			case applies[change]:
				s[change] = append(s[change], event{link.Commit, link.Relation.IsFix()})
			default:
				// "Revert APP-1" names no commit, so it takes back all that came before it.
				queue = append(queue, a.before(change, originals)...)
			}
			seen[queue[0]] = true
		}
	}
	return s
}

// changesOf returns a function that names the change of each of an issue's commits. A commit that is
// picked again on the line that reverted it is no twin of the first, yet it is the same change.
func (a *auditor) changesOf(linked []links.Link) func(index.Pos) index.Pos {
	h := a.history
	if !slices.ContainsFunc(linked, func(l links.Link) bool { return l.Relation == links.Reverts }) {
		return h.Change
	}
	first := map[uint64]index.Pos{}
	for _, link := range slices.Backward(linked) {
		first[h.Mark(h.Change(link.Commit))] = h.Change(link.Commit)
	}
	return func(p index.Pos) index.Pos {
		if change, ours := first[h.Mark(h.Change(p))]; ours && !h.IsMerge(p) {
			return change
		}
		return h.Change(p)
	}
}

// before keeps the changes that a commit, or a twin of it, descends from.
func (a *auditor) before(p index.Pos, changes []index.Pos) []index.Pos {
	return slices.DeleteFunc(slices.Clone(changes), func(change index.Pos) bool {
		return !slices.ContainsFunc(a.history.Twins(p), func(twin index.Pos) bool { return a.holds(a.ancestry(twin), change) })
	})
}

// holds reports a set with a commit or a twin of it.
func (a *auditor) holds(set index.CommitSet, p index.Pos) bool {
	return slices.ContainsFunc(a.history.Twins(p), set.Has)
}

func (a *auditor) ancestry(p index.Pos) index.CommitSet {
	if _, known := a.ancestries[p]; !known {
		a.ancestries[p] = a.history.Ancestry(p)
	}
	return a.ancestries[p]
}

func within(set index.CommitSet, events []event) []event {
	return slices.DeleteFunc(slices.Clone(events), func(e event) bool { return !set.Has(e.commit) })
}

// isApplied reports whether a change is in effect after some events, which must include their ancestors.
// The last event decides. Where merged lines end differently, the one that departed from their
// common past wins, as it does in git's merge.
func (a *auditor) isApplied(events []event) bool {
	if !disagree(events) {
		return len(events) > 0 && events[0].applies
	}
	last := slices.DeleteFunc(slices.Clone(events), func(e event) bool {
		return slices.ContainsFunc(events, func(later event) bool { return later != e && a.ancestry(later.commit).Has(e.commit) })
	})
	if !disagree(last) {
		return last[0].applies
	}
	other := last[slices.IndexFunc(last, func(e event) bool { return e.applies != last[0].applies })]
	return !a.isApplied(within(a.ancestry(last[0].commit), within(a.ancestry(other.commit), events)))
}

func disagree(events []event) bool {
	return slices.ContainsFunc(events, func(e event) bool { return e.applies != events[0].applies })
}

// fixState is what became of an issue's fix in a range. Each list is oldest first.
type fixState struct {
	shipped   []index.Pos // applied in the range, in effect at its end, and new since its start
	earlier   []index.Pos // in effect at both ends
	withdrawn []index.Pos // the fixes and reverts of changes that the end has had and lost
	elsewhere []index.Pos // changes that never reached the end

	undoneInRange bool
	wasInStart    bool // a withdrawn change was in effect at the start
}

func (f fixState) inEffect() bool { return len(f.shipped)+len(f.earlier) > 0 }

func (a *auditor) fixStateOf(linked []links.Link) (f fixState) {
	s := a.eventsOf(linked)
	for _, change := range slices.Sorted(maps.Keys(s)) {
		reached := within(a.inEnd, s[change])
		wasIn := a.isApplied(within(a.inStart, s[change]))
		switch isIn := a.isApplied(reached); {
		case isIn && wasIn:
			f.earlier = append(f.earlier, reached[slices.IndexFunc(reached, func(e event) bool { return e.applies })].commit)
		case isIn:
			f.shipped = append(f.shipped, a.lastApplied(reached))
		case len(reached) == 0:
			f.elsewhere = append(f.elsewhere, change)
		default:
			f.wasInStart = f.wasInStart || wasIn
			for _, e := range reached {
				f.withdrawn = append(f.withdrawn, e.commit)
				f.undoneInRange = f.undoneInRange || !e.applies && a.inRange(e.commit) && (wasIn || !a.holds(a.inStart, e.commit))
			}
		}
	}
	// Subversion and "git am" give each branch's copy a date of its own, so that it is no twin.
	f.shipped = slices.DeleteFunc(f.shipped, func(p index.Pos) bool {
		copied := slices.ContainsFunc(f.elsewhere, func(change index.Pos) bool {
			return a.subject(change) == a.subject(p) && a.isApplied(within(a.inStart, s[change]))
		})
		if copied {
			f.earlier = append(f.earlier, p)
		}
		return copied
	})
	for _, list := range []*[]index.Pos{&f.shipped, &f.earlier, &f.withdrawn} {
		slices.Sort(*list)
		*list = slices.Compact(*list)
	}
	return f
}

func (a *auditor) subject(p index.Pos) string { return cite.Subject(a.history.Commit(p).Message) }

// lastApplied returns the commit that put a change into effect; one of the range, if there is one.
func (a *auditor) lastApplied(events []event) index.Pos {
	last := index.None
	for _, e := range events {
		if e.applies && (last == index.None || a.inRange(e.commit) || !a.inRange(last)) {
			last = e.commit
		}
	}
	return last
}
