package index

import (
	"bytes"
	"cmp"
	"context"
	"encoding/hex"
	"fmt"
	"math"
	"slices"

	"github.com/git-easylink/git-easylink/internal/git"
	"github.com/git-easylink/git-easylink/internal/text/term"
)

// catchUp returns the graph for the current tips. It reads from git only the commits
// that the old graph lacks, and derives all else afresh, so that the result does
// not depend on the steps by which the repository got here. The twins wait for the new commits' files.
func (h *History) catchUp(ctx context.Context, old *graph, current tips) (*graph, error) {
	d := newDraft(old)
	fresh := slices.DeleteFunc(slices.Clone(current.all), func(id string) bool { return d.row(id) != None })
	if len(fresh) > 0 {
		var known []string
		for tip := range old.tips.positions {
			known = append(known, hex.EncodeToString(old.id(tip)))
		}
		progress := term.NewProgress(h.options.Progress, "Listing commits", -1)
		defer progress.Done()
		for commit, err := range h.repo.Walk(ctx, fresh, known) {
			if err != nil {
				return nil, err
			}
			d.add(commit, h.rewrite(commit.Message))
			progress.Add(1)
		}
	}
	if err := d.linkParents(); err != nil {
		return nil, err
	}
	order := d.reachable(current.all)
	if len(order) == 0 {
		return nil, git.ErrEmpty
	}
	g := d.layOut(order)
	g.deriveRanks()
	g.deriveDropped()
	g.derive(current)
	return g, nil
}

// draft is the rows of an old graph, and then those read since. It has only the columns that come from git.
type draft struct {
	graph
	old       *graph
	added     map[string]Pos
	parentIDs []string // of the added rows, until all are there
}

func newDraft(old *graph) *draft {
	d := &draft{old: old, added: map[string]Pos{}}
	// Clipped, so that adding to a column copies it.
	d.idSize, d.ids, d.time = old.idSize, slices.Clip(old.ids), slices.Clip(old.time)
	d.parentStart, d.parents = slices.Clip(old.parentStart), slices.Clip(old.parents)
	d.identity, d.origin = slices.Clip(old.identity), slices.Clip(old.origin)
	d.sketches, d.terms = slices.Clip(old.sketches), postings{slices.Clip(old.terms.keys), slices.Clip(old.terms.commits)}
	if d.parentStart == nil {
		d.parentStart.add(0)
	}
	return d
}

func raw(id string) []byte {
	decoded, _ := hex.DecodeString(id)
	return decoded
}

func (d *draft) row(id string) Pos {
	if row, ok := d.added[id]; ok {
		return row
	}
	return d.old.find(raw(id))
}

func (d *draft) add(c *git.Commit, message string) {
	// git repeats old commits when a tip that it was told to stop at has been pruned.
	if d.row(c.ID) != None {
		return
	}
	row := Pos(d.time.len())
	d.added[c.ID] = row
	d.idSize, d.ids = len(c.ID)/2, append(d.ids, raw(c.ID)...)
	d.time.add(uint32(min(max(c.Committed, 0), math.MaxUint32)))
	d.parentIDs = append(d.parentIDs, c.Parents...)
	d.parentStart.add(uint32(d.parents.len() + len(d.parentIDs)))
	identity, origin := twinMarks(c, message)
	d.identity.addWide(identity)
	d.origin.addWide(origin)
	terms := termsOf(message)
	d.sketches = append(d.sketches, newSketch(c, message, terms)...)
	for _, term := range terms {
		d.terms.keys.add(term)
		d.terms.commits.add(uint32(row))
	}
}

func (d *draft) linkParents() error {
	for _, id := range d.parentIDs {
		parent := d.row(id)
		if parent == None {
			return fmt.Errorf("git does not show commit %s, which is the parent of another; run git fsck", id)
		}
		d.parents.add(uint32(parent))
	}
	return nil
}

// reachable orders the rows that the tips reach by time.
func (d *draft) reachable(tipIDs []string) (order []Pos) {
	var tips []Pos
	for _, id := range tipIDs {
		tips = append(tips, d.row(id))
	}
	reached := d.ancestry(tips...)
	for row := range Pos(d.time.len()) {
		if reached.Has(row) {
			order = append(order, row)
		}
	}
	slices.SortFunc(order, func(a, b Pos) int {
		if byTime := cmp.Compare(d.time.at(int(a)), d.time.at(int(b))); byTime != 0 {
			return byTime
		}
		return bytes.Compare(d.id(a), d.id(b))
	})
	return d.parentsFirst(order)
}

// parentsFirst settles commits of the same second, as a rebase makes, into the order of their ancestry.
func (d *draft) parentsFirst(order []Pos) []Pos {
	settled, placed := make([]Pos, 0, len(order)), make([]bool, d.time.len())
	var place func(Pos)
	place = func(row Pos) {
		if placed[row] {
			return
		}
		placed[row] = true
		for parent := range d.parentsOf(row).positions {
			if d.time.at(int(parent)) == d.time.at(int(row)) {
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

// layOut copies rows into a new graph.
func (d *draft) layOut(order []Pos) *graph {
	places := slices.Repeat([]Pos{None}, d.time.len())
	for p, row := range order {
		places[row] = Pos(p)
	}
	g := &graph{idSize: d.idSize}
	for i, section := range g.sections() {
		*section = make(column, 0, len(*d.sections()[i]))
	}
	for _, row := range order {
		g.ids = append(g.ids, d.id(row)...)
		g.time.add(d.time.at(int(row)))
		g.parentStart.add(uint32(g.parents.len()))
		for parent := range d.parentsOf(row).positions {
			g.parents.add(uint32(places[parent]))
		}
		g.identity.addWide(d.identity.wide(row))
		g.origin.addWide(d.origin.wide(row))
		g.sketches = append(g.sketches, d.sketch(row)...)
	}
	g.parentStart.add(uint32(g.parents.len()))
	posted := make([]uint64, 0, d.terms.keys.len())
	for i := range d.terms.keys.len() {
		if p := places[d.terms.commits.pos(i)]; p != None {
			posted = append(posted, uint64(d.terms.keys.at(i))<<32|uint64(p))
		}
	}
	g.terms = postingsOf(posted)
	return g
}
