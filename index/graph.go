package index

import (
	"bytes"
	"slices"
	"sort"

	"github.com/git-easylink/git-easylink/internal/storage/disk"
)

const graphFile = "graph"

var graphFormat = disk.Format{Name: "graph", Version: 2, Cache: true}

// graph is what concerns the whole history, a row a commit. Messages and paths are in the months.
type graph struct {
	fingerprint column // of the tips that it was built from
	tips        column

	// Read from git.
	ids         column // raw ids, end to end
	time        column
	parentStart column // into parents; one row more than there are commits
	parents     column
	identity    column // 8 bytes a commit: a hash of author, author date and subject
	origin      column // 8 bytes a commit: how the id that it was first picked from starts, or zero
	sketches    column
	terms       postings // the numbers that messages cite, and what they say of other commits

	// Derived from the above and the tips.
	byID      column
	ranks     column
	landedBy  column
	dropped   postings // a commit to the merges that may leave it out
	change    column
	nextTwin  column
	onDefault column // a byte a commit

	idSize int
}

func (g *graph) sections() []*column {
	return []*column{&g.fingerprint, &g.tips, &g.ids, &g.time, &g.parentStart, &g.parents, &g.identity, &g.origin,
		&g.sketches, &g.terms.keys, &g.terms.commits,
		&g.byID, &g.ranks, &g.landedBy, &g.dropped.keys, &g.dropped.commits, &g.change, &g.nextTwin, &g.onDefault}
}

func (g *graph) encode() []byte { return joinSections(g.sections()...) }

// decodeGraph returns an empty graph for anything but a graph.
func decodeGraph(payload []byte) *graph {
	g := &graph{}
	if !splitSections(payload, g.sections()...) || g.time.len() == 0 {
		return &graph{}
	}
	g.idSize = len(g.ids) / g.time.len()
	return g
}

func (g *graph) id(p Pos) []byte { return g.idsOf(p, p+1) }

func (g *graph) idsOf(start, end Pos) []byte { return g.ids[int(start)*g.idSize : int(end)*g.idSize] }

// searchID returns the first row of byID whose id is not below id.
func (g *graph) searchID(id []byte) int {
	return sort.Search(g.byID.len(), func(i int) bool { return bytes.Compare(g.id(g.byID.pos(i)), id) >= 0 })
}

// find returns the commit with a raw id, or None.
func (g *graph) find(id []byte) Pos {
	if at := g.searchID(id); at < g.byID.len() && bytes.Equal(g.id(g.byID.pos(at)), id) {
		return g.byID.pos(at)
	}
	return None
}

func (g *graph) parentsOf(p Pos) column {
	return g.parents[4*g.parentStart.at(int(p)) : 4*g.parentStart.at(int(p)+1)]
}

func (g *graph) appendParents(list []Pos, p Pos) []Pos {
	for parents, i := g.parentsOf(p), 0; i < parents.len(); i++ {
		list = append(list, parents.pos(i))
	}
	return list
}

func (g *graph) firstParent(p Pos) Pos {
	if parents := g.parentsOf(p); parents.len() > 0 {
		return parents.pos(0)
	}
	return None
}

func (g *graph) posted(term uint32) []Pos { return g.terms.get(term) }

// postings map numbers to commits, a row a pair, in order.
type postings struct{ keys, commits column }

// postingsOf takes pairs with the key in the upper half.
func postingsOf(pairs []uint64) postings {
	slices.Sort(pairs)
	p := postings{make(column, 0, 4*len(pairs)), make(column, 0, 4*len(pairs))}
	for _, pair := range pairs {
		p.keys.add(uint32(pair >> 32))
		p.commits.add(uint32(pair))
	}
	return p
}

func (p postings) get(key uint32) (commits []Pos) {
	at := sort.Search(p.keys.len(), func(i int) bool { return p.keys.at(i) >= key })
	for ; at < p.keys.len() && p.keys.at(at) == key; at++ {
		commits = append(commits, p.commits.pos(at))
	}
	return commits
}
