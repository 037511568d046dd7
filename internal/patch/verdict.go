package patch

import (
	"path"
	"slices"
)

// Verdict is what one commit, the whole, does to the change of another, the part. Each flag is about the part's core files.
type Verdict uint16

// The flags.
const (
	Undoes       Verdict = 1 << iota // the whole takes back every line, and puts no others in their place
	MostlyUndoes                     // three in four, as a revert with conflicts does
	Restores                         // it makes the files what they were before the part
	Has                              // it has every line
	MostlyHas                        // more than half of them, as a backport with conflicts does
	HasAny
	Dominates // the part is no mere detail of the whole
	Fills     // the whole does no more to the part's files
	AddsMore  // the whole does more besides than leave a remark
	Unread    // some file could be compared only by its blobs' ids

	verdictBits = iota
)

// Is reports whether a verdict has any of some flags.
func (v Verdict) Is(flags Verdict) bool { return v&flags != 0 }

// smallPatch is the most lines that are often found again by chance, so that they must also be in the same place.
const smallPatch = 6

func compare(part, whole patch) (v Verdict) {
	size, wholeSize := part.size(), whole.size()
	if size == 0 {
		return 0
	}
	undone, had := part.sharedWith(whole, -1), part.sharedWith(whole, +1)
	restored, inSameFiles, keepsFile := true, 0, false
	for _, f := range part {
		if other := whole.find(f.Path); f.core {
			restored, keepsFile = restored && other != nil && other.New == f.Old, keepsFile || f.Old != ""
			if other != nil {
				inSameFiles += other.lines.size()
			}
		}
	}
	if (undone > 0 || restored) && part.isMovedBy(whole) {
		undone, restored = 0, false
	}
	isUnread := func(f *file) bool { return f.unread && f.core }
	for flag, holds := range map[Verdict]bool{
		Undoes: undone == size && (inSameFiles <= size || part.isRejoinedBy(whole)), MostlyUndoes: 4*undone >= 3*size, Restores: restored && keepsFile,
		Has: had == size, MostlyHas: 2*had > size, HasAny: had > 0,
		Dominates: wholeSize <= 4*size+10, Fills: inSameFiles <= size, AddsMore: wholeSize > size+1,
		Unread: slices.ContainsFunc(part, isUnread) || slices.ContainsFunc(whole, isUnread),
	} {
		if holds {
			v |= flag
		}
	}
	return v
}

// sharedWith counts the core lines that the whole changes as p does, or with a sign of -1, changes back.
func (p patch) sharedWith(whole patch, sign int) (shared int) {
	inPlace := false
	for _, f := range p {
		other := whole.find(f.Path)
		if other == nil && sign > 0 {
			other = whole.findMoved(f.Path)
		}
		if !f.core || other == nil {
			continue
		}
		before, after := other.Old, other.New
		if sign < 0 {
			before, after = after, before
		}
		switch {
		case f.Old == before && f.New == after:
			shared, inPlace = shared+f.lines.size(), true
		case (f.Old == "") == (before == "") && (f.New == "") == (after == ""): // deleting a file reverts no edit of it
			shared += f.lines.shared(other.lines, sign)
			inPlace = inPlace || f.edges.shared(other.edges, sign) > 0
		}
	}
	if shared <= smallPatch && !inPlace {
		return 0
	}
	return shared
}

// isRejoinedBy reports that most of the lines that p parted follow each other again, as they do not if p's lines were only edited.
func (p patch) isRejoinedBy(whole patch) bool {
	parted, rejoined := 0, 0
	for _, f := range p {
		other := whole.find(f.Path)
		for pair, n := range f.pairs {
			if n < 0 && f.core {
				if parted++; other != nil && other.pairs[pair] > 0 {
					rejoined++
				}
			}
		}
	}
	return 4*rejoined >= 3*parted
}

// findMoved finds a file on a branch that keeps the same folder in another place.
func (p patch) findMoved(name string) *file {
	tail := func(name string) string { return path.Base(path.Dir(name)) + "/" + path.Base(name) }
	if at := slices.IndexFunc(p, func(f *file) bool { return tail(f.Path) == tail(name) }); at >= 0 {
		return p[at]
	}
	return nil
}

// isMovedBy reports that the whole puts most of the lines that p added into other files, or may do so.
func (p patch) isMovedBy(whole patch) bool {
	added, elsewhere, addsFile := counts{}, counts{}, false
	gains := func(into counts, f *file) {
		for line, n := range f.lines {
			into.add(line, max(n, 0))
		}
	}
	for _, f := range p {
		if f.core {
			gains(added, f)
			addsFile = addsFile || f.Old == ""
		}
	}
	for _, f := range whole {
		if p.find(f.Path) == nil && f.core {
			if gains(elsewhere, f); addsFile && f.unread && f.Old == "" {
				return true
			}
		}
	}
	return 2*added.shared(elsewhere, +1) > added.size()
}
