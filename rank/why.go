package rank

import (
	"cmp"
	"context"
	"iter"
	"math"
	"slices"
	"time"

	"github.com/git-easylink/git-easylink/index"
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
	earlierSuitors  = 1500
	laterSuitors    = 50
	resolvedSuitors = 100
	suitorsHeard    = 8
	hopelessBy      = 5 // this far behind the best suitor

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
	suitors, considered, err := r.suitors(q)
	if err != nil {
		return Result{}, err
	}
	var candidates []Candidate
	for _, suitor := range suitors {
		candidate, err := r.hear(ctx, q, suitor.Key)
		if err != nil {
			return Result{}, err
		}
		candidate.Commit = asked
		candidates = append(candidates, candidate)
	}
	compete(candidates)
	if q.Limit > 0 {
		candidates = candidates[:min(len(candidates), q.Limit)]
	}
	return Result{Verdict: verdictOn(candidates), Candidates: candidates, Considered: considered}, r.history.Err()
}

// hear is the commit as a candidate for one issue.
func (r *Ranker) hear(ctx context.Context, q WhyQuery, key issues.Key) (Candidate, error) {
	issue, err := r.issues.Get(key)
	if err != nil {
		return Candidate{}, err
	}
	in, err := r.inquire(ctx, Query{Issue: issue, Links: q.Links, Among: q.Among, Blind: q.Blind})
	if err != nil {
		return Candidate{}, err
	}
	listed := in.listed(q.Commit)
	if listed == nil {
		return Candidate{Issue: issue}, nil
	}
	weigh := func() Candidate {
		all := in.weigh()
		return all[slices.IndexFunc(all, func(c Candidate) bool { return c.Commit == listed.pos })]
	}
	in.findRivals()
	candidate := weigh()
	if candidate.Confidence >= worthEmbedding {
		if err := in.embed(ctx); err != nil {
			return Candidate{}, err
		}
		candidate = weigh()
	}
	in.explain(&candidate)
	return candidate, nil
}

// compete shares a commit out by the odds of its suitors, since it is seldom for two issues, and sorts them.
func compete(candidates []Candidate) {
	total := 1.0
	for i := range candidates {
		c := &candidates[i]
		c.Score = c.Confidence / max(1-c.Confidence, 1e-6)
		total += c.Score
	}
	for i := range candidates {
		candidates[i].Confidence = candidates[i].Score / total
	}
	sortByScore(candidates)
}

// suitors screens the issues from about a commit's time, by title, people and dates.
func (r *Ranker) suitors(q WhyQuery) (best []*neighbour, considered int, err error) {
	if r.issues == nil {
		return nil, 0, nil
	}
	d := r.digestOf(q.Commit)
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
	claims := map[*neighbour]float64{}
	for i, n := range all {
		numbered := !q.Blind && slices.ContainsFunc(d.numbers, func(number numbered) bool { return number.number == n.Key.Number() })
		claims[n] = claim(n, d, fits[i], d.handOf(n), 0) + 4*truth(numbered) + math.Log(ceilingFor(n.Issue))
	}
	byClaim := func(a, b *neighbour) int { return cmp.Compare(claims[b], claims[a]) }
	slices.SortStableFunc(all, byClaim)
	for _, n := range all[:min(len(all), 5*suitorsHeard)] {
		if !q.Links.Settled(n.Key, q.Commit) {
			claims[n] -= 2 * truth(len(q.Links.FixesOf(n.Issue)) > 0)
			best = append(best, n)
		}
	}
	slices.SortStableFunc(best, byClaim)
	best = best[:min(len(best), suitorsHeard)]
	for len(best) > 1 && claims[best[len(best)-1]] < claims[best[0]]-hopelessBy {
		best = best[:len(best)-1]
	}
	return best, len(all), nil
}

// issuesAround lists, each once, the issues opened before a commit or just after, and those resolved near it.
// A store that has no dates offers its first issues.
func (r *Ranker) issuesAround(d *digest) (all []*neighbour, _ error) {
	committed, landed := time.Unix(d.time, 0), time.Unix(d.landed, 0)
	listed := map[*neighbour]bool{}
	add := func(walk iter.Seq2[*issues.Issue, error], limit int) error {
		list, err := r.take(walk, limit, "")
		for _, n := range list {
			if !listed[n] {
				listed[n], all = true, append(all, n)
			}
		}
		return err
	}
	err := cmp.Or(add(r.issues.ByResolved(landed, false), resolvedSuitors), add(r.issues.ByResolved(landed, true), resolvedSuitors),
		add(r.issues.ByCreated(committed, true), earlierSuitors), add(r.issues.ByCreated(committed, false), laterSuitors))
	if err == nil && len(all) == 0 {
		err = add(r.issues.All(), 10*earlierSuitors)
	}
	return all, err
}
