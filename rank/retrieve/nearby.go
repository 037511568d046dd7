package retrieve

import (
	"cmp"
	"iter"
	"time"

	"github.com/git-easylink/git-easylink/internal/text/people"
	"github.com/git-easylink/git-easylink/internal/text/words"
	"github.com/git-easylink/git-easylink/issues"
)

// IssueSummary is another stored issue, without its body.
type IssueSummary struct {
	*issues.Issue
	*parsedIssue
	CreatedAt, ResolvedAt Moment
}

type parsedIssue struct {
	from  [2]string // the title and the owner, as written
	title []placedTerm
	Owner people.Name // the assignee, or else the reporter
}

// nearby are a fixed number of issues from about the same time, so that a query costs the same in a tracker of any size.
type nearby struct {
	Earlier, Later []*IssueSummary // by creation, the nearest first
	ResolvedNear   []*IssueSummary
}

const (
	createdNearby  = 300
	resolvedNearby = 30
)

// learnFromNearby reads the nearby issues, and from their fixes the tracker's clock and who the issue's people are.
func (run *Run) learnFromNearby() (err error) {
	if run.Nearby, err = run.nearbyIssues(run.Issue); err != nil {
		return err
	}
	skew, known := run.findSkew()
	run.Skew, run.zoneUnknown = skew, run.Issue.DayOnly && !known
	run.Created, run.Resolved = run.TrackerTime(run.Issue.Created), run.TrackerTime(run.Issue.Resolved)
	run.readEarlierFixes()
	return nil
}

func (r *Reader) nearbyIssues(issue *issues.Issue) (n nearby, err error) {
	if r.issues == nil {
		return n, nil
	}
	read := func(walk func(time.Time, bool) iter.Seq2[*issues.Issue, error], from time.Time, backward bool, limit int) (list []*IssueSummary) {
		if err == nil && !from.IsZero() {
			list, err = r.take(walk(from, backward), limit, issue.Key)
		}
		return list
	}
	n.Earlier = read(r.issues.ByCreated, issue.Created, true, createdNearby)
	n.Later = read(r.issues.ByCreated, issue.Created, false, createdNearby)
	n.ResolvedNear = append(read(r.issues.ByResolved, issue.Resolved, true, resolvedNearby),
		read(r.issues.ByResolved, issue.Resolved, false, resolvedNearby)...)
	return n, err
}

// take reads up to limit issues, but for one.
func (r *Reader) take(walk iter.Seq2[*issues.Issue, error], limit int, except issues.Key) (list []*IssueSummary, _ error) {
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

// summaryOf takes all that it can from the issue as it is now, so that a Reader that is kept open follows the store.
func (r *Reader) summaryOf(issue *issues.Issue) *IssueSummary {
	owner := cmp.Or(issue.Assignee, issue.Reporter)
	parsed, _ := r.parsedIssues.Get(issue.Key)
	if parsed == nil || parsed.from != [2]string{issue.Title, owner} {
		parsed = &parsedIssue{
			from:  [2]string{issue.Title, owner},
			title: merged(appendTerms(nil, words.Clip(issue.Title, MostTitleBytes), InSubject)), Owner: people.Parse(owner),
		}
		if issue.Key != "" {
			r.parsedIssues.Add(issue.Key, parsed)
		}
	}
	return &IssueSummary{issue, parsed, MomentOf(issue.Created), MomentOf(issue.Resolved)}
}

// OwnSummary is the question's issue as the nearby ones are seen, with its times no finer than they are known.
func (run *Run) OwnSummary() *IssueSummary {
	own := run.summaryOf(run.Issue)
	own.CreatedAt, own.ResolvedAt = run.Created.Plus(-run.Skew), run.Resolved.Plus(-run.Skew)
	return own
}
