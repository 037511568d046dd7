package retrieve

import (
	"maps"
	"slices"

	"github.com/git-easylink/git-easylink/index"
)

// A backport that was adapted by hand is no twin of its original. As a candidate of its own it would
// split the fix's chance, and might be shown in place of the commit that people know.

// OnDefaultFirst keeps those of an issue's fixes that the default branch has and the query allows. If there are none, it keeps all.
func (run *Run) OnDefaultFirst(fixes []index.Pos) []index.Pos {
	kept := slices.DeleteFunc(slices.Clone(fixes), func(p index.Pos) bool {
		p = run.allowed(p)
		return p == index.None || !run.History.OnDefault(p)
	})
	if len(kept) == 0 {
		return fixes
	}
	return kept
}

// hasOwnPart reports a copy whose files match the issue clearly better than its original's, so that it does something of its own for it.
func (run *Run) hasOwnPart(copied, original index.Pos) bool {
	return !run.IsSearch() && float64(run.Words.Paths[copied]-run.Words.Paths[original]) > 0.3*run.Words.BestPaths
}

// replaceBackports gives the place of a commit on another branch to the likest fix of its issue on the default one.
func (run *Run) replaceBackports() {
	if run.Pool != nil || run.Advisory != nil {
		return
	}
	for _, change := range slices.Sorted(maps.Keys(run.admitted)) {
		c := run.admitted[change]
		if run.History.OnDefault(c.Pos) || c.Retrievers&byPointers != 0 {
			continue
		}
		keys := run.Links.FixedBy(c.Pos)
		if len(keys) != 1 || keys[0] == run.Issue.Key {
			continue
		}
		issue, _ := run.otherIssue(keys[0])
		best := leaders{most: 1}
		for _, p := range run.OnDefaultFirst(run.changesFixing(issue)) {
			if p = run.allowed(p); p != index.None && run.History.OnDefault(p) {
				best.offer(p, run.WordScore(p))
			}
		}
		if len(best.scored) > 0 && !run.hasOwnPart(c.Pos, best.scored[0].pos) {
			delete(run.admitted, change)
			run.admitAll(&best, c.Retrievers)
		}
	}
}

// chooseTwins lets a copy stand for a change if it has a part of its own, or if it was made while the issue
// was open and the original long before, as where the issue asks for a backport.
func (run *Run) chooseTwins() {
	if run.Pool != nil {
		return
	}
	whileOpen := func(p index.Pos) bool {
		at := run.timeOf(p)
		return run.Created.Known && run.Resolved.Known && run.Created.Until(at) >= 0 && run.Resolved.Until(at) < day
	}
	for _, c := range run.admitted {
		original := c.Pos
		for _, twin := range run.History.Twins(original) {
			if (run.Among == nil || run.Among(twin)) && (run.hasOwnPart(twin, c.Pos) || run.timeOf(original) < run.window.from && whileOpen(twin)) {
				c.Pos = twin
			}
		}
	}
}
