package rank

import (
	"cmp"
	"context"
	"iter"
	"math"
	"slices"
	"time"

	"github.com/git-easylink/git-easylink/index"
	"github.com/git-easylink/git-easylink/internal/model/learn"
	"github.com/git-easylink/git-easylink/internal/text/words"
	"github.com/git-easylink/git-easylink/issues"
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
	issuesScored   = 8
	hopelessBy     = 5 // this far behind the best issue

	// Vectors take most of the time, and seldom raise a weaker guess to one that counts.
	worthEmbedding = 0.1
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
	screened, considered, err := r.screenIssues(q)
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
	in, err := r.retrieve(ctx, Query{Issue: issue, Links: q.Links, Among: q.Among, Blind: q.Blind})
	if err != nil {
		return Candidate{}, err
	}
	listed := in.listed(q.Commit)
	if listed == nil {
		return Candidate{Issue: issue}, nil
	}
	score := func() Candidate {
		all := in.score()
		return all[slices.IndexFunc(all, func(c Candidate) bool { return c.Commit == listed.pos })]
	}
	in.findRivals()
	candidate := score()
	if candidate.Confidence >= worthEmbedding {
		if err := in.embed(ctx); err != nil {
			return Candidate{}, err
		}
		candidate = score()
	}
	in.explain(&candidate)
	return candidate, nil
}

// screenIssues screens the issues from about a commit's time, by title, people and dates.
func (r *Ranker) screenIssues(q WhyQuery) (best []*issueSummary, considered int, err error) {
	if r.issues == nil {
		return nil, 0, nil
	}
	d := r.documentOf(q.Commit)
	all, err := r.issuesAround(d)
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
		matchScores[n] = matchScore(n, d, fits[i], d.authorshipBy(n), 0) + 4*indicator(numbered) + math.Log(ceilingFor(n.Issue))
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
	for len(best) > 1 && matchScores[best[len(best)-1]] < matchScores[best[0]]-hopelessBy {
		best = best[:len(best)-1]
	}
	return best, len(all), nil
}

// issuesAround lists, each once, the issues opened before a commit or just after, and those resolved near it.
// A store that has no dates offers its first issues.
func (r *Ranker) issuesAround(d *document) (all []*issueSummary, _ error) {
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
	if err == nil && len(all) == 0 {
		err = add(r.issues.All(), 10*earlierIssues)
	}
	return all, err
}
