package index

import "slices"

// CommitSet is a set of one History's commits. The zero value is empty.
type CommitSet struct{ bits []uint64 }

// Has reports whether p is in the set. None never is.
func (s CommitSet) Has(p Pos) bool {
	return p >= 0 && int(p/64) < len(s.bits) && s.bits[p/64]&(1<<(p%64)) != 0
}

// Ancestry returns the tips and every commit that they descend from. A tip may be None.
func (h *History) Ancestry(tips ...Pos) CommitSet { return h.graph.ancestry(tips...) }

func (g *graph) ancestry(tips ...Pos) CommitSet {
	set := CommitSet{make([]uint64, g.time.len()/64+1)}
	for _, tip := range tips {
		g.walk(tip, func(p Pos) bool {
			unseen := !set.Has(p)
			set.bits[p/64] |= 1 << (p % 64)
			return unseen
		})
	}
	return set
}

// Descendants returns a commit and every commit that descends from it.
func (h *History) Descendants(p Pos) CommitSet {
	set := CommitSet{make([]uint64, h.Len()/64+1)}
	set.bits[p/64] |= 1 << (p % 64)
	edges := h.edges()
	from, _ := slices.BinarySearchFunc(edges, p, func(e edge, p Pos) int { return h.Order(e.child, p) })
	for _, e := range edges[from:] {
		set.bits[uint32(e.child)/64] |= set.bits[uint32(e.parent)/64] >> (uint32(e.parent) % 64) & 1 << (uint32(e.child) % 64)
	}
	return set
}

type edge struct{ child, parent Pos }

// edges lists each commit with each of its parents, ancestors first, so that one pass reaches all descendants.
func (h *History) edges() []edge {
	h.refs.edgesOnce.Do(func() {
		g, byRank := h.graph, make([]Pos, h.Len())
		for p := range Pos(len(byRank)) {
			byRank[g.rank(p)] = p
		}
		h.refs.edges = make([]edge, 0, g.parents.len())
		for _, child := range byRank {
			for parents, i := g.parentsOf(child), 0; i < parents.len(); i++ {
				if parent := parents.pos(i); parent != None {
					h.refs.edges = append(h.refs.edges, edge{child, parent})
				}
			}
		}
	})
	return h.refs.edges
}

// walk visits start and its ancestors, going no further where visit returns false.
func (g *graph) walk(start Pos, visit func(Pos) bool) {
	for stack := []Pos{start}; len(stack) > 0; {
		p := stack[len(stack)-1]
		stack = stack[:len(stack)-1]
		if p != None && visit(p) {
			stack = g.appendParents(stack, p)
		}
	}
}

// Order compares commits so that ancestors come first, and otherwise the older.
func (h *History) Order(a, b Pos) int { return h.graph.rank(a) - h.graph.rank(b) }

// rank is a commit's place in an order that has parents first, and otherwise goes by time. A Pos trusts the clocks.
func (g *graph) rank(p Pos) int { return int(g.ranks.at(int(p))) }

func (g *graph) deriveRanks() {
	ranks, next := slices.Repeat([]Pos{None}, g.time.len()), Pos(0)
	var stack []Pos
	for p := range Pos(len(ranks)) {
		for stack = append(stack, p); len(stack) > 0; {
			top, waiting := stack[len(stack)-1], len(stack)
			for parent := range g.parentsOf(top).positions {
				if ranks[parent] == None {
					stack = append(stack, parent)
				}
			}
			if len(stack) == waiting {
				if stack = stack[:waiting-1]; ranks[top] == None {
					ranks[top], next = next, next+1
				}
			}
		}
	}
	g.ranks = columnOf(ranks)
}
