package index

import (
	"bytes"
	"cmp"
	"encoding/binary"
	"slices"
)

// deriveTwins joins each cherry-pick to its origin. A commit with no origin
// here is joined to those with its author, author date and subject.
func (g *graph) deriveTwins() {
	changes := changeSets{graph: g, leader: make([]Pos, g.time.len())}
	for i := range changes.leader {
		changes.leader[i] = Pos(i)
	}
	type copyOf struct {
		identity Pos
		repeat   int32
	}
	byIdentity, byOrigin := map[copyOf]Pos{}, map[uint64]Pos{}
	identities := g.sharedIdentities()
	for i, repeat := range g.repeats(identities) {
		p := Pos(i)
		if origin := g.origin.wide(p); origin != 0 {
			if original := g.startingWith(origin); original != None {
				changes.join(original, p)
				continue
			}
			changes.join(firstWith(byOrigin, origin, p), p)
		}
		if identities[p] != None {
			changes.join(firstWith(byIdentity, copyOf{identities[p], repeat}, p), p)
		}
	}
	nextTwin := slices.Repeat([]Pos{None}, g.time.len())
	for p := Pos(len(nextTwin) - 1); p >= 0; p-- {
		if first := changes.find(p); first != p {
			changes.leader[p], nextTwin[p], nextTwin[first] = first, nextTwin[first], p
		}
	}
	g.change, g.nextTwin = columnOf(changes.leader), columnOf(nextTwin)
}

// firstWith returns the first commit that was offered for a key.
func firstWith[K comparable](firsts map[K]Pos, key K, p Pos) Pos {
	if first, taken := firsts[key]; taken {
		return first
	}
	firsts[key] = p
	return p
}

func (g *graph) startingWith(origin uint64) Pos {
	start := binary.LittleEndian.AppendUint64(nil, origin)
	if at := g.searchID(start); at < g.byID.len() && bytes.HasPrefix(g.id(g.byID.pos(at)), start) {
		return g.byID.pos(at)
	}
	return None
}

// sharedIdentities gives each commit the first with its identity, or None if it shares that with no other.
func (g *graph) sharedIdentities() []Pos {
	shared := slices.Repeat([]Pos{None}, g.time.len())
	firsts := make(map[uint64]Pos, len(shared))
	for p := range Pos(len(shared)) {
		if identity := g.identity.wide(p); identity != 0 {
			if first := firstWith(firsts, identity, p); first != p {
				shared[first], shared[p] = first, first
			}
		}
	}
	return shared
}

// repeats counts, for each commit, those with its identity among its first parents, theirs and so on.
// A script that commits twice in a second, a split commit and a change that is applied again all repeat
// an identity on one line. Those are not copies of each other, and a rebase keeps their counts.
func (g *graph) repeats(identities []Pos) []int32 {
	firstChild := slices.Repeat([]Pos{None}, len(identities))
	sibling := slices.Clone(firstChild)
	var stack []Pos
	for p := range Pos(len(identities)) {
		if parent := g.firstParent(p); parent != None {
			sibling[p], firstChild[parent] = firstChild[parent], p
		} else {
			stack = append(stack, p)
		}
	}
	repeats, onLine := make([]int32, len(identities)), make([]int32, len(identities))
	for len(stack) > 0 {
		p := stack[len(stack)-1]
		stack = stack[:len(stack)-1]
		if p < 0 { // all that descends from ^p is done
			onLine[identities[^p]]--
			continue
		}
		if identity := identities[p]; identity != None {
			repeats[p] = onLine[identity]
			onLine[identity]++
			stack = append(stack, ^p)
		}
		for child := firstChild[p]; child != None; child = sibling[child] {
			stack = append(stack, child)
		}
	}
	return repeats
}

// changeSets are disjoint sets of twins, each led by the one that stands for the change.
type changeSets struct {
	graph  *graph
	leader []Pos
}

func (c changeSets) find(p Pos) Pos {
	for c.leader[p] != p {
		c.leader[p] = c.leader[c.leader[p]]
		p = c.leader[p]
	}
	return p
}

func (c changeSets) join(a, b Pos) {
	a, b = c.find(a), c.find(b)
	if cmp.Or(cmp.Compare(c.graph.onDefault[b], c.graph.onDefault[a]), cmp.Compare(a, b)) > 0 {
		a, b = b, a
	}
	c.leader[b] = a
}
