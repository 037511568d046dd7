package retrieve

import (
	"cmp"
	"math"
	"slices"

	"github.com/git-easylink/git-easylink/index"
	"github.com/git-easylink/git-easylink/internal/search"
	"github.com/git-easylink/git-easylink/internal/text/people"
	"github.com/git-easylink/git-easylink/internal/text/words"
	"github.com/git-easylink/git-easylink/issues"
	"github.com/git-easylink/git-easylink/rank/learn"
)

// Lengths of time, in seconds.
const (
	minute = 60
	hour   = 60 * minute
	day    = 24 * hour
	year   = 365 * day
)

// span is a stretch of Unix time, both ends included.
type span struct{ from, to int64 }

// reach is how many commits after its creation the fix of an issue with no state is sought, beyond the first year.
const reach = 8000

// windowOf is the time in which an issue's fix may have been committed.
func (r *Reader) windowOf(issue *issues.Issue) span {
	created, resolved := issue.Created.Unix(), issue.Resolved.Unix()
	switch h := r.History; {
	case issue.Created.IsZero() && issue.Resolved.IsZero():
		return span{0, math.MaxUint32}
	case issue.Created.IsZero():
		return span{resolved - year, resolved + 45*day}
	case issue.Outcome() == issues.Open: // it may have been fixed at any time since
		return span{created - 14*day, math.MaxUint32}
	case issue.Resolved.IsZero():
		far := h.Time(min(h.Since(created)+reach, index.Pos(h.Len()-1)))
		return span{created - 14*day, max(created+year, min(far, created+5*year))}
	}
	return span{min(created, resolved) - 14*day, max(created, resolved) + 45*day}
}

// CommittedInTime lists the changes that were committed within an issue's window, each by one of its twins.
func (r *Reader) CommittedInTime(q Question) []index.Pos {
	if q.Pool != nil {
		return q.Pool
	}
	h := r.History
	var pool []index.Pos
	window, listed := r.windowOf(q.Issue), make([]bool, h.Len())
	for p, end := h.Since(window.from), h.Since(window.to+1); p < end; p++ {
		change := h.Change(p)
		if h.IsMerge(p) || q.Among != nil && !q.Among(p) || listed[change] {
			continue
		}
		listed[change] = true
		if q.Among != nil && !q.Among(change) {
			change = p
		}
		pool = append(pool, change)
	}
	return pool
}

// pooled is a commit from the issue's time. Thousands may be, so none of them is read from the catalogue.
type pooled struct {
	Pos        index.Pos
	Time       int64
	AuthorTerm words.Term
}

const retrievedByTime = 120

// poolByTime lists the commits from the issue's time, and admits the best of them by words, people and dates.
func (run *Run) poolByTime(open Retrievers) {
	if run.IsSearch() && run.Pool == nil {
		return
	}
	commits := run.CommittedInTime(run.Question)
	if run.Pool == nil {
		commits = append(commits, run.writtenInTime()...)
	}
	best, bestWords := leaders{most: retrievedByTime}, 0.1
	for _, p := range commits {
		bestWords = max(bestWords, run.WordScore(p))
	}
	credited := run.scoreTerms(run.Assignee.terms...)
	everyone := run.commitWords.People()
	identities := make([]*identity, len(everyone))
	identityAt := func(i int) *identity {
		if identities[i] == nil {
			identities[i] = run.identityOf(everyone[i].Name, everyone[i].Email)
		}
		return identities[i]
	}
	run.PoolAuthors = map[words.Term]int{}
	for _, p := range commits {
		a, c := run.commitWords.MadeBy(int(p))
		author, committer, at := identityAt(a), identityAt(c), run.timeOf(p)
		landed := run.timeOf(lastLanding(run.History, p))
		run.Landings = append(run.Landings, landed)
		run.InTime = append(run.InTime, pooled{p, at, author.term})
		run.PoolAuthors[author.term]++
		named := people.Derived * learn.Indicator(credited[search.Message].has(p))
		best.offer(p, 7*run.WordScore(p)/bestWords+2.5*run.Assignee.tally(author, committer, named)+1.2*run.Reporter.tally(author, committer, 0)+
			timeliness(run.Created, run.Resolved, at, landed))
	}
	slices.Sort(run.Landings)
	run.Landings = slices.Compact(run.Landings)
	slices.SortFunc(run.InTime, func(a, b pooled) int { return cmp.Or(cmp.Compare(a.Time, b.Time), cmp.Compare(a.Pos, b.Pos)) })
	if open&byTime != 0 || run.Pool != nil {
		run.admitAll(&best, byTime)
	}
}

// writtenInTime lists the changes that only their author time puts within the issue's window, as after a late rebase.
func (run *Run) writtenInTime() (commits []index.Pos) {
	for at := range run.commitWords.AuthoredBetween(run.window.from, run.window.to+1) {
		if p := index.Pos(at); run.History.Time(p) > run.window.to && run.allowed(p) == p {
			commits = append(commits, p)
		}
	}
	return commits
}

// timeOf is a commit's commit time, or its author time if only that is from the issue's time.
func (run *Run) timeOf(p index.Pos) int64 {
	committed := run.History.Time(p)
	if committed > run.window.to {
		if written := run.commitWords.Authored(int(p)); written >= run.window.from && written <= run.window.to {
			return written
		}
	}
	return committed
}

// dated returns a candidate's traits at the time that timeOf gives it.
func (run *Run) dated(c *Candidate) *Traits {
	at := run.timeOf(c.Pos)
	if at == c.Document.Time {
		return c.Document.Traits
	}
	moved := *c.Document.Traits
	if moved.Time, moved.Landed = at, at; moved.Merge != index.None {
		moved.Landed = run.timeOf(moved.Merge)
	}
	moved.Reached = run.timeOf(lastLanding(run.History, c.Pos))
	return &moved
}

// timeliness falls with the distance from an issue's creation and, faster, from its resolution.
func timeliness(created, resolved Moment, committed, landed int64) (score float64) {
	if created.Known {
		days := created.Until(committed) / day
		score -= math.Log1p(max(days, -4*days)) * (0.5 + learn.Indicator(days < 0))
	}
	if resolved.Known {
		hours := min(math.Abs(resolved.Until(committed)), math.Abs(resolved.Until(landed))) / hour
		score = score/2 - 0.7*math.Log1p(hours)
	}
	return score
}

// remoteness is the soft prior on time: zero within the issue's window, and about 0.2 a year outside it.
func (run *Run) remoteness(at int64) float64 {
	return 0.06 * math.Log1p(float64(max(0, run.window.from-at, 2*(at-run.window.to)))/(15*day))
}
