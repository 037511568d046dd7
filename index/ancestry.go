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
	g := h.graph
	set := CommitSet{make([]uint64, g.time.len()/64+1)}
	// A pass in the order of time finds all but those that are dated before their parent, which start another.
	for from := p; from != None; {
		set.bits[from/64] |= 1 << (from % 64)
		for child := from + 1; int(child) < h.Len(); child++ {
			for parent := range g.parentsOf(child).positions {
				if set.Has(parent) {
					set.bits[child/64] |= 1 << (child % 64)
				}
			}
		}
		from = None
		for _, child := range slices.Backward(h.predating()) {
			if !set.Has(child) && slices.ContainsFunc(h.Parents(child), set.Has) {
				set.bits[child/64] |= 1 << (child % 64)
				from = child
			}
		}
	}
	return set
}

// predating lists the commits that come before a parent of theirs, as a wrong clock leaves them.
func (h *History) predating() []Pos {
	h.refs.predatingOnce.Do(func() {
		for child := range Pos(h.Len()) {
			for parent := range h.graph.parentsOf(child).positions {
				if parent > child {
					h.refs.predating = append(h.refs.predating, child)
				}
			}
		}
	})
	return h.refs.predating
}

// walk visits start and its ancestors, going no further where visit returns false.
func (g *graph) walk(start Pos, visit func(Pos) bool) {
	for stack := []Pos{start}; len(stack) > 0; {
		p := stack[len(stack)-1]
		stack = stack[:len(stack)-1]
		if p != None && visit(p) {
			stack = slices.AppendSeq(stack, g.parentsOf(p).positions)
		}
	}
}
