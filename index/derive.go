package index

import (
	"bytes"
	"cmp"
	"encoding/binary"
	"slices"
	"strings"

	"github.com/git-easylink/git-easylink/internal/release"
)

// derive fills the columns that follow from the commits and the tips.
func (g *graph) derive(current tips, find func(id string) Pos) {
	g.fingerprint = current.fingerprint()
	for _, id := range current.all {
		if tip := find(id); tip != None {
			g.tips.add(uint32(tip))
		}
	}
	g.onDefault = make(column, g.time.len())
	for _, id := range current.defaults {
		g.walk(find(id), func(p Pos) bool {
			unseen := g.onDefault[p] == 0
			g.onDefault[p] = 1
			return unseen
		})
	}
	byID := g.positions()
	slices.SortFunc(byID, func(a, b Pos) int { return bytes.Compare(g.id(a), g.id(b)) })
	g.byID = columnOf(byID)
	g.deriveLandings()
	g.deriveTwins()
	g.deriveReleases(current, find)
}

func (g *graph) positions() []Pos {
	all := make([]Pos, g.time.len())
	for i := range all {
		all[i] = Pos(i)
	}
	return all
}

// walk visits start and its ancestors, going no further where visit returns false.
func (g *graph) walk(start Pos, visit func(Pos) bool) {
	for stack := []Pos{start}; len(stack) > 0; {
		p := stack[len(stack)-1]
		stack = stack[:len(stack)-1]
		if p != None && visit(p) {
			stack = append(stack, g.parentsOf(p)...)
		}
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
		for !seen[p] {
			seen[p], landedBy[p] = true, by
			parents := g.parentsOf(p)
			if len(parents) > 1 {
				merges = append(merges, p)
			}
			if len(parents) > 0 {
				p = parents[0]
			}
		}
		for _, merge := range slices.Backward(merges) {
			for _, side := range g.parentsOf(merge)[1:] {
				follow(side, merge)
			}
		}
	}
	for i := range g.tips.len() {
		follow(g.tips.pos(i), None)
	}
	g.landedBy = columnOf(landedBy)
}

// deriveTwins joins commits that share a cherry-pick's origin, or author, author date and subject.
func (g *graph) deriveTwins() {
	change := g.positions()
	root := func(p Pos) Pos {
		for change[p] != p {
			change[p] = change[change[p]]
			p = change[p]
		}
		return p
	}
	holder := make(map[uint64]Pos, 2*len(change))
	for i := range change {
		for _, mark := range [][]byte{g.id(Pos(i)), g.origin[8*i:], g.identity[8*i:]} {
			key := binary.LittleEndian.Uint64(mark)
			other, shared := holder[key]
			if !shared || key == 0 {
				holder[key] = Pos(i)
				continue
			}
			a, b := root(other), root(Pos(i))
			if cmp.Or(cmp.Compare(g.onDefault[b], g.onDefault[a]), cmp.Compare(a, b)) > 0 {
				a, b = b, a
			}
			change[b] = a
		}
	}
	nextTwin := slices.Repeat([]Pos{None}, len(change))
	for p := Pos(len(change) - 1); p >= 0; p-- {
		if first := root(p); first != p {
			change[p], nextTwin[p], nextTwin[first] = first, nextTwin[first], p
		}
	}
	g.change, g.nextTwin = columnOf(change), columnOf(nextTwin)
}

// deriveReleases gives each commit the earliest release that holds it.
func (g *graph) deriveReleases(current tips, find func(id string) Pos) {
	type tagged struct {
		name    string
		commit  Pos
		version release.Version
	}
	var finals, candidates []tagged
	for _, tag := range current.tags {
		version, ok := release.Parse(tag.Name)
		if t := (tagged{tag.Name, find(tag.ID), version}); ok && t.commit != None && version.Final() {
			finals = append(finals, t)
		} else if ok && t.commit != None {
			candidates = append(candidates, t)
		}
	}
	first := slices.Repeat([]uint32{noRelease}, g.time.len())
	for _, tags := range [][]tagged{finals, candidates} {
		slices.SortStableFunc(tags, func(a, b tagged) int {
			return cmp.Or(cmp.Compare(a.commit, b.commit), a.version.Compare(b.version))
		})
		for _, tag := range tags {
			g.walk(tag.commit, func(p Pos) bool {
				unreleased := first[p] == noRelease
				first[p] = min(first[p], uint32(len(g.releases)))
				return unreleased
			})
			g.releases = append(g.releases, tag.name)
		}
	}
	g.release, g.releaseNames = columnOf(first), column(strings.Join(g.releases, "\n"))
}
