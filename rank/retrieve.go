package rank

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

// retrievers are the ways in which a commit becomes a candidate.
type retrievers uint8

const (
	byTime     retrievers = 1 << iota // it is from the issue's time, and fits it best among those
	byWords                           // it has the issue's words, at any time
	byIssues                          // it fixed another issue that reads alike, is linked or is named
	byPointers                        // the issue or a comment names it

	allRetrievers = byTime | byWords | byIssues | byPointers
)

// retrieverGroups names the group of features without which a model cannot judge a retriever's candidates.
var retrieverGroups = map[retrievers]string{byTime: "time", byWords: "history", byIssues: "issues", byPointers: "pointers"}

// candidate is a commit in the running.
type candidate struct {
	*document
	*traits    // the document's, unless the commit time misleads
	pos        index.Pos
	retrievers retrievers
	pointer    pointer

	overlap            overlap
	assignee, reporter role
	number             numberMatch
	exact              exactMatch
	fixes              []issues.Key // the other issues that it is on record for

	// Known for the shortlist only.
	rival rivalScores
	other *issueMatch // the likest of fixes, or nil
	row   learn.Row
	score float64 // by the evidence so far

	// Known for the contenders only.
	diffMatch *diffMatch
	cosines   [2]float64 // with the title, and with the title and body
}

// How many of the shortlist are chosen by each order. The candidates of the other two retrievers are all on it.
const (
	shortlistedByTime  = 24
	shortlistedByWords = 18
	shortlistedInAll   = 36 // where there is no time to go by
)

// retrieve gathers candidates through the retrievers, and keeps a shortlist of them by cheap evidence.
func (run *ranking) retrieve(ctx context.Context, open retrievers) error {
	// What goes by dates and what goes by words fill different fields, so each has a core.
	var byDates errgroup.Group
	byDates.Go(run.learnFromNearby)
	query, pointers := run.soughtTerms(), run.readPointers()
	run.scoreWords(query)
	if err := cmp.Or(run.matchIssues(query, pointers), byDates.Wait()); err != nil {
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
	run.replaceBackports()
	run.readCandidates()
	run.chooseShortlist()
	return cmp.Or(run.err(), ctx.Err())
}

// allowed returns the twin by which a change may be a candidate, or None.
func (run *ranking) allowed(p index.Pos) index.Pos {
	switch change := run.history.Change(p); {
	case run.Pool != nil:
		if _, listed := slices.BinarySearch(run.Pool, p); listed {
			return p
		}
	case run.history.IsMerge(p):
	case run.Among == nil || run.Among(change):
		return change
	case run.Among(p):
		return p
	}
	return index.None
}

// admit makes a commit a candidate, unless the query rules it out.
func (run *ranking) admit(p index.Pos, retriever retrievers) *candidate {
	if p = run.allowed(p); p == index.None {
		return nil
	}
	key := run.admissionKey(p)
	if run.admitted[key] == nil {
		run.admitted[key] = &candidate{pos: p}
	}
	run.admitted[key].retrievers |= retriever
	return run.admitted[key]
}

// admissionKey counts a change on several branches once, unless the query lists its commits.
func (run *ranking) admissionKey(p index.Pos) index.Pos {
	if run.Pool != nil {
		return p
	}
	return run.history.Change(p)
}

// readCandidates reads those that the record leaves open.
func (run *ranking) readCandidates() {
	all := slices.SortedFunc(maps.Values(run.admitted), func(a, b *candidate) int { return cmp.Compare(a.pos, b.pos) })
	onAllCores(all, func(c *candidate) {
		c.document, c.fixes = run.documentOf(c.pos), run.Links.FixedBy(c.pos)
		c.overlap = run.overlapWith(c.terms)
	})
	run.longlist = slices.DeleteFunc(all, func(c *candidate) bool { return run.Links.Settled(run.Issue.Key, c.pos) })
	timely := 0.0
	for _, c := range run.longlist {
		c.traits = run.dated(c)
		c.number, c.exact = run.matchNumber(c), run.matchExact(c)
		c.assignee, c.reporter = run.assignee.roleIn(c.document), run.reporter.roleIn(c.document)
		if c.retrievers&byTime != 0 || len(run.pool) == 0 {
			timely, run.linkedness = timely+1, run.linkedness+indicator(len(c.fixes) > 0)
		}
	}
	run.linkedness /= max(1, timely)
}

// onAllCores gives each goroutine a run of candidates, and so, if they are in the history's order, its own months of the catalogue.
func onAllCores(candidates []*candidate, visit func(*candidate)) {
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
func (run *ranking) screen(c *candidate) float64 {
	o := &c.overlap
	return 5*o.titleInProse + 3*o.subjectInIssue + 6*o.cosine + 2*o.titleAnywhere + 4*o.fileCosine + 1.5*max(o.fileInTitle, o.fileInBody, o.fileInTrace) +
		2*run.wordScore(c.pos) + o.subjectInComments + 4*float64(c.number)
}

func (run *ranking) chooseShortlist() {
	listed := map[*candidate]bool{}
	take := func(most int, score func(*candidate) float64) {
		scores := map[*candidate]float64{}
		for _, c := range run.longlist {
			scores[c] = score(c) + 100*float64(c.exact.count)
		}
		slices.SortStableFunc(run.longlist, func(a, b *candidate) int { return cmp.Compare(scores[b], scores[a]) })
		for _, c := range run.longlist {
			if len(listed) < most {
				listed[c] = true
			}
		}
	}
	most := shortlistedInAll
	if len(run.pool) > 0 {
		most = shortlistedByTime + shortlistedByWords
		take(shortlistedByTime, func(c *candidate) float64 {
			return run.screen(c) + 2.5*c.assignee.strongest() + 1.2*c.reporter.strongest() +
				timeliness(run.created, run.resolved, c.time, c.landed) - 1.5*indicator(len(c.fixes) > 0)
		})
	}
	take(most, func(c *candidate) float64 { return run.screen(c) + c.assignee.strongest() - 8*run.remoteness(c.time) })
	var rest []*candidate
	for _, c := range run.longlist {
		// Once some commit has what a search wants exactly, those that have less of it are out of the running.
		if (listed[c] || c.retrievers&(byIssues|byPointers) != 0) && c.exact.count == run.longlist[0].exact.count {
			run.shortlist = append(run.shortlist, c)
		} else {
			rest = append(rest, c)
		}
	}
	run.longlist = rest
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

func (run *ranking) admitAll(l *leaders, retriever retrievers) {
	for _, s := range l.scored {
		run.admit(s.pos, retriever)
	}
}
