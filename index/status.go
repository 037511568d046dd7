package index

import (
	"bytes"
	"context"
	"reflect"

	"github.com/git-easylink/git-easylink/internal/storage/inverted"
)

// Status is how far a stored index has got.
type Status struct {
	Commits    int  // in the catalogue
	Current    bool // the catalogue is that of the refs as they are now
	Words      bool // the word index is that of the catalogue
	Embeddable int  // commits that are not merges
	Embedded   int  // those with a vector for the model asked about
}

// Current reports whether the branches and tags are still those that the History was opened on.
func (h *History) Current(ctx context.Context) bool {
	current, err := readTips(ctx, h.repo)
	return err == nil && reflect.DeepEqual(h.refs.tips, current)
}

// Inspect reports on the index of the repository that holds dir, and changes nothing.
func Inspect(ctx context.Context, dir, modelID string) (Status, error) {
	h, current, err := openStored(ctx, dir, Options{})
	if err != nil {
		return Status{}, err
	}
	defer h.Close()
	status := Status{Commits: h.Len(), Current: bytes.Equal(h.graph.fingerprint, current.fingerprint())}
	words, err := inverted.Inspect(h.wordSource())
	status.Words = words.Current
	if err != nil {
		return Status{}, err
	}
	for p := range Pos(h.Len()) {
		if !h.IsMerge(p) {
			status.Embeddable++
		}
	}
	status.Embedded = status.Embeddable
	for _, m := range h.months {
		lacking, err := h.unembedded(modelID, m)
		if err != nil {
			return Status{}, err
		}
		status.Embedded -= len(lacking)
	}
	return status, nil
}
