package release

import (
	"fmt"
	"slices"
	"strings"

	"github.com/git-easylink/git-easylink/index"
	"github.com/git-easylink/git-easylink/internal/record/links"
	"github.com/git-easylink/git-easylink/issues"
)

// State is how much of a fix a revision has.
type State string

// The states.
const (
	Present  State = "yes"
	Partly   State = "partly"
	Absent   State = "no"
	Reverted State = "reverted" // it had the fix, and that was taken out
	Unknown  State = "unknown"  // no fix is on record, or the files do not bear out the record of a backport
)

// Revision is a commit to look in.
type Revision struct {
	Tip index.Pos            // None leaves the files out, and goes by the record alone
	Has func(index.Pos) bool // tells its ancestors
}

// At returns the revision of a commit, which may be None.
func (c *Checker) At(tip index.Pos) Revision { return Revision{tip, c.history.Ancestry(tip).Has} }

// Presence is a fix as one revision has it.
type Presence struct {
	State State
	Parts []Part // one for each of the fix's changes
}

// Part is a change as one revision has it.
type Part struct {
	Change
	State   State
	Commit  index.Pos // that brought it, or is said to have; or None
	TakenBy index.Pos // the commit or merge that took it out, or a part of it; or None
	Lacking bool      // the revision should have it, and has not all of it
}

// IsHeld reports a change of which the revision has all or some.
func (p Part) IsHeld() bool { return p.State == Present || p.State == Partly }

func (p Part) isHeldWork() bool { return p.IsHeld() && !p.Aside }

// Presence tells what a revision has of a fix. The record proposes, and the revision's files settle it.
//
// The whole fix is what the main lines of development have of it, so a change that only one other branch needed is
// not missed. Nor is one that was taken out and then done in another way.
func (c *Checker) Presence(fix Fix, r Revision) Presence { return c.presence(fix, r, c.mainline()) }

// presence is Presence against any revision that has the whole fix.
func (c *Checker) presence(fix Fix, r, whole Revision) (p Presence) {
	var held []index.Pos
	for _, change := range fix.Changes {
		part := c.partOf(fix, change, r)
		if p.Parts = append(p.Parts, part); part.IsHeld() {
			held = append(held, part.Commit)
		}
	}
	follows := func(earlier index.Pos) bool {
		return slices.ContainsFunc(p.Parts, func(later Part) bool { return later.isHeldWork() && c.history.IsAncestor(earlier, later.Commit) })
	}
	isAnyInWhole := slices.ContainsFunc(fix.Changes, func(change Change) bool { return change.InEffect(whole.Has) })
	for i, part := range p.Parts {
		switch {
		case part.State == Present:
		case part.State == Partly, part.State == Unknown:
			part.Lacking = part.TakenBy == index.None || !follows(part.TakenBy)
		case c.isTakenAlong(part, held, r), part.TakenBy == index.None && c.isSuperseded(part, p.Parts, r):
		case part.InEffect(whole.Has) && (held == nil || r.Tip == index.None || c.isKept(fix, part.Change, whole)):
			part.Lacking = true
		case part.TakenBy != index.None:
			part.Lacking = !follows(part.TakenBy) && (part.State == Reverted || !slices.ContainsFunc(p.Parts, Part.isHeldWork))
		default:
			part.Lacking = !isAnyInWhole && !slices.ContainsFunc(part.Events, links.Event.IsRevert) &&
				(held == nil || slices.ContainsFunc(held, func(had index.Pos) bool { return c.history.IsAncestor(had, part.Timeline.Change) }))
		}
		p.Parts[i] = part
	}
	p.State = p.sum(fix)
	return p
}

// isKept reports a change that is still in the files of the first line of development that has it.
func (c *Checker) isKept(fix Fix, change Change, whole Revision) bool {
	for _, tip := range append([]index.Pos{whole.Tip}, c.history.Mainlines()...) {
		line := Revision{tip, func(p index.Pos) bool { return tip != index.None && whole.Has(p) && c.history.IsAncestor(p, tip) }}
		if change.InEffect(line.Has) {
			return c.partOf(fix, change, line).IsHeld()
		}
	}
	return true
}

func (p Presence) sum(fix Fix) State {
	has := func(test func(Part) bool) bool { return slices.ContainsFunc(p.Parts, test) }
	lacksEssential := has(func(part Part) bool { return part.Lacking && part.isEssential() })
	switch {
	case len(p.Parts) == 0:
		return Unknown
	case has(Part.isHeldWork) && !lacksEssential && !p.isSaidPartial(fix):
		return Present
	case has(Part.isHeldWork):
		return Partly
	case has(func(part Part) bool { return part.State == Unknown }):
		return Unknown
	case has(func(part Part) bool { return part.Lacking && part.State == Reverted }):
		return Reverted
	}
	return Absent
}

// isSaidPartial reports a fix whose every commit calls itself a part. Several of them may make the whole of a resolved issue's.
func (p Presence) isSaidPartial(fix Fix) bool {
	parts := slices.DeleteFunc(slices.Clone(p.Parts), func(part Part) bool { return !part.isHeldWork() })
	return len(parts) > 0 && !slices.ContainsFunc(parts, func(part Part) bool { return !part.Partial }) &&
		(len(parts) == 1 || fix.Issue.Outcome() != issues.Fixed)
}

// Held lists, oldest first, the commits by which the revision has all or some of the fix.
func (p Presence) Held() (commits []index.Pos) {
	for _, part := range p.Parts {
		if part.IsHeld() {
			commits = append(commits, part.Commit)
		}
	}
	return sorted(commits)
}

func sorted(commits []index.Pos) []index.Pos {
	slices.Sort(commits)
	return slices.Compact(commits)
}

// Missed lists the parts for whose lack the state is not Present.
func (p Presence) Missed() []Part {
	return slices.DeleteFunc(slices.Clone(p.Parts), func(part Part) bool { return !part.Lacking || !part.isEssential() })
}

// Reason says what the files or a message show that the fix's commits and reverts alone do not. It may be empty.
func (c *Checker) Reason(fix Fix, p Presence) string {
	id := func(p index.Pos) string { return c.history.ID(p)[:10] }
	var phrases []string
	for _, part := range p.Missed() {
		switch change := id(part.Timeline.Change); {
		case part.State == Unknown:
			phrases = append(phrases, fmt.Sprintf("%s stands for %s, but the files lack that change%s", id(part.Commit), change, fix.linkAdvice(id(part.Commit))))
		case part.State == Partly && part.TakenBy == index.None:
			phrases = append(phrases, fmt.Sprintf("%s has only some of the change of %s", id(part.Commit), change))
		case part.State == Partly:
			phrases = append(phrases, fmt.Sprintf("%s took out some of the change of %s", id(part.TakenBy), change))
		}
	}
	if at := slices.IndexFunc(p.Parts, Part.IsHeld); p.State == Partly && len(p.Missed()) == 0 {
		commit := id(p.Parts[at].Commit)
		return fmt.Sprintf("%s says that it is only a part%s", commit, fix.linkAdvice(commit))
	}
	return strings.Join(phrases, "; ")
}

func (f Fix) linkAdvice(commit string) string {
	if !f.isIssue {
		return ""
	}
	return fmt.Sprintf("; if it is the whole fix here, run git easylink link %s %s", strings.TrimPrefix(string(f.Issue.Key), "#"), commit)
}
