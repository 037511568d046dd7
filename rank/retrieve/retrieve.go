// Package retrieve reads an issue, and finds the few dozen commits that may have fixed it.
package retrieve

import (
	"context"
	"slices"
	"sync"
	"sync/atomic"

	lru "github.com/hashicorp/golang-lru/v2"

	"github.com/git-easylink/git-easylink/index"
	"github.com/git-easylink/git-easylink/internal/search"
	"github.com/git-easylink/git-easylink/internal/text/people"
	"github.com/git-easylink/git-easylink/internal/text/words"
	"github.com/git-easylink/git-easylink/internal/versions"
	"github.com/git-easylink/git-easylink/issues"
)

// Version is raised when a question gets other candidates, so that stored datasets and rankers are made again.
const Version = 2

// Question is an issue, and the commits and links that may be used to answer it.
type Question struct {
	Issue *issues.Issue        // free text is an issue with only a title
	Links Links                // nil for none
	Among func(index.Pos) bool // narrows the commits; nil for all
	Pool  []index.Pos          // if set, exactly these commits are ranked

	Embedder index.Embedder // of the history's stored vectors; nil to do without them

	Blind bool // make no use of the issue's number, nor of other issues' links to it
}

// Reader reads one repository's commits and issues. It is safe for concurrent use.
type Reader struct {
	History *index.History
	issues  *issues.Store // nil for none

	// What one question has read, for the next. Each is bounded, for a Reader that is kept open.
	rarities     *rarities
	documents    *lru.Cache[index.Pos, *Document]
	profiles     *lru.Cache[issues.Key, *profile]
	parsedIssues *lru.Cache[issues.Key, *parsedIssue]
	bounds       *lru.Cache[string, *Bound]
	signs        *sync.Map // a model to the function that reads its stored vectors, once
	identities   *sync.Map // a name and address to their *identity
}

// NewReader returns a Reader that remembers so many commits, and as many issues. The store may be nil.
func NewReader(history *index.History, store *issues.Store, remembered int) *Reader {
	r := &Reader{History: history, issues: store, rarities: &rarities{}, identities: &sync.Map{}, signs: &sync.Map{}}
	// These fail only for a size below one.
	r.documents, _ = lru.New[index.Pos, *Document](remembered)
	r.profiles, _ = lru.New[issues.Key, *profile](remembered)
	r.parsedIssues, _ = lru.New[issues.Key, *parsedIssue](remembered)
	r.bounds, _ = lru.New[string, *Bound](64)
	return r
}

// WithIssues returns a Reader of another store, which shares what this one has read.
func (r Reader) WithIssues(store *issues.Store) *Reader {
	r.issues = store
	return &r
}

// Run is one question, and what has been read and retrieved for it.
type Run struct {
	*Reader
	Question
	Asked       *issues.Issue // as given; Question.Issue has free text split into a title and a body
	commitWords *search.Commits
	issueWords  *search.Issues        // nil without a store
	failure     atomic.Pointer[error] // the first failed read of a store or a word index
	background  sync.WaitGroup

	// The query, as read.
	Text               *parsedText
	Masses             masses
	Exact              []string
	details            []*QueryTerm // of a pasted error
	CommentTerms       map[words.Term]Places
	Commenters         []people.Name
	Number             int      // the issue's; zero if it has none or the query is blind
	Typos              []string // of that number
	FixVersions        versions.Names
	AffectedVersions   versions.Names
	Created, Resolved  Moment
	Skew               int64 // added to the tracker's times
	zoneUnknown        bool
	window             span
	Assignee, Reporter *Person
	Advisory           *Advisory // nil for any other issue
	Bounds             []*Bound
	StatedBounds       bool // they are those of fix versions, and not inferred

	// Other issues.
	Nearby       nearby
	Hits         []search.Hit
	Matches      map[issues.Key]*IssueMatch
	Alike        []*IssueMatch // those that are linked or named, and then the best hits
	SimilarFixes similarFixes
	OnRecord     []*Document // the issue's own recorded fixes

	// Commits.
	Words       wordScores
	InTime      []pooled  // by time
	Landings    []int64   // the times at which those reached their branches, in order
	cosines     []float32 // with each commit; nil without vectors
	BestCosine  float64
	PoolAuthors map[words.Term]int
	admitted    map[index.Pos]*Candidate // by change
	Shortlist   []*Candidate
	Longlist    []*Candidate // the others that were admitted, the best first
	Linkedness  float64      // the share of those from the issue's time that fix other issues
}

// Retrieve reads a question, and shortlists the commits that some retrievers find. The caller must close the result.
func (r *Reader) Retrieve(ctx context.Context, q Question, by Retrievers) (*Run, error) {
	run, err := r.start(ctx, q)
	if err != nil {
		return nil, err
	}
	if err := run.retrieve(ctx, by); err != nil {
		run.Close()
		return nil, err
	}
	return run, nil
}

func (r *Reader) start(ctx context.Context, q Question) (_ *Run, err error) {
	run := &Run{Reader: r, Question: q, Asked: q.Issue, Matches: map[issues.Key]*IssueMatch{}, admitted: map[index.Pos]*Candidate{}}
	if run.Issue = withTitle(q.Issue); q.Links == nil {
		run.Links = NoLinks{}
	}
	run.Pool = slices.Clone(q.Pool)
	slices.Sort(run.Pool)
	if run.commitWords, err = r.History.Words(ctx); err != nil {
		return nil, err
	}
	if q.Issue.Key.IsAdvisory() {
		if err := run.readAdvisory(ctx); err != nil {
			return nil, err
		}
	}
	if r.issues != nil && r.issues.Info().Count() > 0 {
		if run.issueWords, err = r.issues.Words(ctx); err != nil {
			return nil, err
		}
	}
	run.background.Go(func() { run.History.Release(0) }) // the first call walks the whole graph
	issue := run.Issue
	run.Text = run.readText(issue.Title, issue.Body)
	run.Masses, run.CommentTerms = run.weighTerms(), run.readComments()
	if issue.Key == "" {
		run.Exact, run.details = exactTokens(issue.Title, issue.Body), run.errorDetails()
	} else if !q.Blind && run.Advisory == nil {
		run.Number = issue.Key.Number()
	}
	run.FixVersions, run.AffectedVersions = versions.Read(issue.FixVersions), versions.Read(issue.AffectsVersions)
	run.Created, run.Resolved, run.window = MomentOf(issue.Created), MomentOf(issue.Resolved), r.windowOf(issue)
	if run.Advisory != nil {
		run.window = run.Advisory.window()
	}
	run.Assignee, run.Reporter = newPerson(issue.Assignee), newPerson(issue.Reporter)
	for _, comment := range run.Comments() {
		run.Commenters = append(run.Commenters, people.Parse(comment.Author))
	}
	return run, nil
}

// Close releases the index of the issues' words.
func (run *Run) Close() {
	run.background.Wait()
	if run.issueWords != nil {
		run.issueWords.Close()
	}
}

// fail spares each measurement an error of its own. The query returns the first one.
func (run *Run) fail(err error) {
	if err != nil {
		first := err
		run.failure.CompareAndSwap(nil, &first)
	}
}

// Err returns the first read that failed, which makes the results void.
func (run *Run) Err() error {
	if err := run.failure.Load(); err != nil {
		return *err
	}
	return run.History.Err()
}

// IsSearch reports an issue with no dates to go by, such as free text.
func IsSearch(issue *issues.Issue) bool { return issue.Created.IsZero() && issue.Resolved.IsZero() }

// IsSearch reports that of the question.
func (run *Run) IsSearch() bool { return IsSearch(run.Issue) }

// Considered counts the commits that were in the running.
func (run *Run) Considered() int {
	if run.Pool != nil {
		return len(run.Pool)
	}
	count := len(run.InTime)
	for _, c := range run.admitted {
		if at := run.timeOf(c.Pos); len(run.InTime) == 0 || at < run.window.from || at > run.window.to {
			count++
		}
	}
	return count
}

// IsDuplicate reports an issue that was closed as a duplicate.
func IsDuplicate(issue *issues.Issue) bool {
	return issue.Outcome() == issues.Declined && issues.Relation{Type: issue.State()}.Kind() == issues.Duplicate
}
