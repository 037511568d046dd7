package rank

import (
	"cmp"
	"math"
	"slices"

	"github.com/git-easylink/git-easylink/index"
	"github.com/git-easylink/git-easylink/internal/search"
	"github.com/git-easylink/git-easylink/internal/text/people"
	"github.com/git-easylink/git-easylink/internal/text/words"
	"github.com/git-easylink/git-easylink/issues"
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

// reach is how many commits after its creation an unresolved issue's fix is sought, beyond the first year.
const reach = 8000

// spans are the times at which an issue's fix may have been committed.
func (r *Ranker) spans(issue *issues.Issue) []span {
	created, resolved := issue.Created.Unix(), issue.Resolved.Unix()
	switch h := r.history; {
	case issue.Created.IsZero() && issue.Resolved.IsZero():
		return []span{{0, math.MaxUint32}}
	case issue.Created.IsZero():
		return []span{{resolved - year, resolved + 45*day}}
	case issue.Resolved.IsZero():
		far := h.Time(min(h.Since(created)+reach, index.Pos(h.Len()-1)))
		return []span{{created - 14*day, max(created+year, min(far, created+5*year))}}
	}
	end := max(created, resolved) + 45*day
	return []span{{created - 14*day, min(created+year, end)}, {max(created, resolved-120*day), end}, {resolved - 14*day, resolved}}
}

// committedInTime lists the changes that were committed within an issue's spans, each by one of its twins.
func (r *Ranker) committedInTime(q Query) []index.Pos {
	if q.Pool != nil {
		return q.Pool
	}
	h := r.history
	var pool []index.Pos
	listed := make([]bool, h.Len())
	for _, s := range r.spans(q.Issue) {
		for p, end := h.Since(s.from), h.Since(s.to+1); p < end; p++ {
			change := h.Change(p)
			if listed[change] || h.IsMerge(p) || q.Among != nil && !q.Among(p) {
				continue
			}
			listed[change] = true
			if q.Among != nil && !q.Among(change) {
				change = p
			}
			pool = append(pool, change)
		}
	}
	return pool
}

// pooled is a commit from the issue's time. Thousands may be, so none of them is read from the catalogue.
type pooled struct {
	pos    index.Pos
	time   int64
	author words.Term
}

const retrievedByTime = 96

// poolByTime lists the commits from the issue's time, and admits the best of them by words, people and dates.
func (run *ranking) poolByTime(open retrievers) {
	if run.isSearch() && run.Pool == nil {
		return
	}
	commits := run.committedInTime(run.Query)
	if run.Pool == nil {
		commits = append(commits, run.writtenInTime()...)
	}
	best, bestWords := leaders{most: retrievedByTime}, 0.1
	for _, p := range commits {
		bestWords = max(bestWords, run.wordScore(p))
	}
	credited := run.scoreTerms(run.assignee.terms...)
	everyone := run.commitWords.People()
	identities := make([]*identity, len(everyone))
	identityAt := func(i int) *identity {
		if identities[i] == nil {
			identities[i] = run.identityOf(everyone[i].Name, everyone[i].Email)
		}
		return identities[i]
	}
	run.poolAuthors = map[words.Term]int{}
	for _, p := range commits {
		a, c := run.commitWords.MadeBy(int(p))
		author, committer, at := identityAt(a), identityAt(c), run.timeOf(p)
		landed := at
		if merge := run.history.LandedBy(p); merge != index.None {
			landed = run.timeOf(merge)
		}
		run.pool = append(run.pool, pooled{p, at, author.term})
		run.poolAuthors[author.term]++
		named := people.Derived * indicator(credited[search.Message].has(p))
		best.offer(p, 7*run.wordScore(p)/bestWords+2.5*run.assignee.tally(author, committer, named)+1.2*run.reporter.tally(author, committer, 0)+
			timeliness(run.created, run.resolved, at, landed))
	}
	slices.SortFunc(run.pool, func(a, b pooled) int { return cmp.Or(cmp.Compare(a.time, b.time), cmp.Compare(a.pos, b.pos)) })
	if open&byTime != 0 || run.Pool != nil {
		run.admitAll(&best, byTime)
	}
}

// writtenInTime lists the changes that only their author time puts within the issue's spans, as after a late rebase.
func (run *ranking) writtenInTime() (commits []index.Pos) {
	for at := range run.commitWords.AuthoredBetween(run.window.from, run.window.to+1) {
		if p := index.Pos(at); run.history.Time(p) > run.window.to && run.allowed(p) == p {
			commits = append(commits, p)
		}
	}
	return commits
}

// windowOf spans all of an issue's spans.
func (r *Ranker) windowOf(issue *issues.Issue) span {
	spans := r.spans(issue)
	window := spans[0]
	for _, s := range spans {
		window = span{min(window.from, s.from), max(window.to, s.to)}
	}
	return window
}

// timeOf is a commit's commit time, or its author time if only that is from the issue's time.
func (run *ranking) timeOf(p index.Pos) int64 {
	committed := run.history.Time(p)
	if committed > run.window.to {
		if written := run.commitWords.Authored(int(p)); written >= run.window.from && written <= run.window.to {
			return written
		}
	}
	return committed
}

// dated returns a candidate's traits at the time that timeOf gives it.
func (run *ranking) dated(c *candidate) *traits {
	at := run.timeOf(c.pos)
	if at == c.document.time {
		return c.document.traits
	}
	moved := *c.document.traits
	if moved.time, moved.landed = at, at; moved.merge != index.None {
		moved.landed = run.timeOf(moved.merge)
	}
	return &moved
}

// timeliness falls with the distance from an issue's creation and, faster, from its resolution.
func timeliness(created, resolved moment, committed, landed int64) (score float64) {
	if created.known {
		days := created.until(committed) / day
		score -= math.Log1p(max(days, -4*days)) * (0.5 + indicator(days < 0))
	}
	if resolved.known {
		hours := min(math.Abs(resolved.until(committed)), math.Abs(resolved.until(landed))) / hour
		score = score/2 - 0.7*math.Log1p(hours)
	}
	return score
}

// remoteness is the soft prior on time: zero within the issue's window, and about 0.2 a year outside it.
func (run *ranking) remoteness(at int64) float64 {
	return 0.06 * math.Log1p(float64(max(0, run.window.from-at, 2*(at-run.window.to)))/(15*day))
}
