package retrieve

import (
	"cmp"
	"math"
	"slices"

	"github.com/git-easylink/git-easylink/internal/text/words"
	"github.com/git-easylink/git-easylink/issues"
	"github.com/git-easylink/git-easylink/rank/learn"
)

// similarFixes is where the fixes of similar, earlier issues were made.
type similarFixes struct {
	Files   map[words.Term]SimilarFix // by name
	Authors map[words.Term]float64
}

type SimilarFix struct {
	Weight float64
	Issue  issues.Key // the most similar
}

const (
	fixesPerPerson = 10
	similarIssues  = 12
)

// readEarlierFixes learns from the record who the issue's people are in git, and which files its words mean.
func (run *Run) readEarlierFixes() {
	run.OnRecord = run.fixesOf(run.Issue)
	run.learnAliases(run.Assignee, func(n *IssueSummary) bool { return n.Assignee == run.Issue.Assignee })
	run.learnAliases(run.Reporter, func(n *IssueSummary) bool { return n.Reporter == run.Issue.Reporter })

	type similar struct {
		*IssueSummary
		likeness float64
	}
	var found []similar
	for _, n := range run.Nearby.Earlier {
		if likeness := run.likenessOf(n); likeness > 0.1 {
			found = append(found, similar{n, likeness})
		}
	}
	slices.SortStableFunc(found, func(a, b similar) int { return cmp.Compare(b.likeness, a.likeness) })
	run.SimilarFixes = similarFixes{map[words.Term]SimilarFix{}, map[words.Term]float64{}}
	for _, n := range found[:min(len(found), similarIssues)] {
		fixes := run.fixesOf(n.Issue)
		for _, fix := range fixes {
			weight := n.likeness / float64(len(fixes))
			run.SimilarFixes.Authors[fix.AuthorTerm] += weight
			for _, name := range fix.FileNames {
				p := run.SimilarFixes.Files[name]
				run.SimilarFixes.Files[name] = SimilarFix{p.Weight + weight/math.Sqrt(float64(len(fix.FileNames))), cmp.Or(p.Issue, n.Key)}
			}
		}
	}
}

// fixesOf reads the first few changes that are on record as fixing an issue.
func (run *Run) fixesOf(issue *issues.Issue) (fixes []*Document) {
	if issue.Key == "" {
		return nil
	}
	for _, p := range run.Links.FixesOf(issue) {
		if fix := run.DocumentOf(run.History.Change(p)); len(fixes) < 4 && !run.History.IsMerge(p) && !slices.Contains(fixes, fix) {
			fixes = append(fixes, fix)
		}
	}
	return fixes
}

func (run *Run) learnAliases(p *Person, theirs func(*IssueSummary) bool) {
	tried := 0
	for _, n := range run.Nearby.Earlier {
		if !p.Known || p.Earlier == fixesPerPerson || tried == 3*fixesPerPerson {
			return
		}
		if !theirs(n) {
			continue
		}
		tried++
		if fixes := run.fixesOf(n.Issue); len(fixes) > 0 {
			p.Earlier++
			p.authored[fixes[0].AuthorTerm]++
			p.committedThem[fixes[0].CommitterTerm]++
		}
	}
}

// likenessOf is how much of another issue's title this issue has, and a little more for a shared component or parent.
func (run *Run) likenessOf(n *IssueSummary) float64 {
	var common, all float64
	for _, t := range n.title {
		rarity := run.ProseRarity(t.Term)
		all += rarity
		if a := run.Text.Find(t.Term); a != nil {
			common += rarity * (0.4 + 0.6*a.At(InSubject))
		}
	}
	sameComponent := slices.ContainsFunc(n.Components, func(name string) bool { return slices.Contains(run.Issue.Components, name) })
	return common/(all+0.5) + 0.1*learn.Indicator(sameComponent) + 0.2*learn.Indicator(run.Issue.Parent != "" && n.Parent == run.Issue.Parent)
}
