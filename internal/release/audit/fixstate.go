package audit

import (
	"cmp"
	"slices"

	"github.com/git-easylink/git-easylink/index"
	"github.com/git-easylink/git-easylink/internal/record/links"
	"github.com/git-easylink/git-easylink/internal/release"
	"github.com/git-easylink/git-easylink/internal/text/cite"
	"github.com/git-easylink/git-easylink/issues"
)

// holds reports a revision with a commit or a twin of it.
func (a *Audit) holds(r release.Revision, p index.Pos) bool {
	return slices.ContainsFunc(a.linkSet.Twins(p), r.Has)
}

// fixState is what became of an issue's fix in a range. Each list is oldest first.
type fixState struct {
	fix            release.Fix
	atStart, atEnd release.Presence

	shipped   []index.Pos // applied in the range, in effect at its end, and new since its start
	earlier   []index.Pos // in effect at both ends
	withdrawn []index.Pos // the fixes and reverts of changes that the end has had and lost
	elsewhere []index.Pos // changes that never reached the end's files
	droppedBy []index.Pos // merges that brought such a change into its history alone

	undoneInRange bool
	wasInStart    bool // a withdrawn change was in effect at the start

	outsidePart bool   // it has commits, and none changes the audited paths
	where       string // " in the submodule lib", or ""
}

func (f fixState) inEffect() bool { return len(f.shipped)+len(f.earlier) > 0 }

// prepare works out the states of many issues' fixes at once, which spares a run of git for each.
func (a *Audit) prepare(list []*issues.Issue) {
	list = slices.DeleteFunc(slices.Clone(list), func(issue *issues.Issue) bool { return a.fixStates[issue.Key] != nil })
	a.linkSet.PrepareIssues(list)
	var fixes []release.Fix
	for _, issue := range list {
		if a.ctx.Err() == nil {
			// A revert that names its target by subject alone is found only from its own side.
			fixes = append(fixes, a.checker.FixOf(issue, a.cited[issue.Key]...))
		}
	}
	a.checker.Prepare(fixes, a.inStart, a.inEnd)
	for _, fix := range fixes {
		a.fixStates[fix.Issue.Key] = a.stateOf(fix)
	}
}

func (a *Audit) fixState(issue *issues.Issue) fixState {
	if a.fixStates[issue.Key] == nil {
		a.prepare([]*issues.Issue{issue})
	}
	return *cmp.Or(a.fixStates[issue.Key], &fixState{})
}

func (a *Audit) stateOf(fix release.Fix) *fixState {
	hadChanges := len(fix.Changes) > 0
	fix.Changes = slices.DeleteFunc(fix.Changes, func(c release.Change) bool {
		return !slices.ContainsFunc(c.Events, func(e links.Event) bool { return a.scope.part.hasCommit(a.History.Commit(e.Commit)) })
	})
	f := &fixState{fix: fix, atStart: a.checker.Presence(fix, a.inStart), atEnd: a.checker.Presence(fix, a.inEnd), outsidePart: hadChanges && len(fix.Changes) == 0}
	for i, part := range f.atEnd.Parts {
		// A test that outlived its fix, or came ahead of it, must not pass for it.
		if !part.Aside || f.atEnd.State == release.Present || f.atEnd.State == release.Partly {
			a.addPart(f, part, f.atStart.Parts[i])
		}
	}
	a.addSubmoduleFix(fix.Issue.Key, f)
	for _, list := range []*[]index.Pos{&f.shipped, &f.earlier, &f.withdrawn} {
		slices.Sort(*list)
		*list = slices.Compact(*list)
	}
	return f
}

func (a *Audit) addPart(f *fixState, part, before release.Part) {
	wasIn, reached := before.IsHeld(), part.Within(a.inEnd.Has)
	// A patch release that had only a fix of its own did not have this one.
	if had := part.Within(a.inStart.Has); wasIn && len(had) > 0 && !slices.ContainsFunc(had, func(e links.Event) bool { return !e.StandsIn || a.inEnd.Has(e.Commit) }) {
		wasIn, f.elsewhere = false, append(f.elsewhere, before.Commit)
	}
	switch first := slices.IndexFunc(reached, func(e links.Event) bool { return e.Applies }); {
	case part.IsHeld() && wasIn && first >= 0:
		f.earlier = append(f.earlier, reached[first].Commit)
	case part.IsHeld() && wasIn:
		f.earlier = append(f.earlier, part.Commit)
	case part.IsHeld() && part.Last(a.inRange, true) != index.None:
		f.shipped = append(f.shipped, part.Last(a.inRange, true))
	case part.IsHeld():
		f.shipped = append(f.shipped, part.Commit)
	case part.State == release.Reverted:
		f.wasInStart, f.withdrawn = f.wasInStart || wasIn, append(f.withdrawn, part.TakenBy)
		f.undoneInRange = f.undoneInRange || a.inRange(part.TakenBy) && (wasIn || !a.holds(a.inStart, part.TakenBy))
		for _, e := range reached {
			f.withdrawn = append(f.withdrawn, e.Commit)
		}
	default:
		if f.elsewhere = append(f.elsewhere, part.Timeline.Change); part.TakenBy != index.None {
			f.droppedBy = append(f.droppedBy, part.TakenBy)
		}
	}
}

func (a *Audit) subject(p index.Pos) string { return cite.Subject(a.History.Commit(p).Message) }
