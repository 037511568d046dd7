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

// context is what stands around a reference.
type context struct {
	Reference
	line      string // up to the reference
	before    string // the last words of its clause or, in a list, of the heading
	after     string // the first words of the rest of its clause
	remark    string // likewise, or those in brackets or after a comma
	inSubject bool
	isApart   bool // a bracket, a comma or the like sets it off from the words before it
	opensLine bool
	isItem    bool
	isAsked   bool
}

func (r *Reader) around(ref Reference) context {
	lead, rest := r.message[max(0, ref.Start-reach):ref.Start], r.message[ref.End:min(len(r.message), ref.End+reach)]
	c := context{Reference: ref, line: lastLine(lead), inSubject: ref.Start < r.subjectEnd, isAsked: strings.HasPrefix(rest, "?")}
	// A sentence may be wrapped, but does not run on from the subject.
	if c.inSubject {
		rest = firstLine(rest)
	} else {
		lead = lead[max(0, len(lead)-(ref.Start-r.subjectEnd)):]
	}
	if !strings.HasPrefix(rest, ":") {
		c.after = firstWords(firstLine(rest), 6, clauseStops...)
		c.remark = firstWords(strings.TrimLeft(firstLine(rest), " (,"), 6, clauseStops...)
	}
	if c.line != "" && c.line[0] >= 'A' && c.line[0] <= 'Z' {
		lead = c.line
	}
	words := strings.TrimRight(lead, " \t\r\n:,;-–([<*_`#")
	c.isApart = strings.ContainsAny(lead[len(words):], ",;(-–") || strings.HasSuffix(words, ".")
	if gap := lead[len(words):]; (!strings.Contains(gap, "\n\n") || gap[0] == ':') && !strings.HasSuffix(words, ".") {
		c.before = lastWords(words, 10, clauseStops...)
	}
	if !c.inSubject && !hasLetter(c.line) && !strings.Contains(c.line, "#") {
		c.isItem = strings.ContainsAny(c.line, "-*•") || strings.HasSuffix(c.line, ". ")
		if c.opensLine = c.isItem || !unfinished.in(c.before); c.isItem {
			c.before, c.isApart = r.heading(ref.Start-len(c.line)), false
		}
	}
	return c
}

// heading returns the words of the line that introduces a list, given where one of its items starts.
func (r *Reader) heading(item int) string {
	const longestList = 4000
	for above := r.message[max(0, item-longestList):item]; above != ""; {
		above = strings.TrimRight(above, " \t\r\n")
		line := lastLine(above)
		if strings.HasSuffix(line, ":") || line != "" && strings.IndexAny(line, " \t-*•0123456789") != 0 {
			if strings.HasSuffix(line, ":") || strings.Count(line, " ") < 3 && len(line) < len(above) {
				return lastWords(line, 10, sentenceStops...)
			}
			break
		}
		above = above[:len(above)-len(line)]
	}
	return ""
}
