package retrieve

import (
	"cmp"
	"regexp"
	"slices"

	"github.com/git-easylink/git-easylink/internal/text/words"
)

// errorName is the type of a pasted error, with its package.
var errorName = regexp.MustCompile(`(?:[\w$]+\.)*[\w$]*(?:Exception|Error):|^(?:[\w$]+\.)*[\w$]*(?:Exception|Error)$`)

// errorDetails lists what a search for a pasted error has beyond the error's name: its message, and the files of its frames.
func (run *Run) errorDetails() (details []*QueryTerm) {
	title := run.Issue.Title
	at := errorName.FindStringIndex(title)
	if run.Issue.Key != "" || at == nil {
		return nil
	}
	var passed []words.Term
	words.Each(title[:at[1]], func(term words.Term, _ string, _ bool) { passed = append(passed, term) })
	add := func(term words.Term, _ string, _ bool) {
		if q := run.Text.Find(term); q != nil && !slices.Contains(passed, term) && !words.IsKeyword(term) {
			details, passed = append(details, q), append(passed, term)
		}
	}
	words.Each(title[at[1]:], add)
	for _, f := range run.Text.Frames {
		add(f.FileTerm, "", false)
	}
	return details
}

// SharesOnlyErrorName reports that a commit and its issue, of which either may be nil, have little of a pasted error
// but its name. Many faults end in the same kind of error.
func (run *Run) SharesOnlyErrorName(commit *Document, other *IssueMatch) bool {
	const little = 0.25
	var has, all float64
	for _, q := range run.details {
		all += q.Rarity
		if commit != nil && commit.PlacesOf(q.Term) != 0 ||
			other != nil && other.Stored && slices.ContainsFunc(run.ProfileOf(cmp.Or(other.Duplicate, other.Issue)).Terms, func(t profileTerm) bool { return t.Term == q.Term }) {
			has += q.Rarity
		}
	}
	return has < little*all
}
