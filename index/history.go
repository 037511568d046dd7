// Package index keeps a repository's commit catalogue and its vectors.
//
// Everything here is a cache of git's own data. It catches up when it is opened,
// mends what is damaged, and works from memory where it cannot write.
package index

import (
	"cmp"
	"encoding/hex"
	"slices"
	"sort"
	"strconv"
	"strings"
	"sync"

	"github.com/git-easylink/git-easylink/internal/git"
)

// Pos is a commit's place in a History, which is ordered by commit time.
// It means nothing to another History.
type Pos int32

// None is the Pos of no commit.
const None Pos = -1

// Commit is what the catalogue holds of a commit beyond its place in the graph.
type Commit struct {
	Message                   string
	Author, AuthorEmail       string
	Committer, CommitterEmail string
	Authored                  int64  // Unix seconds
	Files                     []File // the first thousand; none for a merge
	FileCount                 int

	effect uint64
	sets   fileSets
}

// File is a changed path.
type File struct {
	Path    string
	Added   bool
	Deleted bool
}

// History is every commit reachable from a branch, remote branch, tag or worktree's
// HEAD when it was opened. It is safe for concurrent use.
type History struct {
	repo      *git.Repo
	options   Options
	graph     *graph
	months    []*month
	words     wordIndex
	refs      refs
	diffs     unsavedDiffs
	additions additions
	release   func() error // of the stored graph; nil if that is not in use

	mu       sync.Mutex
	err      error
	writeErr error
}

// Len is the number of commits.
func (h *History) Len() int { return h.graph.time.len() }

// ID is a commit's whole id.
func (h *History) ID(p Pos) string { return hex.EncodeToString(h.graph.id(p)) }

// Time is a commit's commit time, in Unix seconds.
func (h *History) Time(p Pos) int64 { return int64(h.graph.time.at(int(p))) }

// Parents lists a commit's parents in order.
func (h *History) Parents(p Pos) []Pos { return h.graph.appendParents(nil, p) }

// IsMerge reports a commit with several parents.
func (h *History) IsMerge(p Pos) bool { return h.graph.parentsOf(p).len() > 1 }

// Since returns the first commit at or after a Unix time, or Len.
func (h *History) Since(unix int64) Pos {
	return Pos(sort.Search(h.Len(), func(i int) bool { return h.Time(Pos(i)) >= unix }))
}

// Lookup finds the one commit whose id starts with prefix, or None.
func (h *History) Lookup(prefix string) Pos {
	prefix = strings.ToLower(prefix)
	low, err := strconv.ParseUint((prefix + "00000000")[:8], 16, 32)
	if err != nil || prefix == "" {
		return None
	}
	byID, found := h.graph.byID, None
	high := low | (1<<(4*max(8-len(prefix), 0)) - 1)
	for at, end := byID.from(uint32(low)), byID.after(uint32(high)); at < end; at++ {
		if p := byID.commits.pos(at); strings.HasPrefix(h.ID(p), prefix) {
			if found != None {
				return None
			}
			found = p
		}
	}
	return found
}

// Citing lists, oldest first, the commits whose message may refer to an issue or
// pull request with this number. Only reading the message can tell.
func (h *History) Citing(number int) []Pos {
	commits := append(h.CitingKey(number), h.graph.posted(bareTerm|uint32(number))...)
	slices.Sort(commits)
	return slices.Compact(commits)
}

// CitingKey is Citing for a number that follows a project's name. It spares reading the pull requests of that number.
func (h *History) CitingKey(number int) []Pos { return h.graph.posted(uint32(number)) }

// Twins lists the commits that are one change with p, p included: its cherry-picks
// and rebased copies. The one that stands for the change comes first.
func (h *History) Twins(p Pos) []Pos {
	twins := []Pos{h.Change(p)}
	for next := h.graph.nextTwin.pos(int(twins[0])); next != None; next = h.graph.nextTwin.pos(int(next)) {
		twins = append(twins, next)
	}
	return twins
}

// Change returns the twin that stands for p: the earliest on the default branch, or else the earliest.
func (h *History) Change(p Pos) Pos { return h.graph.change.pos(int(p)) }

// OnDefault reports a commit that the default branch has.
func (h *History) OnDefault(p Pos) bool { return h.graph.onDefault[p] != 0 }

// LandedBy returns the nearest merge that brought p in, or None.
func (h *History) LandedBy(p Pos) Pos { return h.graph.landedBy.pos(int(p)) }

// Brought lists, oldest first, the commits other than merges that a merge brought
// in. It lists none if they are more than limit.
func (h *History) Brought(merge Pos, limit int) (commits []Pos) {
	visited := 0
	for merges := []Pos{merge}; len(merges) > 0; merges = merges[1:] {
		for side, p := range h.Parents(merges[0]) {
			for side > 0 && h.LandedBy(p) == merges[0] {
				if visited++; len(commits) > limit || visited > 4*limit {
					return nil
				}
				parents := h.Parents(p)
				if len(parents) > 1 {
					merges = append(merges, p)
				} else {
					commits = append(commits, p)
				}
				if len(parents) == 0 {
					break
				}
				p = parents[0]
			}
		}
	}
	if len(commits) > limit {
		return nil
	}
	slices.Sort(commits)
	return slices.Compact(commits)
}

// Commit returns a commit's message, people and paths. The caller must not change
// it. If git fails to supply it, it is empty and Err says why.
func (h *History) Commit(p Pos) *Commit {
	m := h.monthOf(p)
	m.once.Do(func() {
		if err := h.load(m); err != nil {
			h.mu.Lock()
			defer h.mu.Unlock()
			h.err = cmp.Or(h.err, err)
		}
	})
	return m.commit(int(p - m.start))
}

// Err returns the first failure behind Commit. Check it before using a result.
func (h *History) Err() error {
	h.mu.Lock()
	defer h.mu.Unlock()
	return h.err
}

// WriteErr says why something was not saved, so that the next run must work it out again.
func (h *History) WriteErr() error {
	h.mu.Lock()
	defer h.mu.Unlock()
	return h.writeErr
}
