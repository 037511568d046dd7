package signal

import (
	"slices"
	"strings"

	"github.com/git-easylink/git-easylink/internal/text/people"
	"github.com/git-easylink/git-easylink/rank/learn"
	"github.com/git-easylink/git-easylink/rank/retrieve"
)

func involvement(who string, of func(*Evidence, *Candidate) (*retrieve.Person, retrieve.Role)) []signal {
	return []signal{{
		name: who, columns: "wrote author committer credited reviewer wrote_little", withLead: true,
		measure: func(run *Evidence, c *Candidate, out values) {
			p, r := of(run, c)
			authorship := max(r.Author, r.Credited)
			// One of someone's three commits says more than one of their three hundred.
			out.set(authorship, r.Author, r.Committer, r.Credited, r.Reviewer, authorship*max(0, 1.5-learn.Magnitude(p.Commits)))
		},
		phrase: func(run *Evidence, c *Candidate) string {
			switch _, r := of(run, c); max(r.Author, r.Credited, r.Committer, r.Reviewer, people.Derived) {
			case r.Author:
				return "by the " + who
			case r.Credited, r.Reviewer:
				return "credits the " + who
			case r.Committer:
				return "committed by the " + who
			}
			return ""
		},
	}, {
		name: who + "_known", columns: "named active commits",
		measure: func(run *Evidence, c *Candidate, out values) {
			p, _ := of(run, c)
			out.set(learn.Indicator(p.Known), learn.Indicator(p.Commits > 0), learn.Magnitude(p.Commits))
		},
	}}
}

func theAssignee(run *Evidence, c *Candidate) (*retrieve.Person, retrieve.Role) {
	return run.Assignee, c.Assignee
}
func theReporter(run *Evidence, c *Candidate) (*retrieve.Person, retrieve.Role) {
	return run.Reporter, c.Reporter
}

var peopleSignals = slices.Concat(involvement("assignee", theAssignee), involvement("reporter", theReporter), []signal{
	{name: "own_issue", columns: "is", measure: func(run *Evidence, _ *Candidate, out values) {
		out.set(learn.Indicator(run.Assignee.Known && strings.EqualFold(run.Issue.Assignee, run.Issue.Reporter)))
	}},
	{name: "author", columns: "rare share not_committer", measure: func(run *Evidence, c *Candidate, out values) {
		commits := max(1, run.PoolAuthors[c.AuthorTerm])
		out.set(learn.Nearness(commits-1), float64(commits)/float64(max(1, len(run.InTime))), learn.Indicator(c.AuthorTerm != c.CommitterTerm))
	}},
})
