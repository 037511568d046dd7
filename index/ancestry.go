package index

// CommitSet is a set of one History's commits. The zero value is empty.
type CommitSet struct{ has func(Pos) bool }

// Has reports whether p is in the set. None never is.
func (s CommitSet) Has(p Pos) bool { return p >= 0 && s.has != nil && s.has(p) }

// bitSet has a bit for each commit.
type bitSet []uint64

func newBitSet(commits int) bitSet { return make(bitSet, commits/64+1) }

func (s bitSet) has(p Pos) bool { return s[uint32(p)/64]>>(uint32(p)%64)&1 != 0 }
func (s bitSet) add(p Pos)      { s[uint32(p)/64] |= 1 << (uint32(p) % 64) }

// Ancestry returns the tips and every commit that they descend from. A tip may be None.
func (h *History) Ancestry(tips ...Pos) CommitSet {
	reached := h.graph.reachOf(tips)
	return CommitSet{func(p Pos) bool { return reached.firstTip(p) < len(tips) }}
}

// Descendants returns a commit and every commit that descends from it.
func (h *History) Descendants(p Pos) CommitSet {
	g, set := h.graph, newBitSet(h.Len())
	set.add(p)
	for child := range g.byRank[4*g.rank(p):].positions {
		for parent := range g.parentsOf(child).positions {
			if set.has(parent) {
				set.add(child)
			}
		}
	}
	return CommitSet{set.has}
}

// IsAncestor reports whether p is tip or one of its ancestors.
func (h *History) IsAncestor(p, tip Pos) bool {
	if p == None || tip == None || h.Order(tip, p) < 0 {
		return false
	}
	g, own := h.graph, h.graph.branchOf(p)
	seen, taken := map[Pos]bool{}, map[uint32]int{} // taken counts each branch's exits
	for stack := []Pos{tip}; len(stack) > 0; {
		at := stack[len(stack)-1]
		if stack = stack[:len(stack)-1]; h.Order(at, p) < 0 || g.branchOf(at) < own || seen[at] {
			continue
		}
		seen[at] = true
		switch branch, landed := g.branchOf(at), g.landingOf(at) != at; {
		case at == p, !landed && branch == own && h.Order(g.landingOf(p), at) <= 0:
			return true
		case landed:
			stack = g.appendParents(stack, at)
		case branch > own:
			stack, taken[branch] = g.appendExits(stack, at, taken[branch])
		}
	}
	return false
}

// Order compares commits so that ancestors come first, and otherwise the older.
func (h *History) Order(a, b Pos) int { return h.graph.rank(a) - h.graph.rank(b) }

// rank is a commit's place in an order that has parents first, and otherwise goes by time. A Pos trusts the clocks.
func (g *graph) rank(p Pos) int { return int(g.ranks.at(int(p))) }
