package patch

import (
	"bytes"
	"cmp"
	"context"
	"maps"
	"slices"
	"strings"
)

// Evidence is what the files of a revision show of a commit's hunks. With no flag they show nothing either way.
type Evidence uint16

// The flags.
const (
	AllIn Evidence = 1 << iota // they have every hunk
	SomeIn
	SomeOut    // the text from before some hunk, and not its lines
	MuchOut    // the same, for a quarter of the hunks or of their lines, or for all of a file
	QuarterOut // the same, for a quarter of the lines
	MostlyOut  // the same, for half of the lines or more, and no hunk is in
	AllOut
	HasOldCode // some of the code that it changes, before or after
	Readable   // it has hunks to look for
)

// Is reports whether the evidence has any of some flags.
func (e Evidence) Is(flags Evidence) bool { return e&flags != 0 }

// Paths is what the history knows of files.
type Paths interface {
	// Edited lists the files by which a commit is judged. It changes them, and neither adds nor deletes them.
	Edited(id string) []string
	// OtherNames gives the paths that some files may have had earlier or later.
	OtherNames(ctx context.Context, paths []string) (map[string][]string, error)
}

// InFiles tells, for each pair, what the files of Whole show of the change that Part made. It follows renames and ignores white space.
func (c *Comparer) InFiles(pairs []Pair, paths Paths) ([]Evidence, error) {
	verdicts, err := c.remembered("hunks", pairs, func(pairs []Pair) (verdicts []Verdict, err error) {
		seen, err := c.look(pairs, paths)
		for _, hunks := range seen {
			verdicts = append(verdicts, Verdict(weigh(hunks)))
		}
		return verdicts, err
	})
	evidence := make([]Evidence, len(pairs))
	for i, verdict := range verdicts {
		evidence[i] = Evidence(verdict &^ Unread)
	}
	return evidence, err
}

// HasFiles reports that Whole has some files as Part left them. It serves for a commit that has no hunks to look for.
func (c *Comparer) HasFiles(pair Pair, files []string) (bool, error) {
	verdicts, err := c.remembered("whole files", []Pair{pair}, func([]Pair) ([]Verdict, error) {
		if len(files) == 0 || len(files) > maxFiles {
			return []Verdict{0}, nil
		}
		differ, err := c.repo.Differ(c.ctx, pair.Part, pair.Whole, files)
		if differ {
			return []Verdict{0}, err
		}
		return []Verdict{Has}, err
	})
	return verdicts[0].Is(Has), err
}

// seenHunk is a hunk, and what a revision shows of it.
type seenHunk struct {
	*hunk
	path  string
	sight sight
}

func weigh(hunks []*seenHunk) (e Evidence) {
	const fewestOfFile = 3 // lines; less is a detail even if the file has no other change
	total, hunksOut, weights := 0, 0, map[sight]int{}
	ofFile, outOfFile := map[string]int{}, map[string]int{}
	for _, h := range hunks {
		total, weights[h.sight], ofFile[h.path] = total+h.weight, weights[h.sight]+h.weight, ofFile[h.path]+h.weight
		if h.sight == oldText {
			hunksOut, outOfFile[h.path] = hunksOut+1, outOfFile[h.path]+h.weight
		}
	}
	in, out := weights[newText], weights[oldText]
	isMuch := 4*out >= total || 4*hunksOut >= len(hunks)
	for path, weight := range outOfFile {
		isMuch = isMuch || weight == ofFile[path] && weight >= fewestOfFile
	}
	for flag, holds := range map[Evidence]bool{
		AllIn: in == total, SomeIn: in > 0, SomeOut: out > 0, MuchOut: isMuch, QuarterOut: 4*out >= total, MostlyOut: in == 0 && 2*out >= total, AllOut: out == total,
		HasOldCode: weights[unseen] < total, Readable: true,
	} {
		if holds && total > 0 {
			e |= flag
		}
	}
	return e
}

// search is the hunks of one edit, to be looked for in one revision.
type search struct {
	Pair
	fileEdit
	seen []*seenHunk
}

// look returns the hunks of each pair's Part, as its Whole shows them.
func (c *Comparer) look(pairs []Pair, paths Paths) ([][]*seenHunk, error) {
	if err := c.readEdits(pairs, paths); err != nil {
		return nil, err
	}
	seen, searches := make([][]*seenHunk, len(pairs)), map[string][]search{}
	for i, pair := range pairs {
		for _, e := range c.edits[pair.Part] {
			s, blob := search{Pair: pair, fileEdit: e}, pair.Whole+":"+e.path
			for i := range e.hunks {
				s.seen = append(s.seen, &seenHunk{hunk: &e.hunks[i], path: e.path})
			}
			seen[i], searches[blob] = append(seen[i], s.seen...), append(searches[blob], s)
		}
	}
	absent, err := c.search(searches)
	if err == nil && len(absent) > 0 {
		err = c.searchRenamed(absent, paths)
	}
	return seen, err
}

// search reads blobs, named as COMMIT:PATH, and returns the searches whose blob is absent.
func (c *Comparer) search(searches map[string][]search) (absent []search, _ error) {
	// Versions of one file are stored as changes to each other, so git reads them faster together.
	blobs := slices.SortedFunc(maps.Keys(searches), func(a, b string) int {
		return cmp.Or(strings.Compare(a[strings.IndexByte(a, ':'):], b[strings.IndexByte(b, ':'):]), strings.Compare(a, b))
	})
	var last []byte
	lines := map[line][]line{}
	err := c.repo.ReadBlobs(c.ctx, blobs, maxEditedSize, func(at int, content []byte) {
		if content == nil {
			absent = append(absent, searches[blobs[at]]...)
			return
		}
		if !bytes.Equal(content, last) {
			last, lines = append(last[:0], content...), map[line][]line{}
		}
		for _, s := range searches[blobs[at]] {
			if lines[s.without] == nil {
				lines[s.without] = linesOf(content, s.without)
			}
			for _, h := range s.seen {
				h.sight = max(h.sight, h.seenIn(lines[s.without]))
			}
		}
	})
	return absent, err
}

// searchRenamed looks under a file's other names. A file that stood beside it when it was changed is another file.
func (c *Comparer) searchRenamed(absent []search, paths Paths) error {
	var lost, beside []string
	for _, s := range absent {
		lost = append(lost, s.path)
	}
	others, err := paths.OtherNames(c.ctx, lost)
	if err != nil {
		return err
	}
	for _, s := range absent {
		for _, other := range others[s.path] {
			beside = append(beside, s.Part+":"+other)
		}
	}
	slices.Sort(beside)
	beside, stood := slices.Compact(beside), map[string]bool{}
	if err := c.repo.ReadBlobs(c.ctx, beside, maxEditedSize, func(at int, content []byte) { stood[beside[at]] = content != nil }); err != nil {
		return err
	}
	searches := map[string][]search{}
	for _, s := range absent {
		for _, other := range others[s.path] {
			if blob := s.Whole + ":" + other; !stood[s.Part+":"+other] {
				searches[blob] = append(searches[blob], s)
			}
		}
	}
	_, err = c.search(searches)
	return err
}

const maxEditedSize = 4 << 20

// readEdits adds the pairs' parts to the recent edits.
func (c *Comparer) readEdits(pairs []Pair, paths Paths) error {
	if c.edits == nil || len(c.edits) > mostRecent {
		c.edits = map[string][]fileEdit{}
	}
	type file struct{ commit, path string }
	var files []file
	for _, pair := range pairs {
		if _, known := c.edits[pair.Part]; !known && !c.repo.Blobless() {
			c.edits[pair.Part] = nil
			for _, path := range paths.Edited(pair.Part) {
				files = append(files, file{pair.Part, path})
			}
		}
	}
	slices.SortStableFunc(files, func(a, b file) int { return strings.Compare(a.path, b.path) })
	var blobs []string
	for _, f := range files {
		blobs = append(blobs, f.commit+"^:"+f.path, f.commit+":"+f.path)
	}
	var before []byte
	err := c.repo.ReadBlobs(c.ctx, blobs, maxEditedSize, func(at int, content []byte) {
		if f := files[at/2]; at%2 == 0 {
			before = bytes.Clone(content)
		} else if before != nil && content != nil && bytes.IndexByte(content, 0) < 0 {
			c.edits[f.commit] = append(c.edits[f.commit], newEdit(f.path, before, content))
		}
	})
	for _, pair := range pairs {
		// A change to comments counts only where there is no other.
		if edits := c.edits[pair.Part]; slices.ContainsFunc(edits, func(e fileEdit) bool { return e.without != 0 }) {
			c.edits[pair.Part] = slices.DeleteFunc(edits, func(e fileEdit) bool { return e.without == 0 })
		}
	}
	if err != nil {
		c.edits = nil
	}
	return err
}
