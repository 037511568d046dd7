package patch

import (
	"crypto/sha256"
	"encoding/binary"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"sort"

	"github.com/git-easylink/git-easylink/internal/git"
	"github.com/git-easylink/git-easylink/internal/storage/disk"
)

// The file is 64-bit numbers in order, each a pair's hash with its verdict in the low bits.
// Raise the version when a verdict would change.
var cacheFormat = disk.Format{Name: "comparisons", Version: 3, Cache: true}

const (
	cacheFile   = "comparisons"
	verdictMask = 1<<verdictBits - 1
	mostCached  = 1 << 20 // then it starts again, which also forgets commits that are gone
)

type cache struct {
	path     string
	blobless bool // a verdict without blobs must not outlast their absence
	stored   []byte
	added    map[uint64]Verdict
	unsaved  bool
	readOnly bool
}

func openCache(repo *git.Repo) *cache {
	c := &cache{path: filepath.Join(repo.StateDir(), cacheFile), blobless: repo.Blobless(), added: map[uint64]Verdict{}}
	var err error
	c.stored, err = cacheFormat.Read(c.path)
	c.readOnly = err != nil && !disk.NeedsRebuild(err)
	return c
}

func (c *cache) key(question string, pair Pair) uint64 {
	sum := sha256.Sum256(fmt.Append(nil, pair.Part, pair.Whole, question, c.blobless))
	return binary.LittleEndian.Uint64(sum[:]) &^ verdictMask
}

func (c *cache) entry(i int) uint64 { return binary.LittleEndian.Uint64(c.stored[8*i:]) }

func (c *cache) get(question string, pair Pair) (Verdict, bool) {
	key, count := c.key(question, pair), len(c.stored)/8
	if at := sort.Search(count, func(i int) bool { return c.entry(i) >= key }); at < count && c.entry(at)&^verdictMask == key {
		return Verdict(c.entry(at) & verdictMask), true
	}
	verdict, known := c.added[key]
	return verdict, known
}

func (c *cache) put(question string, pair Pair, verdict Verdict) {
	c.added[c.key(question, pair)], c.unsaved = verdict, true
}

// save takes no lock: what a concurrent writer loses by that is only worked out again.
func (c *cache) save() {
	if !c.unsaved || c.readOnly {
		return
	}
	if len(c.stored)/8 > mostCached {
		c.stored = nil
	}
	payload, next := make([]byte, 0, len(c.stored)+8*len(c.added)), 0
	for _, key := range slices.Sorted(maps.Keys(c.added)) {
		from := next
		for next < len(c.stored)/8 && c.entry(next) < key {
			next++
		}
		payload = binary.LittleEndian.AppendUint64(append(payload, c.stored[8*from:8*next]...), key|uint64(c.added[key]))
	}
	c.stored, c.added, c.unsaved = append(payload, c.stored[8*next:]...), map[uint64]Verdict{}, false
	c.readOnly = cacheFormat.Write(c.path, c.stored) != nil
}
