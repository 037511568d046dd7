package index

import (
	"encoding/binary"
	"math/bits"
	"path"
	"slices"
	"strings"

	"github.com/git-easylink/git-easylink/internal/git"
	"github.com/git-easylink/git-easylink/internal/patch"
	"github.com/git-easylink/git-easylink/internal/text/cite"
)

// sketch is a commit's row of hashes, by which commits are compared without being read. Zero is no hash.
type sketch []byte

// Where each part of a sketch starts.
const (
	effectAt     = 0  // git.Commit.Effect
	namesAt      = 8  // a Bloom filter of the changed files' names
	coreNamesAt  = 16 // and of those of patch.Core's files
	authorshipAt = 24 // the mark, before it takes in the subject
	reviewAt     = 32 // the one id that a review system gave it
	coreAt       = 40 // a hash of all the core files' names
	subjectAt    = 44 // cite.Gist
	citesAt      = 48 // a Bloom filter of the numbers that it cites
	treeAt       = 52 // how its tree's id starts
	countAt      = 56 // of core files, up to 255
	flagsAt      = 57
	sketchSize   = 58
)

const (
	filesUnread   = 1 << iota // only while the graph is being built
	revertWording             // cite.SpeaksOfReverting
	severalPicks              // it has more than one cherry-pick trailer
)

func (g *graph) sketch(p Pos) sketch { return sketch(g.sketches[sketchSize*int(p):][:sketchSize]) }

func (s sketch) wide(at int) uint64   { return binary.LittleEndian.Uint64(s[at:]) }
func (s sketch) narrow(at int) uint32 { return binary.LittleEndian.Uint32(s[at:]) }
func (s sketch) has(flag byte) bool   { return s[flagsAt]&flag != 0 }

const fnvStart = 14695981039346656037

// fnv1a goes on with a 64-bit FNV-1a hash. Package hash/fnv cannot resume from a stored sum.
func fnv1a(sum uint64, text string) uint64 {
	for i := range len(text) {
		sum = (sum ^ uint64(text[i])) * 1099511628211
	}
	return sum
}

// hashOf has bits that are all well mixed, and is zero for no text.
func hashOf(text string) uint64 {
	if text == "" {
		return 0
	}
	high, low := bits.Mul64(fnv1a(fnvStart, text), 0x9e3779b97f4a7c15)
	return high ^ low
}

// newSketch has all but what needs the commit's files.
func newSketch(c *git.Commit, message string, terms []uint32) sketch {
	s := make(sketch, sketchSize)
	copy(s[treeAt:countAt], raw(c.Tree[:8]))
	binary.LittleEndian.PutUint32(s[subjectAt:], uint32(hashOf(cite.Gist(cite.Subject(message)))))
	if len(c.Parents) > 1 {
		return s
	}
	binary.LittleEndian.PutUint64(s[authorshipAt:], authorshipOf(c))
	if reviews := cite.Reviews(message); len(reviews) == 1 {
		binary.LittleEndian.PutUint64(s[reviewAt:], hashOf(reviews[0]))
	}
	var cites uint32
	for _, term := range terms {
		if term < nameTerms {
			cites |= 1 << (term % 31)
		}
	}
	binary.LittleEndian.PutUint32(s[citesAt:], cites)
	s[flagsAt] = filesUnread
	if cite.SpeaksOfReverting(message) {
		s[flagsAt] |= revertWording
	}
	if len(cite.PickedFrom(message)) > 1 {
		s[flagsAt] |= severalPicks
	}
	return s
}

// likenesses lists the hashes by which a commit is looked up among all others.
func (s sketch) likenesses() []uint32 {
	keys := []uint32{s.narrow(coreAt), s.narrow(subjectAt), s.narrow(authorshipAt), s.narrow(reviewAt)}
	slices.Sort(keys)
	return slices.DeleteFunc(slices.Compact(keys), func(key uint32) bool { return key == 0 })
}

// sketchFiles completes the sketches of a month's new commits.
func (g *graph) sketchFiles(m *month, r *records) {
	var fileNames []posting
	for p := m.start; p < m.end; p++ {
		s := g.sketch(p)
		if !s.has(filesUnread) {
			continue
		}
		c := r.commit(int(p - m.start))
		written, core := patch.Core(c.Paths())
		var names, coreNames, coreSum uint64
		for _, file := range written {
			names |= nameBits(file)
		}
		for _, file := range core {
			coreNames, coreSum = coreNames|nameBits(file), coreSum+hashOf(path.Base(file))
		}
		binary.LittleEndian.PutUint64(s[effectAt:], c.effect)
		binary.LittleEndian.PutUint64(s[namesAt:], names)
		binary.LittleEndian.PutUint64(s[coreNamesAt:], coreNames)
		binary.LittleEndian.PutUint32(s[coreAt:], uint32(coreSum))
		s[countAt] = byte(min(len(core), 255))
		s[flagsAt] &^= filesUnread
		for _, file := range c.Files {
			if file.Added || file.Deleted {
				fileNames = append(fileNames, post(fileNameKey(path.Base(file.Path)), p))
			}
		}
	}
	slices.Sort(fileNames)
	g.mu.Lock()
	defer g.mu.Unlock()
	g.fileNames = append(g.fileNames, slices.Compact(fileNames)...)
}

// Paths lists the paths of the commit's files.
func (c *Commit) Paths() []string {
	paths := make([]string, len(c.Files))
	for i, file := range c.Files {
		paths[i] = file.Path
	}
	return paths
}

// A name sets one bit in each third of the filter.
const (
	laneBits = 21
	lane     = 1<<laneBits - 1
)

// nameBits leaves out the folder and the extension, which often differ between branches.
func nameBits(file string) uint64 {
	sum := hashOf(strings.TrimSuffix(path.Base(file), path.Ext(file)) + ".")
	return 1<<(sum&lane%laneBits) | 1<<(laneBits+sum>>laneBits&lane%laneBits) | 1<<(2*laneBits+sum>>(2*laneBits)%laneBits)
}

// mayShareFile is false only if both commits change files, and none of the same name.
func (s sketch) mayShareFile(other sketch) bool {
	a, b := s.wide(namesAt), other.wide(namesAt)
	return a == 0 || b == 0 || a&b&lane != 0 && a&b>>laneBits&lane != 0 && a&b>>(2*laneBits) != 0
}

// mayBeCopy tells a copy from a commit that has its author, date and subject by chance, as a script's commits do.
func (s sketch) mayBeCopy(other sketch) bool {
	a, b := s.narrow(citesAt), other.narrow(citesAt)
	if s.has(severalPicks) != other.has(severalPicks) && s.narrow(coreAt) != other.narrow(coreAt) {
		return false
	}
	return s.mayShareFile(other) && (a&^b == 0 || b&^a == 0)
}
