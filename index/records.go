package index

import (
	"iter"
	"unsafe"

	"github.com/git-easylink/git-easylink/internal/storage/disk"
)

var commitsFormat = disk.Format{Name: "commits", Version: 2, Cache: true}

// records is a month's file. Each distinct string is stored once, and a commit is a run of numbers:
// its five strings, the author date in two halves, the count of files, its effect in two halves, and then a number a stored file.
type records struct {
	ids     column
	starts  column // into numbers; one row more than there are commits
	numbers column
	bounds  column // into text; one row more than there are strings
	text    string
}

const (
	fixedNumbers = 10

	// A file's number is its path's string, shifted past these.
	addedBit   = 1
	deletedBit = 2
	statusBits = 2
)

// decodeRecords returns no records for anything but a month. It keeps the payload, which must never change.
func decodeRecords(payload []byte) *records {
	r := &records{}
	var text column
	if !splitSections(payload, &r.ids, &r.starts, &r.numbers, &r.bounds, &text) {
		return &records{}
	}
	r.text = unsafe.String(unsafe.SliceData(text), len(text))
	return r
}

func (r *records) string(n uint32) string { return r.text[r.bounds.at(int(n)):r.bounds.at(int(n)+1)] }

func (r *records) commit(i int) *Commit {
	n := r.numbers[4*r.starts.at(i) : 4*r.starts.at(i+1)]
	c := &Commit{
		Message: r.string(n.at(0)), Author: r.string(n.at(1)), AuthorEmail: r.string(n.at(2)),
		Committer: r.string(n.at(3)), CommitterEmail: r.string(n.at(4)),
		Authored: int64(n.at(5))<<32 | int64(n.at(6)), FileCount: int(n.at(7)), effect: uint64(n.at(8))<<32 | uint64(n.at(9)),
		Files: make([]File, n.len()-fixedNumbers),
	}
	for i := range c.Files {
		file := n.at(fixedNumbers + i)
		c.Files[i] = File{Path: r.string(file >> statusBits), Added: file&addedBit != 0, Deleted: file&deletedBit != 0}
	}
	return c
}

type recordsBuilder struct {
	starts, numbers, bounds, text column
	strings                       map[string]uint32
}

func (b *recordsBuilder) add(c *Commit) {
	b.starts.add(uint32(b.numbers.len()))
	for _, s := range []string{c.Message, c.Author, c.AuthorEmail, c.Committer, c.CommitterEmail} {
		b.numbers.add(b.intern(s))
	}
	b.numbers.add(uint32(c.Authored >> 32))
	b.numbers.add(uint32(c.Authored))
	b.numbers.add(uint32(c.FileCount))
	b.numbers.add(uint32(c.effect >> 32))
	b.numbers.add(uint32(c.effect))
	for _, file := range c.Files {
		n := b.intern(file.Path) << statusBits
		if file.Added {
			n |= addedBit
		}
		if file.Deleted {
			n |= deletedBit
		}
		b.numbers.add(n)
	}
}

func (b *recordsBuilder) intern(s string) uint32 {
	n, known := b.strings[s]
	if !known {
		if b.strings == nil {
			b.strings = map[string]uint32{}
		}
		n = uint32(len(b.strings))
		b.strings[s] = n
		b.bounds.add(uint32(len(b.text)))
		b.text = append(b.text, s...)
	}
	return n
}

func (b *recordsBuilder) encode(ids column) []byte {
	b.starts.add(uint32(b.numbers.len()))
	b.bounds.add(uint32(len(b.text)))
	return joinSections(&ids, &b.starts, &b.numbers, &b.bounds, &b.text)
}

// paths yields a commit's paths without decoding the rest.
func (r *records) paths(i int) iter.Seq[string] {
	return func(yield func(string) bool) {
		for at := r.starts.at(i) + fixedNumbers; at < r.starts.at(i+1) && yield(r.string(r.numbers.at(int(at))>>statusBits)); at++ {
		}
	}
}
