package index

import (
	"bytes"
	"context"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"slices"

	"golang.org/x/sync/errgroup"

	"github.com/git-easylink/git-easylink/internal/storage/disk"
	"github.com/git-easylink/git-easylink/internal/text/term"
)

// Verify checks every file of the index. It mends the catalogue and the word index, and drops damaged vectors for Update to replace.
func (h *History) Verify(ctx context.Context) error {
	segments, _ := fs.Glob(os.DirFS(h.path(vectorsDir)), "*/????-??")
	for _, name := range segments {
		path := h.path(vectorsDir, name)
		if _, err := vectorsFormat.Read(path); errors.Is(err, disk.ErrDamaged) || errors.Is(err, disk.ErrOlder) {
			h.noteWrite(os.Remove(path))
		} else if err := ifNewer(err); err != nil {
			return err
		}
	}
	if err := h.fill(ctx, h.months, nil); err != nil {
		return err
	}
	words, err := h.openWords(ctx, nil, nil)
	if err != nil {
		return err
	}
	defer func() { h.noteWrite(words.WriteErr()) }()
	return words.Verify(ctx)
}

func changedMonths(h, before *History) []*month {
	old := map[string][]byte{}
	for _, m := range before.months {
		old[m.name] = before.graph.idsOf(m.start, m.end)
	}
	return slices.DeleteFunc(slices.Clone(h.months), func(m *month) bool {
		return bytes.Equal(old[m.name], h.graph.idsOf(m.start, m.end))
	})
}

// fill brings months up to date on disk without keeping them in memory, and shows each to visit.
func (h *History) fill(ctx context.Context, months []*month, visit func(*month, *records)) error {
	progress := term.NewProgress(h.options.Progress, "Reading commits", commitsIn(months))
	defer progress.Done()
	group, failed := errgroup.WithContext(ctx)
	group.SetLimit(min(runtime.GOMAXPROCS(0), 8))
	for _, batch := range batches(months) {
		group.Go(func() error {
			if failed.Err() != nil || visit == nil && h.WriteErr() != nil {
				return ctx.Err()
			}
			read, err := h.readMonths(ctx, batch)
			for i := 0; i < len(read) && visit != nil; i++ {
				visit(batch[i], read[i])
			}
			progress.Add(commitsIn(batch))
			return err
		})
	}
	return group.Wait()
}

func commitsIn(months []*month) (count int) {
	for _, m := range months {
		count += m.len()
	}
	return count
}

// batches groups months, the newest first, so that a quiet one does not cost a run of git or of the model.
func batches(months []*month) (all [][]*month) {
	const enough = 1000
	for end, start, count := len(months), len(months)-1, 0; start >= 0; start-- {
		if count += months[start].len(); count >= enough || start == 0 {
			all = append(all, months[start:end])
			end, count = start, 0
		}
	}
	return all
}

// tidy removes the files of months that have no commits any more, and what killed writers left.
func (h *History) tidy(format disk.Format, dir string) {
	disk.Sweep(dir)
	live := map[string]bool{}
	for _, m := range h.months {
		live[m.name] = true
	}
	entries, _ := os.ReadDir(dir)
	for _, entry := range entries {
		if path := filepath.Join(dir, entry.Name()); !live[entry.Name()] && filepath.Ext(path) == "" {
			if _, err := format.Peek(path, 0); ifNewer(err) == nil {
				_ = os.Remove(path)
			}
		}
	}
}
