package train

import (
	"math/rand/v2"
	"time"

	"github.com/git-easylink/git-easylink/bench/corpus"
	"github.com/git-easylink/git-easylink/index"
	"github.com/git-easylink/git-easylink/issues"
	"github.com/git-easylink/git-easylink/rank"
)

// question is one way to ask about a case.
type question struct {
	corpus.Case
	query             rank.Query
	resolved, vectors bool
	withoutIssues     bool
}

// Every question lacks its fix this often, or the model could tell from a question's kind that some commit must be right.
const unfixedShare = 0.25

// hiddenLinkQuestions asks about a case as the benchmarks do, and once more with something missing, as users' data has.
func hiddenLinkQuestions(p *corpus.Project, c corpus.Case, random *rand.Rand) []question {
	plain := func(resolved bool) question {
		resolved = resolved && !p.GitHub
		return question{Case: c, query: p.Query(c, resolved), resolved: resolved, vectors: true}
	}
	if len(c.Fixes) == 0 {
		declined := plain(random.Float64() < 0.5)
		if random.Float64() < 0.5 {
			declined.showLinks(p, 0.2, random)
		}
		return []question{declined}
	}
	questions := []question{plain(false), plain(true), plain(random.Float64() < 0.5)}
	questions[1].showLinks(p, 0.2, random)
	questions[2].vary(p, random)
	if !p.GitHub && random.Float64() < 0.5 {
		questions = append(questions, plain(true))
	}
	for i := range questions {
		if q := &questions[i]; random.Float64() < unfixedShare {
			q.query.Among = p.Unfixed(c, q.query.Among)
		}
	}
	return questions
}

// showLinks puts all links on record but the case's own and those of a share of the issues.
func (q *question) showLinks(p *corpus.Project, hiddenShare float64, random *rand.Rand) {
	seed, own := random.Uint64(), q.Issue.Key
	q.query.Links = p.Hiding(func(key issues.Key, _ index.Pos) bool { return key == own || corpus.Drawn(key, hiddenShare, seed) })
}

func (q *question) vary(p *corpus.Project, random *rand.Rand) {
	chance := func(share float64) bool { return random.Float64() < share }
	issue := q.query.Issue
	q.query.Blind, q.vectors = chance(0.3), chance(0.6)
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
		issue.Created, issue.Resolved = issue.Created.UTC().Truncate(24*time.Hour), issue.Resolved.UTC().Truncate(24*time.Hour)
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
