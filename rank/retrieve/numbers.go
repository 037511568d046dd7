package retrieve

import (
	"slices"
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
	NamedNumber numberMatch = 2 // after the project's name, or a word such as "issue"
)

var wordsForIssue = []words.Term{words.Whole("issue"), words.Whole("bug"), words.Whole("gh"), words.Whole("ticket"), words.Whole("jira")}

func (run *Run) IsNamed(n numbered) bool {
	general := slices.Contains(wordsForIssue, n.after)
	return n.asWords && (general || run.Issue.Key.Project() != "" && n.after == words.Whole(run.Issue.Key.Project()))
}

func (run *Run) matchNumber(c *Candidate) (match numberMatch) {
	if run.Number == 0 {
		return 0
	}
	for _, n := range c.Numbers {
		if n.number == run.Number && run.IsNamed(n) {
			return NamedNumber
		} else if n.number == run.Number && n.number >= 100 {
			match = bareNumber
		}
	}
	return match
}
