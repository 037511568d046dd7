package people

import (
	"slices"
	"strings"
)

// Credit is what may be a name, where a message thanks or credits someone.
type Credit struct {
	Name     Name
	Reviewer bool
}

const (
	mostCredits   = 12
	mostNameWords = 3
)

var (
	crediting = []string{"by", "from", "thanks", "author", "courtesy", "via", "reviewers", "reviewer"}
	linking   = []string{"to", "of", "and", "&"}
	ending    = []string{"for", "with", "in", "on", "the", "a", "reviewed", "review", "patch"}
)

// Credits lists what follows words such as "patch by", "Co-authored-by:" and "pull request from".
// Most of it is no name, which does no harm: it will match nobody's.
func Credits(message string) (credits []Credit) {
	for line := range strings.Lines(message) {
		var name []string
		var previous string
		var open, reviewer bool
		finish := func() {
			if len(name) > 0 && len(credits) < mostCredits {
				credits = append(credits, Credit{Parse(strings.Join(name, " ")), reviewer})
			}
			name = name[:0]
		}
		for field := range strings.FieldsSeq(line) {
			word := strings.Trim(field, "():;,.")
			switch {
			case among(crediting, word) || strings.HasSuffix(word, "-by"):
				finish()
				open, reviewer = true, isReview(previous) || isReview(word) || word == "via"
			case !open:
			case among(linking, word):
				finish()
			case among(ending, word) || len(name) == mostNameWords || field[0] == '<' || field[0] == '(':
				finish()
				open = false
			default:
				login, _, hasBranch := strings.Cut(word, "/")
				if name = append(name, login); hasBranch || strings.ContainsAny(field, ",;)") {
					finish()
					open = strings.HasSuffix(field, ",")
				}
			}
			previous = word
		}
		finish()
	}
	return credits
}

func among(list []string, word string) bool {
	return slices.ContainsFunc(list, func(listed string) bool { return len(listed) == len(word) && strings.EqualFold(listed, word) })
}

func isReview(word string) bool { return len(word) > 5 && strings.EqualFold(word[:6], "review") }
