package retrieve

import (
	"regexp"
	"slices"
	"strings"

	"github.com/git-easylink/git-easylink/internal/text/words"
)

const (
	mostExactTokens = 8
	// A search of more words than this describes something, and a name in it is no more than good evidence.
	lookupWords = 3
)

var (
	quotedPhrase = regexp.MustCompile("\"([^\"]{3,})\"|“([^”]{3,})”|`([^`]{3,})`")
	numberedCode = regexp.MustCompile(`[0-9].*[0-9].*[0-9]`)
)

// exactTokens lists, in small letters, what a search wants letter for letter: codes and quoted phrases
// in its first line, and identifiers and paths if it is little else.
func exactTokens(title, body string) (tokens []string) {
	add := func(token string) {
		token = strings.ToLower(strings.Join(strings.Fields(token), " "))
		if len(token) > 2 && len(tokens) < mostExactTokens && !slices.ContainsFunc(tokens, func(t string) bool { return strings.Contains(t, token) }) {
			tokens = append(tokens, token)
		}
	}
	fields, alone := strings.Fields(title), strings.TrimSpace(body) == ""
	for _, m := range quotedPhrase.FindAllStringSubmatch(title, mostExactTokens) {
		if alone { // in a pasted log, quotes hold somebody's own data
			add(m[1] + m[2] + m[3])
		}
	}
	words.Exact(title, func(_ words.Term, token string, kind words.Kind) {
		if kind == words.Code && numberedCode.MatchString(token) {
			add(token)
		}
	})
	for i := 0; alone && len(fields) <= lookupWords && i < len(fields); i++ {
		field, isName := strings.Trim(fields[i], "\"'`()[],:;.?!"), false
		words.Each(field, func(_ words.Term, _ string, compound bool) { isName = isName || compound })
		if isName || strings.ContainsAny(field, "./") {
			add(field)
		}
	}
	return tokens
}

// exactIn returns the search's exact tokens that any of some texts has, as whole words.
func (run *Run) exactIn(texts ...string) (found []string) {
	if len(run.Exact) == 0 {
		return nil
	}
	text := strings.ToLower(strings.Join(strings.Fields(strings.Join(texts, " ")), " "))
	for _, token := range run.Exact {
		if hasWhole(text, token) {
			found = append(found, token)
		}
	}
	return found
}

func hasWhole(text, token string) bool {
	inWord := func(at int) bool { return at >= 0 && at < len(text) && (isLetter(text[at]) || isDigit(text[at])) }
	for from := 0; ; from++ {
		at := strings.Index(text[from:], token)
		if at < 0 {
			return false
		}
		from += at
		if end := from + len(token); (!inWord(from-1) || !inWord(from)) && (!inWord(end) || !inWord(end-1)) {
			return true
		}
	}
}

// exactMatch is the exact tokens that a candidate has, by where.
type exactMatch struct {
	Message, Paths, Issue []string
	Count                 int // of those that it has anywhere
}

func (run *Run) matchExact(c *Candidate) (m exactMatch) {
	if len(run.Exact) == 0 {
		return m
	}
	var files []string
	for _, file := range c.Files {
		files = append(files, file.Path)
	}
	m.Message, m.Paths = run.exactIn(c.Message, c.Landing), run.exactIn(files...)
	for _, key := range c.Fixes {
		if other := run.Matches[key]; other != nil && len(other.Exact) > len(m.Issue) {
			m.Issue = other.Exact
		}
	}
	m.Count = len(slices.Compact(slices.Sorted(slices.Values(slices.Concat(m.Message, m.Paths, m.Issue)))))
	return m
}

// LacksCode reports a candidate with nothing of a one-line search for a code, such as a CVE's. Its other words are then no match.
func (run *Run) LacksCode(c *Candidate) bool {
	return c.Exact.Count == 0 && run.Issue.Body == "" && slices.ContainsFunc(run.Exact, numberedCode.MatchString)
}
