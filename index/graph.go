package index

import (
	"bytes"
	"encoding/binary"
	"sync"

	"github.com/git-easylink/git-easylink/internal/storage/disk"
)

const graphFile = "graph"

var graphFormat = disk.Format{Name: "graph", Version: 4, Cache: true}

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
	byID        postings // by the first four bytes
	likenesses  postings // by the hashes of sketch.likenesses, and by fileNameKey for each file that is added or deleted

	// Derived from the above and the tips.
	ranks     column
	byRank    column
	landedBy  column
	landing   column   // the outermost merge that brought a commit in, or else the commit
	branch    column   // that of its landing; see deriveBranches
	exits     postings // a branch to its commits that have a parent on an earlier one, in the order of their landings
	dropped   postings // a commit to the merges that may leave it out
	change    column
	nextTwin  column
	onDefault column // a byte a commit

	idSize int

	mu        sync.Mutex
	fileNames []posting // of new commits, until they join the likenesses
}

func (g *graph) sections() []*column {
	return []*column{&g.fingerprint, &g.tips, &g.ids, &g.time, &g.parentStart, &g.parents, &g.identity, &g.origin,
		&g.sketches, &g.terms.keys, &g.terms.commits, &g.byID.keys, &g.byID.commits, &g.likenesses.keys, &g.likenesses.commits,
		&g.ranks, &g.byRank, &g.landedBy, &g.landing, &g.branch, &g.exits.keys, &g.exits.commits,
		&g.dropped.keys, &g.dropped.commits, &g.change, &g.nextTwin, &g.onDefault}
}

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

// find returns the commit whose raw id starts with these four bytes or more, or None.
func (g *graph) find(start []byte) Pos {
	if len(start) < 4 {
		return None
	}
	for p := range g.byID.of(binary.BigEndian.Uint32(start)).positions {
		if bytes.HasPrefix(g.id(p), start) {
			return p
		}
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
