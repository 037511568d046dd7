package rank

import (
	"context"
	"slices"
	"sync"
	"sync/atomic"

	"github.com/git-easylink/git-easylink/index"
	"github.com/git-easylink/git-easylink/internal/search"
	"github.com/git-easylink/git-easylink/internal/text/people"
	"github.com/git-easylink/git-easylink/internal/text/words"
	"github.com/git-easylink/git-easylink/internal/versions"
	"github.com/git-easylink/git-easylink/issues"
)

// findFused is the one pass behind every guess: retrieve, gather evidence, score, explain.
func (r *Ranker) findFused(ctx context.Context, q Query) (Result, error) {
	run, err := r.start(ctx, q)
	if err != nil {
		return Result{}, err
	}
	defer run.close()
	if err := run.retrieve(ctx, run.stage().retrievers()); err != nil {
		return Result{}, err
	}
	run.gatherEvidence()
	if err := run.examine(ctx, run.contenders(run.shortlist, mostContenders, contendersWithin)); err != nil {
		return Result{}, err
	}
	candidates := run.score()
	similar := run.similarIssues(candidates)
	if q.Limit > 0 {
		candidates = candidates[:min(len(candidates), q.Limit)]
	}
	for i := range candidates[:min(len(candidates), mostExplained)] {
		run.explain(&candidates[i])
	}
	return Result{Verdict: verdictOn(candidates), Candidates: candidates, Similar: similar, Considered: run.considered()}, run.err()
}

// ranking is one query on its way through those steps.
type ranking struct {
	*Ranker
	Query
	asked       *issues.Issue // as given; Query.Issue has free text split into a title and a body
	commitWords *search.Commits
	issueWords  *search.Issues        // nil without a store
	failure     atomic.Pointer[error] // the first failed read of a store or a word index
	background  sync.WaitGroup

	// The query, as read.
	text               *parsedText
	wording            *wording
	masses             masses
	exact              []string
	commentTerms       map[words.Term]places
	commenters         []people.Name
	number             int      // the issue's; zero if it has none or the query is blind
	typos              []string // of that number
	fixVersions        versions.Names
	affectedVersions   versions.Names
	created, resolved  moment
	skew               int64 // added to the tracker's times
	window             span
	assignee, reporter *person

	// Other issues.
	nearby       nearby
	hits         []search.Hit
	matches      map[issues.Key]*issueMatch
	alike        []*issueMatch // those that are linked or named, and then the best hits
	similarFixes similarFixes
	onRecord     []*document // the issue's own recorded fixes

	// Commits.
	words       wordScores
	pool        []pooled // by time
	poolAuthors map[words.Term]int
	admitted    map[index.Pos]*candidate // by change
	shortlist   []*candidate
	longlist    []*candidate // the others that were admitted, the best first
	linkedness  float64      // the share of those from the issue's time that fix other issues
}

// start reads a query. The caller must close the result.
func (r *Ranker) start(ctx context.Context, q Query) (_ *ranking, err error) {
	run := &ranking{Ranker: r, Query: q, asked: q.Issue, matches: map[issues.Key]*issueMatch{}, admitted: map[index.Pos]*candidate{}}
	if run.Issue = withTitle(q.Issue); q.Links == nil {
		run.Links = noLinks{}
	}
	run.Pool = slices.Clone(q.Pool)
	slices.Sort(run.Pool)
	if run.commitWords, err = r.history.Words(ctx); err != nil {
		return nil, err
	}
	if r.issues != nil && r.issues.Info().Count() > 0 {
		if run.issueWords, err = r.issues.Words(ctx); err != nil {
			return nil, err
		}
	}
	run.background.Go(func() { run.history.Release(0) }) // the first call walks the whole graph
	issue := run.Issue
	run.text = run.readText(issue.Title, issue.Body)
	run.wording, run.masses, run.commentTerms = wordingOf(run.text.prose), run.weighTerms(), run.readComments()
	if issue.Key == "" {
		run.exact = exactTokens(issue.Title, issue.Body)
	} else if !q.Blind {
		run.number = issue.Key.Number()
	}
	run.fixVersions, run.affectedVersions = versions.Read(issue.FixVersions), versions.Read(issue.AffectsVersions)
	run.created, run.resolved, run.window = momentOf(issue.Created), momentOf(issue.Resolved), r.windowOf(issue)
	run.assignee, run.reporter = newPerson(issue.Assignee), newPerson(issue.Reporter)
	for _, comment := range run.comments() {
		run.commenters = append(run.commenters, people.Parse(comment.Author))
	}
	return run, nil
}

func (run *ranking) close() {
	run.background.Wait()
	if run.issueWords != nil {
		run.issueWords.Close()
	}
}

// fail spares each measurement an error of its own. The query returns the first one.
func (run *ranking) fail(err error) {
	if err != nil {
		first := err
		run.failure.CompareAndSwap(nil, &first)
	}
}

func (run *ranking) err() error {
	if err := run.failure.Load(); err != nil {
		return *err
	}
	return run.history.Err()
}

// isSearch reports a query with no dates to go by, such as free text.
func (run *ranking) isSearch() bool { return run.Issue.Created.IsZero() && run.Issue.Resolved.IsZero() }

func (run *ranking) considered() int {
	if run.Pool != nil {
		return len(run.Pool)
	}
	count := len(run.pool)
	for _, c := range run.admitted {
		if at := run.timeOf(c.pos); len(run.pool) == 0 || at < run.window.from || at > run.window.to {
			count++
		}
	}
	return count
}
