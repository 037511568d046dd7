package index

import "sort"

// reach tells, for any commit, which of some tips is the first to have it. Working it out
// takes a step for each branch that the tips meet, and not for each commit.
type reach struct {
	graph    *graph
	tips     int
	branches []branchReach
	landed   []int32 // for commits that were reached ahead of the merge that landed them: the tip's place, plus 1
}

// branchReach is how far up one branch the tips have got.
type branchReach struct {
	ranks, tips []int32 // each further rank, and the place of the tip that got there
	exits       int     // that have been followed
}

func (g *graph) reachOf(tips []Pos) *reach {
	r := &reach{graph: g, tips: len(tips)}
	var stack []Pos
	for place, tip := range tips {
		for stack = append(stack, tip); len(stack) > 0; {
			p := stack[len(stack)-1]
			if stack = stack[:len(stack)-1]; p == None || r.firstTip(p) < r.tips {
				continue
			}
			if g.landingOf(p) != p {
				if r.landed == nil {
					r.landed = make([]int32, g.time.len())
				}
				r.landed[p], stack = int32(place+1), g.appendParents(stack, p)
				continue
			}
			r.branches = append(r.branches, make([]branchReach, max(0, int(g.branchOf(p))+1-len(r.branches)))...)
			b := &r.branches[g.branchOf(p)]
			b.ranks, b.tips = append(b.ranks, int32(g.rank(p))), append(b.tips, int32(place))
			stack, b.exits = g.appendExits(stack, p, b.exits)
		}
	}
	return r
}

// firstTip returns the place of the first tip that is p or descends from it, or the number of tips.
func (r *reach) firstTip(p Pos) int {
	if r.landed != nil && r.landed[p] != 0 {
		return int(r.landed[p] - 1)
	}
	if number := int(r.graph.branchOf(p)); number < len(r.branches) {
		b, rank := &r.branches[number], int32(r.graph.rank(r.graph.landingOf(p)))
		if at := sort.Search(len(b.ranks), func(i int) bool { return b.ranks[i] >= rank }); at < len(b.ranks) {
			return int(b.tips[at])
		}
	}
	return r.tips
}

// appendExits adds the commits by which the ancestors of a branch's first parent leave that branch.
// It passes over the exits that have been taken, and returns their new count.
func (g *graph) appendExits(list []Pos, upTo Pos, taken int) ([]Pos, int) {
	branch := g.branchOf(upTo)
	for exits := g.exits.of(branch); taken < exits.len() && g.rank(g.landingOf(exits.pos(taken))) <= g.rank(upTo); taken++ {
		for parent := range g.parentsOf(exits.pos(taken)).positions {
			if g.branchOf(parent) != branch {
				list = append(list, parent)
			}
		}
	}
	return list, taken
}
