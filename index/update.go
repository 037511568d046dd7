package index

import (
	"cmp"
	"encoding/binary"
	"encoding/hex"
	"fmt"
	"hash/fnv"
	"math"
	"slices"
	"strings"

	"github.com/git-easylink/git-easylink/internal/cite"
	"github.com/git-easylink/git-easylink/internal/git"
)

// node is a commit while the graph is being rebuilt.
type node struct {
	id               string // raw
	parents          []string
	time             uint32
	identity, origin uint64
	terms            []uint32
	reached          bool
	pos              Pos
}

// catchUp returns the graph for the current tips. It reads from git only the commits
// that the old graph lacks, and derives all else afresh, so that the result does
// not depend on the steps by which the repository got here.
func (h *History) catchUp(old *graph, current tips) (*graph, error) {
	nodes, known := map[string]*node{}, []string(nil)
	if old != nil {
		nodes = old.nodes()
		for i := range old.tips.len() {
			known = append(known, hex.EncodeToString(old.id(old.tips.pos(i))))
		}
	}
	fresh := slices.DeleteFunc(slices.Clone(current.all), func(id string) bool { return nodes[raw(id)] != nil })
	if len(fresh) > 0 {
		for commit, err := range h.repo.Walk(h.ctx, fresh, known) {
			if err != nil {
				return nil, err
			}
			n := newNode(commit, h.rewrite(commit.Message))
			nodes[n.id] = n
		}
	}
	order, whole := reachable(nodes, current.all)
	if !whole && old != nil {
		return h.catchUp(nil, current)
	}
	if len(order) == 0 {
		return nil, errEmpty
	}
	g := layOut(order, nodes)
	g.derive(current, func(id string) Pos {
		if n := nodes[raw(id)]; n != nil {
			return n.pos
		}
		return None // a tag of a tree or a blob
	})
	return g, nil
}

func raw(id string) string {
	decoded, _ := hex.DecodeString(id)
	return string(decoded)
}

func newNode(c *git.Commit, message string) *node {
	n := &node{id: raw(c.ID), time: uint32(min(max(c.Committed, 0), math.MaxUint32))}
	for _, parent := range c.Parents {
		n.parents = append(n.parents, raw(parent))
	}
	if len(c.Parents) < 2 {
		identity := fnv.New64a()
		fmt.Fprint(identity, c.Author, "\x00", c.Authored, "\x00", cite.Subject(message))
		n.identity = identity.Sum64()
		if picked := cite.PickedFrom(message); len(picked) > 0 && len(picked[0]) >= 16 {
			n.origin = binary.LittleEndian.Uint64([]byte(raw(picked[0][:16])))
		}
	}
	for ref := range cite.Scan(message) {
		// The first group of a UUID, as in every git-svn-id line, is no project.
		if ref.Project == "" || strings.Contains(ref.Project, "_") || ref.Project[0] > '9' {
			n.terms = append(n.terms, uint32(ref.Number))
		}
	}
	for _, id := range cite.Reverted(message) {
		n.terms = append(n.terms, revertTerm(id))
	}
	slices.Sort(n.terms)
	n.terms = slices.Compact(n.terms)
	return n
}

func (g *graph) nodes() map[string]*node {
	list := make([]node, g.time.len())
	nodes := make(map[string]*node, len(list))
	for i := range list {
		list[i] = node{
			id: string(g.id(Pos(i))), time: g.time.at(i),
			identity: binary.LittleEndian.Uint64(g.identity[8*i:]), origin: binary.LittleEndian.Uint64(g.origin[8*i:]),
		}
		nodes[list[i].id] = &list[i]
	}
	for i := range list {
		for _, parent := range g.parentsOf(Pos(i)) {
			list[i].parents = append(list[i].parents, list[parent].id)
		}
	}
	for i := range g.terms.len() {
		n := &list[g.postings.at(i)]
		n.terms = append(n.terms, g.terms.at(i))
	}
	return nodes
}

// reachable orders the commits that the tips reach by time, and reports whether every parent was there.
func reachable(nodes map[string]*node, tipIDs []string) (order []*node, whole bool) {
	visit := func(id string) bool {
		n := nodes[id]
		if n != nil && !n.reached {
			n.reached = true
			order = append(order, n)
		}
		return n != nil
	}
	for _, id := range tipIDs {
		visit(raw(id))
	}
	whole = true
	for i := 0; i < len(order); i++ {
		for _, parent := range order[i].parents {
			whole = visit(parent) && whole
		}
	}
	slices.SortFunc(order, func(a, b *node) int {
		if a.time != b.time {
			return cmp.Compare(a.time, b.time)
		}
		return strings.Compare(a.id, b.id)
	})
	return parentsFirst(order, nodes), whole
}

// parentsFirst settles commits of the same second, as a rebase makes, into the order of their ancestry.
func parentsFirst(order []*node, nodes map[string]*node) []*node {
	settled := make([]*node, 0, len(order))
	var place func(*node)
	place = func(n *node) {
		if !n.reached {
			return
		}
		n.reached = false
		for _, id := range n.parents {
			if parent := nodes[id]; parent != nil && parent.time == n.time {
				place(parent)
			}
		}
		n.pos = Pos(len(settled))
		settled = append(settled, n)
	}
	for _, n := range order {
		place(n)
	}
	return settled
}

func layOut(order []*node, nodes map[string]*node) *graph {
	g := &graph{}
	var posted []uint64
	for _, n := range order {
		g.ids = append(g.ids, n.id...)
		g.time.add(n.time)
		g.parentStart.add(uint32(g.parents.len()))
		for _, id := range n.parents {
			if parent := nodes[id]; parent != nil {
				g.parents.add(uint32(parent.pos))
			}
		}
		g.identity = binary.LittleEndian.AppendUint64(g.identity, n.identity)
		g.origin = binary.LittleEndian.AppendUint64(g.origin, n.origin)
		for _, term := range n.terms {
			posted = append(posted, uint64(term)<<32|uint64(n.pos))
		}
	}
	g.parentStart.add(uint32(g.parents.len()))
	slices.Sort(posted)
	for _, entry := range posted {
		g.terms.add(uint32(entry >> 32))
		g.postings.add(uint32(entry))
	}
	return g
}
