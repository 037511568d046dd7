package patch

import (
	"bytes"
	"hash/maphash"
	"slices"
	"strings"
	"unicode"

	"github.com/sergi/go-diff/diffmatchpatch"
)

// line is the hash of a line without its white space. The low bits say what kind it is.
type line uint64

const (
	punctuation line = 1 << iota // it has no letter or digit, so it is found everywhere
	remark                       // a comment or an import, which reverts and backports treat in their own way
)

var remarkStarts = []string{"//", "/*", "*/", "* ", "# ", "<!--", "import ", "#include"}

// eachLine visits the lines that are not blank.
func eachLine(content []byte, visit func(l line, text []byte)) {
	var squeezed []byte
	for text := range bytes.Lines(content) {
		if text = bytes.TrimSpace(text); len(text) == 0 {
			continue
		}
		squeezed = squeezed[:0]
		for _, b := range text {
			if b != ' ' && b != '\t' {
				squeezed = append(squeezed, b)
			}
		}
		l := line(maphash.Bytes(seed, squeezed)) &^ (punctuation | remark)
		if !bytes.ContainsFunc(text, isWordy) {
			l |= punctuation
		}
		if string(text) == "*" || slices.ContainsFunc(remarkStarts, func(start string) bool { return bytes.HasPrefix(text, []byte(start)) }) {
			l |= remark
		}
		visit(l, text)
	}
}

func isWordy(r rune) bool { return r == '_' || unicode.IsLetter(r) || unicode.IsDigit(r) }

// linesOf lists a file's lines but those of some kind, between a zero for each end of the file.
func linesOf(content []byte, without line) []line {
	lines := make([]line, 1, len(content)/32+2)
	eachLine(content, func(l line, _ []byte) {
		if l&without == 0 {
			lines = append(lines, l)
		}
	})
	return append(lines, 0)
}

// fileEdit is what a commit does to a file that it neither adds nor deletes.
type fileEdit struct {
	path    string
	without line // the kind of lines that were left out
	hunks   []hunk
}

// hunk is one run of changed lines.
type hunk struct {
	before, after  passage
	gained         []line   // its new lines that the file had nowhere
	changed        []line   // the lines that it changes, or else those that it comes between, as far as they are unique
	added, removed []string // the text of its lines
	weight         int
}

// passage is one side of a hunk, with as much context as sets it apart from all else in the file.
type passage struct {
	lines     []line
	lead, end int  // the hunk's own are lines[lead:end]
	otherSide int  // how often the file on the hunk's other side has it all the same
	isSlight  bool // the hunk is one line, which may well live on in an edit of the line beside it
	tolerant  bool // it is still unique if one line of its context is edited
}

// mostChanged bounds the lines of an edit, since a diff's time grows with their square.
const mostChanged = 4000

func newEdit(path string, oldContent, newContent []byte) fileEdit {
	e := fileEdit{path: path, without: remark}
	before, after := linesOf(oldContent, remark), linesOf(newContent, remark)
	if slices.Equal(before, after) {
		e.without, before, after = 0, linesOf(oldContent, 0), linesOf(newContent, 0)
	}
	texts, had := map[line]string{}, map[line]int{}
	for _, content := range [][]byte{oldContent, newContent} {
		eachLine(content, func(l line, text []byte) {
			if texts[l] == "" {
				texts[l] = string(text)
			}
		})
	}
	for _, l := range before {
		had[l]++
	}
	for _, span := range differences(before, after) {
		h := hunk{before: newPassage(before, span[0], span[1], after), after: newPassage(after, span[2], span[3], before)}
		removed, added := before[span[0]:span[1]], after[span[2]:span[3]]
		for _, l := range wordyOf(added) {
			if h.added = append(h.added, texts[l]); had[l] == 0 {
				h.gained = append(h.gained, l)
			}
		}
		for _, l := range wordyOf(removed) {
			h.removed = append(h.removed, texts[l])
		}
		isCommon := func(l line) bool { return had[l] > 1 }
		if h.changed = slices.DeleteFunc(wordyOf(removed), isCommon); len(h.changed) == 0 {
			h.changed = slices.DeleteFunc(wordyOf(h.before.lines), isCommon)
		}
		h.weight = max(1, len(h.removed)+len(h.added))
		h.before.isSlight = h.weight == 1
		e.hunks = append(e.hunks, h)
	}
	return e
}

func wordyOf(lines []line) []line {
	return slices.DeleteFunc(slices.Clone(lines), func(l line) bool { return l == 0 || l&punctuation != 0 })
}

// differences lists the runs of lines that differ, each by its start and end before and after.
func differences(before, after []line) (spans [][4]int) {
	const firstLetter = 0x10000 // the library takes each line for a letter, and no surrogate may be among them
	letters, counts := map[line]rune{}, counts{}
	spell := func(lines []line, sign int) []rune {
		text := make([]rune, len(lines))
		for i, l := range lines {
			if letters[l] == 0 {
				letters[l] = firstLetter + rune(len(letters))
			}
			text[i] = letters[l]
			counts.add(uint64(l), sign)
		}
		return text
	}
	old, edited := spell(before, -1), spell(after, +1)
	if counts.size() > mostChanged {
		return nil
	}
	from, to, isOpen := 0, 0, false
	for _, d := range new(diffmatchpatch.DiffMatchPatch).DiffMainRunes(old, edited, false) {
		size, isEqual := strings.Count(d.Text, "")-1, d.Type == diffmatchpatch.DiffEqual
		if !isEqual && !isOpen {
			spans = append(spans, [4]int{from, from, to, to})
		}
		if d.Type != diffmatchpatch.DiffInsert {
			from += size
		}
		if d.Type != diffmatchpatch.DiffDelete {
			to += size
		}
		if isOpen = !isEqual; isOpen {
			spans[len(spans)-1][1], spans[len(spans)-1][3] = from, to
		}
	}
	return spans
}

func newPassage(file []line, start, end int, otherSide []line) (p passage) {
	const leastContext, mostContext = 2, 8
	for context := leastContext; context <= mostContext; context++ {
		from := max(0, start-context)
		p = passage{lines: slices.Clone(file[from:min(len(file), end+context)]), lead: start - from, end: end - from}
		if p.otherSide = p.count(otherSide); p.otherSide == 0 && p.count(file) == 1 && len(wordyOf(p.lines)) >= 2 {
			p.tolerant = true
			p.tolerant = p.count(otherSide) == 0 && p.count(file) == 1
			break
		}
	}
	return p
}

// count says how often a file has the passage.
func (p passage) count(file []line) (count int) {
	for at := 0; at+len(p.lines) <= len(file); at++ {
		if file[at] != p.lines[0] && (!p.tolerant || file[at+1] != p.lines[1]) {
			continue
		}
		if p.matches(file[at : at+len(p.lines)]) {
			count++
		}
	}
	return count
}

func (p passage) matches(text []line) bool {
	edited := -1
	for i, l := range p.lines {
		if text[i] != l {
			if !p.tolerant || edited >= 0 || i >= p.lead && i < p.end || p.isSlight && (i == p.lead-1 || i == p.end) {
				return false
			}
			edited = i
		}
	}
	if edited < 0 {
		return true
	}
	// Braces alone do not show where the hunk's lines would stand.
	side := p.lines[p.end:]
	if edited < p.lead {
		side = p.lines[:p.lead]
	}
	return p.lines[edited]&punctuation == 0 && text[edited]&punctuation == 0 && (len(wordyOf(side)) > 1 || len(wordyOf(p.lines[p.lead:p.end])) > 0)
}

// sight is what a file shows of a hunk. A later one is stronger evidence.
type sight uint8

const (
	unseen   sight = iota // nothing of it
	oldLines              // some of the lines that it changes, in code that has moved on
	oldText               // the text from before it, and its new lines nowhere
	movedOn               // its new lines, and the old text too
	newText               // its new lines
)

func (h hunk) seenIn(file []line) sight {
	isThere := func(l line) bool { return slices.Contains(file, l) }
	gainedThere := len(slices.DeleteFunc(slices.Clone(h.gained), func(l line) bool { return !isThere(l) }))
	hasNew, hasOld := h.after.count(file) > h.after.otherSide, h.before.count(file) > h.before.otherSide
	switch hasLines := 2*gainedThere > len(h.gained); {
	case hasOld && (hasNew || hasLines):
		return movedOn
	case hasOld:
		return oldText
	case hasNew || hasLines:
		return newText
	case slices.ContainsFunc(h.changed, isThere):
		return oldLines
	}
	return unseen
}
