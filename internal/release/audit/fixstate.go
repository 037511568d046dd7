package audit

import (
	"slices"

	"github.com/git-easylink/git-easylink/index"
	"github.com/git-easylink/git-easylink/internal/record/links"
	"github.com/git-easylink/git-easylink/internal/text/cite"
)

// holds reports a set with a commit or a twin of it.
func (a *Audit) holds(set index.CommitSet, p index.Pos) bool {
	return slices.ContainsFunc(a.linkSet.Twins(p), set.Has)
}

// fixState is what became of an issue's fix in a range. Each list is oldest first.
type fixState struct {
	shipped   []index.Pos // applied in the range, in effect at its end, and new since its start
	earlier   []index.Pos // in effect at both ends
	withdrawn []index.Pos // the fixes and reverts of changes that the end has had and lost
	elsewhere []index.Pos // changes that never reached the end's files
	droppedBy []index.Pos // merges that brought such a change into its history alone

	undoneInRange bool
	wasInStart    bool // a withdrawn change was in effect at the start

	outsidePart bool   // it has commits, and none changes the audited paths
	mention     string // the id of a commit that only mentions the issue
	where       string // " in the submodule lib", or ""
}

func (f fixState) inEffect() bool { return len(f.shipped)+len(f.earlier) > 0 }

func (a *Audit) fixStateOf(linked []links.Link) (f fixState) {
	for _, t := range a.linkSet.Timelines(linked) {
		reached := t.Within(a.inEnd.Has)
		wasIn := t.InEffect(a.inStart.Has)
		// A patch release that had only a fix of its own did not have this one.
		if wasIn && !slices.ContainsFunc(t.Within(a.inStart.Has), func(e links.Event) bool { return !e.StandsIn || a.inEnd.Has(e.Commit) }) {
			wasIn, f.elsewhere = false, append(f.elsewhere, t.Last(a.inStart.Has, true))
		}
		switch isIn := t.InEffect(a.inEnd.Has); {
		case isIn && wasIn:
			f.earlier = append(f.earlier, reached[slices.IndexFunc(reached, func(e links.Event) bool { return e.Applies })].Commit)
		case isIn && t.Last(a.inRange, true) != index.None:
			f.shipped = append(f.shipped, t.Last(a.inRange, true))
		case isIn:
			f.shipped = append(f.shipped, t.Last(a.inEnd.Has, true))
		case !slices.ContainsFunc(reached, links.Event.IsRevert):
			f.elsewhere = append(f.elsewhere, t.Change)
			if len(reached) > 0 {
				f.droppedBy = append(f.droppedBy, t.Last(a.inEnd.Has, false))
			}
		default:
			f.wasInStart = f.wasInStart || wasIn
			for _, e := range reached {
				f.withdrawn = append(f.withdrawn, e.Commit)
				f.undoneInRange = f.undoneInRange || !e.Applies && a.inRange(e.Commit) && (wasIn || !a.holds(a.inStart, e.Commit))
			}
		}
	}
	for _, list := range []*[]index.Pos{&f.shipped, &f.earlier, &f.withdrawn} {
		slices.Sort(*list)
		*list = slices.Compact(*list)
	}
	return f
}

func (a *Audit) subject(p index.Pos) string { return cite.Subject(a.History.Commit(p).Message) }
