package rank

import (
	"cmp"
	"slices"

	"github.com/git-easylink/git-easylink/rank/learn"
	"github.com/git-easylink/git-easylink/rank/retrieve"
)

const (
	mostSimilar  = 5
	leastSimilar = 0.1
)

// similarIssues lists the stored issues that look like the same fault. One is at least as likely as a fix that only it has on record.
func (run *scoring) similarIssues(candidates []Candidate) (similar []Similar) {
	byFix := map[*retrieve.IssueMatch]float64{}
	for _, scored := range candidates[:len(run.Shortlist)] {
		if c := run.Listed(scored.Commit); c != nil && c.Other != nil && c.Other.Rank >= 0 && c.Other.Rank < retrieve.IssuesAlike {
			byFix[c.Other] = max(byFix[c.Other], scored.Confidence)
		}
	}
	for _, m := range run.Alike {
		if !m.Stored || len(m.Exact) == 0 && slices.ContainsFunc(run.Alike, func(o *retrieve.IssueMatch) bool { return len(o.Exact) > 0 }) {
			continue
		}
		if confidence := max(min(learn.Sigmoid(run.model.Similar.Score(run.SimilarRow(m))), run.ceilingByWords(m)), byFix[m]); confidence >= leastSimilar {
			similar = append(similar, Similar{m.Issue, confidence, m.Fixes})
		}
	}
	slices.SortStableFunc(similar, func(a, b Similar) int {
		return cmp.Or(cmp.Compare(b.Confidence, a.Confidence), cmp.Compare(len(b.Fixes), len(a.Fixes)))
	})
	return similar[:min(len(similar), mostSimilar)]
}

// ceilingByWords is low for an issue that lacks most of a one-line search. The model learns only from questions
// about the project, and takes the single issue with one word of an unrelated sentence for a fine match.
func (run *scoring) ceilingByWords(m *retrieve.IssueMatch) float64 {
	if run.SharesOnlyErrorName(nil, m) {
		return keptOnName
	}
	if run.Issue.Key != "" || run.Issue.Body != "" || len(m.Exact) > 0 {
		return 1
	}
	return 4 * m.TitleInAll * m.TitleInAll * m.TitleInAll
}
