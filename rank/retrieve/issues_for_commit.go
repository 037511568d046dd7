package retrieve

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

const (
	earlierIssues  = 1500
	laterIssues    = 50
	resolvedIssues = 100
	wordedIssues   = 20
	issuesScored   = 8
	mostBehindBest = 5 // this far behind the best issue
)

// outcomePrior is, in log odds, how much less often a commit is for an issue that was not closed as fixed.
var outcomePrior = map[issues.Outcome]float64{issues.Open: math.Log(0.7), issues.Declined: math.Log(0.4)}

// ScreenIssues keeps the few issues that fit a commit best, by title, people and dates.
func (r *Reader) ScreenIssues(ctx context.Context, commit index.Pos, links Links, blind bool) (best []*IssueSummary, considered int, err error) {
	if r.issues == nil {
		return nil, 0, nil
	}
	d := r.DocumentOf(commit)
	all, err := r.issuesFor(ctx, d)
	if err != nil {
		return nil, 0, err
	}
	uses := map[words.Term]int{}
	for _, n := range all {
		for _, t := range n.title {
			uses[t.Term]++
		}
	}
	fits := IndexTitles(all, func(t words.Term) float64 { return rarityAmong(uses[t], len(all)) }).Fits(d)
	matchScores := map[*IssueSummary]float64{}
	for i, n := range all {
		numbered := !blind && slices.ContainsFunc(d.Numbers, func(number numbered) bool { return number.number == n.Key.Number() })
		matchScores[n] = max(MatchScore(n, d.Traits, fits[i], d.AuthorshipBy(n.Owner), 0), 8*fits[i]-3) + 4*learn.Indicator(numbered) + outcomePrior[n.Outcome()]
	}
	byMatchScore := func(a, b *IssueSummary) int { return cmp.Compare(matchScores[b], matchScores[a]) }
	slices.SortStableFunc(all, byMatchScore)
	for _, n := range all[:min(len(all), 5*issuesScored)] {
		if !links.Settled(n.Key, commit) {
			matchScores[n] -= 2 * learn.Indicator(len(links.FixesOf(n.Issue)) > 0)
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
func (r *Reader) issuesFor(ctx context.Context, d *Document) (all []*IssueSummary, _ error) {
	committed, landed := time.Unix(d.Time, 0), time.Unix(d.Landed, 0)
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

func (r *Reader) issuesWorded(ctx context.Context, d *Document) iter.Seq2[*issues.Issue, error] {
	return func(yield func(*issues.Issue, error) bool) {
		issueWords, err := r.issues.Words(ctx)
		if err != nil {
			yield(nil, err)
			return
		}
		defer issueWords.Close()
		query, err := weightiestTerms(d, issueWords)
		var hits []search.Hit
		if err == nil {
			hits, err = issueWords.Best(query, titleWeight, wordedIssues, nil)
		}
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

// weightiestTerms keeps, of a long message, the terms of its subject and those that the fewest issues have.
func weightiestTerms(d *Document, issueWords *search.Issues) (query search.Query, _ error) {
	worth := map[words.Term]float64{}
	for _, t := range d.Terms {
		if t.Places&(inProse|AsFileName) == 0 {
			continue
		}
		counts, err := issueWords.Frequency(t.Term)
		if err != nil {
			return nil, err
		}
		if uses := max(counts[search.Title], counts[search.Body]); uses > 0 {
			weight := 0.3 + 0.7*t.At(InSubject)
			query, worth[t.Term] = append(query, search.Weighted{Term: t.Term, Weight: float32(weight)}), weight*rarityAmong(uses, issueWords.Len())
		}
	}
	slices.SortStableFunc(query, func(a, b search.Weighted) int { return cmp.Compare(worth[b.Term], worth[a.Term]) })
	return query[:min(len(query), 2*mostSought)], nil
}
