package bench

import (
	"slices"

	"github.com/git-easylink/git-easylink/bench/corpus"
	"github.com/git-easylink/git-easylink/internal/record/links"
	"github.com/git-easylink/git-easylink/issues"
	"github.com/git-easylink/git-easylink/rank"
	"github.com/git-easylink/git-easylink/rank/learn"
)

var symptomColumns = slices.Concat(topColumns, []column{{"its issue first", "similar_p@1", percent}}, verdictColumns, missColumns)

const symptomLegend = "Each search is a second report of a fixed fault or, without issues, a fixed issue's title. Precision counts a guess\n" +
	"from a confidence of 0.9. The mean is of all searches together.\n" + missLegend

const noSecondReports = "no stored issue is known to duplicate a fixed one; sync the issues, or list such pairs in a file for --labels"

// secondReports takes the cases from the labels or, with none, from the duplicates that the tracker knows.
func secondReports(t *trial) ([]corpus.Case, error) {
	if t.Labels == "" {
		return corpus.Sample(t.SecondReports(), t.Issues, t.Seed), nil
	}
	return t.Paired(t.labels)
}

// symptom searches by second reports, which are taken out of the store, for the fixes of the issues that they duplicate.
func symptom(t *trial, m Method) (_ Result, err error) {
	var answers []userAnswer
	if t.WithoutIssues {
		answers, err = t.askAll(m, rank.New(rank.Sources{History: t.History, Model: m.model}), func(c corpus.Case) (rank.Query, error) {
			return rank.Query{Issue: &issues.Issue{Title: c.Issue.Title}, Among: t.OnHead}, nil
		})
	} else {
		answers, err = t.askAsUser(m, corpus.Without(t.cases), func(c corpus.Case, linkSet *links.Set) (rank.Query, error) {
			return rank.Query{Issue: c.Symptom(), Links: linkSet}, nil
		})
	}
	if err != nil {
		return Result{}, err
	}
	all := make([]scores, len(answers))
	for i, a := range answers {
		if all[i] = a.scores(); !t.WithoutIssues {
			all[i]["similar_p@1"] = learn.Indicator(a.similar == t.cases[i].Original)
		}
	}
	return t.summariseAnswers(answers, all), nil
}
