package index

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"path/filepath"

	"golang.org/x/sync/errgroup"

	"github.com/git-easylink/git-easylink/internal/git"
	"github.com/git-easylink/git-easylink/internal/storage/disk"
)

const lockFile = "index.lock"

// Options adjust Open. The zero value is the repository's own index.
type Options struct {
	Dir      string              // where the index lives, if not in the repository
	Rewrite  func(string) string // changes each message as it is read; needs a Dir of its own
	Progress io.Writer           // nil for silence
	ReadOnly bool                // catch up in memory, and write nothing
	Wait     bool                // wait for another writer, so that what is read gets saved

	// ReleaseTags are patterns, as for git tag --list, that name the tags that are releases; one
	// that starts with "!" excludes. Without any, releases are told by their names and order.
	ReleaseTags []string
}

// Open returns the history of the repository that holds dir, having read from git
// whatever is new. Unless told to, it never waits for another process.
func Open(ctx context.Context, dir string, options Options) (*History, error) {
	h, current, err := openStored(ctx, dir, options)
	if err != nil || bytes.Equal(h.graph.fingerprint, current.fingerprint()) {
		return h, err
	}
	stored := h
	defer stored.Close()
	h = &History{repo: stored.repo, options: stored.options}
	h.refs.tips = current
	d := newDraft(stored.graph)
	if err := h.catchUp(ctx, d); err != nil {
		return nil, err
	}
	if err := h.save(ctx, d, changedMonths(h, stored)); err != nil {
		_ = h.Close()
		return nil, err
	}
	return h, nil
}

// Close saves the diffs that were read, and releases the mapped files. The History must not be used afterwards.
func (h *History) Close() error {
	h.saveDiffs(1)
	if h.words.commits != nil {
		h.words.commits.Close()
	}
	release := h.release
	if h.release = nil; release == nil {
		return nil
	}
	return release()
}

// openStored returns the history as it was last saved, which may be empty, and the refs as they are now.
func openStored(ctx context.Context, dir string, options Options) (*History, tips, error) {
	repo, err := git.Open(ctx, dir)
	if err != nil {
		return nil, tips{}, err
	}
	options.Dir = cmp.Or(options.Dir, repo.StateDir())
	h := &History{repo: repo, options: options}
	// Checking the graph is the one step that grows with the history, so it runs while git lists the refs.
	var group errgroup.Group
	group.Go(func() error {
		payload, release, err := graphFormat.Map(h.path(graphFile))
		h.graph, h.release = decodeGraph(payload), release
		h.months = splitMonths(h)
		return ifNewer(err)
	})
	current, err := readTips(ctx, repo)
	if err := cmp.Or(err, group.Wait()); err != nil {
		_ = h.Close()
		return nil, tips{}, err
	}
	h.refs.tips = current
	return h, current, nil
}

// save writes months and words, and then the graph. They are read ahead only by the
// one writer; anyone else reads the new commits, and those that its query needs.
func (h *History) save(ctx context.Context, d *draft, changed []*month) error {
	if h.options.ReadOnly {
		return h.findTwins(ctx, d)
	}
	unlock, err := disk.TryLock(h.path(lockFile))
	if h.options.Wait && errors.Is(err, disk.ErrBusy) {
		if h.options.Progress != nil {
			fmt.Fprintln(h.options.Progress, "Waiting for another git easylink, which is updating the index.")
		}
		unlock, err = disk.Lock(ctx, h.path(lockFile))
	}
	if err != nil {
		h.noteWrite(err)
		return h.findTwins(ctx, d)
	}
	defer unlock()
	if _, err := h.openWords(ctx, d, changed); err != nil {
		return err
	}
	if err := h.findTwins(ctx, d); err != nil {
		return err
	}
	h.noteWrite(graphFormat.Write(h.path(graphFile), sectionParts(h.graph.sections()...)...))
	disk.Sweep(h.path())
	h.tidy(commitsFormat, h.path(commitsDir))
	return nil
}

// ifNewer keeps the error about a file that must be left alone. Any other can be built again.
func ifNewer(err error) error {
	if errors.Is(err, disk.ErrNewer) {
		return err
	}
	return nil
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
