package audit

import "github.com/git-easylink/git-easylink/index"

// forkPoints returns a function that finds the latest commit of a set that a commit descends from.
func forkPoints(h *index.History, set index.CommitSet) func(index.Pos) index.Pos {
	known := map[index.Pos]index.Pos{}
	var fork func(index.Pos) index.Pos
	fork = func(p index.Pos) index.Pos {
		if set.Has(p) {
			return p
		}
		latest, seen := known[p]
		if !seen {
			latest = index.None
			for _, parent := range h.Parents(p) {
				latest = max(latest, fork(parent))
			}
			known[p] = latest
		}
		return latest
	}
	return fork
}
