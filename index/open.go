package index

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"io"
	"path/filepath"

	"github.com/git-easylink/git-easylink/internal/disk"
	"github.com/git-easylink/git-easylink/internal/git"
)

// Options adjust Open. The zero value is the repository's own index.
type Options struct {
	Dir      string              // where the index lives, if not in the repository
	Rewrite  func(string) string // changes each message as it is read; needs a Dir of its own
	Progress io.Writer           // nil for silence
}

// Open returns the history of the repository that holds dir, having read from git
// whatever is new. It never waits for another process.
func Open(ctx context.Context, dir string, options Options) (*History, error) {
	h, current, err := openStored(ctx, dir, options)
	if err != nil {
		return nil, err
	}
	if h.graph != nil && bytes.Equal(h.graph.fingerprint, current.fingerprint()) {
		h.months = splitMonths(h)
		return h, nil
	}
	before := h.graph
	if h.graph, err = h.catchUp(before, current); err != nil {
		return nil, err
	}
	h.months = splitMonths(h)
	// Months are read ahead only by the writer; anyone else reads those that its query needs.
	unlock, err := disk.TryLock(h.path("index.lock"))
	if err != nil {
		h.noteWrite(err)
		return h, nil
	}
	defer unlock()
	if err := h.fill(changedMonths(h, before)); err != nil {
		return nil, err
	}
	h.noteWrite(graphFormat.Write(h.path(graphFile), h.graph.encode()))
	h.tidy()
	return h, nil
}

// openStored returns the history as it was last saved, with no graph if there is none, and the refs as they are now.
func openStored(ctx context.Context, dir string, options Options) (*History, tips, error) {
	repo, err := git.Open(ctx, dir)
	if err != nil {
		return nil, tips{}, err
	}
	if repo.Shallow {
		return nil, tips{}, errShallow
	}
	refs, err := repo.Refs(ctx)
	if err != nil {
		return nil, tips{}, err
	}
	if len(refs) == 0 {
		return nil, tips{}, errEmpty
	}
	options.Dir = cmp.Or(options.Dir, repo.StateDir())
	h := &History{ctx: ctx, repo: repo, options: options}
	payload, err := readCache(graphFormat, h.path(graphFile))
	h.graph = decodeGraph(payload)
	return h, arrange(refs), err
}

// readCache returns nothing for a file that can be built again, and an error for one that must be left alone.
func readCache(format disk.Format, path string) ([]byte, error) {
	payload, err := format.Read(path)
	if errors.Is(err, disk.ErrNewer) {
		return nil, err
	}
	return payload, nil
}

func (h *History) path(names ...string) string {
	return filepath.Join(h.options.Dir, filepath.Join(names...))
}

func (h *History) noteWrite(err error) {
	if errors.Is(err, disk.ErrBusy) {
		return
	}
	h.mu.Lock()
	defer h.mu.Unlock()
	h.writeErr = cmp.Or(h.writeErr, err)
}

func (h *History) rewrite(message string) string {
	if h.options.Rewrite == nil {
		return message
	}
	return h.options.Rewrite(message)
}
