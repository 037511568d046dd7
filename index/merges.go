package index

import (
	"cmp"
	"slices"
)

// DroppedBy lists the merges that bring p into their history and have the very files of a parent that lacks p,
// as git merge -s ours makes them. Unless that parent has p's change in some other way, they leave it out.
func (h *History) DroppedBy(p Pos) []Pos { return h.graph.dropped.get(uint32(p)) }

func (g *graph) deriveDropped() {
	var rows []posting
	marks := make([]byte, g.time.len())
	for merge := range Pos(g.time.len()) {
		if g.parentsOf(merge).len() < 2 {
			continue
		}
		parents := slices.Collect(g.parentsOf(merge).positions)
		kept := slices.IndexFunc(parents, func(p Pos) bool { return g.haveSameFiles(p, merge) })
		if kept < 0 {
			continue
		}
		for _, p := range g.onlyIn(parents, parents[kept], marks) {
			// An empty commit has nothing to leave out.
			if parent := g.firstParent(p); g.parentsOf(p).len() < 2 && (parent == None || !g.haveSameFiles(p, parent)) {
				rows = append(rows, post(uint32(p), merge))
			}
		}
	}
	g.dropped = postingsOf(rows)
}

func (g *graph) haveSameFiles(a, b Pos) bool {
	return g.sketch(a).narrow(treeAt) == g.sketch(b).narrow(treeAt)
}

// onlyIn lists the commits that tips reach and base does not, in time that grows with the distance to where they fork.
// marks is all zero before and after.
func (g *graph) onlyIn(tips []Pos, base Pos, marks []byte) (commits []Pos) {
	const fromTip, fromBase = 1, 2
	var queue, marked []Pos // queue is in the order of ancestry
	open := 0               // those in the queue that base is not known to reach
	reach := func(p Pos, from byte) {
		if marks[p] == 0 {
			at, _ := slices.BinarySearchFunc(queue, p, func(a, b Pos) int { return cmp.Compare(g.rank(a), g.rank(b)) })
			queue, marked, marks[p] = slices.Insert(queue, at, p), append(marked, p), fromTip
			open++
		}
		if marks[p] == fromTip && from == fromBase {
			marks[p] = fromBase
			open--
		}
	}
	reach(base, fromBase)
	for _, tip := range tips {
		reach(tip, fromTip)
	}
	for open > 0 {
		p := queue[len(queue)-1]
		if queue = queue[:len(queue)-1]; marks[p] == fromTip {
			commits = append(commits, p)
			open--
		}
		for parent := range g.parentsOf(p).positions {
			reach(parent, marks[p])
		}
	}
	for _, p := range marked {
		marks[p] = 0
	}
	return commits
}
