package index

import (
	"cmp"
	"slices"
)

// derive fills the columns that follow from the commits and the tips.
func (g *graph) derive(current tips) {
	g.deriveRanks()
	g.deriveDropped()
	g.fingerprint = current.fingerprint()
	for _, id := range current.all {
		if tip := g.find(raw(id)); tip != None { // a tag may be of a tree or a blob
			g.tips.add(uint32(tip))
		}
	}
	g.onDefault = make(column, g.time.len())
	for _, id := range current.defaults {
		if tip := g.find(raw(id)); tip != None {
			g.onDefault[tip] = 1
		}
	}
	for rank := g.byRank.len() - 1; rank >= 0; rank-- {
		if p := g.byRank.pos(rank); g.onDefault[p] != 0 {
			for parent := range g.parentsOf(p).positions {
				g.onDefault[parent] = 1
			}
		}
	}
	g.deriveLandings()
	g.deriveBranches()
}

// deriveLandings follows each tip's first parents. What a merge on that line
// adds is landed by it, and the same goes for merges on the added line.
func (g *graph) deriveLandings() {
	landedBy := slices.Repeat([]Pos{None}, g.time.len())
	seen := make([]bool, len(landedBy))
	var follow func(p, by Pos)
	follow = func(p, by Pos) {
		var merges []Pos
		for ; p != None && !seen[p]; p = g.firstParent(p) {
			seen[p], landedBy[p] = true, by
			if g.parentsOf(p).len() > 1 {
				merges = append(merges, p)
			}
		}
		for _, merge := range slices.Backward(merges) {
			for side := range g.parentsOf(merge)[4:].positions {
				follow(side, merge)
			}
		}
	}
	for i := range g.tips.len() {
		follow(g.tips.pos(i), None)
	}
	g.landedBy = columnOf(landedBy)
}

func (g *graph) deriveRanks() {
	ranks := slices.Repeat([]Pos{None}, g.time.len())
	g.byRank = make(column, 0, len(g.time))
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
					ranks[top] = Pos(g.byRank.len())
					g.byRank.add(uint32(top))
				}
			}
		}
	}
	g.ranks = columnOf(ranks)
}

// deriveBranches divides the history among its tips, so that a question of ancestry need not walk the years between
// two commits. A branch is a tip's first parents, as far as no earlier tip has them, and what their merges landed.
// So no commit has an ancestor on a later branch. They are numbered from 1.
func (g *graph) deriveBranches() {
	g.landing, g.branch = make(column, len(g.time)), make(column, len(g.time))
	number := uint32(0)
	for tip := range g.tips.positions {
		for p := tip; p != None && g.branchOf(p) == 0 && g.landedBy.pos(int(p)) == None; p = g.firstParent(p) {
			if p == tip {
				number++
			}
			g.branch.set(int(p), number)
		}
	}
	for rank := g.byRank.len() - 1; rank >= 0; rank-- { // a merge comes before what it landed
		p := g.byRank.pos(rank)
		g.landing.set(int(p), uint32(p))
		if merge := g.landedBy.pos(int(p)); merge != None {
			g.landing.set(int(p), uint32(g.landingOf(merge)))
			g.branch.set(int(p), g.branchOf(merge))
		}
	}
	var exits []Pos
	for p := range Pos(g.time.len()) {
		for parent := range g.parentsOf(p).positions {
			if g.branchOf(parent) != g.branchOf(p) {
				exits = append(exits, p)
				break
			}
		}
	}
	slices.SortFunc(exits, func(a, b Pos) int {
		return cmp.Or(cmp.Compare(g.branchOf(a), g.branchOf(b)), g.rank(g.landingOf(a))-g.rank(g.landingOf(b)), cmp.Compare(a, b))
	})
	for _, p := range exits {
		g.exits.add(post(g.branchOf(p), p))
	}
}

func (g *graph) branchOf(p Pos) uint32 { return g.branch.at(int(p)) }
func (g *graph) landingOf(p Pos) Pos   { return g.landing.pos(int(p)) }
