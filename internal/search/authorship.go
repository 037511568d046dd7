package search

import (
	"encoding/binary"
	"iter"
	"math"
	"strings"
	"sync"
)

var le = binary.LittleEndian

// Person is an author or a committer, as a commit spells them.
type Person struct{ Name, Email string }

// Authorship says who made each commit and when, without a month of the catalogue being read.
// It is the count of commits, a row for each, and then the people that the rows refer to.
type Authorship struct {
	rows   []byte
	people func() []Person
}

const rowSize = 12 // author time, author, committer

// ReadAuthorship reads what an AuthorshipWriter encoded, or nothing.
func ReadAuthorship(encoded []byte) Authorship {
	if len(encoded) == 0 {
		encoded = make([]byte, 4)
	}
	end := 4 + rowSize*int(le.Uint32(encoded))
	return Authorship{encoded[4:end], sync.OnceValue(func() (people []Person) {
		for texts := strings.Split(string(encoded[end:]), "\x00"); len(texts) > 2; texts = texts[2:] {
			people = append(people, Person{texts[0], texts[1]})
		}
		return people
	})}
}

// Authored is a commit's author time, in Unix seconds.
func (a Authorship) Authored(p int) int64 { return int64(le.Uint32(a.rows[rowSize*p:])) }

// AuthoredBetween yields, in the history's order, the commits whose author time is at least from and below to.
func (a Authorship) AuthoredBetween(from, to int64) iter.Seq[int] {
	return func(yield func(int) bool) {
		for p := range len(a.rows) / rowSize {
			if at := a.Authored(p); at >= from && at < to && !yield(p) {
				return
			}
		}
	}
}

// MadeBy returns a commit's author and committer, as places in People.
func (a Authorship) MadeBy(p int) (author, committer int) {
	return int(le.Uint32(a.rows[rowSize*p+4:])), int(le.Uint32(a.rows[rowSize*p+8:]))
}

// People lists, in no order, all who made a commit, and some whose commits have since gone. The caller must not change it.
func (a Authorship) People() []Person { return a.people() }

// AuthorshipWriter makes the Authorship of a history from an earlier one. It is safe for concurrent use.
type AuthorshipWriter struct {
	before Authorship
	rows   []byte

	mu     sync.Mutex
	places map[Person]uint32
	people []byte
}

// NewAuthorshipWriter starts the rows of so many commits, of which the first few keep theirs.
func NewAuthorshipWriter(commits int, before Authorship, unmoved int) *AuthorshipWriter {
	w := &AuthorshipWriter{before: before, rows: make([]byte, rowSize*commits), places: map[Person]uint32{}}
	copy(w.rows, before.rows[:rowSize*unmoved])
	for _, person := range before.People() {
		w.place(person)
	}
	return w
}

func (w *AuthorshipWriter) place(person Person) uint32 {
	place, known := w.places[person]
	if !known {
		place = uint32(len(w.places))
		// The strings may be cut from a whole month's text.
		w.places[Person{strings.Clone(person.Name), strings.Clone(person.Email)}] = place
		w.people = append(w.people, person.Name+"\x00"+person.Email+"\x00"...)
	}
	return place
}

// Move gives a commit the row that it had in the earlier history.
func (w *AuthorshipWriter) Move(was, p int) {
	copy(w.rows[rowSize*p:], w.before.rows[rowSize*was:][:rowSize])
}

// Set gives a new commit its row.
func (w *AuthorshipWriter) Set(p int, authored int64, author, committer Person) {
	w.mu.Lock()
	defer w.mu.Unlock()
	le.PutUint32(w.rows[rowSize*p:], uint32(min(max(authored, 0), math.MaxUint32)))
	le.PutUint32(w.rows[rowSize*p+4:], w.place(author))
	le.PutUint32(w.rows[rowSize*p+8:], w.place(committer))
}

// Encode returns what ReadAuthorship reads.
func (w *AuthorshipWriter) Encode() []byte {
	return append(append(le.AppendUint32(nil, uint32(len(w.rows)/rowSize)), w.rows...), w.people...)
}
