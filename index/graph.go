package index

import (
	"bytes"
	"sort"
	"strconv"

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
	terms       column // sorted: the numbers that messages cite and the commits that they revert
	postings    column // the commit for each of terms

	// Derived from the above and the tips.
	byID      column
	landedBy  column
	change    column
	nextTwin  column
	onDefault column // a byte a commit

	idSize int
}

func (g *graph) sections() []*column {
	return []*column{&g.fingerprint, &g.tips, &g.ids, &g.time, &g.parentStart, &g.parents, &g.identity, &g.origin,
		&g.terms, &g.postings, &g.byID, &g.landedBy, &g.change, &g.nextTwin, &g.onDefault}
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

func (g *graph) firstParent(p Pos) Pos {
	if parents := g.parentsOf(p); parents.len() > 0 {
		return parents.pos(0)
	}
	return None
}

func (g *graph) posted(term uint32) (commits []Pos) {
	at := sort.Search(g.terms.len(), func(i int) bool { return g.terms.at(i) >= term })
	for ; at < g.terms.len() && g.terms.at(at) == term; at++ {
		commits = append(commits, g.postings.pos(at))
	}
	return commits
}

// bareTerm marks a number with no project, as in "#12". Nine digits stay below it.
const bareTerm = 1 << 30

// revertTerm is an id's first seven digits, set apart from issue numbers by the top bit.
func revertTerm(id string) uint32 {
	start, _ := strconv.ParseUint(id[:7], 16, 32)
	return 1<<31 | uint32(start)
}
