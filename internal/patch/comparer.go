package patch

import (
	"bytes"
	"context"
	"maps"
	"slices"
	"strings"
	"sync"

	"github.com/git-easylink/git-easylink/internal/git"
	"github.com/git-easylink/git-easylink/internal/text/paths"
)

// Past these, files are compared by their blobs' ids alone.
const (
	maxFiles    = 100
	maxFileSize = 1 << 20
)

const (
	batchSize  = 4000 // pairs that are read by one pair of git processes
	mostRecent = 4000 // patches that are kept in memory between batches

	mostUnsaved = 1000 // verdicts, after SaveLater
)

// Pair is two commits to compare, by their whole ids.
type Pair struct {
	Part, Whole string
}

// Comparer compares commits, and keeps its verdicts in the repository. It downloads nothing.
// It is safe for concurrent use.
type Comparer struct {
	ctx  context.Context
	repo *git.Repo

	mu     sync.Mutex
	cache  *cache
	recent map[string]patch // by commit; one question leads to the next about the same commits
	edits  map[string][]fileEdit

	savesLater bool
}

// NewComparer returns a comparer that works until ctx ends.
func NewComparer(ctx context.Context, repo *git.Repo) *Comparer {
	return &Comparer{ctx: ctx, repo: repo}
}

// SaveLater leaves the last few verdicts for save to write, since each write is of the whole file.
func (c *Comparer) SaveLater() (save func()) {
	c.savesLater = true
	return func() {
		c.mu.Lock()
		defer c.mu.Unlock()
		if c.cache != nil {
			c.cache.save()
		}
	}
}

// Compare returns a verdict for each pair. It starts git only for pairs that it has never seen, and then once for many.
// A nil Comparer finds every pair Unread.
func (c *Comparer) Compare(pairs []Pair) ([]Verdict, error) {
	return c.remembered("patches", pairs, c.compare)
}

// remembered takes verdicts from the cache, and has the rest worked out.
func (c *Comparer) remembered(question string, pairs []Pair, judge func([]Pair) ([]Verdict, error)) ([]Verdict, error) {
	verdicts := slices.Repeat([]Verdict{Unread}, len(pairs))
	if c == nil {
		return verdicts, nil
	}
	if err := c.ctx.Err(); err != nil || len(pairs) == 0 {
		return verdicts, err
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.cache == nil {
		c.cache = openCache(c.repo)
	}
	var unknown []int
	for i, pair := range pairs {
		if verdict, known := c.cache.get(question, pair); known {
			verdicts[i] = verdict
		} else {
			unknown = append(unknown, i)
		}
	}
	defer func() {
		if !c.savesLater || len(c.cache.added) >= mostUnsaved {
			c.cache.save()
		}
	}()
	for batch := range slices.Chunk(unknown, batchSize) {
		asked := make([]Pair, len(batch))
		for i, at := range batch {
			asked[i] = pairs[at]
		}
		fresh, err := judge(asked)
		if err != nil {
			return verdicts, err
		}
		for i, at := range batch {
			verdicts[at] = fresh[i]
			c.cache.put(question, pairs[at], verdicts[at])
		}
	}
	return verdicts, nil
}

// CompareAnew is Compare that stores nothing.
func (c *Comparer) CompareAnew(pairs []Pair) (verdicts []Verdict, err error) {
	if len(pairs) == 0 {
		return nil, nil
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.compare(pairs)
}

func (c *Comparer) compare(pairs []Pair) (verdicts []Verdict, err error) {
	parts, wholes, err := c.read(pairs)
	if err != nil {
		return nil, err
	}
	for i := range pairs {
		verdicts = append(verdicts, compare(parts[i], wholes[i]))
	}
	return verdicts, nil
}

// Find returns a commit by its id, which may be abbreviated, if git has it although no branch does. Otherwise it returns nil.
func (c *Comparer) Find(id string) *git.Commit {
	if c == nil {
		return nil
	}
	for commit, err := range c.repo.Show(c.ctx, []string{id}) {
		if err == nil && strings.HasPrefix(commit.ID, id) {
			return commit
		}
	}
	return nil
}

// read returns the two patches of each pair.
func (c *Comparer) read(pairs []Pair) (parts, wholes []patch, err error) {
	if c.recent == nil || len(c.recent) > mostRecent {
		c.recent = map[string]patch{}
	}
	patches, unread := c.recent, map[string]bool{}
	for _, pair := range pairs {
		if _, known := patches[pair.Part]; !known {
			unread[pair.Part] = true
		}
		if _, known := patches[pair.Whole]; !known {
			unread[pair.Whole] = true
		}
	}
	defer func() {
		if err != nil {
			c.recent = nil // some have no lines yet
		}
	}()
	files, err := c.readFiles(slices.Sorted(maps.Keys(unread)))
	if err != nil {
		return nil, nil, err
	}
	for _, pair := range pairs {
		parts, wholes = append(parts, patches[pair.Part]), append(wholes, patches[pair.Whole])
	}
	return parts, wholes, c.readLines(files)
}

// readFiles adds commits to the recent ones, and returns the files whose lines are worth reading.
func (c *Comparer) readFiles(ids []string) (files []*file, _ error) {
	if len(ids) == 0 {
		return nil, nil
	}
	for commit, err := range c.repo.Show(c.ctx, ids) {
		if err != nil {
			return nil, err
		}
		if c.recent[commit.ID] = nil; commit.FileCount == len(commit.Files) {
			c.recent[commit.ID] = newPatch(commit.Files)
		}
		if commit.FileCount <= maxFiles {
			files = append(files, c.recent[commit.ID]...)
		}
	}
	// A change log is long, and no verdict rests on it.
	return slices.DeleteFunc(files, func(f *file) bool { return !f.core && paths.KindOf(f.Path) == paths.Changelog }), nil
}

func (c *Comparer) readLines(files []*file) error {
	if c.repo.Blobless() {
		return nil
	}
	// Versions of one file are stored as changes to each other, so git reads them faster together.
	slices.SortStableFunc(files, func(a, b *file) int { return strings.Compare(a.Path, b.Path) })
	var names []string
	neededUpTo := map[string]int{} // the last file that has a blob
	for i, f := range files {
		for _, name := range []string{f.Old, f.New} {
			if _, asked := neededUpTo[name]; !asked && name != "" {
				names = append(names, name)
			}
			neededUpTo[name] = i
		}
	}
	blobs, next := map[string][]uint64{"": hashLines(nil)}, 0
	finishFiles := func() {
		for ; next < len(files); next++ {
			f := files[next]
			before, hasOld := blobs[f.Old]
			after, hasNew := blobs[f.New]
			if !hasOld || !hasNew {
				return
			}
			if before != nil && after != nil {
				f.setLines(before, after)
			}
			for _, name := range []string{f.Old, f.New} {
				if name != "" && neededUpTo[name] == next {
					delete(blobs, name)
				}
			}
		}
	}
	return c.repo.ReadBlobs(c.ctx, names, maxFileSize, func(at int, content []byte) {
		if blobs[names[at]] = nil; content != nil && bytes.IndexByte(content, 0) < 0 {
			blobs[names[at]] = hashLines(content)
		}
		finishFiles()
	})
}
