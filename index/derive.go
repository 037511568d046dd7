package index

import (
	"bytes"
	"encoding/binary"
	"slices"
)

// derive fills the columns that follow from the commits and the tips.
func (g *graph) derive(current tips) {
	g.fingerprint = current.fingerprint()
	g.sortIDs()
	for _, id := range current.all {
		if tip := g.find(raw(id)); tip != None { // a tag may be of a tree or a blob
			g.tips.add(uint32(tip))
		}
	}
	g.onDefault = make(column, g.time.len())
	for _, id := range current.defaults {
		g.walk(g.find(raw(id)), func(p Pos) bool {
			unseen := g.onDefault[p] == 0
			g.onDefault[p] = 1
			return unseen
		})
	}
	g.deriveLandings()
}

func (g *graph) sortIDs() {
	// Plain numbers sort several times faster than ids, and few ids start alike.
	starts := make([]uint64, g.time.len())
	for i := range starts {
		starts[i] = uint64(binary.BigEndian.Uint32(g.id(Pos(i))))<<32 | uint64(i)
	}
	slices.Sort(starts)
	for i := range starts {
		alike := i + 1
		for alike < len(starts) && starts[alike]>>32 == starts[i]>>32 {
			alike++
		}
		slices.SortFunc(starts[i:alike], func(a, b uint64) int { return bytes.Compare(g.id(Pos(a)), g.id(Pos(b))) })
		g.byID.add(uint32(starts[i]))
	}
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
