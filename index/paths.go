package index

import (
	"context"
	"slices"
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

func fileNameKey(name string) uint32 { return uint32(hashOf("/" + name)) }

// WithFileNamed lists, oldest first, commits that may have a file of a base name, and that between them show where such files
// have lain: each that adds or deletes one, and a spread of those that change one. The latter stand in for a move
// of more files than the catalogue keeps.
func (h *History) WithFileNamed(ctx context.Context, name string) ([]Pos, error) {
	const spread = 12
	index, err := h.Words(ctx)
	if err != nil {
		return nil, err
	}
	changing, err := index.WithFile(name)
	commits := h.graph.likenesses.get(fileNameKey(name))
	for i := 0; i < spread && len(changing) > 0; i++ {
		commits = append(commits, Pos(changing[i*(len(changing)-1)/(spread-1)]))
	}
	slices.Sort(commits)
	return slices.Compact(commits), err
}
