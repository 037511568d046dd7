// Package rank guesses which commits fixed an issue, and which issue a commit was for.
package rank

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"sync"

	lru "github.com/hashicorp/golang-lru/v2"

	"github.com/git-easylink/git-easylink/index"
	"github.com/git-easylink/git-easylink/issues"
)

// Method is a way to rank commits.
type Method string

// The methods.
const (
	Fused  Method = "fused"  // all the evidence, weighed by a learned model; the default
	VSM    Method = "vsm"    // the cosine of TF-IDF vectors
	Vector Method = "vector" // the cosine of embeddings: the EasyLink paper's retrieval
	Time   Method = "time"   // nearness to the issue's resolution: a baseline
)

// Verdict is how far the best candidate can be trusted.
type Verdict string

// The verdicts. Only Fused gives any but Unsure.
const (
	Likely Verdict = "likely" // a confidence of 0.9 or more
	Unsure Verdict = "unsure"
	None   Verdict = "none" // under 0.3
)

// The confidences at which a verdict starts.
const (
	LikelyFrom = 0.9
	UnsureFrom = 0.3
)

// Query asks for the commits that fixed an issue.
type Query struct {
	Issue  *issues.Issue // free text is an issue with only a title
	Method Method
	Limit  int   // the most candidates to return; 0 for all that were scored
	Links  Links // nil for none

	Among func(index.Pos) bool // narrows the commits; nil for all
	Pool  []index.Pos          // if set, exactly these commits are ranked, whatever their dates
	Blind bool                 // make no use of the issue's number, nor of other issues' links to it, which would give a benchmark's answer away

	// InBatch spares the vectors where the verdict will be None in any case. It is for one of many queries, as in an audit.
	InBatch bool
}

// Candidate is a guess.
type Candidate struct {
	Commit     index.Pos
	Issue      *issues.Issue
	Score      float64  // comparable within one result only
	Confidence float64  // the chance that the commit is one of the issue's fixes; Fused only
	Reasons    []string // the weightiest first; Fused only
}

// Result is the best guesses, the best first.
type Result struct {
	Verdict    Verdict
	Candidates []Candidate
	Considered int       // how many were in the running
	Similar    []Similar // the likeliest first; from Find by Fused only
}

// Similar is another stored issue that looks like the same fault.
type Similar struct {
	Issue      *issues.Issue
	Confidence float64     // the chance that one change fixes both
	Fixes      []index.Pos // on record, one twin of each
}

// Sources is what a Ranker reads.
type Sources struct {
	History  *index.History
	Issues   *issues.Store  // nil for none
	Embedder index.Embedder // nil for none
	Model    *Model         // nil for the shipped one
}

// Ranker answers queries on one repository. It is safe for concurrent use.
type Ranker struct {
	history  *index.History
	issues   *issues.Store
	embedder index.Embedder
	vectors  *index.Vectors
	model    *Model

	// What one query has read, for the next. Each is bounded, for a Ranker that is kept open.
	bags         bags
	rarities     rarities
	documents    *lru.Cache[index.Pos, *document]
	profiles     *lru.Cache[issues.Key, *profile]
	parsedIssues *lru.Cache[issues.Key, *parsedIssue]
	embedded     *lru.Cache[string, []float32]
	identities   sync.Map // a name and address to their *identity
}

const cacheSize = 4096

func newCache[K comparable, V any]() *lru.Cache[K, V] {
	cache, _ := lru.New[K, V](cacheSize) // fails only for a size below one
	return cache
}

// New returns a Ranker.
func New(sources Sources) *Ranker {
	r := &Ranker{
		history: sources.History, issues: sources.Issues, embedder: sources.Embedder, model: cmp.Or(sources.Model, Shipped()),
		documents: newCache[index.Pos, *document](), profiles: newCache[issues.Key, *profile](),
		parsedIssues: newCache[issues.Key, *parsedIssue](), embedded: newCache[string, []float32](),
	}
	if sources.Embedder != nil {
		r.vectors = sources.History.Vectors(sources.Embedder)
	}
	return r
}

// Find ranks commits for an issue. A change that is on several branches counts once.
func (r *Ranker) Find(ctx context.Context, q Query) (Result, error) {
	if q.Method == Fused || q.Method == "" {
		return r.findFused(ctx, q)
	}
	pool := r.committedInTime(q)
	var scores []float64
	var err error
	switch q.Method {
	case VSM:
		scores = r.scoreVSM(q.Issue, pool)
	case Vector:
		scores, err = r.scoreVectors(ctx, q.Issue, pool)
	case Time:
		scores = r.scoreTime(q.Issue, pool)
	default:
		err = fmt.Errorf("%q is not a ranking method", q.Method)
	}
	if err != nil {
		return Result{}, err
	}
	all := make([]Candidate, len(pool))
	for i, p := range pool {
		all[i] = Candidate{Commit: p, Issue: q.Issue, Score: scores[i]}
	}
	sortByScore(all)
	result := Result{Verdict: Unsure, Considered: len(pool)}
	for _, c := range all {
		if q.Limit > 0 && len(result.Candidates) == q.Limit {
			break
		}
		if q.Links == nil || !q.Links.Settled(q.Issue.Key, c.Commit) {
			result.Candidates = append(result.Candidates, c)
		}
	}
	return result, r.history.Err()
}

func sortByScore(candidates []Candidate) {
	slices.SortStableFunc(candidates, func(a, b Candidate) int {
		return cmp.Or(cmp.Compare(b.Score, a.Score), cmp.Compare(a.Commit, b.Commit))
	})
}
