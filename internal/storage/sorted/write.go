package sorted

import (
	"bytes"
	"context"
	"encoding/json"
	"os"
	"path/filepath"
	"slices"
	"sort"

	"github.com/syndtr/goleveldb/leveldb/iterator"

	"github.com/git-easylink/git-easylink/internal/storage/disk"
)

// Edit works out a write from the newest snapshot. Of records with one key, the last counts.
//
// A write marks the store with the newest version. So if the snapshot's is older, the edit also returns
// whatever records must change, and the migration happens with the write: whole or not at all.
type Edit func(newest *Snapshot) (records []Record, meta []byte, err error)

// Write applies an edit, whole or not at all, and returns the store as it then is.
func Write(ctx context.Context, dir string, format disk.Format, edit Edit) (*Snapshot, error) {
	unlock, err := disk.Lock(ctx, filepath.Join(dir, "lock"))
	if err != nil {
		return nil, err
	}
	defer unlock()
	old, err := Open(dir, format)
	if err != nil {
		return nil, err
	}
	records, meta, err := edit(old)
	next := old.manifest
	if err == nil && (len(records) > 0 || old.recovered || !bytes.Equal(meta, old.Meta())) {
		next, err = old.extend(records, meta)
	}
	_ = old.Close()
	if err != nil {
		return nil, err
	}
	for _, name := range tableNames(dir) {
		if !slices.ContainsFunc(next.Tables, func(t tableInfo) bool { return t.Name == name }) {
			_ = os.Remove(filepath.Join(dir, name)) // Windows refuses while a reader has it; the next write tries again
		}
	}
	disk.Sweep(dir)
	return Open(dir, format)
}

// extend writes the records as a table, and the manifest that names it.
func (s *Snapshot) extend(records []Record, meta []byte) (manifest, error) {
	if s.manifest.Serial == 0 {
		// With a manifest first, tables without one always mean that it was lost.
		if err := s.writeManifest(manifest{}); err != nil {
			return manifest{}, err
		}
	}
	next := manifest{Serial: s.manifest.Serial + 1, Tables: s.manifest.Tables, Meta: meta}
	if len(records) > 0 {
		merged := s.worthMerging(records)
		sources := append([]cursor{iterator.NewArrayIterator(newBatch(records))}, cursors(s.tables[:merged], nil, nil)...)
		path := filepath.Join(s.dir, tableName(next.Serial))
		info, err := writeTable(path, merge(sources, false), merged < len(s.tables))
		if err != nil {
			return manifest{}, err
		}
		next.Tables = append([]tableInfo{info}, next.Tables[merged:]...)
	}
	return next, s.writeManifest(next)
}

// worthMerging counts the newest tables to fold into a write. Each table that
// stays is several times the size of the one before, so tables are few and a
// small write seldom rewrites a large one.
func (s *Snapshot) worthMerging(records []Record) (count int) {
	const ratio, small = 3, 32 << 10
	size := int64(0)
	for _, record := range records {
		size += int64(len(record.Key) + len(record.Value))
	}
	for _, table := range s.manifest.Tables {
		if table.Size > max(ratio*size, small) {
			break
		}
		size, count = size+table.Size, count+1
	}
	return count
}

func (s *Snapshot) writeManifest(m manifest) error {
	payload, err := json.Marshal(m)
	if err != nil {
		return err
	}
	return s.format.Write(filepath.Join(s.dir, manifestName), payload)
}

// batch is a write's records in order, each key once.
type batch []Record

func newBatch(records []Record) batch {
	slices.Reverse(records)
	slices.SortStableFunc(records, func(a, b Record) int { return bytes.Compare(a.Key, b.Key) })
	return slices.CompactFunc(records, func(a, b Record) bool { return bytes.Equal(a.Key, b.Key) })
}

func (b batch) Len() int                        { return len(b) }
func (b batch) Index(i int) (key, value []byte) { return b[i].Key, b[i].Value }

func (b batch) Search(key []byte) int {
	return sort.Search(len(b), func(i int) bool { return bytes.Compare(b[i].Key, key) >= 0 })
}
