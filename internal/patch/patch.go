// Package patch tells whether one commit undoes another, or has its change, from what the two do to their files.
//
// A patch is here the lines that a file gains and loses, in no order and without indentation. Unlike a diff, that
// is the same wherever the lines stand and whatever surrounds them, and a revert's is its exact negative.
package patch

import (
	"bytes"
	"hash/maphash"
	"slices"
	"unicode"

	"github.com/git-easylink/git-easylink/internal/git"
	"github.com/git-easylink/git-easylink/internal/text/paths"
)

// Core sorts out a commit's files. written leaves out change logs, and core also the tests of changed source:
// reverts and backports often treat those in their own way.
func Core(files []string) (written, core []string) {
	hasSource := false
	for _, file := range files {
		kind := paths.KindOf(file)
		if kind != paths.Changelog {
			written = append(written, file)
		}
		if kind != paths.Changelog && kind != paths.Test {
			core = append(core, file)
		}
		hasSource = hasSource || kind == paths.Source
	}
	if written == nil {
		return files, files
	}
	if !hasSource {
		return written, written
	}
	return written, core
}

// counts says how many of each thing are gained, or if negative lost.
type counts map[uint64]int

func (c counts) add(key uint64, n int) {
	if c[key] += n; c[key] == 0 {
		delete(c, key)
	}
}

func (c counts) size() (size int) {
	for _, n := range c {
		size += max(n, -n)
	}
	return size
}

// shared counts what other gains and loses as c does, or with a sign of -1, loses and gains.
func (c counts) shared(other counts, sign int) (size int) {
	for key, n := range c {
		if m := sign * other[key]; n*m > 0 {
			size += min(max(n, -n), max(m, -m))
		}
	}
	return size
}

// file is what a commit does to one file.
type file struct {
	git.File
	core   bool
	unread bool // lines has only the two blobs' ids
	lines  counts
	pairs  counts // of lines that follow each other
	edges  counts // the pairs of a changed line and an unchanged one, which tell where the change is
}

type patch []*file

func newPatch(files []git.File) patch {
	names := make([]string, len(files))
	for i, f := range files {
		names[i] = f.Path
	}
	_, core := Core(names)
	p := make(patch, len(files))
	for i, f := range files {
		p[i] = &file{File: f, unread: true, lines: counts{}, core: len(core) > 0 && core[0] == f.Path}
		if p[i].core {
			core = core[1:]
		}
		for id, n := range map[string]int{f.Old: -1, f.New: +1} {
			if id != "" {
				p[i].lines.add(maphash.String(seed, id), n)
			}
		}
	}
	return p
}

// size counts the changed lines of the core files.
func (p patch) size() (size int) {
	for _, f := range p {
		if f.core {
			size += f.lines.size()
		}
	}
	return size
}

var seed = maphash.MakeSeed()

// hashLines hashes the lines that are not blank, between a zero for each end of the file. Those of punctuation alone are odd.
func hashLines(content []byte) []uint64 {
	lines := make([]uint64, 1, len(content)/32+2)
	for line := range bytes.Lines(content) {
		if line = bytes.TrimSpace(line); bytes.ContainsFunc(line, func(r rune) bool { return unicode.IsLetter(r) || unicode.IsDigit(r) }) {
			lines = append(lines, maphash.Bytes(seed, line)&^1)
		} else if len(line) > 0 {
			lines = append(lines, maphash.Bytes(seed, line)|1)
		}
	}
	return append(lines, 0)
}

// setLines takes in the file before and after. Lines of punctuation are too common to tell anything, and count only
// where nothing else changes. A change to order alone is known by its pairs, and one to space alone by its blobs.
func (f *file) setLines(before, after []uint64) {
	wordy := func(lines []uint64) []uint64 {
		return slices.DeleteFunc(slices.Clone(lines), func(line uint64) bool { return line&1 == 1 })
	}
	if f.unread = false; !f.setDifference(wordy(before), wordy(after)) {
		f.setDifference(before, after)
	}
}

func (f *file) setDifference(before, after []uint64) (differ bool) {
	for len(before) > 2 && len(after) > 2 && before[1] == after[1] {
		before, after = before[1:], after[1:]
	}
	for len(before) > 2 && len(after) > 2 && before[len(before)-2] == after[len(after)-2] {
		before, after = before[:len(before)-1], after[:len(after)-1]
	}
	lines, pairs, edges := counts{}, counts{}, counts{}
	sides := map[int][]uint64{-1: before, +1: after}
	for n, side := range sides {
		for _, line := range side {
			lines.add(line, n)
		}
	}
	for n, side := range sides {
		for i := range side[1:] {
			pair := 3*side[i] + side[i+1]
			if pairs.add(pair, n); (lines[side[i]] == 0) != (lines[side[i+1]] == 0) {
				edges.add(pair, n)
			}
		}
	}
	if len(lines) == 0 {
		lines, edges = pairs, pairs
	}
	if len(lines) > 0 {
		f.lines, f.pairs, f.edges = lines, pairs, edges
	}
	return len(lines) > 0
}

func (p patch) find(path string) *file {
	if at := slices.IndexFunc(p, func(f *file) bool { return f.Path == path }); at >= 0 {
		return p[at]
	}
	return nil
}
