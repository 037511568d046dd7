package rank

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
func (run *ranking) exactIn(texts ...string) (found []string) {
	if len(run.exact) == 0 {
		return nil
	}
	text := strings.ToLower(strings.Join(strings.Fields(strings.Join(texts, " ")), " "))
	for _, token := range run.exact {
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
	message, paths, issue []string
	count                 int // of those that it has anywhere
}

func (run *ranking) matchExact(c *candidate) (m exactMatch) {
	if len(run.exact) == 0 {
		return m
	}
	var files []string
	for _, file := range c.Files {
		files = append(files, file.Path)
	}
	m.message, m.paths = run.exactIn(c.Message, c.landing), run.exactIn(files...)
	for _, key := range c.fixes {
		if other := run.matches[key]; other != nil && len(other.exact) > len(m.issue) {
			m.issue = other.exact
		}
	}
	m.count = len(slices.Compact(slices.Sorted(slices.Values(slices.Concat(m.message, m.paths, m.issue)))))
	return m
}

var exactFeature = feature{
	name: "exact", width: 5,
	measure: func(run *ranking, c *candidate, out inputs) {
		if all := float64(len(run.exact)); all > 0 {
			m := &c.exact
			out.set(2*float64(len(m.message))/all, float64(len(m.paths))/all, 2*float64(len(m.issue))/all,
				2*(1-float64(m.count)/all), 2*indicator(m.count > 0)*nearness(len(run.shortlist)-1))
		}
	},
	always: true,
	phrase: func(run *ranking, c *candidate) string {
		// As the user wrote it.
		written := func(token string) string {
			title := strings.Join(strings.Fields(run.Issue.Title), " ")
			if lower := strings.ToLower(title); len(lower) == len(title) && strings.Contains(lower, token) {
				token = title[strings.Index(lower, token):][:len(token)]
			}
			return `"` + token + `"`
		}
		switch m := &c.exact; {
		case len(m.message) > 0:
			return "its message has " + written(m.message[0])
		case len(m.paths) > 0:
			return "its paths have " + written(m.paths[0])
		case len(m.issue) > 0:
			return "its issue has " + written(m.issue[0])
		}
		return ""
	},
}
