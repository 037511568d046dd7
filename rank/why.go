package rank

import (
	"cmp"
	"context"
	"errors"
	"iter"
	"math"
	"slices"
	"time"

	"github.com/git-easylink/git-easylink/index"
	"github.com/git-easylink/git-easylink/internal/search"
	"github.com/git-easylink/git-easylink/internal/text/words"
	"github.com/git-easylink/git-easylink/issues"
	"github.com/git-easylink/git-easylink/rank/learn"
)

// WhyQuery asks for the issue that a commit was for.
type WhyQuery struct {
	Commit index.Pos
	Limit  int   // the most candidates to return; 0 for all that were scored
	Links  Links // nil for none

	Among func(index.Pos) bool // narrows the commits that compete with it for an issue; nil for all
	Blind bool                 // as in Query
}

const (
	earlierIssues  = 1500
	laterIssues    = 50
	resolvedIssues = 100
	wordedIssues   = 20
	issuesScored   = 8
	mostBehindBest = 5 // this far behind the best issue
)

// Why ranks the stored issues for a commit. Each of the likeliest few is put to Find, so
// an issue that has a better commit loses, and then they compete for this one.
func (r *Ranker) Why(ctx context.Context, q WhyQuery) (Result, error) {
	if q.Links == nil {
		q.Links = noLinks{}
	}
	asked := q.Commit
	if brought := r.history.Brought(asked, largestPullRequest); len(brought) > 0 {
		q.Commit = brought[len(brought)-1] // a merge has no work of its own
	}
	screened, considered, err := r.screenIssues(ctx, q)
	if err != nil {
		return Result{}, err
	}
	var candidates []Candidate
	for _, issue := range screened {
		candidate, err := r.scorePair(ctx, q, issue.Key)
		if err != nil {
			return Result{}, err
		}
		candidate.Commit = asked
		candidates = append(candidates, candidate)
	}
	// A commit is seldom for two issues.
	for i, c := range candidates {
		candidates[i].Score = learn.Odds(c.Confidence)
	}
	learn.ShareByOdds(candidates, func(c *Candidate) *float64 { return &c.Confidence })
	sortByScore(candidates)
	if q.Limit > 0 {
		candidates = candidates[:min(len(candidates), q.Limit)]
	}
	return Result{Verdict: verdictOn(candidates), Candidates: candidates, Considered: considered}, r.history.Err()
}

// scorePair is the commit as a candidate for one issue.
func (r *Ranker) scorePair(ctx context.Context, q WhyQuery, key issues.Key) (Candidate, error) {
	issue, err := r.issues.Get(key)
	if err != nil {
		return Candidate{}, err
	}
	run, err := r.start(ctx, Query{Issue: issue, Links: q.Links, Among: q.Among, Blind: q.Blind})
	if err != nil {
		return Candidate{}, err
	}
	defer run.close()
	if err := run.retrieve(ctx, run.stage().retrievers()); err != nil {
		return Candidate{}, err
	}
	listed := run.admitted[run.admissionKey(q.Commit)]
	if !slices.Contains(run.shortlist, listed) {
		return Candidate{Issue: issue}, nil
	}
	run.gatherEvidence()
	if contenders := run.contenders(run.shortlist, mostContenders, contendersWithin); slices.Contains(contenders, listed) {
		if err := run.examine(ctx, contenders); err != nil {
			return Candidate{}, err
		}
	}
	all := run.score()
	candidate := all[slices.IndexFunc(all, func(c Candidate) bool { return c.Commit == listed.pos })]
	run.explain(&candidate)
	return candidate, run.err()
}

// screenIssues keeps the few issues that fit a commit best, by title, people and dates.
func (r *Ranker) screenIssues(ctx context.Context, q WhyQuery) (best []*issueSummary, considered int, err error) {
	if r.issues == nil {
		return nil, 0, nil
	}
	d := r.documentOf(q.Commit)
	all, err := r.issuesFor(ctx, d)
	if err != nil {
		return nil, 0, err
	}
	uses := map[words.Term]int{}
	for _, n := range all {
		for _, t := range n.title {
			uses[t.term]++
		}
	}
	fits := indexTitles(all, func(t words.Term) float64 { return rarityAmong(uses[t], len(all)) }).fits(d)
	matchScores := map[*issueSummary]float64{}
	for i, n := range all {
		numbered := !q.Blind && slices.ContainsFunc(d.numbers, func(number numbered) bool { return number.number == n.Key.Number() })
		matchScores[n] = max(matchScore(n, d.traits, fits[i], d.authorshipBy(n), 0), 8*fits[i]-3) + 4*indicator(numbered) + math.Log(ceilingFor(n.Issue))
	}
	byMatchScore := func(a, b *issueSummary) int { return cmp.Compare(matchScores[b], matchScores[a]) }
	slices.SortStableFunc(all, byMatchScore)
	for _, n := range all[:min(len(all), 5*issuesScored)] {
		if !q.Links.Settled(n.Key, q.Commit) {
			matchScores[n] -= 2 * indicator(len(q.Links.FixesOf(n.Issue)) > 0)
			best = append(best, n)
		}
	}
	slices.SortStableFunc(best, byMatchScore)
	best = best[:min(len(best), issuesScored)]
	for len(best) > 1 && matchScores[best[len(best)-1]] < matchScores[best[0]]-mostBehindBest {
		best = best[:len(best)-1]
	}
	return best, len(all), nil
}

// issuesFor lists, each once, the issues opened before a commit or just after, those resolved near it, and those of any time that have its words.
func (r *Ranker) issuesFor(ctx context.Context, d *document) (all []*issueSummary, _ error) {
	committed, landed := time.Unix(d.time, 0), time.Unix(d.landed, 0)
	listed := map[issues.Key]bool{}
	add := func(walk iter.Seq2[*issues.Issue, error], limit int) error {
		list, err := r.take(walk, limit, "")
		for _, n := range list {
			if !listed[n.Key] {
				listed[n.Key], all = true, append(all, n)
			}
		}
		return err
	}
	err := cmp.Or(add(r.issues.ByResolved(landed, false), resolvedIssues), add(r.issues.ByResolved(landed, true), resolvedIssues),
		add(r.issues.ByCreated(committed, true), earlierIssues), add(r.issues.ByCreated(committed, false), laterIssues))
	return all, cmp.Or(err, add(r.issuesWorded(ctx, d), wordedIssues))
}

func (r *Ranker) issuesWorded(ctx context.Context, d *document) iter.Seq2[*issues.Issue, error] {
	return func(yield func(*issues.Issue, error) bool) {
		issueWords, err := r.issues.Words(ctx)
		if err != nil {
			yield(nil, err)
			return
		}
		defer issueWords.Close()
		var query search.Query
		for _, t := range d.terms {
			if t.places&(inProse|asFileName) != 0 && len(query) < mostSought*2 {
				query = append(query, search.Weighted{Term: t.term, Weight: float32(0.3 + 0.7*t.at(inSubject))})
			}
		}
		hits, err := issueWords.Best(query, titleWeight, wordedIssues, nil)
		if err != nil {
			yield(nil, err)
			return
		}
		for _, hit := range hits {
			if issue, err := r.issues.Get(issues.Key(hit.Key)); !errors.Is(err, issues.ErrNotFound) && !yield(issue, err) {
				return
			}
		}
	}
}
