package bench

import (
	"maps"
	"slices"

	"github.com/git-easylink/git-easylink/bench/corpus"
	"github.com/git-easylink/git-easylink/issues"
)

var unlinkedColumns = slices.Concat(topColumns, []column{
	{"sure: first", "sure_p@1", percent}, {"no comments: first", "no_comments_p@1", percent},
}, verdictColumns, []column{{"none if no fix", "none_right", percent}}, missColumns)

const unlinkedLegend = "The issues are those labelled as fixed. Precision is how often a likely answer is right, over those and the ones with no fix;\n" +
	"recall is the share of the fixes that it brings back. The mean is of all issues together.\n" + missLegend

func labelledCases(t *trial) ([]corpus.Case, error) { return t.Labelled(t.labels) }

// unlinked asks about labelled issues as a user would, with their comments and then without.
func unlinked(t *trial, m Method) (Result, error) {
	with := corpus.With(t.cases)
	answers, err := t.askAsUser(m, with, asStored)
	if err != nil {
		return Result{}, err
	}
	silent, err := t.askAsUser(m, func(issue *issues.Issue) bool {
		with(issue)
		issue.Comments, issue.Links = nil, slices.DeleteFunc(slices.Clone(issue.Links), issues.Link.IsFromComment)
		return true
	}, asStored)
	if err != nil {
		return Result{}, err
	}
	all := make([]scores, len(answers))
	for i, a := range answers {
		if all[i] = a.scores(); !a.unfixed {
			if maps.Copy(all[i], silent[i].top("no_comments_")); t.cases[i].Sure {
				maps.Copy(all[i], a.top("sure_"))
			}
		}
	}
	return t.summariseAnswers(answers, all), nil
}
