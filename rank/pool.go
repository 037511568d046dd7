package rank

import (
	"math"

	"github.com/git-easylink/git-easylink/index"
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

// spans are the times at which an issue's fix may have been committed, in order and apart.
func spans(issue *issues.Issue) []span {
	created, resolved := issue.Created.Unix(), issue.Resolved.Unix()
	switch {
	case issue.Created.IsZero() && issue.Resolved.IsZero():
		return []span{{0, math.MaxUint32}}
	case issue.Created.IsZero():
		return []span{{resolved - year, resolved + 14*day}}
	}
	opened := span{created - 7*day, created + year}
	if issue.Resolved.IsZero() {
		return []span{opened}
	}
	closed := span{resolved - 14*day, resolved + 14*day}
	if closed.from > opened.to {
		return []span{opened, closed}
	}
	return []span{{min(opened.from, closed.from), max(opened.to, closed.to)}}
}

// pool lists the changes that may have fixed an issue, each by one of its twins.
func (r *Ranker) pool(q Query) []index.Pos {
	h := r.history
	var pool []index.Pos
	listed := make([]bool, h.Len())
	for _, s := range spans(q.Issue) {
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
