package train

import (
	"math/rand/v2"
	"slices"

	"github.com/git-easylink/git-easylink/bench/corpus"
	"github.com/git-easylink/git-easylink/issues"
)

var advisoryKind = kind{name: "advisory", cases: (*project).advisories, most: 100, weight: 1, ask: advisoryQuestions}

func isAdvisory(c corpus.Case) bool { return c.Issue.Key.IsAdvisory() }

func (p *project) advisories() []corpus.Case {
	return slices.DeleteFunc(slices.Clone(p.labels), func(c corpus.Case) bool { return !isAdvisory(c) })
}

// advisoryQuestions asks about an advisory as it is, as a poorer database has it, by its id alone, and without its fix.
func advisoryQuestions(p *project, c corpus.Case, random *rand.Rand) []question {
	ask := func(weight float64, edit func(*issues.Issue)) question {
		advisory := *c.Written
		edit(&advisory)
		q := question{Case: c, view: asWritten, diffs: true, weight: weight}
		q.query.Issue = &advisory
		return q
	}
	poorer := ask(0.5, func(a *issues.Issue) {
		if a.OldKeys = nil; random.Float64() < 0.5 {
			a.FixVersions, a.AffectsVersions = nil, nil
		}
	})
	byID := ask(0.3, func(a *issues.Issue) { *a = issues.Issue{Key: a.Keys()[random.IntN(len(a.Keys()))]} })
	// The fix is seldom absent, as when a clone is old or it was made in a dependency.
	unfixed := ask(0.15, func(*issues.Issue) {})
	unfixed.takeFixAway(p)
	return []question{ask(1, func(*issues.Issue) {}), poorer, byID, unfixed}
}
