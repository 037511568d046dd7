package sorted

import (
	"fmt"
	"iter"
)

// Layers identifies the snapshot's tables, the oldest first. A table never changes, so what is derived
// from a store need only read the layers that it has not seen.
func (s *Snapshot) Layers() ([]string, error) {
	layers := make([]string, len(s.tables))
	for i, table := range s.tables {
		stat, err := table.file.Stat()
		if err != nil {
			return nil, err
		}
		// The time tells apart the tables of a store that was deleted and filled again.
		layers[len(layers)-1-i] = fmt.Sprintf("%s:%d:%d", stat.Name(), stat.Size(), stat.ModTime().UnixNano())
	}
	return layers, nil
}

// Layer is Range over one of the Layers, deletions included.
func (s *Snapshot) Layer(layer int, start, limit []byte) iter.Seq2[Record, error] {
	at := len(s.tables) - 1 - layer
	return merge(cursors(s.tables[at:at+1], start, limit), false)
}
