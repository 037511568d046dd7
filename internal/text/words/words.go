// Package words splits the prose and identifiers of issues and commits into comparable terms.
package words

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

// Term is a word's stem, hashed so that no dictionary is needed.
type Term uint32

// Each calls visit for every term of text, with the text that it came from. An
// identifier gives its parts and then, marked as compound, itself: "SessionTimer"
// gives session, timer and sessiontimer. Stop words and bare numbers give nothing.
func Each(text string, visit func(term Term, word string, compound bool)) {
	for at := 0; at < len(text); {
		class, size := classAt(text, at)
		switch class {
		case other, joiner:
			at += size
		case ideograph:
			// Scripts without spaces are compared by pairs of characters.
			next, nextSize := classAt(text, at+size)
			if next != ideograph {
				nextSize = 0
			}
			visit(hash(text[at:at+size+nextSize]), text[at:at+size+nextSize], false)
			at += size
		default:
			at = eachPart(text, at, visit)
		}
	}
}

// eachPart visits the identifier at start and returns where it ends.
func eachPart(text string, start int, visit func(Term, string, bool)) int {
	parts, from, at := 0, start, start
	previous := other
	emit := func(end int) {
		if end > from {
			parts++
			if term, ok := termOf(text[from:end]); ok {
				visit(term, text[from:end], false)
			}
		}
		from = end
	}
	for {
		class, size := classAt(text, at)
		switch {
		case class == other || class == ideograph:
			emit(at)
			if parts > 1 && at-start <= maxWord {
				visit(Whole(text[start:at]), text[start:at], true)
			}
			return at
		case class == joiner:
			emit(at)
			from += size
		case class == upper && previous == lower, (class == digit) != (previous == digit):
			emit(at)
		case class == lower && previous == upper && at-from > 2 && text[at-1] < utf8.RuneSelf && !pluralAt(text, at):
			emit(at - 1) // the R of XMLReader starts a word
		}
		previous, at = class, at+size
	}
}

// pluralAt spots the s of "URLs".
func pluralAt(text string, at int) bool {
	next, _ := classAt(text, at+1)
	return text[at] == 's' && next != lower
}

type class uint8

const (
	other class = iota
	lower
	upper
	digit
	joiner
	ideograph
)

const maxWord = 80

func classAt(text string, at int) (class, int) {
	if at >= len(text) {
		return other, 1
	}
	switch c := text[at]; {
	case c >= 'a' && c <= 'z':
		return lower, 1
	case c >= 'A' && c <= 'Z':
		return upper, 1
	case c >= '0' && c <= '9':
		return digit, 1
	case c == '_':
		return joiner, 1
	case c < utf8.RuneSelf:
		return other, 1
	}
	return wideClass(text[at:])
}

func wideClass(text string) (class, int) {
	switch r, size := utf8.DecodeRuneInString(text); {
	case unicode.In(r, unicode.Han, unicode.Hiragana, unicode.Katakana, unicode.Thai):
		return ideograph, size
	case unicode.IsUpper(r):
		return upper, size
	case unicode.IsLetter(r) || unicode.IsMark(r):
		return lower, size
	default:
		return other, size
	}
}

func termOf(word string) (Term, bool) {
	if len(word) < 2 || len(word) > maxWord || word[0] >= '0' && word[0] <= '9' {
		return 0, false
	}
	term := Whole(word)
	return term, !isStopWord(term)
}

// Whole is the term for a word or identifier taken as one, whatever its case and underscores.
func Whole(word string) Term {
	var buffer [maxWord]byte
	folded := buffer[:0]
	for i := 0; i < len(word); i++ {
		switch c := word[i]; {
		case c >= utf8.RuneSelf:
			return hash(stem([]byte(strings.ToLower(strings.ReplaceAll(word, "_", "")))))
		case c >= 'A' && c <= 'Z':
			folded = append(folded, c|0x20)
		case c != '_' && c != '-':
			folded = append(folded, c)
		}
	}
	return hash(stem(folded))
}

// hash is FNV-1a.
func hash[T string | []byte](text T) Term {
	sum := Term(2166136261)
	for i := range len(text) {
		sum = (sum ^ Term(text[i])) * 16777619
	}
	return sum
}

// Entry is a term and how often it occurs.
type Entry struct {
	Term  Term
	Count int32
}

// Bag is a text's terms, each once, in the order of their hashes.
type Bag []Entry

// Count returns the terms of text.
func Count(text string) Bag {
	terms := make([]Term, 0, 64)
	Each(text, func(term Term, _ string, _ bool) { terms = append(terms, term) })
	return bagOf(terms)
}

// CountPlain is Count with no word split or stemmed, as the textbook's vector space model has it.
func CountPlain(text string) Bag {
	var terms []Term
	for word := range strings.FieldsFuncSeq(strings.ToLower(text), func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) && r != '_' }) {
		if len(word) > 1 && !isStopWord(Whole(word)) {
			terms = append(terms, hash(word))
		}
	}
	return bagOf(terms)
}

func bagOf(terms []Term) Bag {
	slices.Sort(terms)
	bag := make(Bag, 0, len(terms))
	for i, term := range terms {
		if i == 0 || term != terms[i-1] {
			bag = append(bag, Entry{Term: term})
		}
		bag[len(bag)-1].Count++
	}
	return bag
}
