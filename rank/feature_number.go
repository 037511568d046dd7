package rank

import (
	"strconv"
	"strings"

	"github.com/git-easylink/git-easylink/internal/text/words"
)

// numbered is a number in a message, a branch's name or a path, which may be an issue's.
type numbered struct {
	number  int
	after   words.Term // the word just before it
	asWords bool       // not written as a reference is, so that the record has not judged it
}

func isDigit(c byte) bool  { return c >= '0' && c <= '9' }
func isLetter(c byte) bool { return c|0x20 >= 'a' && c|0x20 <= 'z' }

func appendNumbers(found []numbered, text string, inPath bool) []numbered {
	for end := 0; end < len(text); end++ {
		start := end
		for end < len(text) && isDigit(text[end]) {
			end++
		}
		inVersion := start > 0 && text[start-1] == '.' || end+1 < len(text) && text[end] == '.' && isDigit(text[end+1])
		if digits := end - start; digits < 2 || digits > 7 || inVersion {
			continue
		}
		wordEnd := start
		if start > 0 && strings.IndexByte("-_ #", text[start-1]) >= 0 {
			wordEnd--
		}
		wordStart := wordEnd
		for wordStart > 0 && isLetter(text[wordStart-1]) {
			wordStart--
		}
		n := numbered{asWords: inPath || wordEnd == start || text[wordEnd] == '_' || text[wordEnd] == ' '}
		n.number, _ = strconv.Atoi(text[start:end])
		words.Each(text[wordStart:wordEnd], func(term words.Term, _ string, compound bool) {
			if !compound {
				n.after = term
			}
		})
		found = append(found, n)
	}
	return found
}

// numberMatch is how plainly a commit carries the issue's number.
type numberMatch int

const (
	bareNumber  numberMatch = 1 // alone, or in a reference that is on record as a mention
	namedNumber numberMatch = 2 // after the project's name, or a word such as "issue"
)

var issueWords = kindsByTerm([]string{"issue bug gh ticket jira"})

func (in *ranking) isNamed(n numbered) bool {
	_, general := issueWords[n.after]
	return n.asWords && (general || in.Issue.Key.Project() != "" && n.after == words.Whole(in.Issue.Key.Project()))
}

func (in *ranking) matchNumber(s *candidate) (match numberMatch) {
	if in.number == 0 {
		return 0
	}
	for _, n := range s.numbers {
		if n.number == in.number && in.isNamed(n) {
			return namedNumber
		} else if n.number == in.number && n.number >= 100 {
			match = bareNumber
		}
	}
	return match
}

var numberFeatures = []feature{
	{
		name: "number", width: 2, withLead: true,
		measure: func(_ *ranking, s *candidate, out inputs) {
			out.set(float64(s.number), 2*indicator(s.number == namedNumber))
		},
		phrase: func(in *ranking, s *candidate) string {
			if s.number == 0 {
				return ""
			}
			for _, file := range s.files() {
				if folder, name := splitPath(file.Path); strings.Contains(name, strconv.Itoa(in.number)) {
					return name + " has the issue's number"
				} else if strings.Contains(folder, strconv.Itoa(in.number)) {
					return folder + "/ has the issue's number"
				}
			}
			return "has the issue's number"
		},
	},
	{name: "other number", width: 1, measure: func(in *ranking, s *candidate, out inputs) {
		for _, n := range s.numbers {
			if in.number != 0 && s.number == 0 && in.isNamed(n) {
				out[0] = 1
			}
		}
	}},
}
