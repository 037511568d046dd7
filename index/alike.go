package index

import (
	"path"
	"slices"
	"sync"

	"github.com/git-easylink/git-easylink/internal/patch"
)

// How far Alike looks. Comparing patches is dear, so the weaker a likeness is, the fewer commits it brings.
const (
	// On each side, of the commits that change the same files; and how many of them count however far they are.
	mostSameFiles, leastSameFiles = 40, 5
	mostSameSubject               = 8 // and of those with the same subject, or author and date

	// Commits are near within either distance.
	nearSeconds = 90 * 24 * 60 * 60
	nearCommits = 200

	// A commit may be a part of a larger one that is near, unless this many commits to the part's files lie between them.
	partsPassed = 4
)

// Alike lists, oldest first, the commits whose patch is worth comparing with p's: one of the two may undo the
// other, or have its change. It goes by file names, blob ids, subjects and authors. p is alike each of them.
func (h *History) Alike(p Pos) []Pos {
	if h.graph.sketch(p).wide(namesAt) == 0 {
		return nil
	}
	before := h.alikeToward(p, -1)
	slices.Reverse(before)
	return append(before, h.alikeToward(p, +1)...)
}

func (h *History) alikeToward(p, step Pos) (alike []Pos) {
	g, own := h.graph, h.graph.sketch(p)
	core, subject, authorship, names := own.narrow(coreAt), own.narrow(subjectAt), own.wide(authorshipAt), own.wide(namesAt)
	var sameFiles, sameSubject, sameAuthorship int
	passed, near := map[uint32]int{}, true
	var far []Pos // once the commits are no longer near, only these can count
	for q, end := p+step, Pos(h.Len()); q >= 0 && q < end; q += step {
		if !near {
			if len(far) == 0 {
				break
			}
			q, far = far[0], far[1:]
		}
		other, found := g.sketch(q), false
		if near && (q-p)*step > nearCommits && (h.Time(q)-h.Time(p))*int64(step) > nearSeconds {
			near, far = false, g.likeBeyond(own, q, step)
		}
		if otherNames := other.wide(namesAt); other.narrow(coreAt) == core {
			sameFiles++
			found = sameFiles <= leastSameFiles || near && sameFiles <= mostSameFiles || own.wide(effectAt) == -other.wide(effectAt)
		} else if near && otherNames != 0 {
			found = own.wide(coreNamesAt)&^otherNames == 0 && sameFiles < partsPassed && h.isPart(p, q)
			if other.wide(coreNamesAt)&^names == 0 {
				found = found || passed[other.narrow(coreAt)] < partsPassed && h.isPart(q, p)
				passed[other.narrow(coreAt)]++
			}
		}
		if subject != 0 && other.narrow(subjectAt) == subject {
			sameSubject++
			found = found || sameSubject <= mostSameSubject && own.mayShareFile(other)
		}
		if other.wide(authorshipAt) == authorship {
			sameAuthorship++
			found = found || sameAuthorship <= mostSameSubject && own.mayShareFile(other)
		}
		if found && other.wide(namesAt) != 0 {
			alike = append(alike, q)
		}
	}
	return alike
}

// likeBeyond lists the commits past one, the nearest first, that share a likeness with a sketch.
func (g *graph) likeBeyond(own sketch, from, step Pos) (commits []Pos) {
	for _, key := range own.likenesses() {
		for q := range g.likenesses.of(key).positions {
			if (q-from)*step > 0 {
				commits = append(commits, q)
			}
		}
	}
	slices.SortFunc(commits, func(a, b Pos) int { return int((a - b) * step) })
	return slices.Compact(commits)
}

// isPart reports that whole changes files of the same names as part does, and not too many more unless it speaks of reverting.
func (h *History) isPart(part, whole Pos) bool {
	small, large := h.graph.sketch(part), h.graph.sketch(whole)
	if int(large[countAt]) > 3*int(small[countAt])+3 && !large.has(revertWording) {
		return false
	}
	other := h.Commit(whole)
	lacks := func(file string) bool { return other.FilesNamed(path.Base(file)) == nil }
	// Sorting out the core is dear, and counting the files that are lacking settles most pairs.
	own := h.Commit(part)
	spare := len(own.Files) - int(small[countAt])
	for _, f := range own.Files {
		if lacks(f.Path) {
			if spare--; spare < 0 {
				return false
			}
		}
	}
	return !slices.ContainsFunc(own.CoreFiles(), lacks)
}

// fileSets are worked out once for a commit, since a sweeping one is compared with all that are near it.
type fileSets struct {
	namesOnce, coreOnce sync.Once
	names               map[string][]File
	core                []string
}

// FilesNamed lists the commit's files of a base name. The caller must not change them.
func (c *Commit) FilesNamed(name string) []File {
	c.sets.namesOnce.Do(func() {
		c.sets.names = make(map[string][]File, len(c.Files))
		for _, f := range c.Files {
			c.sets.names[path.Base(f.Path)] = append(c.sets.names[path.Base(f.Path)], f)
		}
	})
	return c.sets.names[name]
}

// CoreFiles lists the paths by which the commit's patch is judged. The caller must not change them.
func (c *Commit) CoreFiles() []string {
	c.sets.coreOnce.Do(func() { _, c.sets.core = patch.Core(c.Paths()) })
	return c.sets.core
}
