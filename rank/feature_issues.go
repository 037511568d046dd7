package rank

import (
	"math"
	"slices"

	"github.com/git-easylink/git-easylink/internal/text/people"
	"github.com/git-easylink/git-easylink/issues"
)

// ofOtherIssue makes a feature of the other issue that a candidate fixed. The same features say how alike two issues are.
func ofOtherIssue(name string, width int, measure func(*ranking, *issueMatch, inputs), clause func(*ranking, *issueMatch) string) feature {
	return feature{
		name: name, width: width, ofIssue: measure,
		measure: func(run *ranking, c *candidate, out inputs) {
			if c.other != nil {
				measure(run, c.other, out)
			}
		},
		phrase: func(run *ranking, c *candidate) string {
			if c.other == nil {
				return ""
			}
			return unlessEmpty(fixedPhrase(c.other.Key)+", ", clause(run, c.other), "")
		},
	}
}

func fixedPhrase(key issues.Key) string { return "fixed " + string(key) }

var issueFeatures = []feature{
	ofOtherIssue("other issue's words", 12, func(_ *ranking, m *issueMatch, out inputs) {
		out.set(2*m.score, 2*indicator(m.rank >= 0)*nearness(max(0, m.rank)), 4*m.lead, m.strength/4, 4*m.cosine,
			2*m.titleInTitle, 2*m.titleInAll, 2*m.theirTitle, 2*magnitude(4*m.identifiers), 2*magnitude(2*m.phrases), indicator(m.stored), indicator(!m.stored))
	}, likenessClause),
	ofOtherIssue("other issue's error", 3, func(_ *ranking, m *issueMatch, out inputs) {
		out.set(2*m.errors, 2*m.frames, 2*m.topFrame)
	}, likenessClause),
	ofOtherIssue("other issue's link", 4, func(_ *ranking, m *issueMatch, out inputs) {
		if m.relation.Key != "" {
			kind := m.relation.Kind()
			out.set(2, 2*indicator(kind == issues.Duplicate), indicator(kind == issues.Clone), 2*indicator(kind == issues.Cause))
		}
	}, relationClause),
	ofOtherIssue("other issue named", mentionInputs, func(_ *ranking, m *issueMatch, out inputs) { m.mention.measure(out) },
		func(run *ranking, m *issueMatch) string {
			if m.mention == nil {
				return ""
			}
			return "which " + run.namer(m.mention, m.Created.Unix()) + " names"
		}),
	ofOtherIssue("other issue's course", 6, measureCourse, func(run *ranking, m *issueMatch) string {
		if !run.resolved.known || m.Resolved.IsZero() || math.Abs(run.resolved.until(m.Resolved.Unix()+run.skew)) > day/2 {
			return ""
		}
		return "which was resolved on the same day"
	}),
	{name: "other issue's fixes", width: 4, measure: func(run *ranking, c *candidate, out inputs) {
		if c.other != nil && len(c.other.fixes) > 0 {
			fixes := run.onDefaultFirst(c.other.fixes)
			out.set(1, nearness(len(fixes)-1), indicator(run.history.Change(fixes[0]) == run.history.Change(c.pos)))
		}
		// How well the likest issue of all matches, whether or not it has a fix.
		if len(run.hits) > 0 {
			out[3] = 3 * run.matchOf(issues.Key(run.hits[0].Key)).cosine
		}
	}},
}

func likenessClause(run *ranking, m *issueMatch) string {
	if m.duplicate != nil {
		return unlessEmpty("whose duplicate "+string(m.duplicate.Key)+" ", run.describeLikeness(m.duplicate, &m.resemblance), "")
	}
	return unlessEmpty("which ", run.describeLikeness(m.Issue, &m.resemblance), "")
}

func (run *ranking) describeLikeness(other *issues.Issue, m *resemblance) string {
	switch {
	case m.errors > 0.5 && m.frames < 0.5:
		return "reports the same error"
	case m.topFrame > 0.6 && m.errors > 0.5:
		return "reports the same error and trace"
	case m.topFrame > 0.6 || m.frames > 0.5:
		return "reports the same trace"
	case m.rank < 0 || m.rank >= issuesAlike:
		return ""
	}
	var shared []*queryTerm
	for _, t := range run.profileOf(other).terms {
		if q := run.text.find(t.term); q != nil {
			shared = append(shared, q)
		}
	}
	return unlessEmpty("also speaks of ", quoteWeightiest(shared, func(q *queryTerm) float64 { return q.rarity }), "")
}

func relationClause(_ *ranking, m *issueMatch) string {
	switch {
	case m.relation.Key == "":
		return ""
	case m.relation.Kind() == issues.Duplicate:
		return "which is linked as a duplicate"
	case m.relation.Kind() == issues.Clone:
		return "which is linked as a clone"
	}
	return "which is linked to the issue"
}

// measureCourse compares the lives of two issues. Two that one commit fixed are often closed together.
func measureCourse(run *ranking, m *issueMatch, out inputs) {
	ours := run.Issue
	if run.resolved.known && !m.Resolved.IsZero() {
		resolved := m.Resolved.Unix() + run.skew
		out[0] = 2 * closeness(run.resolved, resolved, resolved)
	}
	if run.created.known && !m.Created.IsZero() {
		out[1] = max(0, 2-magnitude(math.Abs(run.created.until(m.Created.Unix()))/hour))
	}
	out[2:].set(indicator(slices.ContainsFunc(m.FixVersions, func(v string) bool { return slices.Contains(ours.FixVersions, v) })),
		people.Likeness(run.assignee.name, people.Parse(m.Assignee)),
		indicator(slices.ContainsFunc(m.Components, func(name string) bool { return slices.Contains(ours.Components, name) })),
		indicator(ours.Key != "" && (ours.Parent == m.Key || m.Parent == ours.Key)))
}

const mentionInputs = 5

func (m *mention) measure(out inputs) {
	if m != nil {
		out.set(2, 2*indicator(m.comment != nil), 2*indicator(m.Fixing), 2*indicator(m.Causing), indicator(m.comment != nil)*nearness(m.later))
	}
}
