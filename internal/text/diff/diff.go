// Package diff reduces what a commit changed to the terms that can be held against an issue.
//
// It compares the two versions of a file as sets of lines, which takes linear time and
// passes over lines that were only moved or indented anew. git's own diff has no cap on files
// or bytes, dies at an absent blob, and by default names no Java method in a hunk header.
package diff

import (
	"bytes"
	"cmp"
	"hash/crc32"
	"hash/maphash"
	"maps"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/git-easylink/git-easylink/internal/text/paths"
	"github.com/git-easylink/git-easylink/internal/text/words"
)

// Places says where in a change a term stands.
type Places uint8

// The places. All but InTest are outside tests.
const (
	Added      Places = 1 << iota
	Removed           // a line that was edited is both removed and added
	Introduced        // an identifier that the file did not have before
	Function          // the whole name of a function with a changed line
	Nearby            // an identifier within a few lines of a change
	InTest            // a changed line of a test

	Changed = Added | Removed
)

// Entry is a term, a phrase or a function of a file, and its places.
type Entry struct {
	Term   words.Term
	Places Places
}

// Summary is what is kept of a change. One with no Lines tells nothing: its files were binary, absent or too many.
type Summary struct {
	Terms   []Entry // in the order of the terms; also those of FunctionIn
	Phrases []Entry // likewise, from words.EachPhrase and LineTerm
	Lines   Lines
}

// Lines counts changed lines.
type Lines struct {
	Code, Comments uint16 // in source files
	Tests, Other   uint16
	Versions       uint16 // anywhere: lines in which only numbers changed, and that hold a version
	Disabling      uint16 // added lines that switch a test off
}

// All counts the changed lines of every kind of file.
func (l Lines) All() int { return int(l.Code) + int(l.Comments) + int(l.Tests) + int(l.Other) }

// FunctionIn is the term for a function of a file, which is known by its name without folders or extension.
func FunctionIn(file, function string) words.Term {
	name := path.Base(file)
	return words.Whole(strings.TrimSuffix(name, path.Ext(name)))*31 + words.Whole(function)
}

// What is read of one change. More is a bulk change, which matches everything.
const (
	MostFiles = 12
	MostBytes = 512 << 10 // of a file

	mostLines     = 150 // changed, in each version of a file
	mostLineBytes = 300
	mostEntries   = 400 // terms, and as many phrases
	nearbyLines   = 4
)

// Builder sums up the files of one change. The zero value is ready.
type Builder struct {
	Rewrite func(string) string // changes each line as it is read; may be nil

	terms, phrases, wholeLines map[words.Term]Places
	lines                      Lines
}

// Add compares two versions of a file. The most telling files should come first.
func (b *Builder) Add(file string, before, after []byte) {
	if !isText(before) && !isText(after) {
		return
	}
	if b.terms == nil {
		b.terms, b.phrases, b.wholeLines = map[words.Term]Places{}, map[words.Term]Places{}, map[words.Term]Places{}
	}
	old, current := split(before), split(after)
	removed, added := old.lacking(current), current.lacking(old)
	removed, added = b.addLines(old, removed, Removed), b.addLines(current, added, Added)
	kind := paths.KindOf(file)
	for _, at := range added {
		b.read(file, kind, current, at, Added, before)
	}
	for _, at := range removed {
		b.read(file, kind, old, at, Removed, nil)
	}
	b.lines.Versions += versionLines(old, removed, current, added)
}

// addLines takes in changed lines as wholes, and returns those whose words are worth reading too.
func (b *Builder) addLines(v version, changed []int, place Places) []int {
	for _, at := range changed {
		if term, telling := LineTerm(v.lines[at]); telling && len(b.wholeLines) < mostEntries/2 {
			b.wholeLines[term] |= place
		}
	}
	return slices.DeleteFunc(changed, func(at int) bool { return hasPrefix(bytes.TrimSpace(v.lines[at]), "import ", "package ", "#include") })
}

// LineTerm is the term for a whole line, whatever its white space. A short line is too common to tell anything.
func LineTerm(line []byte) (_ words.Term, telling bool) {
	const shortest = 20
	if len(line) > mostLineBytes {
		return 0, false
	}
	line = bytes.Join(bytes.Fields(line), nil)
	return words.Term(crc32.ChecksumIEEE(line)), len(line) >= shortest
}

// isText leaves out binary files, and those of one word, such as a link or a checksum.
func isText(content []byte) bool {
	head := content[:min(len(content), 8000)]
	return bytes.IndexByte(head, 0) < 0 && bytes.ContainsAny(bytes.TrimSpace(head), " \t\n")
}

// version is a file's lines.
type version struct {
	lines  [][]byte
	hashes []uint64 // without the space around them
}

var seed = maphash.MakeSeed()

func split(content []byte) version {
	v := version{lines: bytes.Split(content, []byte{'\n'})}
	v.hashes = make([]uint64, len(v.lines))
	for i, line := range v.lines {
		v.hashes[i] = maphash.Bytes(seed, bytes.TrimSpace(line))
	}
	return v
}

// lacking lists the lines that another version does not have, but for blank ones and a licence at the top.
func (v version) lacking(other version) (changed []int) {
	ours, theirs, start := v.hashes, other.hashes, 0
	for len(ours) > 0 && len(theirs) > 0 && ours[0] == theirs[0] {
		ours, theirs, start = ours[1:], theirs[1:], start+1
	}
	for len(ours) > 0 && len(theirs) > 0 && ours[len(ours)-1] == theirs[len(theirs)-1] {
		ours, theirs = ours[:len(ours)-1], theirs[:len(theirs)-1]
	}
	counts := make(map[uint64]int32, len(theirs))
	for _, hash := range theirs {
		counts[hash]++
	}
	licence := v.licenceLines()
	for i, hash := range ours {
		if counts[hash]--; counts[hash] >= 0 || start+i < licence {
			continue
		}
		if line := bytes.TrimSpace(v.lines[start+i]); len(line) > 1 {
			if changed = append(changed, start+i); len(changed) == mostLines {
				break
			}
		}
	}
	return changed
}

func (v version) licenceLines() (count int) {
	for i, line := range v.lines[:min(len(v.lines), 25)] {
		if bytes.Contains(line, []byte("License")) {
			count = i + 1
		}
	}
	return count
}

func hasPrefix(line []byte, prefixes ...string) bool {
	return slices.ContainsFunc(prefixes, func(prefix string) bool { return len(line) >= len(prefix) && string(line[:len(prefix)]) == prefix })
}

func isComment(line []byte) bool {
	return hasPrefix(bytes.TrimSpace(line), "//", "/*", "* ", "*/", "# ", "-- ", "<!--")
}

var disabling = regexp.MustCompile(`@Ignore|@Disabled|NotYetImplemented|\bt\.Skip|\.skip\b|\bx(it|describe)\(|<exclude>.*Test|#\[ignore`)

func (b *Builder) text(v version, at int) string {
	line := bytes.TrimSpace(v.lines[at])
	text := string(line[:min(len(line), mostLineBytes)])
	if b.Rewrite != nil {
		return b.Rewrite(text)
	}
	return text
}

// read takes in a changed line. For an added one, before is the file as it was.
func (b *Builder) read(file string, kind paths.Kind, v version, at int, place Places, before []byte) {
	text := b.text(v, at)
	if place == Added && (kind == paths.Test || kind == paths.Build) && disabling.MatchString(text) {
		b.lines.Disabling++
	}
	switch {
	case kind == paths.Test:
		b.lines.Tests, place = b.lines.Tests+1, InTest
	case kind != paths.Source:
		b.lines.Other++
	case isComment(v.lines[at]):
		b.lines.Comments++
	default:
		b.lines.Code++
		b.readAround(file, v, at)
	}
	words.Each(text, func(term words.Term, word string, compound bool) {
		known, isKnown := b.terms[term]
		switch {
		case words.IsKeyword(term) || !isKnown && len(b.terms) >= mostEntries:
		case compound && place == Added && known&Changed == 0 && !bytes.Contains(before, []byte(word)):
			b.terms[term] |= Added | Introduced
		default:
			b.terms[term] |= place
		}
	})
	b.addPhrases(text, place)
}

// readAround takes in a changed line's function, and the names and strings near it: a fix often changes the test above an error's text.
func (b *Builder) readAround(file string, v version, at int) {
	if len(b.terms) >= mostEntries {
		return
	}
	if name := enclosingFunction(v.lines, at); name != "" {
		b.terms[words.Whole(name)] |= Function
		b.terms[FunctionIn(file, name)] |= Function
	}
	for near := max(0, at-nearbyLines); near <= min(at+nearbyLines, len(v.lines)-1); near++ {
		if v.hashes[near] == 0 {
			continue
		}
		v.hashes[near] = 0 // read once
		text := b.text(v, near)
		words.Each(text, func(term words.Term, _ string, compound bool) {
			if compound {
				b.terms[term] |= Nearby
			}
		})
		if first, last := strings.IndexAny(text, `"'`), strings.LastIndexAny(text, `"'`); first < last {
			b.addPhrases(text[first:last], Nearby)
		}
	}
}

func (b *Builder) addPhrases(text string, place Places) {
	words.EachPhrase(text, func(phrase words.Term, _, _ int) {
		if len(b.phrases) < mostEntries {
			b.phrases[phrase] |= place
		}
	})
}

var versionNumber = regexp.MustCompile(`[0-9]+(\.[0-9]+)+(-?[A-Za-z]+[-.0-9]*)*`)

// versionLines counts the lines, on both sides, of edits that change a version number and nothing else.
func versionLines(old version, removed []int, current version, added []int) (count uint16) {
	for i := 0; len(added) == len(removed) && i < len(added); i++ {
		a, b := old.lines[removed[i]], current.lines[added[i]]
		if len(a) <= mostLineBytes && bytes.Equal(versionNumber.ReplaceAll(a, nil), versionNumber.ReplaceAll(b, nil)) {
			count += 2
		}
	}
	return count
}

// Summary returns what has been added.
func (b *Builder) Summary() *Summary {
	maps.Copy(b.phrases, b.wholeLines)
	return &Summary{Terms: sorted(b.terms), Phrases: sorted(b.phrases), Lines: b.lines}
}

func sorted(places map[words.Term]Places) (entries []Entry) {
	for _, term := range slices.Sorted(maps.Keys(places)) {
		entries = append(entries, Entry{term, places[term]})
	}
	return entries
}

// PlacesOf looks a term up among a Summary's terms or phrases.
func PlacesOf(entries []Entry, term words.Term) Places {
	if at, found := slices.BinarySearchFunc(entries, term, func(e Entry, term words.Term) int { return cmp.Compare(e.Term, term) }); found {
		return entries[at].Places
	}
	return 0
}
