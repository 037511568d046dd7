package signal

import (
	"math"
	"slices"

	"github.com/git-easylink/git-easylink/internal/text/people"
	"github.com/git-easylink/git-easylink/issues"
	"github.com/git-easylink/git-easylink/rank/learn"
	"github.com/git-easylink/git-easylink/rank/retrieve"
)

// ofOtherIssue makes a signal of the other issue that a candidate fixed. The same signals say how alike two issues are.
func ofOtherIssue(name, columns string, measure func(*Evidence, *retrieve.IssueMatch, values), clause func(*Evidence, *retrieve.IssueMatch) string) signal {
	return signal{
		name: name, columns: columns, ofIssue: measure,
		measure: func(run *Evidence, c *Candidate, out values) {
			if c.Other != nil {
				measure(run, c.Other, out)
			}
		},
		phrase: func(run *Evidence, c *Candidate) string {
			if c.Other == nil {
				return ""
			}
			return unlessEmpty(fixedPhrase(c.Other.Key)+", ", clause(run, c.Other), "")
		},
	}
}

func fixedPhrase(key issues.Key) string { return "fixed " + string(key) }

var issueSignals = []signal{
	ofOtherIssue("other_issue_words", "score place lead strength cosine title_in_title title_in_all their_title identifiers phrases stored not_stored", func(_ *Evidence, m *retrieve.IssueMatch, out values) {
		out.set(2*m.Score, 2*learn.Indicator(m.Rank >= 0)*learn.Nearness(max(0, m.Rank)), 4*m.Lead, m.Strength/4, 4*m.Cosine,
			2*m.TitleInTitle, 2*m.TitleInAll, 2*m.TheirTitle, 2*learn.Magnitude(4*m.Identifiers), 2*learn.Magnitude(2*m.Phrases), learn.Indicator(m.Stored), learn.Indicator(!m.Stored))
	}, likenessClause),
	ofOtherIssue("other_issue_error", "text frames top_frame", func(_ *Evidence, m *retrieve.IssueMatch, out values) {
		out.set(2*m.Errors, 2*m.Frames, 2*m.TopFrame)
	}, likenessClause),
	ofOtherIssue("other_issue_trace", "differs", func(run *Evidence, m *retrieve.IssueMatch, out values) {
		out.set(2 * learn.Indicator(run.TraceDiffers(m)))
	}, likenessClause),
	ofOtherIssue("other_issue_link", "any duplicate clone cause", func(_ *Evidence, m *retrieve.IssueMatch, out values) {
		if m.Relation.Key != "" {
			kind := m.Relation.Kind()
			out.set(2, 2*learn.Indicator(kind == issues.Duplicate), learn.Indicator(kind == issues.Clone), 2*learn.Indicator(kind == issues.Cause))
		}
	}, relationClause),
	ofOtherIssue("other_issue_named", mentionColumns, func(_ *Evidence, m *retrieve.IssueMatch, out values) { measureMention(m.Mention, out) },
		func(run *Evidence, m *retrieve.IssueMatch) string {
			if m.Mention == nil {
				return ""
			}
			return "which " + run.namer(m.Mention, m.Created.Unix()) + " names"
		}),
	ofOtherIssue("other_issue_course", "resolved created fix_version assignee component parent", measureCourse, func(run *Evidence, m *retrieve.IssueMatch) string {
		if !run.Resolved.Known || m.Resolved.IsZero() || math.Abs(run.Resolved.Until(m.Resolved.Unix()+run.Skew)) > day/2 {
			return ""
		}
		return "which was resolved on the same day"
	}),
	{name: "other_issue_fixes", columns: "known few first best_hit", measure: func(run *Evidence, c *Candidate, out values) {
		if c.Other != nil && len(c.Other.Fixes) > 0 {
			fixes := run.OnDefaultFirst(c.Other.Fixes)
			out.set(1, learn.Nearness(len(fixes)-1), learn.Indicator(run.History.Change(fixes[0]) == run.History.Change(c.Pos)))
		}
		// How well the likest issue of all matches, whether or not it has a fix.
		if len(run.Hits) > 0 {
			out[3] = 3 * run.MatchOf(issues.Key(run.Hits[0].Key)).Cosine
		}
	}},
}

func likenessClause(run *Evidence, m *retrieve.IssueMatch) string {
	if m.Duplicate != nil {
		return unlessEmpty("whose duplicate "+string(m.Duplicate.Key)+" ", run.describeLikeness(m.Duplicate, &m.Resemblance), "")
	}
	return unlessEmpty("which ", run.describeLikeness(m.Issue, &m.Resemblance), "")
}

func (run *Evidence) describeLikeness(other *issues.Issue, m *retrieve.Resemblance) string {
	switch {
	case m.Errors > 0.5 && m.Frames < 0.5:
		return "reports the same error"
	case m.TopFrame > 0.6 && m.Errors > 0.5:
		return "reports the same error and trace"
	case m.TopFrame > 0.6 || m.Frames > 0.5:
		return "reports the same trace"
	case m.Rank < 0 || m.Rank >= retrieve.IssuesAlike:
		return ""
	}
	var shared []*retrieve.QueryTerm
	for _, t := range run.ProfileOf(other).Terms {
		if q := run.Text.Find(t.Term); q != nil {
			shared = append(shared, q)
		}
	}
	return unlessEmpty("also speaks of ", quoteWeightiest(shared, func(q *retrieve.QueryTerm) float64 { return q.Rarity }), "")
}

func relationClause(_ *Evidence, m *retrieve.IssueMatch) string {
	switch {
	case m.Relation.Key == "":
		return ""
	case m.Relation.Kind() == issues.Duplicate:
		return "which is linked as a duplicate"
	case m.Relation.Kind() == issues.Clone:
		return "which is linked as a clone"
	}
	return "which is linked to the issue"
}

// measureCourse compares the lives of two issues. Two that one commit fixed are often closed together.
func measureCourse(run *Evidence, m *retrieve.IssueMatch, out values) {
	ours := run.Issue
	if run.Resolved.Known && !m.Resolved.IsZero() {
		resolved := m.Resolved.Unix() + run.Skew
		out[0] = 2 * closeness(run.Resolved, resolved, resolved)
	}
	if run.Created.Known && !m.Created.IsZero() {
		out[1] = max(0, 2-learn.Magnitude(math.Abs(run.Created.Until(m.Created.Unix()))/hour))
	}
	out[2:].set(learn.Indicator(slices.ContainsFunc(m.FixVersions, func(v string) bool { return slices.Contains(ours.FixVersions, v) })),
		people.Likeness(run.Assignee.Name, people.Parse(m.Assignee)),
		learn.Indicator(slices.ContainsFunc(m.Components, func(name string) bool { return slices.Contains(ours.Components, name) })),
		learn.Indicator(ours.Key != "" && (ours.Parent == m.Key || m.Parent == ours.Key)))
}

const (
	mentionColumns = "named in_comment as_fix as_cause late"
	mentionWidth   = 5
)

func measureMention(m *retrieve.Mention, out values) {
	if m != nil {
		out.set(2, 2*learn.Indicator(m.Comment != nil), 2*learn.Indicator(m.Fixing), 2*learn.Indicator(m.Causing), learn.Indicator(m.Comment != nil)*learn.Nearness(m.Later))
	}
}

// likeness orders the issues that one commit fixes.
func likeness(m *retrieve.IssueMatch) float64 {
	return m.Score + m.Cosine + learn.Indicator(m.Relation.Key != "") + learn.Indicator(m.Mention != nil) + 0.01*learn.Indicator(m.Stored)
}

// findOtherIssues gives each shortlisted candidate the likest of the issues that it is on record for.
func (run *Evidence) findOtherIssues() {
	const mostCompared = 3
	for _, c := range run.Candidates {
		for i, key := range c.Fixes {
			if i < mostCompared || run.Matches[key] != nil {
				if m := run.MatchOf(key); c.Other == nil || likeness(m) > likeness(c.Other) {
					c.Other = m
				}
			}
		}
	}
}

// SimilarRow is another issue as the model sees it. It leaves out whether that has a fix, so that an open issue is judged alike.
func (run *Evidence) SimilarRow(m *retrieve.IssueMatch) learn.Row {
	dense := make(values, len(Columns))
	dense[0] = 1
	for _, f := range all {
		if f.ofIssue != nil {
			f.ofIssue(run, m, dense[f.start:][:f.width])
		}
	}
	return learn.Row(nil).Append(0, dense)
}
