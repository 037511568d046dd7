package index

import (
	"bytes"
	"cmp"
	"encoding/hex"
	"math/bits"
	"slices"

	"github.com/git-easylink/git-easylink/internal/text/cite"
)

// deriveTwins joins each cherry-pick to its origin. A commit with no origin here is joined to those with its author,
// author date and subject, its review id, or the very same change to the very same files.
func (g *graph) deriveTwins() {
	changes := g.newChangeSets()
	picked, byOrigin := make([]bool, g.time.len()), map[uint64]Pos{}
	for p := range Pos(len(picked)) {
		origin := g.origin.wide(p)
		if origin == 0 || g.sketch(p).has(severalPicks) && !g.isPickOfPick(p) {
			continue
		}
		if original := g.find(g.origin[8*p:][:8]); original != None {
			picked[p] = true
			changes.join(original, p)
		} else {
			changes.join(firstWith(byOrigin, origin, p), p)
		}
	}
	lines := g.firstParentTree()
	always := func(sketch, sketch) bool { return true }
	changes.joinEqual(lines, picked, g.identity.wide, sketch.mayBeCopy)
	changes.joinEqual(lines, picked, func(p Pos) uint64 { return g.sketch(p).wide(reviewAt) }, always)
	changes.joinEqual(lines, picked, func(p Pos) uint64 { return g.sketch(p).wide(effectAt) }, always)
	changes.store()
}

// keepTwins takes an earlier graph's sets of twins over. Which twin stands for a set may have changed.
func (g *graph) keepTwins(old *graph, m moves) {
	changes := g.newChangeSets()
	for p := range Pos(old.change.len()) {
		if change := old.change.pos(int(p)); change != p {
			changes.join(m.place(change), m.place(p))
		}
	}
	changes.store()
}

// mayHaveTwin reports whether any rule of deriveTwins could apply to a commit.
func (g *graph) mayHaveTwin(p Pos) bool {
	own := g.sketch(p)
	for _, key := range own.likenesses() {
		for q := range g.likenesses.of(key).positions {
			equal := func(a, b uint64) bool { return q != p && a != 0 && a == b }
			if other := g.sketch(q); equal(g.identity.wide(p), g.identity.wide(q)) ||
				equal(own.wide(reviewAt), other.wide(reviewAt)) || equal(own.wide(effectAt), other.wide(effectAt)) {
				return true
			}
		}
	}
	return g.origin.wide(p) != 0 || bytes.Contains(g.origin, g.id(p)[:8])
}

// firstWith returns the first commit that was offered for a key.
func firstWith[K comparable](firsts map[K]Pos, key K, p Pos) Pos {
	if first, taken := firsts[key]; taken {
		return first
	}
	firsts[key] = p
	return p
}

// isPickOfPick tells a commit with several trailers, each from one more branch, from a squash of several picks.
func (g *graph) isPickOfPick(p Pos) bool {
	origin := hex.EncodeToString(g.origin[8*p : 8*p+8])
	return slices.ContainsFunc(g.posted(nameTerm(copies, cite.Name{ID: origin})), func(between Pos) bool {
		return slices.Contains(g.posted(nameTerm(copies, cite.Name{ID: hex.EncodeToString(g.id(between))})), p)
	})
}

// joinEqual joins the commits that have the same hash, other than zero, and agree. It passes over those that are picked.
func (c changeSets) joinEqual(lines tree, picked []bool, hash func(Pos) uint64, agree func(a, b sketch) bool) {
	const mostUnlike = 8 // commits with one hash that are told apart
	type copyOf struct {
		first  Pos
		repeat int32
	}
	g, unlike := c.graph, map[copyOf][]Pos{}
	firsts := g.firstsByHash(hash)
	for i, repeat := range lines.repeats(firsts) {
		p, key := Pos(i), copyOf{firsts[i], repeat}
		if key.first == None || picked[p] {
			continue
		}
		if at := slices.IndexFunc(unlike[key], func(q Pos) bool { return agree(g.sketch(p), g.sketch(q)) }); at >= 0 {
			c.join(unlike[key][at], p)
		} else if len(unlike[key]) < mostUnlike {
			unlike[key] = append(unlike[key], p)
		}
	}
}

// firstsByHash gives each commit the first with its hash, or None if it shares that with no other.
func (g *graph) firstsByHash(hash func(Pos) uint64) []Pos {
	shared := slices.Repeat([]Pos{None}, g.time.len())
	// Open addressing, as a map of the whole history is several times slower.
	shift := bits.LeadingZeros64(uint64(2 * len(shared)))
	slots := slices.Repeat([]Pos{None}, 1<<(64-shift))
	for p := range Pos(len(shared)) {
		sum := hash(p)
		if sum == 0 {
			continue
		}
		at := int(sum * 0x9e3779b97f4a7c15 >> shift)
		for slots[at] != None && hash(slots[at]) != sum {
			at = (at + 1) % len(slots)
		}
		if first := slots[at]; first != None {
			shared[first], shared[p] = first, first
		} else {
			slots[at] = p
		}
	}
	return shared
}

// tree is the commits as their first parents join them.
type tree struct{ roots, firstChild, sibling []Pos }

func (g *graph) firstParentTree() (t tree) {
	t.firstChild = slices.Repeat([]Pos{None}, g.time.len())
	t.sibling = slices.Clone(t.firstChild)
	for p := range Pos(g.time.len()) {
		if parent := g.firstParent(p); parent != None {
			t.sibling[p], t.firstChild[parent] = t.firstChild[parent], p
		} else {
			t.roots = append(t.roots, p)
		}
	}
	return t
}

// repeats counts, for each commit, those with its identity among its first parents, theirs and so on.
// A script that commits twice in a second, a split commit and a change that is applied again all repeat
// an identity on one line. Those are not copies of each other, and a rebase keeps their counts.
func (t tree) repeats(identities []Pos) []int32 {
	stack := slices.Clone(t.roots)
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
		for child := t.firstChild[p]; child != None; child = t.sibling[child] {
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

func (g *graph) newChangeSets() changeSets {
	c := changeSets{g, make([]Pos, g.time.len())}
	for i := range c.leader {
		c.leader[i] = Pos(i)
	}
	return c
}

func (c changeSets) store() {
	nextTwin := slices.Repeat([]Pos{None}, len(c.leader))
	for p := Pos(len(nextTwin) - 1); p >= 0; p-- {
		if first := c.find(p); first != p {
			c.leader[p], nextTwin[p], nextTwin[first] = first, nextTwin[first], p
		}
	}
	c.graph.change, c.graph.nextTwin = columnOf(c.leader), columnOf(nextTwin)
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
