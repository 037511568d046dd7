package inverted

import (
	"encoding/binary"
	"errors"
	"fmt"
	"hash/crc32"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"sort"
	"sync/atomic"

	"github.com/edsrzf/mmap-go"

	"github.com/git-easylink/git-easylink/internal/storage/disk"
	"github.com/git-easylink/git-easylink/internal/text/words"
)

const (
	segmentSuffix = ".segment"
	blockSize     = 4096 // what one checksum covers
	entrySize     = 8    // in a dictionary: a term, and where its postings start
	postingSize   = 3    // a document, and how often it has the term
)

var (
	le         = binary.LittleEndian
	castagnoli = crc32.MakeTable(crc32.Castagnoli)
)

// layout is what the manifest knows of a segment's file. The sections are offsets into it.
type layout struct {
	ID         uint64
	Size, Docs uint32
	Names      uint32 // Docs+1 offsets, and then the names
	Fields     [Fields]struct {
		Lengths    uint32 // 16 bits a document
		Dictionary uint32 // Terms+1 entries, in order
		Terms      uint32
	}
}

// census counts a segment's live documents, and the terms in each of their fields.
type census struct {
	Live    uint32
	Lengths [Fields]uint64
}

// segment is an immutable file of documents. Only the blocks that a query reads are checked,
// so that opening costs the same at any size.
type segment struct {
	layout
	census
	sums    []byte // 32 bits a block
	numbers []byte // 32 bits a document: its number, or dropped

	data    []byte
	mapping mmap.MMap // nil for a segment in memory
	checked []atomic.Bool
}

const dropped = -1

func (s *segment) number(doc int) int { return int(int32(le.Uint32(s.numbers[4*doc:]))) }

func (s *segment) fileName() string { return fmt.Sprintf("%016x%s", s.ID, segmentSuffix) }

func (s *segment) blocks() int { return (int(s.Size) + blockSize - 1) / blockSize }

// seal completes a segment that has been built in memory.
func (s *segment) seal() {
	s.ID, s.Size = rand.Uint64(), uint32(len(s.data))
	for block := range slices.Chunk(s.data, blockSize) {
		s.sums = le.AppendUint32(s.sums, crc32.Checksum(block, castagnoli))
	}
	s.checked = make([]atomic.Bool, s.blocks())
}

// save moves a segment from memory to a file. It needs no rename, since no manifest names the file yet.
func (s *segment) save(dir string) error {
	path := filepath.Join(dir, s.fileName())
	err := os.WriteFile(path, s.data, 0o666)
	if err == nil {
		err = s.open(dir)
	}
	if err != nil {
		_ = os.Remove(path)
	}
	return err
}

func (s *segment) open(dir string) error {
	mapping, err := disk.MapFile(filepath.Join(dir, s.fileName()))
	if err != nil {
		return err
	}
	if len(mapping) != int(s.Size) {
		return errors.Join(errDamaged, mapping.Unmap())
	}
	s.data, s.mapping, s.checked = mapping, mapping, make([]atomic.Bool, s.blocks())
	return nil
}

func (s *segment) close() {
	if s.mapping != nil {
		_ = s.mapping.Unmap() // it was only read
		s.data, s.mapping = nil, nil
	}
}

// damage is the panic of a read that fails its checksum. It spares each lookup an error, and guarded stops it.
type damage struct{}

func guarded(read func() error) (err error) {
	defer func() {
		if cause := recover(); cause == (damage{}) {
			err = errDamaged
		} else if cause != nil {
			panic(cause)
		}
	}()
	return read()
}

var errDamaged = fmt.Errorf("the word index %w", disk.ErrDamaged)

func (s *segment) read(start, end uint32) []byte {
	for block := start / blockSize; block*blockSize < end; block++ {
		if !s.checked[block].Load() {
			content := s.data[block*blockSize : min(s.Size, (block+1)*blockSize)]
			if crc32.Checksum(content, castagnoli) != le.Uint32(s.sums[4*block:]) {
				panic(damage{})
			}
			s.checked[block].Store(true)
		}
	}
	return s.data[start:end]
}

func (s *segment) uint32At(offset uint32) uint32 { return le.Uint32(s.read(offset, offset+4)) }

func (s *segment) name(doc int) []byte {
	at := s.Names + 4*uint32(doc)
	return s.read(s.uint32At(at), s.uint32At(at+4))
}

func (s *segment) lengths(field int) []byte {
	start := s.Fields[field].Lengths
	return s.read(start, start+2*s.Docs)
}

func (s *segment) termAt(field, i int) words.Term {
	return words.Term(s.uint32At(s.Fields[field].Dictionary + entrySize*uint32(i)))
}

func (s *segment) postingsAt(field, i int) []byte {
	at := s.Fields[field].Dictionary + entrySize*uint32(i) + 4
	return s.read(s.uint32At(at), s.uint32At(at+entrySize))
}

func (s *segment) postings(field int, term words.Term) []byte {
	terms := int(s.Fields[field].Terms)
	i := sort.Search(terms, func(i int) bool { return s.termAt(field, i) >= term })
	if i == terms || s.termAt(field, i) != term {
		return nil
	}
	return s.postingsAt(field, i)
}

// liveIn counts the postings whose documents have not been dropped.
func (s *segment) liveIn(postings []byte) (count int) {
	if s.Live == s.Docs {
		return len(postings) / postingSize
	}
	for ; len(postings) >= postingSize; postings = postings[postingSize:] {
		if s.number(int(le.Uint16(postings))) != dropped {
			count++
		}
	}
	return count
}

func (s *segment) recount() {
	s.census = census{}
	lengths := [Fields][]byte{s.lengths(0), s.lengths(1)}
	for doc := range int(s.Docs) {
		if s.number(doc) != dropped {
			s.Live++
			for field := range Fields {
				s.Lengths[field] += uint64(le.Uint16(lengths[field][2*doc:]))
			}
		}
	}
}
