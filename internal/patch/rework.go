package patch

import (
	"bytes"
	"unicode"
)

// dropReworks takes Undoes from each verdict whose whole removes the part's lines, and says the same in other lines
// of those files, as when a condition moves to an outer statement. Lines cannot tell that, so these few are read by words.
func (c *Comparer) dropReworks(parts, wholes []patch, verdicts []Verdict) error {
	type use struct {
		into map[string]int
		sign int
	}
	var blobs []string
	var uses []use
	count := func(f *file, into map[string]int) {
		for blob, sign := range map[string]int{f.Old: -1, f.New: +1} {
			if blob != "" {
				blobs, uses = append(blobs, blob), append(uses, use{into, sign})
			}
		}
	}
	doubted := map[int][2]map[string]int{}
	for i, v := range verdicts {
		if !v.Is(Undoes) || v.Is(Fills|Restores|Unread) {
			continue
		}
		doubted[i] = [2]map[string]int{{}, {}}
		for _, f := range parts[i] {
			if other := wholes[i].find(f.Path); f.core && other != nil {
				count(f, doubted[i][0])
				count(other, doubted[i][1])
			}
		}
	}
	err := c.repo.ReadBlobs(c.ctx, blobs, maxFileSize, func(at int, content []byte) { countWords(content, uses[at].into, uses[at].sign) })
	for i, gains := range doubted {
		if keepsWords(gains[0], gains[1]) {
			verdicts[i] &^= Undoes
		}
	}
	return err
}

// countWords passes over comments, since code that is commented out is gone.
func countWords(content []byte, into map[string]int, sign int) {
	for line := range bytes.Lines(content) {
		if line = bytes.TrimSpace(line); len(line) > 0 && bytes.IndexByte([]byte("/#*"), line[0]) < 0 {
			for word := range bytes.FieldsFuncSeq(line, func(r rune) bool { return r != '_' && !unicode.IsLetter(r) && !unicode.IsDigit(r) }) {
				into[string(word)] += sign
			}
		}
	}
}

// keepsWords reports that the whole loses hardly a letter of the words that the part gained, and that a long name is among them.
func keepsWords(part, whole map[string]int) bool {
	const longName = 10
	gained, kept, hasName := 0, 0, false
	for word, n := range part {
		if n <= 0 {
			continue
		}
		if gained += len(word); whole[word] >= 0 {
			kept, hasName = kept+len(word), hasName || len(word) >= longName
		}
	}
	return hasName && 10*kept >= 9*gained
}
