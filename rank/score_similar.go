package rank

import (
	"cmp"
	"slices"

	"github.com/git-easylink/git-easylink/rank/learn"
)

const (
	mostSimilar  = 5
	leastSimilar = 0.1
)

// similarRow is another issue as the model sees it. It leaves out whether that has a fix, so that an open issue is judged alike.
func (run *ranking) similarRow(m *issueMatch) learn.Row {
	dense := make(inputs, len(featureInputs))
	dense[0] = 1
	for _, f := range features {
		if f.ofIssue != nil {
			f.ofIssue(run, m, dense[f.start:][:f.width])
		}
	}
	return appendCells(nil, 0, dense)
}

// similarIssues lists the stored issues that look like the same fault. One is at least as likely as a fix that only it has on record.
func (run *ranking) similarIssues(candidates []Candidate) (similar []Similar) {
	model := run.model.similar
	if len(model) == 0 {
		model = Shipped().similar
	}
	byFix := map[*issueMatch]float64{}
	for _, scored := range candidates[:len(run.shortlist)] {
		if c := run.listed(scored.Commit); c != nil && c.other != nil && c.other.rank >= 0 && c.other.rank < issuesAlike {
			byFix[c.other] = max(byFix[c.other], scored.Confidence)
		}
	}
	for _, m := range run.alike {
		if !m.stored || len(m.exact) == 0 && slices.ContainsFunc(run.alike, func(o *issueMatch) bool { return len(o.exact) > 0 }) {
			continue
		}
		if confidence := max(min(learn.Sigmoid(model.Score(run.similarRow(m))), run.ceilingByWords(m)), byFix[m]); confidence >= leastSimilar {
			similar = append(similar, Similar{m.Issue, confidence, m.fixes})
		}
	}
	slices.SortStableFunc(similar, func(a, b Similar) int {
		return cmp.Or(cmp.Compare(b.Confidence, a.Confidence), cmp.Compare(len(b.Fixes), len(a.Fixes)))
	})
	return similar[:min(len(similar), mostSimilar)]
}

// ceilingByWords is low for an issue that lacks most of a one-line search. The model learns only from questions
// about the project, and takes the single issue with one word of an unrelated sentence for a fine match.
func (run *ranking) ceilingByWords(m *issueMatch) float64 {
	if run.Issue.Key != "" || run.Issue.Body != "" || len(m.exact) > 0 {
		return 1
	}
	return 4 * m.titleInAll * square(m.titleInAll)
}
