package patch

import (
	"bytes"
	"cmp"
	"maps"
	"path"
	"slices"
	"strings"
	"unicode"

	"github.com/git-easylink/git-easylink/internal/text/paths"
)

// Reworks reports that a commit, Whole, which takes out lines that Part added, keeps what they did: it uses their
// names in other lines, or another file has come to have the lines.
func (c *Comparer) Reworks(pair Pair, known Paths) (bool, error) {
	verdicts, err := c.remembered("reworks", []Pair{pair}, func(pairs []Pair) ([]Verdict, error) {
		seen, err := c.look(pairs, known)
		if err != nil {
			return nil, err
		}
		var lost, restored []string
		for _, h := range seen[0] {
			if h.sight <= oldText {
				lost, restored = append(lost, h.added...), append(restored, h.removed...)
			}
		}
		if len(lost) == 0 {
			return []Verdict{0}, nil
		}
		kept, err := c.keepsNames(pair, lost, restored)
		if err == nil && !kept {
			kept, err = c.keepsLines(pair, lost)
		}
		if kept {
			return []Verdict{Has}, err
		}
		return []Verdict{0}, err
	})
	return verdicts[0].Is(Has), err
}

// keepsNames reports that Whole writes most of the rare names of some lost lines anew. Those of the lines that they had replaced tell nothing.
func (c *Comparer) keepsNames(pair Pair, lost, restored []string) (bool, error) {
	var blobs, edited []string // the files before Part, and then each of Whole's before and after it
	for _, e := range c.edits[pair.Part] {
		edited, blobs = append(edited, e.path), append(blobs, pair.Part+"^:"+e.path)
	}
	for commit, err := range c.repo.Show(c.ctx, []string{pair.Whole}) {
		if err != nil {
			return false, err
		}
		for _, f := range commit.Files {
			if c.mayCarry(f.Path, pair.Part) {
				blobs = append(blobs, cmp.Or(f.Old, noBlob), cmp.Or(f.New, noBlob))
			}
		}
	}
	uses, old, gains, written := map[string]int{}, map[string]int{}, map[string]int{}, map[string]int{}
	countWords([]byte(strings.Join(lost, "\n")), uses, +1)
	countWords([]byte(strings.Join(restored, "\n")), uses, -1)
	maps.DeleteFunc(uses, func(_ string, n int) bool { return n <= 0 })
	had := map[line]int{}
	err := c.repo.ReadBlobs(c.ctx, blobs, maxEditedSize, func(at int, content []byte) {
		switch {
		case at < len(edited):
			countWords(content, old, +1)
		case (at-len(edited))%2 == 0:
			countWords(content, gains, -1)
			clear(had)
			eachLine(content, func(l line, _ []byte) { had[l]++ })
		default:
			countWords(content, gains, +1)
			eachLine(content, func(l line, text []byte) {
				if had[l]--; had[l] < 0 {
					countWords(text, written, +1)
				}
			})
		}
	})
	letters, kept := 0, 0
	for _, name := range rarest(uses, old) {
		if letters += len(name); written[name] > 0 && gains[name] > -uses[name] {
			kept += len(name)
		}
	}
	return kept > 0 && 2*kept >= letters, err
}

// mayCarry reports a file in which a commit's change may live on: source, or one of the kind that it edits.
func (c *Comparer) mayCarry(file, commit string) bool {
	kind := paths.KindOf(file)
	return kind == paths.Source || slices.ContainsFunc(c.edits[commit], func(e fileEdit) bool { return paths.KindOf(e.path) == kind })
}

// noBlob is a name that git finds nothing by.
const noBlob = "^"

// rarest picks the words that tell some lines from the rest of their files: names that are new to those, failing that
// any new word, and failing that names which they seldom use.
func rarest(words, old map[string]int) []string {
	var newNames, newWords, names []string
	for word := range words {
		const shortestWord, longWord, mostUses = 4, 10, 2
		isName := len(word) >= longWord || len(word) >= shortestWord && strings.ContainsFunc(word[1:], func(r rune) bool { return r == '_' || unicode.IsUpper(r) })
		switch isNew := old[word] == 0; {
		case isNew && isName:
			newNames = append(newNames, word)
		case isNew && len(word) >= shortestWord:
			newWords = append(newWords, word)
		case isName && old[word] <= mostUses:
			names = append(names, word)
		}
	}
	if newNames != nil {
		return newNames
	} else if newWords != nil {
		return newWords
	}
	return names
}

// countWords passes over comments, since code that is commented out is gone.
func countWords(content []byte, into map[string]int, sign int) {
	eachLine(content, func(l line, text []byte) {
		if l&remark == 0 {
			for word := range bytes.FieldsFuncSeq(text, func(r rune) bool { return !isWordy(r) }) {
				into[string(word)] += sign
			}
		}
	})
}

// keepsLines reports a source file that has gained most of some lines between Part and Whole.
func (c *Comparer) keepsLines(pair Pair, lost []string) (kept bool, _ error) {
	const fewestLetters = 40 // less is written again by chance; git has the same threshold for moved lines
	if len(strings.Join(lost, "")) < fewestLetters {
		return false, nil
	}
	longest := slices.MaxFunc(lost, func(a, b string) int { return len(a) - len(b) })
	var extensions []string
	for _, e := range c.edits[pair.Part] {
		extensions = append(extensions, path.Ext(e.path))
	}
	files, err := c.repo.FilesChanging(c.ctx, pair.Part, pair.Whole, longest[:min(len(longest), 200)], extensions)
	if err != nil { // what cannot be read shows nothing
		return false, c.ctx.Err()
	}
	var blobs []string
	for _, f := range files {
		if f.New != "" && c.mayCarry(f.Path, pair.Part) {
			blobs = append(blobs, f.New)
		}
	}
	wanted := wordyOf(linesOf([]byte(strings.Join(lost, "\n")), 0))
	err = c.repo.ReadBlobs(c.ctx, blobs, maxEditedSize, func(_ int, content []byte) {
		lines := linesOf(content, remark)
		lacking := slices.DeleteFunc(slices.Clone(wanted), func(l line) bool { return slices.Contains(lines, l) })
		kept = kept || bytes.Contains(content, []byte(longest)) && 4*len(lacking) <= len(wanted)
	})
	return kept, err
}
