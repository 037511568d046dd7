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
	words.EachNumber(text, func(number, start int) {
		wordEnd := start
		if start > 0 && strings.IndexByte("-_ #", text[start-1]) >= 0 {
			wordEnd--
		}
		wordStart := wordEnd
		for wordStart > 0 && isLetter(text[wordStart-1]) {
			wordStart--
		}
		n := numbered{number: number, asWords: inPath || wordEnd == start || text[wordEnd] == '_' || text[wordEnd] == ' '}
		words.Each(text[wordStart:wordEnd], func(term words.Term, _ string, compound bool) {
			if !compound {
				n.after = term
			}
		})
		found = append(found, n)
	})
	return found
}

// numberMatch is how plainly a commit carries the issue's number.
type numberMatch int

const (
	bareNumber  numberMatch = 1 // alone, or in a reference that is on record as a mention
	namedNumber numberMatch = 2 // after the project's name, or a word such as "issue"
)

var issueWords = kindsByTerm([]string{"issue bug gh ticket jira"})

func (run *ranking) isNamed(n numbered) bool {
	_, general := issueWords[n.after]
	return n.asWords && (general || run.Issue.Key.Project() != "" && n.after == words.Whole(run.Issue.Key.Project()))
}

func (run *ranking) matchNumber(c *candidate) (match numberMatch) {
	if run.number == 0 {
		return 0
	}
	for _, n := range c.numbers {
		if n.number == run.number && run.isNamed(n) {
			return namedNumber
		} else if n.number == run.number && n.number >= 100 {
			match = bareNumber
		}
	}
	return match
}

var numberFeatures = []feature{
	{
		name: "number", width: 2, withLead: true,
		measure: func(_ *ranking, c *candidate, out inputs) {
			out.set(float64(c.number), 2*indicator(c.number == namedNumber))
		},
		phrase: func(run *ranking, c *candidate) string {
			if c.number == 0 {
				return ""
			}
			for _, file := range c.files() {
				if folder, name := words.SplitPath(file.Path); strings.Contains(name, strconv.Itoa(run.number)) {
					return name + " has the issue's number"
				} else if strings.Contains(folder, strconv.Itoa(run.number)) {
					return folder + "/ has the issue's number"
				}
			}
			return "has the issue's number"
		},
	},
	{name: "other number", width: 1, measure: func(run *ranking, c *candidate, out inputs) {
		for _, n := range c.numbers {
			if run.number != 0 && c.number == 0 && run.isNamed(n) {
				out[0] = 1
			}
		}
	}},
}
