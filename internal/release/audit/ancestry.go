package audit

import "github.com/git-easylink/git-easylink/index"

// commitSet is a set of commits, a bit each. The nil set is empty.
type commitSet []uint64

func (s commitSet) has(p index.Pos) bool { return s != nil && s[p/64]&(1<<(p%64)) != 0 }

// ancestry returns a commit and all that it descends from.
func ancestry(h *index.History, tip index.Pos) commitSet {
	if tip == index.None {
		return nil
	}
	set := make(commitSet, h.Len()/64+1)
	for stack := []index.Pos{tip}; len(stack) > 0; {
		p := stack[len(stack)-1]
		if stack = stack[:len(stack)-1]; !set.has(p) {
			set[p/64] |= 1 << (p % 64)
			stack = append(stack, h.Parents(p)...)
		}
	}
	return set
}

// forkPoints returns a function that finds the latest commit of a set that a commit descends from.
func forkPoints(h *index.History, set commitSet) func(index.Pos) index.Pos {
	known := map[index.Pos]index.Pos{}
	var fork func(index.Pos) index.Pos
	fork = func(p index.Pos) index.Pos {
		if set.has(p) {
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
