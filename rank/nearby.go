package rank

import (
	"cmp"
	"iter"
	"time"

	"github.com/git-easylink/git-easylink/internal/text/people"
	"github.com/git-easylink/git-easylink/internal/text/words"
	"github.com/git-easylink/git-easylink/issues"
)

// issueSummary is another stored issue, without its body.
type issueSummary struct {
	*issues.Issue
	*parsedIssue
	created, resolved moment
}

type parsedIssue struct {
	from  [2]string // the title and the owner, as written
	title []placedTerm
	owner people.Name // the assignee, or else the reporter
}

// nearby are a fixed number of issues from about the same time, so that a query costs the same in a tracker of any size.
type nearby struct {
	earlier, later []*issueSummary // by creation, the nearest first
	resolvedNear   []*issueSummary
}

const (
	createdNearby  = 300
	resolvedNearby = 30
)

// learnFromNearby reads the nearby issues, and from their fixes the tracker's clock and who the issue's people are.
func (run *ranking) learnFromNearby() (err error) {
	if run.nearby, err = run.nearbyIssues(run.Issue); err != nil {
		return err
	}
	run.skew = run.findSkew()
	run.created, run.resolved = run.created.plus(run.skew), run.resolved.plus(run.skew)
	run.readEarlierFixes()
	return nil
}

func (r *Ranker) nearbyIssues(issue *issues.Issue) (n nearby, err error) {
	if r.issues == nil {
		return n, nil
	}
	read := func(walk func(time.Time, bool) iter.Seq2[*issues.Issue, error], from time.Time, backward bool, limit int) (list []*issueSummary) {
		if err == nil && !from.IsZero() {
			list, err = r.take(walk(from, backward), limit, issue.Key)
		}
		return list
	}
	n.earlier = read(r.issues.ByCreated, issue.Created, true, createdNearby)
	n.later = read(r.issues.ByCreated, issue.Created, false, createdNearby)
	n.resolvedNear = append(read(r.issues.ByResolved, issue.Resolved, true, resolvedNearby),
		read(r.issues.ByResolved, issue.Resolved, false, resolvedNearby)...)
	return n, err
}

// take reads up to limit issues, but for one.
func (r *Ranker) take(walk iter.Seq2[*issues.Issue, error], limit int, except issues.Key) (list []*issueSummary, _ error) {
	for issue, err := range walk {
		if err != nil || len(list) == limit {
			return list, err
		}
		if issue.Key != except {
			list = append(list, r.summaryOf(issue))
		}
	}
	return list, nil
}

// summaryOf takes all that it can from the issue as it is now, so that a Ranker that is kept open follows the store.
func (r *Ranker) summaryOf(issue *issues.Issue) *issueSummary {
	owner := cmp.Or(issue.Assignee, issue.Reporter)
	parsed, _ := r.parsedIssues.Get(issue.Key)
	if parsed == nil || parsed.from != [2]string{issue.Title, owner} {
		parsed = &parsedIssue{
			from:  [2]string{issue.Title, owner},
			title: merged(appendTerms(nil, words.Clip(issue.Title, mostTitleBytes), inSubject)), owner: people.Parse(owner),
		}
		if issue.Key != "" {
			r.parsedIssues.Add(issue.Key, parsed)
		}
	}
	return &issueSummary{issue, parsed, momentOf(issue.Created), momentOf(issue.Resolved)}
}
