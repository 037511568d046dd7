package index

import (
	"context"
	"sync"
)

// Changing returns the commits that changed a path for which match is true. Several goroutines call match at once.
func (h *History) Changing(ctx context.Context, match func(path string) bool) (CommitSet, error) {
	set := CommitSet{make([]uint64, h.Len()/64+1)}
	var mu sync.Mutex
	return set, h.fill(ctx, h.months, func(m *month, read *records) {
		for i := range m.len() {
			for path := range read.paths(i) {
				if p := m.start + Pos(i); match(path) {
					mu.Lock()
					set.bits[p/64] |= 1 << (p % 64)
					mu.Unlock()
					break
				}
			}
		}
	})
}
