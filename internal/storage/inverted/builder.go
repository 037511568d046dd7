package inverted

import (
	"math"
	"sync"

	"github.com/git-easylink/git-easylink/internal/text/words"
)

// The limits of a segment: a posting has 16 bits for its document, and the rest bounds the memory of a build.
const (
	maxDocs        = 1 << 16
	maxOccurrences = 3 << 20
)

// builder gathers documents for one segment.
type builder struct {
	numbers     []byte
	names       []byte
	nameEnds    []uint32
	lengths     [Fields][]byte
	occurrences [Fields][]uint64 // a term above a document; those of one document lie together
}

func (b *builder) docs() int { return len(b.nameEnds) }

func (b *builder) full() bool {
	return b.docs() == maxDocs || len(b.occurrences[0])+len(b.occurrences[1]) >= maxOccurrences
}

func (b *builder) addName(name []byte, number int) (doc uint64) {
	b.names = append(b.names, name...)
	b.nameEnds = append(b.nameEnds, uint32(len(b.names)))
	b.numbers = le.AppendUint32(b.numbers, uint32(number))
	return uint64(b.docs() - 1)
}

func (b *builder) add(name []byte, number int, fields *[Fields][]words.Term) {
	doc := b.addName(name, number)
	for field, terms := range fields {
		b.lengths[field] = le.AppendUint16(b.lengths[field], uint16(min(len(terms), math.MaxUint16)))
		for _, term := range terms {
			b.occurrences[field] = append(b.occurrences[field], uint64(term)<<32|doc)
		}
	}
}

// absorb adds the live documents of a segment.
func (b *builder) absorb(s *segment) {
	moved := make([]uint64, s.Docs)
	for doc := range moved {
		if s.number(doc) != dropped {
			moved[doc] = b.addName(s.name(doc), s.number(doc))
			for field := range Fields {
				at := s.Fields[field].Lengths + 2*uint32(doc)
				b.lengths[field] = append(b.lengths[field], s.read(at, at+2)...)
			}
		}
	}
	for field := range Fields {
		for i := range int(s.Fields[field].Terms) {
			term := uint64(s.termAt(field, i)) << 32
			for postings := s.postingsAt(field, i); len(postings) > 0; postings = postings[postingSize:] {
				if doc := int(le.Uint16(postings)); s.number(doc) != dropped {
					for range postings[2] {
						b.occurrences[field] = append(b.occurrences[field], term|moved[doc])
					}
				}
			}
		}
	}
}

// build returns the segment, in memory, and empties the builder.
func (b *builder) build() *segment {
	var dictionaries [Fields][]uint64
	var postings [Fields][]byte
	var group sync.WaitGroup
	for field := range Fields {
		group.Go(func() { dictionaries[field], postings[field] = invert(b.occurrences[field]) })
	}
	group.Wait()

	s := &segment{layout: layout{Docs: uint32(b.docs())}, numbers: b.numbers}
	size := 4*(b.docs()+1) + len(b.names)
	for field := range Fields {
		size += len(b.lengths[field]) + len(postings[field]) + entrySize*len(dictionaries[field])
	}
	data := make([]byte, 0, size)
	for field := range Fields {
		sections := &s.Fields[field]
		sections.Lengths = uint32(len(data))
		data = append(data, b.lengths[field]...)
		first := uint32(len(data))
		data = append(data, postings[field]...)
		sections.Dictionary, sections.Terms = uint32(len(data)), uint32(len(dictionaries[field])-1)
		for _, entry := range dictionaries[field] {
			data = le.AppendUint32(le.AppendUint32(data, uint32(entry>>32)), first+uint32(entry))
		}
	}
	s.Names = uint32(len(data))
	first := s.Names + 4*(s.Docs+1)
	data = le.AppendUint32(data, first)
	for _, end := range b.nameEnds {
		data = le.AppendUint32(data, first+end)
	}
	s.data = append(data, b.names...)
	s.seal()
	s.recount()
	*b = builder{occurrences: [Fields][]uint64{b.occurrences[0][:0], b.occurrences[1][:0]}}
	return s
}

// invert returns each term above the start of its postings, and a last entry for their end.
func invert(occurrences []uint64) (dictionary []uint64, postings []byte) {
	occurrences = sortByTerm(occurrences)
	postings = make([]byte, 0, postingSize*len(occurrences))
	for i, occurrence := range occurrences {
		if i > 0 && occurrence == occurrences[i-1] {
			if count := &postings[len(postings)-1]; *count < math.MaxUint8 {
				*count++
			}
			continue
		}
		if i == 0 || occurrence>>32 != occurrences[i-1]>>32 {
			dictionary = append(dictionary, occurrence>>32<<32|uint64(len(postings)))
		}
		postings = append(postings, byte(occurrence), byte(occurrence>>8), 1)
	}
	return append(dictionary, uint64(len(postings))), postings
}

// sortByTerm is a stable radix sort, which a first find waits for; slices.Sort takes several times as long.
func sortByTerm(from []uint64) []uint64 {
	const bits, mask = 11, 1<<11 - 1
	to := make([]uint64, len(from))
	for shift := uint(32); shift < 64; shift += bits {
		var starts [mask + 1]int
		for _, n := range from {
			starts[n>>shift&mask]++
		}
		sum := 0
		for digit, count := range starts {
			starts[digit], sum = sum, sum+count
		}
		for _, n := range from {
			start := &starts[n>>shift&mask]
			to[*start] = n
			*start++
		}
		from, to = to, from
	}
	return from
}
