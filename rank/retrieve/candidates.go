package retrieve

import (
	"cmp"
	"context"
	"maps"
	"runtime"
	"slices"
	"sync"

	"golang.org/x/sync/errgroup"

	"github.com/git-easylink/git-easylink/index"
	"github.com/git-easylink/git-easylink/issues"
	"github.com/git-easylink/git-easylink/rank/learn"
)

// Retrievers are the ways in which a commit becomes a candidate.
type Retrievers uint8

const (
	byTime     Retrievers = 1 << iota // it is from the issue's time, and fits it best among those
	byWords                           // it has the issue's words, at any time
	byIssues                          // it fixed another issue that reads alike, is linked or is named
	byPointers                        // the issue or a comment names it
	byMeaning                         // its stored vector is near the issue's, at any time
	byVersions                        // it was new in the version that has the fix
	byAdvisory                        // an advisory's id leads to it

	All = byTime | byWords | byIssues | byPointers | byMeaning | byVersions | byAdvisory
)

// RetrieverGroups names the group of signals without which a model cannot judge a retriever's candidates.
var RetrieverGroups = map[Retrievers]string{
	byTime: "time", byWords: "history", byIssues: "issues", byPointers: "pointers", byMeaning: "vectors", byVersions: "bounds", byAdvisory: "advisory",
}

// Candidate is a commit in the running.
type Candidate struct {
	*Document
	*Traits    // the document's, unless the commit time misleads
	Pos        index.Pos
	Retrievers Retrievers
	Pointer    pointer

	Overlap            overlap
	Assignee, Reporter Role
	Number             numberMatch
	Exact              exactMatch
	Fixes              []issues.Key // the other issues that it is on record for

}

// How many of the shortlist are chosen by each order. The candidates of the other two retrievers are all on it.
const (
	shortlistedByTime    = 30
	shortlistedByWords   = 18
	shortlistedByMeaning = 6
	mostOfPullRequest    = 4  // more of one would crowd out other leads
	shortlistedInAll     = 36 // where there is no time to go by
)

// retrieve gathers candidates in some ways, and keeps a shortlist of them by cheap evidence.
func (run *Run) retrieve(ctx context.Context, open Retrievers) error {
	// Dates, meaning and words fill different fields, so each has a core.
	var aside errgroup.Group
	aside.Go(run.learnFromNearby)
	aside.Go(func() error { run.readBounds(); return nil })
	aside.Go(func() error { return run.scoreMeaning(ctx) })
	query, pointers := run.soughtTerms(), run.readPointers()
	run.scoreWords(query)
	if err := cmp.Or(run.matchIssues(query, pointers), aside.Wait()); err != nil {
		return err
	}
	run.poolByTime(open)
	if open&byWords != 0 {
		run.retrieveByWords()
	}
	if open&byPointers != 0 {
		run.retrievePointedAt(pointers)
	}
	if open&byIssues != 0 {
		run.retrieveByIssues()
	}
	if open&byMeaning != 0 {
		run.retrieveByMeaning()
	}
	if open&byVersions != 0 {
		run.retrieveByVersions()
	}
	if open&byAdvisory != 0 {
		run.retrieveByAdvisory()
	}
	run.replaceBackports()
	run.chooseTwins()
	run.readCandidates()
	run.chooseShortlist()
	return cmp.Or(run.Err(), ctx.Err())
}

// allowed returns the twin by which a change may be a candidate, or None.
func (run *Run) allowed(p index.Pos) index.Pos {
	switch change := run.History.Change(p); {
	case run.Pool != nil:
		if _, listed := slices.BinarySearch(run.Pool, p); listed {
			return p
		}
	case run.History.IsMerge(p):
	case run.Among == nil || run.Among(change):
		return change
	case run.Among(p):
		return p
	}
	return index.None
}

// admit makes a commit a candidate, unless the query rules it out.
func (run *Run) admit(p index.Pos, retriever Retrievers) *Candidate {
	if p = run.allowed(p); p == index.None {
		return nil
	}
	key := run.AdmissionKey(p)
	if run.admitted[key] == nil {
		run.admitted[key] = &Candidate{Pos: p}
	}
	run.admitted[key].Retrievers |= retriever
	return run.admitted[key]
}

// AdmissionKey counts a change on several branches once, unless the query lists its commits.
func (run *Run) AdmissionKey(p index.Pos) index.Pos {
	if run.Pool != nil {
		return p
	}
	return run.History.Change(p)
}

// readCandidates reads those that the record leaves open.
func (run *Run) readCandidates() {
	all := slices.SortedFunc(maps.Values(run.admitted), func(a, b *Candidate) int { return cmp.Compare(a.Pos, b.Pos) })
	OnAllCores(all, func(c *Candidate) {
		c.Document, c.Fixes = run.DocumentOf(c.Pos), run.Links.FixedBy(c.Pos)
		c.Overlap = run.overlapWith(c.Terms)
	})
	run.Longlist = slices.DeleteFunc(all, func(c *Candidate) bool { return run.Links.Settled(run.Issue.Key, c.Pos) })
	timely := 0.0
	for _, c := range run.Longlist {
		c.Traits = run.dated(c)
		c.Number, c.Exact = run.matchNumber(c), run.matchExact(c)
		c.Assignee, c.Reporter = run.Assignee.roleIn(c.Document), run.Reporter.roleIn(c.Document)
		if c.Retrievers&byTime != 0 || len(run.InTime) == 0 {
			timely, run.Linkedness = timely+1, run.Linkedness+learn.Indicator(len(c.Fixes) > 0)
		}
	}
	run.Linkedness /= max(1, timely)
}

// OnAllCores gives each goroutine a run of candidates, and so, if they are in the history's order, its own months of the catalogue.
func OnAllCores[C any](candidates []C, visit func(C)) {
	var group sync.WaitGroup
	for part := range slices.Chunk(candidates, max(8, len(candidates)/(4*runtime.GOMAXPROCS(0)))) {
		group.Go(func() {
			for _, c := range part {
				visit(c)
			}
		})
	}
	group.Wait()
}

// screen only has to keep the fix among the best few dozen, so its weights are fixed.
func (run *Run) screen(c *Candidate) float64 {
	o := &c.Overlap
	return 5*o.TitleInProse + 3*o.SubjectInIssue + 6*o.Cosine + 2*o.TitleAnywhere + 4*o.FileCosine + 1.5*max(o.FileInTitle, o.FileInBody, o.FileInTrace) +
		2*run.WordScore(c.Pos) + o.SubjectInComments + 4*float64(c.Number)
}

// IsPullRequest reports a merge that brought in one piece of work, and not a whole branch.
func (run *Run) IsPullRequest(merge index.Pos) bool {
	return merge != index.None && len(run.History.Brought(merge, LargestPullRequest)) > 0
}

func (run *Run) chooseShortlist() {
	listed, byMerge := map[*Candidate]bool{}, map[index.Pos]int{}
	take := func(most int, score func(*Candidate) float64) {
		scores := map[*Candidate]float64{}
		for _, c := range run.Longlist {
			scores[c] = score(c) + 100*float64(c.Exact.Count)
		}
		slices.SortStableFunc(run.Longlist, func(a, b *Candidate) int { return cmp.Compare(scores[b], scores[a]) })
		for _, c := range run.Longlist {
			if len(listed) < most && !listed[c] && (byMerge[c.Merge] < mostOfPullRequest || !run.IsPullRequest(c.Merge) || run.Pool != nil) {
				listed[c] = true
				byMerge[c.Merge]++
			}
		}
	}
	most := shortlistedInAll
	if run.Advisory != nil && len(run.Bounds) > 0 {
		most /= 3
	}
	if len(run.InTime) > 0 {
		most = shortlistedByTime + shortlistedByWords
		take(shortlistedByTime, func(c *Candidate) float64 {
			return run.screen(c) + 2.5*c.Assignee.strongest() + 1.2*c.Reporter.strongest() +
				timeliness(run.Created, run.Resolved, c.Time, c.Reached) - 1.5*learn.Indicator(len(c.Fixes) > 0)
		})
	}
	take(most, func(c *Candidate) float64 { return run.screen(c) + c.Assignee.strongest() - 8*run.remoteness(c.Time) })
	if run.cosines != nil {
		take(most+shortlistedByMeaning, func(c *Candidate) float64 { return float64(run.cosines[c.Pos]) - run.remoteness(c.Time)/2 })
	}
	if _, more := run.boundShares(); len(run.Bounds) > 0 {
		take(len(listed)+more, run.screenInBounds)
	}
	var rest []*Candidate
	for _, c := range run.Longlist {
		// Once some commit has what a search wants exactly, those that have less of it are out of the running.
		if (listed[c] || c.Retrievers&(byIssues|byPointers|byAdvisory) != 0) && c.Exact.Count == run.Longlist[0].Exact.Count {
			run.Shortlist = append(run.Shortlist, c)
		} else {
			rest = append(rest, c)
		}
	}
	run.Longlist = rest
}

// leaders keeps the commits with the highest scores. Of equal ones, the first offered.
type leaders struct {
	most   int
	scored []scoredCommit
}

type scoredCommit struct {
	pos   index.Pos
	score float64
}

func (l *leaders) wants(score float64) bool {
	return len(l.scored) < l.most || score > l.scored[l.most-1].score
}

func (l *leaders) offer(p index.Pos, score float64) {
	if l.wants(score) {
		at, _ := slices.BinarySearchFunc(l.scored, score, func(s scoredCommit, score float64) int { return cmp.Or(cmp.Compare(score, s.score), -1) })
		l.scored = slices.Insert(l.scored[:min(len(l.scored), l.most-1)], at, scoredCommit{p, score})
	}
}

func (run *Run) admitAll(l *leaders, retriever Retrievers) {
	for _, s := range l.scored {
		run.admit(s.pos, retriever)
	}
}
