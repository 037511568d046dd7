package cite

import (
	"regexp"
	"strings"
	"sync"
	"unicode"
)

// reach is how far words still bear on a reference.
const reach = 200

// phrase is a pattern for words as plainWords gives them. It is compiled on first use, to keep the start of every command quick.
type phrase func() *regexp.Regexp

func newPhrase(pattern string) phrase {
	return sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(pattern) })
}

func (p phrase) in(words string) bool { return words != "" && p().MatchString(words) }

// plainWords puts text in lower case, with one space between its words and nothing else. It spells "n't" as "not".
func plainWords(text string) []string {
	text = strings.ToLower(text)
	if strings.ContainsAny(text, "'’") {
		text = contractions.Replace(text)
	}
	return strings.FieldsFunc(text, func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) })
}

var contractions = strings.NewReplacer("n't", " not", "n’t", " not", "'ll", " will", "’ll", " will")

// lastWords returns the last words of a text that stand after any of some stops.
func lastWords(text string, count int, stops ...string) string {
	for _, stop := range stops {
		if at := strings.LastIndex(text, stop); at >= 0 {
			text = text[at+len(stop):]
		}
	}
	words := plainWords(text)
	return strings.Join(words[max(0, len(words)-count):], " ")
}

// firstWords returns the first words of a text that stand before all of some stops.
func firstWords(text string, count int, stops ...string) string {
	for _, stop := range stops {
		text, _, _ = strings.Cut(text, stop)
	}
	words := plainWords(text)
	return strings.Join(words[:min(len(words), count)], " ")
}

var (
	sentenceStops = []string{". ", ".\n", "! ", "!\n", "? ", "?\n", "\n\n"}
	clauseStops   = append([]string{",", ";", "(", ")", " - ", "\n-", "\n*"}, sentenceStops...)
)

// lastLine returns what follows the last line break of a text.
func lastLine(text string) string { return text[strings.LastIndexByte(text, '\n')+1:] }

func hasLetter(text string) bool { return strings.ContainsFunc(text, unicode.IsLetter) }
