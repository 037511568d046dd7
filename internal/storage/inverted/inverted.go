// Package inverted is a stored word index, scored by BM25, over documents of two fields.
//
// It is a cache of a source. It catches up when it is opened, rebuilds itself when it
// meets damage, and works from memory where it cannot write. A manifest names immutable
// segments, so readers take no lock and a writer may die at any moment. Dropped documents
// count in no statistic, so an updated index answers exactly as a rebuilt one.
//
// The libraries open as quickly, but cost a short command too much otherwise. These are CPU
// times for the messages and paths of Apache Ambari's 36,481 commits, and a query of 31 words:
//
//	                 build   open     query   disk
//	bleve 2.6.3      3.4 s   0.9 ms   26 ms   8.9 MB
//	bluge 0.2.2      4.6 s   0.6 ms   41 ms   9.2 MB
//	this package     0.7 s   0.3 ms    2 ms   6.7 MB
//
// git itself reads that history in 5 s. Roaring bitmaps, which were not timed, hold no counts,
// so BM25 would need these same postings beside them.
package inverted

import (
	"bytes"
	"context"
	"errors"
	"sync"
	"sync/atomic"

	"github.com/git-easylink/git-easylink/internal/storage/disk"
)

// Fields is how many fields a document has.
const Fields = 2

// Source is what an index is derived from, and where the index is kept.
type Source struct {
	Dir    string
	Format disk.Format // its version also stands for the way that text becomes terms
	Stamp  []byte      // changes whenever the documents do; never empty
	Wait   bool        // wait for another writer, so that the index gets saved

	// Sync brings the documents up to date, and returns the meta to keep with them.
	Sync func(context.Context, *Update) (meta []byte, err error)
}

// Index is an open index. It is safe for concurrent use.
type Index struct {
	source  Source
	current atomic.Pointer[Snapshot]

	mu                   sync.Mutex
	opened               []*Snapshot // a reader may still be in a replaced one
	rebuildErr, writeErr error
}

// Open returns the index of a source as it is now.
func Open(ctx context.Context, source Source) (*Index, error) {
	stored, err := source.load()
	if err != nil {
		return nil, err
	}
	x := &Index{source: source, opened: []*Snapshot{stored}}
	x.current.Store(stored)
	if !bytes.Equal(stored.stamp, source.Stamp) {
		if err := x.catchUp(ctx, nil); err != nil {
			x.Close()
			return nil, err
		}
	}
	return x, nil
}

// Status is how far a stored index has got.
type Status struct {
	Documents int
	Current   bool
}

// Inspect reports on the stored index of a source, and changes nothing.
func Inspect(source Source) (Status, error) {
	stored, err := source.load()
	if err != nil {
		return Status{}, err
	}
	defer stored.close()
	return Status{Documents: stored.Len(), Current: bytes.Equal(stored.stamp, source.Stamp)}, nil
}

// Close releases the files. The index must not be used afterwards.
func (x *Index) Close() {
	for _, s := range x.opened {
		s.close()
	}
}

// Len is the number of documents.
func (x *Index) Len() int { return x.current.Load().Len() }

// Meta is what the last Sync returned.
func (x *Index) Meta() []byte { return x.current.Load().Meta() }

// Read calls read with the index. If that meets damage, the index is rebuilt and read is called again.
func (x *Index) Read(read func(*Snapshot)) error { return x.read(context.Background(), read) }

func (x *Index) read(ctx context.Context, read func(*Snapshot)) error {
	try := func(s *Snapshot) error { return guarded(func() error { read(s); return nil }) }
	seen := x.current.Load()
	if try(seen) == nil {
		return nil
	}
	if err := x.rebuild(ctx, seen); err != nil {
		return err
	}
	return try(x.current.Load())
}

// rebuild replaces a damaged snapshot, unless another reader has. A rebuild that failed is not tried again.
func (x *Index) rebuild(ctx context.Context, damaged *Snapshot) error {
	x.mu.Lock()
	defer x.mu.Unlock()
	if x.rebuildErr == nil && x.current.Load() == damaged {
		x.rebuildErr = x.catchUp(ctx, damaged)
	}
	return x.rebuildErr
}

// Verify checks every block, and rebuilds the index if one is damaged.
func (x *Index) Verify(ctx context.Context) error {
	return x.read(ctx, func(s *Snapshot) {
		for _, segment := range s.segments {
			segment.read(0, segment.Size)
		}
	})
}

// WriteErr says why the index was not saved, unless another writer was the reason.
func (x *Index) WriteErr() error {
	x.mu.Lock()
	defer x.mu.Unlock()
	if errors.Is(x.writeErr, disk.ErrBusy) {
		return nil
	}
	return x.writeErr
}
