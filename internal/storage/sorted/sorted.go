// Package sorted is a key-value store in a folder of immutable sorted tables.
//
// A manifest names the tables, newest first, and a newer record hides an older
// one. A write adds one table and then replaces the manifest, so readers take no
// lock and a writer may die at any moment. The embedded databases do not offer
// that: their readers and writer exclude one another across processes.
// If the manifest is lost, the tables' names still give their order.
package sorted

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"iter"
	"path/filepath"
	"slices"

	"github.com/git-easylink/git-easylink/internal/storage/disk"
)

const manifestName = "manifest"

type manifest struct {
	Serial int             `json:"serial"` // of the last write; no table's name is used twice
	Tables []tableInfo     `json:"tables"`
	Meta   json.RawMessage `json:"meta,omitempty"`
}

// Record is a key and its value. In a write, an empty value deletes the key.
type Record struct{ Key, Value []byte }

// Snapshot is the store as it was at one moment. It is safe for concurrent use.
type Snapshot struct {
	dir       string
	format    disk.Format
	version   int
	manifest  manifest
	tables    []*tableFile
	recovered bool
}

// Open reads the store in dir. An absent store is empty. Nothing is written.
func Open(dir string, format disk.Format) (*Snapshot, error) {
	for serial := -1; ; {
		s := &Snapshot{dir: dir, format: format, version: format.Version}
		err := s.open()
		if err == nil {
			return s, nil
		}
		_ = s.Close()
		var missing *fs.PathError
		if !errors.Is(err, fs.ErrNotExist) || !errors.As(err, &missing) {
			return nil, err
		}
		// A writer may have removed the file since the manifest was read; then the manifest is new too.
		if s.manifest.Serial == serial {
			return nil, fmt.Errorf("%s %w: it is missing", missing.Path, disk.ErrDamaged)
		}
		serial = s.manifest.Serial
	}
}

func (s *Snapshot) open() error {
	err := s.readManifest()
	if errors.Is(err, fs.ErrNotExist) {
		names := tableNames(s.dir)
		// The first writer may have come meanwhile; it writes a manifest before any table.
		if err = s.readManifest(); errors.Is(err, fs.ErrNotExist) {
			err = s.recoverManifest(names)
		}
	}
	if err != nil {
		return err
	}
	for _, info := range s.manifest.Tables {
		table, err := openTable(s.dir, info)
		if err != nil {
			return err
		}
		s.tables = append(s.tables, table)
	}
	return nil
}

func (s *Snapshot) readManifest() error {
	path := filepath.Join(s.dir, manifestName)
	payload, version, err := s.format.ReadVersion(path)
	if err == nil && json.Unmarshal(payload, &s.manifest) != nil {
		err = fmt.Errorf("%s %w", path, disk.ErrDamaged)
	}
	if errors.Is(err, disk.ErrDamaged) {
		return fmt.Errorf("%w (without it, the tables beside it are still read)", err)
	}
	if err == nil {
		s.version = version
	}
	return err
}

// recoverManifest lists the tables that are there, newest first. With none, the store is new.
func (s *Snapshot) recoverManifest(names []string) error {
	for _, name := range names {
		info, err := describeFile(filepath.Join(s.dir, name))
		if err != nil {
			return err
		}
		s.manifest.Tables = append(s.manifest.Tables, info)
		s.manifest.Serial = max(s.manifest.Serial, serialOf(name))
		s.recovered, s.version = true, 1
	}
	slices.SortFunc(s.manifest.Tables, func(a, b tableInfo) int { return serialOf(b.Name) - serialOf(a.Name) })
	return nil
}

// Recovered reports that the manifest is lost and the records come from the tables alone. Meta is then nil,
// and Version is 1, though the records may be of any. The next write stores a manifest again.
func (s *Snapshot) Recovered() bool { return s.recovered }

// Verify reads every block of every table, and names the first table that is damaged.
func (s *Snapshot) Verify() error {
	for _, table := range s.tables {
		if err := table.verify(); err != nil {
			return err
		}
	}
	return nil
}

// Version is that of the format in which the store was last written. It may be older than the one given to Open.
func (s *Snapshot) Version() int { return s.version }

// Meta is the JSON that the last writer kept with the records, or nil.
func (s *Snapshot) Meta() []byte { return s.manifest.Meta }

// Close releases the files.
func (s *Snapshot) Close() (err error) {
	for _, table := range s.tables {
		err = errors.Join(err, table.file.Close())
	}
	return err
}

// Get returns a key's value, or nothing if the key is absent.
func (s *Snapshot) Get(key []byte) ([]byte, error) {
	for _, table := range s.tables {
		if value, found, err := table.get(key); found || err != nil {
			return value, err
		}
	}
	return nil, nil
}

// Range yields the records from start up to, and without, limit: in order, or
// from the last if backward. A record's bytes last until the next is yielded.
func (s *Snapshot) Range(start, limit []byte, backward bool) iter.Seq2[Record, error] {
	return func(yield func(Record, error) bool) {
		for record, err := range merge(cursors(s.tables, start, limit), backward) {
			if (err != nil || len(record.Value) > 0) && !yield(record, err) {
				return
			}
		}
	}
}

// merge yields each key's record from the first cursor that has it, deletions included.
func merge(all []cursor, backward bool) iter.Seq2[Record, error] {
	begin, step, order := cursor.First, cursor.Next, -1
	if backward {
		begin, step, order = cursor.Last, cursor.Prev, 1
	}
	return func(yield func(Record, error) bool) {
		for _, c := range all {
			defer c.Release()
			begin(c)
		}
		for key := []byte(nil); ; {
			var best cursor
			for _, c := range all {
				if !c.Valid() {
					if err := c.Error(); err != nil {
						yield(Record{}, err)
						return
					}
				} else if best == nil || bytes.Compare(c.Key(), best.Key()) == order {
					best = c
				}
			}
			if best == nil {
				return
			}
			key = append(key[:0], best.Key()...)
			if !yield(Record{key, best.Value()}, nil) {
				return
			}
			for _, c := range all {
				if c.Valid() && bytes.Equal(c.Key(), key) {
					step(c)
				}
			}
		}
	}
}
