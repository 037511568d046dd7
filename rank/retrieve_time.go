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

// pool lists the changes that may have fixed an issue, each by one of its twins.
func (r *Ranker) pool(q Query) []index.Pos {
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
