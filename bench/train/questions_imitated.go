package train

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/git-easylink/git-easylink/bench/corpus"
	"github.com/git-easylink/git-easylink/index"
	"github.com/git-easylink/git-easylink/internal/text/paths"
	"github.com/git-easylink/git-easylink/internal/text/words"
	"github.com/git-easylink/git-easylink/issues"
)

const day, year = 24 * time.Hour, 365 * 24 * time.Hour

// asUsersAsk poses a case with its comments and links, and with nearly all other issues' fixes on record.
func asUsersAsk(p *project, c corpus.Case, random *rand.Rand) question {
	q := hiddenLink(p, c, random.Float64() < 0.85, random)
	issue := q.query.Issue
	issue.Title, issue.Body, issue.Comments, issue.Related = c.Written.Title, c.Written.Body, c.Written.Comments, c.Written.Related
	q.showLinks(p, 0.2*random.Float64(), random)
	if random.Float64() < 0.2 {
		toWholeDays(issue)
	}
	return q
}

// forMainFix makes the right answer "none" as often as in any other question, and otherwise often the main commit alone.
func (q question) forMainFix(p *project, random *rand.Rand) []question {
	if q.sometimesUnfixed(p, unfixedShare, random); !q.unfixed && random.Float64() < mainFixShare {
		q.Fixes = mainFix(p, q.Fixes)
	}
	return []question{q}
}

// A fix's tests and follow-ups are right too, but should come after it. So this often, only the main commit counts.
const mainFixShare = 0.5

// mainFix is the first of some commits that changes source code. If none does, all count.
func mainFix(p *project, fixes []index.Pos) []index.Pos {
	for _, fix := range fixes {
		if slices.ContainsFunc(p.History.Commit(fix).Files, func(file index.File) bool { return paths.KindOf(file.Path) == paths.Source }) {
			return []index.Pos{fix}
		}
	}
	return fixes
}

// sharedQuestions asks about an issue whose fix cites another as well.
func sharedQuestions(p *project, c corpus.Case, random *rand.Rand) []question {
	q := asUsersAsk(p, c, random)
	if random.Float64() < 0.4 {
		q.hideWhatTells(random)
	}
	return q.forMainFix(p, random)
}

// discussedQuestions shows a linked issue's comments, and often hides how well its title fits, so that they must tell the fix.
func discussedQuestions(p *project, c corpus.Case, random *rand.Rand) []question {
	q := asUsersAsk(p, c, random)
	if issue := q.query.Issue; len(issue.Body) > 200 && random.Float64() < 0.7 {
		issue.Title = firstSentence(issue.Body)
	}
	if issue := q.query.Issue; !issue.Resolved.IsZero() && random.Float64() < 0.5 {
		issue.Resolved = issue.Resolved.Add(between(random, time.Hour, year))
	}
	q.sometimesUnfixed(p, unfixedShare, random)
	return []question{q}
}

// imitatedQuestions makes a linked case look like one that nobody linked: its fix may cite another issue,
// share few words with it, and come long before its resolution or even its creation.
func imitatedQuestions(p *project, c corpus.Case, random *rand.Rand) []question {
	chance := func(share float64) bool { return random.Float64() < share }
	q := asUsersAsk(p, c, random)
	if chance(0.7) {
		q.hideWhatTells(random)
	}
	if chance(0.5) {
		q.citeAnother(p, random)
	}
	// A fix's subject often copies the title, and the description is the reporter's own.
	if issue := q.query.Issue; len(issue.Body) > 200 && chance(0.7) {
		issue.Title = firstSentence(issue.Body)
	}
	if chance(0.6) {
		q.moveInTime(p, random)
	}
	return q.forMainFix(p, random)
}

func (q *question) citeAnother(p *project, random *rand.Rand) {
	own := q.Issue.Key
	other := issues.Key(fmt.Sprint(strings.TrimRight(string(own), "0123456789"), 9_000_000)) // not stored
	switch kind := random.Float64(); {
	case kind < 0.06:
		typos := words.Typos(strconv.Itoa(own.Number()), "0123456789")
		other = issues.Key(strings.TrimRight(string(own), "0123456789") + typos[random.IntN(len(typos))])
		q.query.Blind = false
	case kind < 0.5: // a wider change of the same time
		at, _ := slices.BinarySearchFunc(p.Cases, q.Issue.Created, func(c corpus.Case, t time.Time) int { return c.Issue.Created.Compare(t) })
		if near := p.Cases[min(max(at+random.IntN(41)-20, 0), len(p.Cases)-1)].Issue.Key; near != own {
			other = near
		}
	default:
		q.query.Blind = kind < 0.9 // or the number would show only beside a typo
	}
	q.query.Links = p.Citing(q.query.Links, q.Case, other)
}

// between draws a length of time, each order of magnitude alike.
func between(random *rand.Rand, shortest, longest time.Duration) time.Duration {
	return time.Duration(float64(shortest) * math.Pow(float64(longest)/float64(shortest), random.Float64()))
}

func (q *question) moveInTime(p *project, random *rand.Rand) {
	issue, fixed := q.query.Issue, time.Unix(p.History.Time(q.Fixes[len(q.Fixes)-1]), 0)
	var resolved time.Time
	switch kind := random.Float64(); {
	case kind < 0.5: // closed in a clean-up
		resolved = fixed.Add(between(random, day, 4*year))
	case kind < 0.88: // reported against an old release
		issue.Created = fixed.Add(between(random, 2*day, 2*year))
		resolved, issue.Reporter = issue.Created.Add(between(random, time.Hour, 3*year)), ""
	default: // closed, and mended later
		resolved = fixed.Add(-between(random, 2*day, 2*year))
		issue.Created = resolved.Add(-between(random, time.Hour, year))
	}
	if !issue.Resolved.IsZero() {
		issue.Resolved = resolved
	}
	issue.Comments = nil
	if random.Float64() < 0.6 {
		issue.Assignee = p.Cases[random.IntN(len(p.Cases))].Issue.Assignee
	}
	if random.Float64() < 0.5 {
		issue.FixVersions = nil
	}
}

func firstSentence(text string) string {
	sentence, _, _ := strings.Cut(strings.Join(strings.Fields(words.Clip(text, 400)), " "), ". ")
	return words.Clip(sentence, 120)
}
