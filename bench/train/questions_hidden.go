package train

import (
	"math/rand/v2"

	"github.com/git-easylink/git-easylink/bench/corpus"
	"github.com/git-easylink/git-easylink/index"
	"github.com/git-easylink/git-easylink/issues"
)

func hiddenLink(p *project, c corpus.Case, showResolved bool, random *rand.Rand) question {
	showResolved = showResolved && !p.GitHub
	q := question{Case: c, query: p.Query(c, showResolved), vectors: random.Float64() < 0.4, diffs: random.Float64() < 0.7}
	if showResolved {
		q.view = resolved
	}
	return q
}

// hiddenLinkQuestions asks about a case as the benchmarks do, and once more with something missing, as users' data has.
func hiddenLinkQuestions(p *project, c corpus.Case, random *rand.Rand) []question {
	questions := []question{hiddenLink(p, c, false, random), hiddenLink(p, c, true, random), hiddenLink(p, c, random.Float64() < 0.6, random)}
	if random.Float64() < 0.75 {
		questions[1].showLinks(p, 0.2, random)
	}
	questions[2].vary(p, random)
	for i := range questions {
		questions[i].sometimesUnfixed(p, unfixedShare, random)
	}
	return questions
}

// showLinks puts all links on record but the case's own and those of a share of the issues.
func (q *question) showLinks(p *project, hiddenShare float64, random *rand.Rand) {
	seed, own := random.Uint64(), q.Issue.Key
	q.query.Links = p.Hiding(func(key issues.Key, _ index.Pos) bool { return key == own || corpus.Drawn(key, hiddenShare, seed) })
}

func (q *question) vary(p *project, random *rand.Rand) {
	chance := func(share float64) bool { return random.Float64() < share }
	issue := q.query.Issue
	q.query.Blind = chance(0.3)
	switch kind := random.Float64(); {
	case kind < 0.25:
		q.query.Links = nil
	case kind < 0.5: // one fix is on record, and there may be more
		first, own, seed := p.History.Change(q.Fixes[0]), issue.Key, random.Uint64()
		q.query.Links = p.Hiding(func(key issues.Key, commit index.Pos) bool {
			return key == own && p.History.Change(commit) != first || key != own && corpus.Drawn(key, 0.2, seed)
		})
	default:
		q.showLinks(p, random.Float64(), random)
	}
	if chance(0.35) {
		toWholeDays(issue)
	}
	if chance(0.25) {
		issue.Assignee = ""
	}
	if chance(0.2) {
		issue.Reporter, issue.FixVersions, issue.Components = "", nil, nil
	}
	if chance(0.3) {
		issue.AffectsVersions = nil
	}
	if chance(0.1) {
		issue.Body = ""
	}
	if chance(0.12) { // a quiet repository
		every, offset := 4+random.IntN(60), random.IntN(64)
		q.query.Among = func(commit index.Pos) bool {
			return p.OnHead(commit) && ((int(commit)+offset)%every == 0 || p.IsFix(q.Case, commit))
		}
	}
}
