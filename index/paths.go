package index

import (
	"context"
	"sync"
)

// Changing returns the commits that changed a path for which match is true. Several goroutines call match at once.
func (h *History) Changing(ctx context.Context, match func(path string) bool) (CommitSet, error) {
	set := newBitSet(h.Len())
	var mu sync.Mutex
	return CommitSet{set.has}, h.fill(ctx, h.months, func(m *month, read *records) {
		for i := range m.len() {
			for path := range read.paths(i) {
				if p := m.start + Pos(i); match(path) {
					mu.Lock()
					set.add(p)
					mu.Unlock()
					break
				}
			}
		}
	})
}

// EachFile visits every path that a commit changed. Several goroutines call visit at once.
func (h *History) EachFile(ctx context.Context, visit func(Pos, File)) error {
	return h.fill(ctx, h.months, func(m *month, read *records) {
		for i := range m.len() {
			for at := read.starts.at(i) + fixedNumbers; at < read.starts.at(i+1); at++ {
				file := read.numbers.at(int(at))
				visit(m.start+Pos(i), File{Path: read.string(file >> statusBits), Added: file&addedBit != 0, Deleted: file&deletedBit != 0})
			}
		}
	})
}
