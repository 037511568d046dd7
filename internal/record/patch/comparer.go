package patch

import (
	"bytes"
	"context"
	"maps"
	"slices"
	"strings"
	"sync"

	"github.com/git-easylink/git-easylink/internal/git"
)

// Past these, files are compared by their blobs' ids alone.
const (
	maxFiles    = 100
	maxFileSize = 1 << 20
)

// batchSize is how many pairs are read by one pair of git processes, and held in memory.
const batchSize = 2000

// Pair is two commits to compare, by their whole ids.
type Pair struct {
	Part, Whole string
	InTree      bool // Whole stands for all that differs between its files and those from before Part
}

// Comparer compares commits, and keeps its verdicts in the repository. It downloads nothing.
// It is safe for concurrent use.
type Comparer struct {
	ctx  context.Context
	repo *git.Repo

	mu    sync.Mutex
	cache *cache
}

// NewComparer returns a comparer that works until ctx ends.
func NewComparer(ctx context.Context, repo *git.Repo) *Comparer {
	return &Comparer{ctx: ctx, repo: repo}
}

// Compare returns a verdict for each pair. It starts git only for pairs that it has never seen, and then once for many.
// A nil Comparer finds every pair Unread.
func (c *Comparer) Compare(pairs []Pair) ([]Verdict, error) {
	verdicts := slices.Repeat([]Verdict{Unread}, len(pairs))
	if c == nil || len(pairs) == 0 {
		return verdicts, nil
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.cache == nil {
		c.cache = openCache(c.repo)
	}
	var unknown []int
	for i, pair := range pairs {
		if verdict, known := c.cache.get(pair); known {
			verdicts[i] = verdict
		} else {
			unknown = append(unknown, i)
		}
	}
	defer c.cache.save()
	for batch := range slices.Chunk(unknown, batchSize) {
		asked := make([]Pair, len(batch))
		for i, at := range batch {
			asked[i] = pairs[at]
		}
		fresh, err := c.CompareAnew(asked)
		if err != nil {
			return verdicts, err
		}
		for i, at := range batch {
			verdicts[at] = fresh[i]
			c.cache.put(pairs[at], verdicts[at])
		}
	}
	return verdicts, nil
}

// CompareAnew is Compare that keeps nothing.
func (c *Comparer) CompareAnew(pairs []Pair) (verdicts []Verdict, err error) {
	if len(pairs) == 0 {
		return nil, nil
	}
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
	patches := map[string]patch{}
	for _, pair := range pairs {
		if patches[pair.Part] = nil; !pair.InTree {
			patches[pair.Whole] = nil
		}
	}
	var files []*file
	for commit, err := range c.repo.Show(c.ctx, slices.Sorted(maps.Keys(patches))) {
		if err != nil {
			return nil, nil, err
		}
		if commit.FileCount > len(commit.Files) {
			continue
		}
		if patches[commit.ID] = newPatch(commit.Files); commit.FileCount <= maxFiles {
			files = append(files, patches[commit.ID]...)
		}
	}
	for _, pair := range pairs {
		part, whole := patches[pair.Part], patches[pair.Whole]
		if pair.InTree {
			whole = part.towards(pair.Whole)
			files = append(files, whole[:min(len(whole), maxFiles)]...)
		}
		parts, wholes = append(parts, part), append(wholes, whole)
	}
	return parts, wholes, c.readLines(files)
}

// towards returns an unread patch from where p's core files started to what they are in a commit.
func (p patch) towards(commit string) (other patch) {
	for _, f := range p {
		if f.core && !strings.Contains(f.Path, "\n") {
			to := &file{File: git.File{Path: f.Path, Old: f.Old, New: commit + ":" + f.Path}, core: true, unread: true}
			other = append(other, to)
		}
	}
	return other
}

func (c *Comparer) readLines(files []*file) error {
	if c.repo.Blobless() {
		return nil
	}
	// Versions of one file are stored as changes to each other, so git reads them faster together.
	slices.SortStableFunc(files, func(a, b *file) int { return strings.Compare(a.Path, b.Path) })
	var names []string
	for _, f := range files {
		names = append(names, f.Old, f.New)
	}
	var before []uint64
	return c.repo.ReadBlobs(c.ctx, names, maxFileSize, func(at int, content []byte) {
		f := files[at/2]
		if at%2 == 1 && content == nil && strings.Contains(f.New, ":") {
			f.New = ""
		}
		var lines []uint64
		if isAbsent := at%2 == 0 && f.Old == "" || at%2 == 1 && f.New == ""; isAbsent || content != nil && bytes.IndexByte(content, 0) < 0 {
			lines = hashLines(content)
		}
		if at%2 == 0 {
			before = lines
		} else if before != nil && lines != nil {
			f.setLines(before, lines)
		}
	})
}
