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
