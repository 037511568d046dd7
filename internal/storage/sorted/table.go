package sorted

import (
	"bufio"
	"errors"
	"fmt"
	"hash/crc32"
	"io"
	"io/fs"
	"iter"
	"os"
	"path/filepath"
	"strconv"
	"strings"

	"github.com/syndtr/goleveldb/leveldb/iterator"
	"github.com/syndtr/goleveldb/leveldb/opt"
	"github.com/syndtr/goleveldb/leveldb/storage"
	"github.com/syndtr/goleveldb/leveldb/table"
	"github.com/syndtr/goleveldb/leveldb/util"

	"github.com/git-easylink/git-easylink/internal/storage/disk"
)

const tableSuffix = ".table"

// Large blocks keep the index, which every process reads, small.
var (
	tableOptions = &opt.Options{BlockSize: 16 << 10, Compression: opt.NoCompression, Strict: opt.StrictAll}
	buffers      = util.NewBufferPool(tableOptions.BlockSize + 5)
)

// tableInfo is what the manifest knows of a table.
type tableInfo struct {
	Name   string `json:"name"`
	Size   int64  `json:"size"`
	Footer uint32 `json:"footer"` // a checksum for the one part that LevelDB's format leaves without
}

type tableFile struct {
	file   *os.File
	reader *table.Reader
}

func tableName(serial int) string { return fmt.Sprintf("%06d%s", serial, tableSuffix) }

// serialOf is the number of the write that made a table, or 0 if the name is no table's.
func serialOf(name string) int {
	serial, _ := strconv.Atoi(strings.TrimSuffix(name, tableSuffix))
	if name != tableName(serial) {
		return 0
	}
	return serial
}

func tableNames(dir string) (names []string) {
	entries, _ := os.ReadDir(dir)
	for _, entry := range entries {
		if serialOf(entry.Name()) > 0 {
			names = append(names, entry.Name())
		}
	}
	return names
}

func describeFile(path string) (tableInfo, error) {
	file, err := os.Open(path)
	if err != nil {
		return tableInfo{}, err
	}
	defer file.Close()
	return describe(file)
}

// describe measures the table in a file.
func describe(file *os.File) (tableInfo, error) {
	const footerSize = 48
	stat, err := file.Stat()
	if err != nil {
		return tableInfo{}, err
	}
	footer := make([]byte, min(footerSize, stat.Size()))
	_, err = file.ReadAt(footer, stat.Size()-int64(len(footer)))
	return tableInfo{Name: stat.Name(), Size: stat.Size(), Footer: crc32.ChecksumIEEE(footer)}, err
}

func openTable(dir string, want tableInfo) (*tableFile, error) {
	file, err := os.Open(filepath.Join(dir, want.Name))
	if err != nil {
		return nil, err
	}
	t := &tableFile{file: file}
	found, err := describe(file)
	if err == nil && found != want {
		err = disk.ErrDamaged
	}
	if err == nil {
		t.reader, err = table.NewReader(file, want.Size, storage.FileDesc{}, nil, buffers, tableOptions)
	}
	if err == nil {
		_, _, err = t.get(nil) // the reader keeps quiet about a damaged index until it is used
	}
	if err != nil {
		_ = file.Close()
		return nil, t.explain(err)
	}
	return t, nil
}

// explain names the file, and calls whatever is not the system's error damage.
func (t *tableFile) explain(err error) error {
	var system *fs.PathError
	if err == nil || errors.As(err, &system) {
		return err
	}
	return fmt.Errorf("%s %w", t.file.Name(), disk.ErrDamaged)
}

func (t *tableFile) get(key []byte) (value []byte, found bool, err error) {
	value, err = t.reader.Get(key, nil)
	if errors.Is(err, table.ErrNotFound) {
		return nil, false, nil
	}
	return value, err == nil, t.explain(err)
}

func (t *tableFile) verify() error {
	records := t.reader.NewIterator(nil, nil)
	defer records.Release()
	for records.Next() { //nolint:revive // stepping onto a block checks it
	}
	return t.explain(records.Error())
}

// cursor walks a table, or the records of a write.
type cursor = iterator.Iterator

type tableCursor struct {
	iterator.Iterator
	table *tableFile
}

func (c tableCursor) Error() error { return c.table.explain(c.Iterator.Error()) }

func cursors(tables []*tableFile, start, limit []byte) (all []cursor) {
	for _, t := range tables {
		all = append(all, tableCursor{t.reader.NewIterator(&util.Range{Start: start, Limit: limit}, nil), t})
	}
	return all
}

func writeTable(path string, records iter.Seq2[Record, error], keepDeletions bool) (tableInfo, error) {
	err := disk.Replace(path, 0o666, func(w io.Writer) error {
		buffered := bufio.NewWriterSize(w, 1<<20)
		writer := table.NewWriter(buffered, tableOptions, nil, 0)
		for record, err := range records {
			if err == nil && (keepDeletions || len(record.Value) > 0) {
				err = writer.Append(record.Key, record.Value)
			}
			if err != nil {
				return err
			}
		}
		if err := writer.Close(); err != nil {
			return err
		}
		return buffered.Flush()
	})
	if err != nil {
		return tableInfo{}, err
	}
	return describeFile(path)
}
