package index

import "slices"

// branches divides a history among its tips, so that a question of ancestry need not walk the years between two commits.
// A branch is a tip's first parents, as far as no earlier tip has them, and what their merges landed. So
// no commit has an ancestor on a later branch.
type branches struct {
	number []int32          // from 1, for the first parents; 0 for what was landed
	exits  map[int32][]edge // to earlier branches, each from the first parent that landed its child; ancestors first
}

func (h *History) branches() *branches {
	h.refs.dividedOnce.Do(func() {
		g, b := h.graph, &h.refs.divided
		b.number, b.exits = make([]int32, h.Len()), map[int32][]edge{}
		for i := range g.tips.len() {
			for p := g.tips.pos(i); p != None && b.number[p] == 0 && h.LandedBy(p) == None; p = g.firstParent(p) {
				b.number[p] = int32(i + 1)
			}
		}
		for p := range Pos(h.Len()) {
			if b.number[p] == 1 {
				continue
			}
			landing := h.landing(p)
			for own, parents, i := b.number[landing], g.parentsOf(p), 0; own > 1 && i < parents.len(); i++ {
				if parent := parents.pos(i); parent != None && b.number[h.landing(parent)] != own {
					b.exits[own] = append(b.exits[own], edge{landing, parent})
				}
			}
		}
		for _, exits := range b.exits {
			slices.SortFunc(exits, func(a, b edge) int { return h.Order(a.child, b.child) })
		}
	})
	return &h.refs.divided
}

// landing is the outermost merge that brought p in, or else p.
func (h *History) landing(p Pos) Pos {
	for h.LandedBy(p) != None {
		p = h.LandedBy(p)
	}
	return p
}

// IsAncestor reports whether p is tip or one of its ancestors.
func (h *History) IsAncestor(p, tip Pos) bool {
	if p == None || tip == None || h.Order(tip, p) < 0 {
		return false
	}
	b, landing := h.branches(), h.landing(p)
	seen, taken := map[Pos]bool{}, map[int32]int{} // taken counts each branch's exits
	for stack := []Pos{tip}; len(stack) > 0; {
		at := stack[len(stack)-1]
		if stack = stack[:len(stack)-1]; at == None || h.Order(at, p) < 0 || seen[at] {
			continue
		}
		seen[at] = true
		switch branch := b.number[at]; {
		case at == p, branch == b.number[landing] && h.Order(landing, at) <= 0:
			return true
		case branch == 0:
			stack = h.graph.appendParents(stack, at)
		case branch > b.number[landing]:
			for exits := b.exits[branch]; taken[branch] < len(exits) && h.Order(exits[taken[branch]].child, at) <= 0; taken[branch]++ {
				stack = append(stack, exits[taken[branch]].parent)
			}
		}
	}
	return false
}
