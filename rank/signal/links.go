package signal

import (
	"math"
	"slices"

	"github.com/git-easylink/git-easylink/rank/learn"
	"github.com/git-easylink/git-easylink/rank/retrieve"
)

// similarFixFor sums the similarFixes for a candidate's files, and names the issue behind the weightiest.
func similarFixFor(run *Evidence, c *Candidate) (sum float64, best retrieve.SimilarFix) {
	for _, name := range c.FileNames {
		p := run.SimilarFixes.Files[name]
		p.Weight *= run.FileRarity(name)
		if sum += p.Weight; p.Weight > best.Weight {
			best = p
		}
	}
	return sum, best
}

func earlierFixers(who string, of func(*Evidence, *Candidate) (*retrieve.Person, retrieve.Role)) signal {
	return signal{
		name: who + "_earlier_fixes", columns: "author committer count",
		measure: func(run *Evidence, c *Candidate, out values) {
			p, r := of(run, c)
			out.set(r.UsualAuthor, r.UsualCommitter, learn.Magnitude(p.Earlier))
		},
		phrase: func(run *Evidence, c *Candidate) string {
			if _, r := of(run, c); r.UsualAuthor < 0.3 || r.Author > 0.5 {
				return ""
			}
			return "its author fixed the " + who + "'s earlier issues"
		},
	}
}

var linkSignals = []signal{
	{name: "taken", columns: "once twice", measure: func(_ *Evidence, c *Candidate, out values) {
		out.set(2*learn.Indicator(len(c.Fixes) > 0), learn.Indicator(len(c.Fixes) > 1))
	}},
	{name: "linkedness", columns: "share share_if_free", measure: func(run *Evidence, c *Candidate, out values) {
		out.set(run.Linkedness, run.Linkedness*learn.Indicator(len(c.Fixes) == 0))
	}},
	earlierFixers("assignee", theAssignee),
	earlierFixers("reporter", theReporter),
	{
		name: "precedent", columns: "files best_file author", withLead: true,
		measure: func(run *Evidence, c *Candidate, out values) {
			sum, best := similarFixFor(run, c)
			out.set(math.Sqrt(sum/math.Sqrt(float64(max(1, len(c.FileNames))))), math.Sqrt(best.Weight), math.Sqrt(run.SimilarFixes.Authors[c.AuthorTerm]))
		},
		phrase: func(run *Evidence, c *Candidate) string {
			_, best := similarFixFor(run, c)
			return unlessEmpty("changes what the fix of the similar ", string(best.Issue), " did")
		},
	},
	{
		name: "recorded_fix", columns: "exists author merge time files subject",
		measure: func(run *Evidence, c *Candidate, out values) {
			for _, fix := range run.OnRecord {
				out[0] = 1
				for i, value := range c.Similarity(fix.Traits) {
					out[1+i] = max(out[1+i], value)
				}
			}
		},
		phrase: func(run *Evidence, c *Candidate) string {
			if !slices.ContainsFunc(run.OnRecord, func(fix *retrieve.Document) bool { return retrieve.Shared(c.FileNames, fix.FileNames) > 0 }) {
				return ""
			}
			return "changes the same files as the recorded fix"
		},
	},
}
