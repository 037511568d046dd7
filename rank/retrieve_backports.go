package rank

import (
	"maps"
	"slices"

	"github.com/git-easylink/git-easylink/index"
)

// A backport that was adapted by hand is no twin of its original. As a candidate of its own it would
// split the fix's chance, and might be shown in place of the commit that people know.

// onDefaultFirst keeps those of an issue's fixes that the default branch has and the query allows. If there are none, it keeps all.
func (run *ranking) onDefaultFirst(fixes []index.Pos) []index.Pos {
	kept := slices.DeleteFunc(slices.Clone(fixes), func(p index.Pos) bool {
		p = run.allowed(p)
		return p == index.None || !run.history.OnDefault(p)
	})
	if len(kept) == 0 {
		return fixes
	}
	return kept
}

// replaceBackports gives the place of a commit on another branch to the likest fix of its issue on the default one.
func (run *ranking) replaceBackports() {
	if run.Pool != nil {
		return
	}
	for _, change := range slices.Sorted(maps.Keys(run.admitted)) {
		c := run.admitted[change]
		if run.history.OnDefault(c.pos) || c.retrievers&byPointers != 0 {
			continue
		}
		keys := run.Links.FixedBy(c.pos)
		if len(keys) != 1 || keys[0] == run.Issue.Key {
			continue
		}
		issue, _ := run.otherIssue(keys[0])
		best := leaders{most: 1}
		for _, p := range run.onDefaultFirst(run.changesFixing(issue)) {
			if p = run.allowed(p); p != index.None && run.history.OnDefault(p) {
				best.offer(p, run.wordScore(p))
			}
		}
		if len(best.scored) > 0 {
			delete(run.admitted, change)
			run.admitAll(&best, c.retrievers)
		}
	}
}
