package bench

import (
	"slices"

	"github.com/git-easylink/git-easylink/bench/corpus"
)

var statedColumns = slices.Concat(topColumns, verdictColumns, missColumns)

const statedLegend = "No commit cites these issues, and the comment that names each one's fix is hidden, with all later ones. Precision is how often\n" +
	"a likely answer is right, and recall the share of the fixes that it brings back. The mean is of all issues together.\n" + missLegend

const noneStated = "no comment names the fix of an issue that no commit cites; sync or import the issues with their comments"

// statedCases takes the cases from the labels or, with none, from the comments.
func statedCases(t *trial) (cases []corpus.Case, err error) {
	if t.Labels == "" {
		cases = t.Stated()
	} else if cases, err = t.Labelled(t.labels); err != nil {
		return nil, err
	}
	return corpus.Sample(slices.DeleteFunc(cases, func(c corpus.Case) bool { return !c.Stated }), t.Issues, t.Seed), nil
}

// stated asks about the issues whose fixes people named, as a user would have before they did.
func stated(t *trial, m Method) (Result, error) {
	answers, err := t.askAsUser(m, corpus.With(t.cases), asStored)
	if err != nil {
		return Result{}, err
	}
	all := make([]scores, len(answers))
	for i, a := range answers {
		all[i] = a.scores()
	}
	return t.summariseAnswers(answers, all), nil
}
