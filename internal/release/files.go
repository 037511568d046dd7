package release

import (
	"context"
	"path"
	"slices"

	"github.com/git-easylink/git-easylink/index"
	"github.com/git-easylink/git-easylink/internal/patch"
	"github.com/git-easylink/git-easylink/internal/record/links"
	"github.com/git-easylink/git-easylink/issues"
)

// WithoutFiles is the warning for a blobless clone.
const WithoutFiles = "This partial clone lacks the files' contents, so fixes are not checked against them; a full clone checks them."

// Prepare reads at once the files that Presence will need, to spare a run of git for each fix and revision.
func (c *Checker) Prepare(fixes []Fix, revisions ...Revision) {
	var sought []links.Sought
	for _, fix := range fixes {
		for _, change := range fix.Changes {
			for _, r := range revisions {
				if brought := change.Last(r.Has, true); c.mayHave(change, r) {
					if sought = append(sought, links.Sought{Change: change.Change, In: r.Tip}); brought != index.None && brought != change.Change {
						sought = append(sought, links.Sought{Change: brought, In: r.Tip})
					}
				}
			}
		}
	}
	c.Links.InFiles(sought...)
}

// mayHave reports a revision whose files are worth reading for a change.
func (c *Checker) mayHave(change Change, r Revision) bool {
	h := c.history
	return r.Tip != index.None && (len(change.Within(r.Has)) > 0 || h.Time(r.Tip) >= h.Commit(change.Change).Authored && !h.IsAncestor(r.Tip, change.Change))
}

func (c *Checker) seen(change, in index.Pos) patch.Evidence {
	return c.Links.InFiles(links.Sought{Change: change, In: in})[0]
}

// partOf holds what the record says of one change against a revision's files.
func (c *Checker) partOf(fix Fix, change Change, r Revision) Part {
	part := Part{Change: change, State: Present, Commit: change.Last(r.Has, true), TakenBy: index.None}
	if !change.InEffect(r.Has) {
		part.State, part.TakenBy = Absent, change.Last(r.Has, false)
		if part.TakenBy != index.None && !c.history.IsMerge(part.TakenBy) {
			part.State = Reverted
		}
	}
	if !c.mayHave(change, r) {
		return part
	}
	switch seen := c.seen(change.Change, r.Tip); {
	case part.State == Present:
		c.confirm(fix, &part, r, seen)
	case part.Commit != index.None && seen.Is(patch.AllIn):
		if !c.seen(change.Change, part.TakenBy).Is(patch.AllIn) { // it was truly taken out, and came back unannounced
			part.Commit = c.firstShowing(patch.AllIn, change.Change, r.Tip, c.Links.Descendants(part.TakenBy).Has)
		}
		part.State, part.TakenBy = Present, index.None
	case part.Commit != index.None && seen.Is(patch.SomeIn) && seen.Is(patch.SomeOut) && !c.fixes(part.TakenBy, fix):
		part.State = Partly
	case seen.Is(patch.AllIn):
		if by := c.broughtBy(change.Change, r.Tip); by != index.None {
			part.State, part.Commit, part.TakenBy = Present, by, index.None
		}
	}
	return part
}

// confirm looks in the files for a change that the record says a revision has.
func (c *Checker) confirm(fix Fix, part *Part, r Revision, seen patch.Evidence) {
	sought := part.Timeline.Change
	if work := part.Last(func(p index.Pos) bool { return r.Has(p) && !c.isOnlyWords(p) }, true); work != index.None {
		part.Commit = work
	}
	lacksSome := func(seen patch.Evidence) bool {
		return seen.Is(patch.MuchOut) && seen.Is(patch.SomeIn) && ChangesSource(c.history.Commit(sought))
	}
	if part.Commit != sought {
		var arrived patch.Evidence
		if seen.Is(patch.SomeOut) {
			arrived = c.seen(sought, part.Commit)
		}
		isUntouched := seen.Is(patch.MostlyOut) && (arrived.Is(patch.AllOut) || arrived.Is(patch.MostlyOut) && !c.editSameFile(sought, part.Commit))
		switch isVouched := c.Links.IsDecidedFix(part.Commit, fix.Issue.Key); {
		case !isVouched && (isUntouched || !seen.Is(patch.SomeIn) && c.isOnlyWords(part.Commit) && ChangesSource(c.history.Commit(sought))):
			part.State = Unknown
			return
		case !isVouched && arrived.Is(patch.MuchOut) && lacksSome(seen):
			part.State = Partly
			return
		case !isVouched && lacksSome(arrived) && seen.Is(patch.MostlyOut): // and that has gone too
		case arrived.Is(patch.MuchOut), !seen.Is(patch.SomeIn | patch.MuchOut): // the branch has a patch of its own
			sought, seen = part.Commit, c.seen(part.Commit, r.Tip)
		}
	}
	state, flag := Reverted, patch.MostlyOut
	if lacksSome(seen) {
		state, flag = Partly, patch.MuchOut
	} else if !seen.Is(flag) {
		return
	}
	by := c.takenBy(sought, part.Commit, r, flag)
	// The work on other issues takes small parts of old fixes out all the time.
	isDetail := !seen.Is(patch.QuarterOut) && len(c.Links.FixedBy(by)) > 0
	if !isDetail && !c.fixes(by, fix) && !c.Links.Reworks(by, sought) {
		part.State, part.TakenBy = state, by
	}
}

// isTakenAlong reports a change that a revision has through the fix's other commits, though nothing says so.
func (c *Checker) isTakenAlong(part Part, held []index.Pos, r Revision) bool {
	if held == nil || r.Tip == index.None {
		return false
	}
	seen := c.seen(part.Timeline.Change, r.Tip)
	return seen.Is(patch.AllIn) && part.TakenBy == index.None ||
		!seen.Is(patch.Readable) && slices.ContainsFunc(held, func(p index.Pos) bool { return c.Links.HasPatch(p, part.Timeline.Change) })
}

// isSuperseded reports a change whose lines a later one of the fix has replaced, where a revision has that one and not the text from before either.
func (c *Checker) isSuperseded(part Part, parts []Part, r Revision) bool {
	change := part.Timeline.Change
	return r.Tip != index.None && slices.ContainsFunc(parts, func(later Part) bool {
		if !later.isHeldWork() || !c.history.IsAncestor(change, later.Timeline.Change) {
			return false
		}
		here := c.seen(change, r.Tip)
		return here.Is(patch.Readable) && !here.Is(patch.SomeOut) && !c.seen(change, later.Timeline.Change).Is(patch.SomeIn)
	})
}

// isOnlyWords reports a commit that changes nothing, or only tests and documentation.
func (c *Checker) isOnlyWords(p index.Pos) bool {
	commit := c.history.Commit(p)
	return !c.history.IsMerge(p) && (commit.FileCount == 0 || IsAside(commit, nil))
}

// fixes reports a commit that is itself a part of a fix, such as a second attempt.
func (c *Checker) fixes(p index.Pos, fix Fix) bool {
	return slices.ContainsFunc(fix.Changes, func(change Change) bool {
		return slices.ContainsFunc(change.Events, func(e links.Event) bool { return e.Commit == p && e.Applies })
	})
}

// takenBy finds the commit or merge after which the files show the text from before a change again.
func (c *Checker) takenBy(change, brought index.Pos, r Revision, flag patch.Evidence) index.Pos {
	key := loss{change, brought, flag}
	// The releases that lack a change mostly lost it by one commit.
	if at := slices.IndexFunc(c.losses[key], r.Has); at >= 0 {
		return c.losses[key][at]
	}
	by := c.firstShowing(flag, change, r.Tip, c.Links.Descendants(brought).Has)
	c.losses[key] = append(c.losses[key], by)
	return by
}

type loss struct {
	change, brought index.Pos
	flag            patch.Evidence
}

// broughtBy finds the commit that gave a branch a change which nothing ties it to, or returns None. The branch must
// have had the text from before the change, since a fix may also restore what old releases had all along.
func (c *Checker) broughtBy(change, tip index.Pos) index.Pos {
	h, fork := c.history, tip
	for before := h.Ancestry(change); !before.Has(fork); fork = h.Parents(fork)[0] {
		if len(h.Parents(fork)) == 0 {
			return index.None
		}
	}
	if !c.seen(change, fork).Is(patch.MostlyOut) {
		return index.None
	}
	return c.firstShowing(patch.AllIn, change, tip, c.Links.Descendants(fork).Has)
}

// Origin finds the commit that brought the code which a fix changes, if a revision has neither that commit nor that code.
// The revision may then never have had the fault. Otherwise it returns None.
func (c *Checker) Origin(fix Fix, r Revision) index.Pos {
	var changes []index.Pos
	for _, change := range fix.Changes {
		if change.isEssential() && !c.history.IsMerge(change.Change) {
			changes = append(changes, change.Change)
		}
	}
	origin := index.None
	for i, change := range changes {
		switch seen := c.seen(change, r.Tip); {
		case seen.Is(patch.HasOldCode), i == 0 && !seen.Is(patch.Readable):
			return index.None
		case i == 0:
			origin = change
		}
	}
	if origin == index.None {
		return origin
	}
	origin = c.firstShowing(patch.HasOldCode, origin, origin, func(index.Pos) bool { return true })
	if origin == changes[0] || slices.ContainsFunc(c.Links.Twins(origin), r.Has) {
		return index.None
	}
	return origin
}

// firstShowing bisects the commits among which a tip lies, whose files show some evidence of a change,
// for one that shows it while its parents do not.
func (c *Checker) firstShowing(flag patch.Evidence, change, tip index.Pos, among func(index.Pos) bool) index.Pos {
	const probes = 7 // at once, since starting git costs more than reading a file
	shows := func(commits []index.Pos) []patch.Evidence {
		var sought []links.Sought
		for _, p := range commits {
			sought = append(sought, links.Sought{Change: change, In: p})
		}
		return c.Links.InFiles(sought...)
	}
	parentsOf := func(p index.Pos) []index.Pos {
		return slices.DeleteFunc(slices.Clone(c.history.Parents(p)), func(parent index.Pos) bool { return !among(parent) })
	}
	for {
		line := []index.Pos{tip}
		for parents := parentsOf(tip); len(parents) > 0; parents = parentsOf(parents[0]) {
			line = append(line, parents[0])
		}
		for len(line) > 1 { // its first commit shows it, and the one after its last does not
			step := (len(line) + probes) / (probes + 1)
			var probed []index.Pos
			for i := step; i < len(line); i += step {
				probed = append(probed, line[i])
			}
			showing := slices.IndexFunc(append(shows(probed), 0), func(e patch.Evidence) bool { return !e.Is(flag) })
			line = line[showing*step : min(len(line), (showing+1)*step)]
		}
		parents := parentsOf(line[0])
		at := slices.IndexFunc(shows(parents), func(e patch.Evidence) bool { return e.Is(flag) })
		if at < 0 {
			return line[0]
		}
		tip = parents[at]
	}
}

// Undone lists the commits for some issues that two revisions share, and whose change the second's files have lost.
func (c *Checker) Undone(ctx context.Context, start, end Revision, isWanted func(issues.Key) bool) (undone []index.Pos, _ error) {
	h := c.history
	var touched []string
	for p := range index.Pos(h.Len()) {
		if end.Has(p) && !start.Has(p) {
			touched = append(touched, h.Commit(p).Paths()...)
		}
	}
	slices.Sort(touched)
	touched = slices.Compact(touched)
	others, err := c.Links.OtherNames(ctx, touched)
	if err != nil {
		return nil, err
	}
	isTouched := map[string]bool{}
	for _, file := range touched {
		for _, name := range append(others[file], file) {
			isTouched[name] = true
		}
	}
	changing, err := h.Changing(ctx, func(file string) bool { return isTouched[file] })
	var sought []links.Sought
	for p := range index.Pos(h.Len()) {
		if !changing.Has(p) || !start.Has(p) || !end.Has(p) || !ChangesSource(h.Commit(p)) {
			continue
		}
		// To undo a change, the commits between must touch each of its files.
		if edited := c.Links.Edited(p); len(edited) > 0 && !slices.ContainsFunc(edited, func(file string) bool { return !isTouched[file] }) &&
			slices.ContainsFunc(c.Links.FixedBy(p), isWanted) {
			sought = append(sought, links.Sought{Change: p, In: end.Tip})
		}
	}
	for i, seen := range c.Links.InFiles(sought...) {
		if seen.Is(patch.MostlyOut) {
			undone = append(undone, sought[i].Change)
		}
	}
	return undone, err
}

func (c *Checker) editSameFile(a, b index.Pos) bool {
	return slices.ContainsFunc(c.Links.Edited(b), func(file string) bool { return c.history.Commit(a).FilesNamed(path.Base(file)) != nil })
}
