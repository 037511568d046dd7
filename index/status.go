package index

import (
	"bytes"
	"context"
)

// Status is how far a stored index has got.
type Status struct {
	Commits    int  // in the catalogue
	Current    bool // the catalogue is that of the refs as they are now
	Embeddable int  // commits that are not merges
	Embedded   int  // those with a vector for the model asked about
}

// Inspect reports on the index of the repository that holds dir, and changes nothing.
func Inspect(ctx context.Context, dir, modelID string) (Status, error) {
	h, current, err := openStored(ctx, dir, Options{})
	if err != nil || h.graph == nil {
		return Status{}, err
	}
	status := Status{Commits: h.Len(), Current: bytes.Equal(h.graph.fingerprint, current.fingerprint())}
	for _, m := range splitMonths(h) {
		held, err := heldBy(h, modelID, m)
		if err != nil {
			return Status{}, err
		}
		for p := m.start; p < m.end; p++ {
			if !h.IsMerge(p) {
				status.Embeddable++
				if held[string(h.graph.id(p))] {
					status.Embedded++
				}
			}
		}
	}
	return status, nil
}
