package rank

import (
	"cmp"
	"math"
	"slices"

	"github.com/git-easylink/git-easylink/internal/text/words"
	"github.com/git-easylink/git-easylink/issues"
)

// similarFixes is where the fixes of similar, earlier issues were made.
type similarFixes struct {
	files   map[words.Term]similarFix // by name
	authors map[words.Term]float64
}

type similarFix struct {
	weight float64
	issue  issues.Key // the most similar
}

const (
	fixesPerPerson = 10
	similarIssues  = 12
)

// readEarlierFixes learns from the record who the issue's people are in git, and which files its words mean.
func (run *ranking) readEarlierFixes() {
	run.onRecord = run.fixesOf(run.Issue)
	run.learnAliases(run.assignee, func(n *issueSummary) bool { return n.Assignee == run.Issue.Assignee })
	run.learnAliases(run.reporter, func(n *issueSummary) bool { return n.Reporter == run.Issue.Reporter })

	type similar struct {
		*issueSummary
		likeness float64
	}
	var found []similar
	for _, n := range run.nearby.earlier {
		if likeness := run.likenessOf(n); likeness > 0.1 {
			found = append(found, similar{n, likeness})
		}
	}
	slices.SortStableFunc(found, func(a, b similar) int { return cmp.Compare(b.likeness, a.likeness) })
	run.similarFixes = similarFixes{map[words.Term]similarFix{}, map[words.Term]float64{}}
	for _, n := range found[:min(len(found), similarIssues)] {
		fixes := run.fixesOf(n.Issue)
		for _, fix := range fixes {
			weight := n.likeness / float64(len(fixes))
			run.similarFixes.authors[fix.author] += weight
			for _, name := range fix.fileNames {
				p := run.similarFixes.files[name]
				run.similarFixes.files[name] = similarFix{p.weight + weight/math.Sqrt(float64(len(fix.fileNames))), cmp.Or(p.issue, n.Key)}
			}
		}
	}
}

// fixesOf reads the first few changes that are on record as fixing an issue.
func (run *ranking) fixesOf(issue *issues.Issue) (fixes []*document) {
	if issue.Key == "" {
		return nil
	}
	for _, p := range run.Links.FixesOf(issue) {
		if fix := run.documentOf(run.history.Change(p)); len(fixes) < 4 && !run.history.IsMerge(p) && !slices.Contains(fixes, fix) {
			fixes = append(fixes, fix)
		}
	}
	return fixes
}

func (run *ranking) learnAliases(p *person, theirs func(*issueSummary) bool) {
	tried := 0
	for _, n := range run.nearby.earlier {
		if !p.known || p.earlier == fixesPerPerson || tried == 3*fixesPerPerson {
			return
		}
		if !theirs(n) {
			continue
		}
		tried++
		if fixes := run.fixesOf(n.Issue); len(fixes) > 0 {
			p.earlier++
			p.authored[fixes[0].author]++
			p.committedThem[fixes[0].committer]++
		}
	}
}

// likenessOf is how much of another issue's title this issue has, and a little more for a shared component or parent.
func (run *ranking) likenessOf(n *issueSummary) float64 {
	var common, all float64
	for _, t := range n.title {
		rarity := run.proseRarity(t.term)
		all += rarity
		if a := run.text.find(t.term); a != nil {
			common += rarity * (0.4 + 0.6*a.at(inSubject))
		}
	}
	sameComponent := slices.ContainsFunc(n.Components, func(name string) bool { return slices.Contains(run.Issue.Components, name) })
	return common/(all+0.5) + 0.1*indicator(sameComponent) + 0.2*indicator(run.Issue.Parent != "" && n.Parent == run.Issue.Parent)
}

// similarFixFor sums the similarFixes for a candidate's files, and names the issue behind the weightiest.
func similarFixFor(run *ranking, c *candidate) (sum float64, best similarFix) {
	for _, name := range c.fileNames {
		p := run.similarFixes.files[name]
		p.weight *= run.fileRarity(name)
		if sum += p.weight; p.weight > best.weight {
			best = p
		}
	}
	return sum, best
}

func earlierFixers(who string, of func(*ranking, *candidate) (*person, role)) feature {
	return feature{
		name: who + "'s earlier fixes", width: 3,
		measure: func(run *ranking, c *candidate, out inputs) {
			p, r := of(run, c)
			out.set(r.usualAuthor, r.usualCommitter, magnitude(p.earlier))
		},
		phrase: func(run *ranking, c *candidate) string {
			if _, r := of(run, c); r.usualAuthor < 0.3 || r.author > 0.5 {
				return ""
			}
			return "its author fixed the " + who + "'s earlier issues"
		},
	}
}

var linkFeatures = []feature{
	{name: "taken", width: 2, measure: func(_ *ranking, c *candidate, out inputs) {
		out.set(2*indicator(len(c.fixes) > 0), indicator(len(c.fixes) > 1))
	}},
	{name: "linkedness", width: 2, measure: func(run *ranking, c *candidate, out inputs) {
		out.set(run.linkedness, run.linkedness*indicator(len(c.fixes) == 0))
	}},
	earlierFixers("assignee", theAssignee),
	earlierFixers("reporter", theReporter),
	{
		name: "precedent", width: 3, withLead: true,
		measure: func(run *ranking, c *candidate, out inputs) {
			sum, best := similarFixFor(run, c)
			out.set(math.Sqrt(sum/math.Sqrt(float64(max(1, len(c.fileNames))))), math.Sqrt(best.weight), math.Sqrt(run.similarFixes.authors[c.author]))
		},
		phrase: func(run *ranking, c *candidate) string {
			_, best := similarFixFor(run, c)
			return unlessEmpty("changes what the fix of the similar ", string(best.issue), " did")
		},
	},
	{
		name: "recorded fix", width: 1 + similarities,
		measure: func(run *ranking, c *candidate, out inputs) {
			for _, fix := range run.onRecord {
				out[0] = 1
				for i, value := range c.similarity(fix.traits) {
					out[1+i] = max(out[1+i], value)
				}
			}
		},
		phrase: func(run *ranking, c *candidate) string {
			if !slices.ContainsFunc(run.onRecord, func(fix *document) bool { return shared(c.fileNames, fix.fileNames) > 0 }) {
				return ""
			}
			return "changes the same files as the recorded fix"
		},
	},
}
