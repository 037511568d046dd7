package inverted

import (
	"bytes"
	"context"
	"errors"
	"path/filepath"
	"slices"
	"sync"

	"github.com/git-easylink/git-easylink/internal/storage/disk"
	"github.com/git-easylink/git-easylink/internal/text/words"
)

// Update is a change to an index in the making. A document has a name, which is stored with
// it, and a number, which is not negative and is cheap to change. Both are the source's to choose.
type Update struct {
	dir    string
	before *Snapshot

	mu       sync.Mutex
	segments []*segment
	builder  builder
	writeErr error // once set, the segments stay in memory
}

// Stamp is that of the source when it was last indexed, or nil.
func (u *Update) Stamp() []byte { return u.before.stamp }

// Meta is what was kept with the documents then.
func (u *Update) Meta() []byte { return u.before.meta }

// Renumber asks for the new number of each document so far whose number is at least from, and drops those that are not to be kept.
func (u *Update) Renumber(from int, renumber func(name []byte, number int) (renumbered int, keep bool)) {
	u.flush()
	for _, s := range u.segments {
		changed := false
		for doc := range int(s.Docs) {
			if s.number(doc) < from {
				continue
			}
			number, keep := renumber(s.name(doc), s.number(doc))
			if !keep {
				number = dropped
			}
			if !changed {
				s.numbers, changed = slices.Clone(s.numbers), true // they may lie in the manifest
			}
			le.PutUint32(s.numbers[4*doc:], uint32(number))
		}
		if changed {
			s.recount()
		}
	}
}

// Add adds a document, and keeps none of its arguments. Several goroutines may call it at once.
func (u *Update) Add(name []byte, number int, fields *[Fields][]words.Term) {
	u.mu.Lock()
	defer u.mu.Unlock()
	if u.builder.add(name, number, fields); u.builder.full() {
		u.flush()
	}
}

func (u *Update) flush() {
	if u.builder.docs() == 0 {
		return
	}
	s := u.builder.build()
	if u.writeErr == nil {
		u.writeErr = s.save(u.dir)
	}
	u.segments = append(u.segments, s)
}

// compact folds into the last segment those that are not much larger, and those that are mostly dropped.
// So segments stay few, and a small change seldom rewrites a large one.
func (u *Update) compact() {
	const ratio = 3
	for i, s := range slices.Backward(u.segments) {
		small := int(s.Live) <= ratio*u.builder.docs() && s.Live <= maxDocs/2 && s.Lengths[0]+s.Lengths[1] <= maxOccurrences/2
		if !small && 2*s.Live >= s.Docs {
			continue
		}
		if u.builder.full() || u.builder.docs()+int(s.Live) > maxDocs {
			u.flush()
		}
		u.builder.absorb(s)
		u.segments = slices.Delete(u.segments, i, i+1)
		s.close()
	}
	u.flush()
}

// catchUp makes the current snapshot that of the source. If a snapshot was found damaged, it starts from nothing.
func (x *Index) catchUp(ctx context.Context, damaged *Snapshot) error {
	lock := filepath.Join(x.source.Dir, lockName)
	unlock, lockErr := disk.TryLock(lock)
	if x.source.Wait && errors.Is(lockErr, disk.ErrBusy) {
		unlock, lockErr = disk.Lock(ctx, lock)
	}
	if lockErr == nil {
		defer unlock()
	}
	// Another writer may have changed the files since they were opened.
	stored, err := x.source.load()
	if err != nil {
		return err
	}
	x.opened = append(x.opened, stored)
	if damaged == nil && bytes.Equal(stored.stamp, x.source.Stamp) {
		x.current.Store(stored)
		return nil
	}
	if lockErr == nil {
		removeUnused(x.source.Dir, stored)
	}
	if err = errDamaged; damaged == nil {
		err = x.update(ctx, stored, lockErr)
	}
	if errors.Is(err, errDamaged) {
		err = x.update(ctx, &Snapshot{}, lockErr)
	}
	return err
}

func (x *Index) update(ctx context.Context, before *Snapshot, lockErr error) error {
	u := &Update{dir: x.source.Dir, before: before, segments: slices.Clone(before.segments), writeErr: lockErr}
	after := &Snapshot{stamp: x.source.Stamp}
	x.opened = append(x.opened, after)
	err := guarded(func() (err error) {
		if after.meta, err = x.source.Sync(ctx, u); err == nil {
			u.compact()
		}
		return err
	})
	if after.segments = u.segments; err != nil {
		return err
	}
	x.current.Store(after)
	if x.writeErr = u.writeErr; x.writeErr == nil {
		x.writeErr = x.source.Format.Write(filepath.Join(u.dir, manifestName), after.encode())
	}
	if x.writeErr == nil {
		removeUnused(u.dir, after)
	} else if lockErr == nil {
		removeUnused(u.dir, before)
	}
	return nil
}
