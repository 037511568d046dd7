package index

import (
	"bytes"
	"cmp"
	"encoding/binary"
	"encoding/hex"
	"fmt"
	"math"
	"slices"
	"sort"

	"github.com/git-easylink/git-easylink/internal/git"
	"github.com/git-easylink/git-easylink/internal/text/cite"
)

// draft is the rows of an old graph, and then those read since.
type draft struct {
	old       *graph
	added     graph // only the columns that come from git; its parents are rows of the draft
	rows      map[string]Pos
	parentIDs []string // of the added rows, until all are there
	terms     []posting

	mayJoinTwins bool // the added commits are many, or one says that it copies another

	moves // set by layOut
}

// fewCommits are worth asking one by one whether they have a twin.
const fewCommits = 20

// moves says where the rows of a draft are in the new graph. New commits are nearly always the latest, so most rows stay.
type moves struct {
	unmoved Pos   // the rows below keep their places
	places  []Pos // of the others; None for a commit that is gone
}

func (m moves) place(row Pos) Pos {
	if row < m.unmoved {
		return row
	}
	return m.places[row-m.unmoved]
}

func newDraft(old *graph) *draft {
	d := &draft{old: old, rows: map[string]Pos{}}
	d.added.idSize = old.idSize
	d.added.parentStart.add(0)
	return d
}

func raw(id string) []byte {
	decoded, _ := hex.DecodeString(id)
	return decoded
}

func (d *draft) firstAdded() Pos { return Pos(d.old.time.len()) }
func (d *draft) end() Pos        { return d.firstAdded() + Pos(d.added.time.len()) }

// at returns the graph that holds a row, and the row's place there.
func (d *draft) at(row Pos) (*graph, Pos) {
	if row < d.firstAdded() {
		return d.old, row
	}
	return &d.added, row - d.firstAdded()
}

func (d *draft) time(row Pos) uint32 {
	g, p := d.at(row)
	return g.time.at(int(p))
}

func (d *draft) row(id string) Pos {
	if row, ok := d.rows[id]; ok {
		return row
	}
	return d.old.find(raw(id))
}

func (d *draft) add(c *git.Commit, message string) {
	// git repeats old commits when a tip that it was told to stop at has been pruned.
	if d.row(c.ID) != None {
		return
	}
	g, row := &d.added, d.end()
	d.rows[c.ID] = row
	g.idSize, g.ids = len(c.ID)/2, append(g.ids, raw(c.ID)...)
	g.time.add(uint32(min(max(c.Committed, 0), math.MaxUint32)))
	d.parentIDs = append(d.parentIDs, c.Parents...)
	g.parentStart.add(uint32(len(d.parentIDs)))
	identity, origin := twinMarks(c, message)
	g.identity.addWide(identity)
	g.origin.addWide(origin)
	terms := termsOf(message)
	g.sketches = append(g.sketches, newSketch(c, message, terms)...)
	for _, term := range terms {
		d.terms = append(d.terms, post(term, row))
	}
	d.mayJoinTwins = d.mayJoinTwins || len(d.rows) > fewCommits || len(cite.Copied(message)) > 0
}

func (d *draft) linkParents() error {
	for _, id := range d.parentIDs {
		parent := d.row(id)
		if parent == None {
			return fmt.Errorf("git does not show commit %s, which is the parent of another; run git fsck", id)
		}
		d.added.parents.add(uint32(parent))
	}
	return nil
}

func (d *draft) reachable(tipIDs []string) bitSet {
	reached := newBitSet(int(d.end()))
	var stack []Pos
	for _, id := range tipIDs {
		stack = append(stack, d.row(id))
	}
	for len(stack) > 0 {
		row := stack[len(stack)-1]
		if stack = stack[:len(stack)-1]; row != None && !reached.has(row) {
			reached.add(row)
			g, p := d.at(row)
			stack = g.appendParents(stack, p)
		}
	}
	return reached
}

// order counts the old rows that are earlier than all that came or went, and orders the other reached rows by time.
func (d *draft) order(reached bitSet) (unmoved Pos, rest []Pos) {
	earliest := int64(math.MaxInt64)
	for row := range d.end() {
		if row >= d.firstAdded() || !reached.has(row) {
			earliest = min(earliest, int64(d.time(row)))
		}
	}
	unmoved = Pos(sort.Search(d.old.time.len(), func(row int) bool { return int64(d.old.time.at(row)) >= earliest }))
	for row := unmoved; row < d.end(); row++ {
		if reached.has(row) {
			rest = append(rest, row)
		}
	}
	slices.SortFunc(rest, func(a, b Pos) int {
		ofA, p := d.at(a)
		ofB, q := d.at(b)
		if byTime := cmp.Compare(ofA.time.at(int(p)), ofB.time.at(int(q))); byTime != 0 {
			return byTime
		}
		return bytes.Compare(ofA.id(p), ofB.id(q))
	})
	return unmoved, d.parentsFirst(rest)
}

// parentsFirst settles commits of the same second, as a rebase makes, into the order of their ancestry.
func (d *draft) parentsFirst(order []Pos) []Pos {
	settled, placed := make([]Pos, 0, len(order)), newBitSet(int(d.end()))
	var place func(Pos)
	place = func(row Pos) {
		if placed.has(row) {
			return
		}
		placed.add(row)
		g, p := d.at(row)
		for parent := range g.parentsOf(p).positions {
			if d.time(parent) == d.time(row) {
				place(parent)
			}
		}
		settled = append(settled, row)
	}
	for _, row := range order {
		place(row)
	}
	return settled
}

// layOut moves the rows that some tips reach into a new graph. Afterwards the draft only tells what has moved.
func (d *draft) layOut(tipIDs []string) *graph {
	unmoved, rest := d.order(d.reachable(tipIDs))
	d.moves = moves{unmoved, slices.Repeat([]Pos{None}, int(d.end()-unmoved))}
	for i, row := range rest {
		d.places[row-unmoved] = unmoved + Pos(i)
	}
	g := &graph{idSize: d.added.idSize}
	copyRows := func(to *column, old, added column, width int) {
		*to = append(make(column, 0, len(old)+len(added)), old[:width*int(unmoved)]...)
		for _, row := range rest {
			from, p := old, row
			if row >= d.firstAdded() {
				from, p = added, row-d.firstAdded()
			}
			*to = append(*to, from[width*int(p):][:width]...)
		}
	}
	copyRows(&g.ids, d.old.ids, d.added.ids, g.idSize)
	copyRows(&g.time, d.old.time, d.added.time, 4)
	copyRows(&g.identity, d.old.identity, d.added.identity, 8)
	copyRows(&g.origin, d.old.origin, d.added.origin, 8)
	copyRows(&g.sketches, d.old.sketches, d.added.sketches, sketchSize)

	g.parentStart, g.parents = make(column, 0, len(g.time)+4), make(column, 0, len(d.old.parents)+len(d.added.parents))
	copyParents := func(row Pos) {
		g.parentStart.add(uint32(g.parents.len()))
		from, p := d.at(row)
		for parent := range from.parentsOf(p).positions {
			g.parents.add(uint32(d.place(parent)))
		}
	}
	for row := range unmoved {
		copyParents(row)
	}
	for _, row := range rest {
		copyParents(row)
	}
	g.parentStart.add(uint32(g.parents.len()))

	var terms, ids []posting
	for _, term := range d.terms {
		if p := d.place(Pos(term)); p != None {
			terms = append(terms, post(uint32(term>>32), p))
		}
	}
	for _, p := range d.newCommits() {
		ids = append(ids, post(binary.BigEndian.Uint32(g.id(p)), p))
	}
	g.terms, g.byID = d.old.terms.updated(d.moves, terms), d.old.byID.updated(d.moves, ids)
	d.added, d.rows, d.parentIDs, d.terms = graph{}, nil, nil, nil // in a first build they outweigh the graph
	return g
}

// newCommits lists the places of the added rows.
func (d *draft) newCommits() []Pos {
	return slices.DeleteFunc(slices.Clone(d.places[d.firstAdded()-d.unmoved:]), func(p Pos) bool { return p == None })
}

// onlyAdds reports that every old commit is still there, in the same order.
func (d *draft) onlyAdds() bool {
	old := d.places[:d.firstAdded()-d.unmoved]
	return slices.IsSorted(old) && !slices.Contains(old, None)
}
