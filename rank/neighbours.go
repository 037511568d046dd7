package rank

import (
	"cmp"
	"iter"
	"time"

	"github.com/git-easylink/git-easylink/internal/text/people"
	"github.com/git-easylink/git-easylink/issues"
)

// neighbour is another stored issue, without its body.
type neighbour struct {
	*issues.Issue
	title             []placedTerm
	owner             people.Name // the assignee, or else the reporter
	created, resolved moment
}

// neighbours are a fixed number of issues from about the same time, so that a query costs the same in a tracker of any size.
type neighbours struct {
	earlier, later []*neighbour // by creation, the nearest first
	resolvedNear   []*neighbour
}

const (
	createdNeighbours  = 300
	resolvedNeighbours = 30
)

func (r *Ranker) neighboursOf(issue *issues.Issue) (n neighbours, err error) {
	if r.issues == nil {
		return n, nil
	}
	read := func(walk func(time.Time, bool) iter.Seq2[*issues.Issue, error], from time.Time, backward bool, limit int) (list []*neighbour) {
		if err == nil && !from.IsZero() {
			list, err = r.take(walk(from, backward), limit, issue.Key)
		}
		return list
	}
	n.earlier = read(r.issues.ByCreated, issue.Created, true, createdNeighbours)
	n.later = read(r.issues.ByCreated, issue.Created, false, createdNeighbours)
	n.resolvedNear = append(read(r.issues.ByResolved, issue.Resolved, true, resolvedNeighbours),
		read(r.issues.ByResolved, issue.Resolved, false, resolvedNeighbours)...)
	return n, err
}

// take reads up to limit issues, but for one.
func (r *Ranker) take(walk iter.Seq2[*issues.Issue, error], limit int, except issues.Key) (list []*neighbour, _ error) {
	for issue, err := range walk {
		if err != nil || len(list) == limit {
			return list, err
		}
		if issue.Key != except {
			list = append(list, r.neighbourOf(issue))
		}
	}
	return list, nil
}

func (r *Ranker) neighbourOf(issue *issues.Issue) *neighbour {
	known, ok := r.summaries.Load(issue.Key)
	if !ok {
		known, _ = r.summaries.LoadOrStore(issue.Key, summarise(issue))
	}
	return known.(*neighbour)
}

func summarise(issue *issues.Issue) *neighbour {
	return &neighbour{
		Issue: issue, title: merged(appendTerms(nil, clip(issue.Title, issueGistBytes), inSubject)),
		owner: people.Parse(cmp.Or(issue.Assignee, issue.Reporter)), created: momentOf(issue.Created), resolved: momentOf(issue.Resolved),
	}
}
