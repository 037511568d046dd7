package index

import (
	"slices"
	"sort"
)

// postings map numbers to commits, a row a pair, in the order of the numbers.
type postings struct{ keys, commits column }

// posting is a number and a commit, which sort in that order.
type posting uint64

func post(key uint32, p Pos) posting { return posting(key)<<32 | posting(p) }

func (p *postings) add(row posting) {
	p.keys.add(uint32(row >> 32))
	p.commits.add(uint32(row))
}

func postingsOf(rows []posting) postings { return postings{}.updated(moves{}, rows) }

// updated follows the commits to their new places and adds rows. Only what has moved or is new gets sorted.
func (p postings) updated(m moves, rows []posting) postings {
	var stale []int
	for i := range p.commits.len() {
		if was := p.commits.pos(i); was >= m.unmoved {
			if stale = append(stale, i); m.place(was) != None {
				rows = append(rows, post(p.keys.at(i), m.place(was)))
			}
		}
	}
	slices.Sort(rows)
	size := len(p.keys) + 4*len(rows)
	merged, next := postings{make(column, 0, size), make(column, 0, size)}, 0
	copyUpTo := func(end int) {
		for next < end {
			stop := end
			if len(stale) > 0 && stale[0] < end {
				stop, stale = stale[0], stale[1:]
			}
			merged.keys, merged.commits = append(merged.keys, p.keys[4*next:4*stop]...), append(merged.commits, p.commits[4*next:4*stop]...)
			next = min(stop+1, end)
		}
	}
	for _, row := range rows {
		copyUpTo(p.after(uint32(row >> 32))) // an unmoved commit precedes all others
		merged.add(row)
	}
	copyUpTo(p.keys.len())
	return merged
}

// from returns the first row whose number is not below key.
func (p postings) from(key uint32) int {
	return sort.Search(p.keys.len(), func(i int) bool { return p.keys.at(i) >= key })
}

// after returns the first row whose number is above key.
func (p postings) after(key uint32) int {
	return sort.Search(p.keys.len(), func(i int) bool { return p.keys.at(i) > key })
}

// of returns the commits of a number, where they lie.
func (p postings) of(key uint32) column { return p.commits[4*p.from(key) : 4*p.after(key)] }

func (p postings) get(key uint32) []Pos { return slices.Collect(p.of(key).positions) }
