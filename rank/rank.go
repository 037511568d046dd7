// Package rank guesses which commits fixed an issue, and which issue a commit was for.
package rank

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"github.com/git-easylink/git-easylink/index"
	"github.com/git-easylink/git-easylink/issues"
	"github.com/git-easylink/git-easylink/rank/model"
	"github.com/git-easylink/git-easylink/rank/retrieve"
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
}

// Links is what is on record, as far as a query may see it.
type Links = retrieve.Links

// Candidate is a guess.
type Candidate struct {
	Commit     index.Pos
	Issue      *issues.Issue
	Score      float64  // comparable within one result only
	Confidence float64  // the chance that the commit is one of the issue's fixes; Fused only
	Reasons    []string // the weightiest first; Fused only

	alone, shared float64 // the confidence before and after other issues last competed for the commit
}

// Result is the best guesses, the best first.
type Result struct {
	Verdict    Verdict
	Candidates []Candidate
	Considered int       // how many were in the running
	Scored     int       // how many of the candidates, before any limit, Fused has weighed; the others were only retrieved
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
	History    *index.History
	Issues     *issues.Store  // nil for none
	Embedder   index.Embedder // nil for none; Fused uses it only where the history's vectors are stored
	Model      *model.Model   // nil for the shipped one
	Remembered int            // how many commits are kept in memory for later queries; 0 for a few thousand
}

// Ranker answers queries on one repository. It is safe for concurrent use.
type Ranker struct {
	history  *index.History
	issues   *issues.Store
	reader   *retrieve.Reader
	vectors  *index.Vectors
	model    *model.Model
	embedder index.Embedder
	bags     bags
}

// New returns a Ranker.
func New(sources Sources) *Ranker {
	r := &Ranker{history: sources.History, reader: retrieve.NewReader(sources.History, nil, cmp.Or(sources.Remembered, 4096)), model: sources.Model}
	if r.model == nil {
		r.model = model.Shipped()
	}
	return r.With(sources.Issues, sources.Embedder)
}

// With returns a Ranker with other issues and another embedder, which shares what this one has read.
func (r *Ranker) With(store *issues.Store, embedder index.Embedder) *Ranker {
	other := &Ranker{history: r.history, issues: store, reader: r.reader.WithIssues(store), model: r.model, embedder: embedder}
	if embedder != nil {
		other.vectors = r.history.Vectors(embedder)
	}
	return other
}

// Find ranks commits for an issue. A change that is on several branches counts once.
func (r *Ranker) Find(ctx context.Context, q Query) (Result, error) {
	if q.Issue.IsWithdrawn() {
		return Result{Verdict: None}, nil
	} else if q.Method == Fused || q.Method == "" {
		return r.findFused(ctx, q)
	}
	pool := r.reader.CommittedInTime(r.question(q))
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
