package audit

import (
	"cmp"
	"context"
	"io"
	"runtime"
	"slices"

	"golang.org/x/sync/errgroup"

	"github.com/git-easylink/git-easylink/index"
	"github.com/git-easylink/git-easylink/internal/record/links"
	"github.com/git-easylink/git-easylink/internal/text/term"
	"github.com/git-easylink/git-easylink/issues"
	"github.com/git-easylink/git-easylink/rank"
	"github.com/git-easylink/git-easylink/rank/learn"
)

const (
	candidatesKept = 5
	worthKeeping   = 0.02
)

// Ranker is the part of rank.Ranker that an audit uses.
type Ranker interface {
	Find(context.Context, rank.Query) (rank.Result, error)
	Why(context.Context, rank.WhyQuery) (rank.Result, error)
}

// Guess gives candidates to the findings that lack a commit or an issue.
func (r *Report) Guess(ctx context.Context, linkSet *links.Set, ranker Ranker, progress io.Writer) error {
	open := slices.DeleteFunc(slices.Clone(r.Findings), func(f *Finding) bool { return !f.wantsGuess() })
	bar := term.NewProgress(progress, "Guessing the missing links", len(open))
	defer bar.Done()
	inStart, inEnd := r.History.Ancestry(r.start), r.History.Ancestry(r.end)
	group, running := errgroup.WithContext(ctx)
	group.SetLimit(runtime.GOMAXPROCS(0))
	for _, f := range open {
		group.Go(func() error {
			defer bar.Add(1)
			if err := running.Err(); err != nil {
				return err
			}
			result, err := ask(running, linkSet, ranker, f)
			f.Candidates = result.Candidates
			return err
		})
	}
	if err := group.Wait(); err != nil {
		return err
	}
	match(r.History, open)
	for _, f := range open {
		if f.SeeksCommit() && !r.unlinked {
			r.place(f, inStart, inEnd)
		}
		if at := slices.IndexFunc(f.Candidates, func(c rank.Candidate) bool { return slices.Contains(f.nearMisses, c.Issue.Key) }); at >= 0 {
			f.Suggestion = f.Candidates[at].Issue.Key
		}
	}
	r.sort()
	return linkSet.Err()
}

func ask(ctx context.Context, linkSet *links.Set, ranker Ranker, f *Finding) (rank.Result, error) {
	if !f.SeeksCommit() {
		return ranker.Why(ctx, rank.WhyQuery{Commit: f.Commits[0], Limit: candidatesKept, Links: linkSet})
	}
	withBody, err := linkSet.Store.Get(f.Issue.Key)
	if err != nil {
		return rank.Result{}, err
	}
	return ranker.Find(ctx, rank.Query{Issue: withBody, Method: rank.Fused, Limit: candidatesKept, Links: linkSet, InBatch: true})
}

// match weighs the guesses as a set. Each was made alone, but a commit is seldom for two issues.
// A pair has one confidence, from whichever side it is seen.
func match(h *index.History, open []*Finding) {
	ofCommit := map[index.Pos][]rank.Candidate{}
	// Find's word on a pair comes before Why's.
	for _, seeksCommit := range []bool{true, false} {
		for _, f := range open {
			for _, c := range f.Candidates {
				change := h.Change(c.Commit)
				if f.SeeksCommit() == seeksCommit && !slices.ContainsFunc(ofCommit[change], func(o rank.Candidate) bool { return o.Issue.Key == c.Issue.Key }) {
					ofCommit[change] = append(ofCommit[change], c)
				}
			}
		}
	}
	ofIssue := map[issues.Key][]rank.Candidate{}
	for _, rivals := range ofCommit {
		learn.ShareByOdds(rivals, func(c *rank.Candidate) *float64 { return &c.Confidence })
		for i := range rivals {
			ofIssue[rivals[i].Issue.Key] = append(ofIssue[rivals[i].Issue.Key], rivals[i])
		}
	}
	for _, f := range open {
		if f.SeeksCommit() {
			f.Candidates = best(ofIssue[f.Issue.Key])
			continue
		}
		f.Candidates = best(ofCommit[h.Change(f.Commits[0])])
		for i := range f.Candidates {
			f.Candidates[i].Commit = f.Commits[0]
		}
	}
}

func best(candidates []rank.Candidate) []rank.Candidate {
	kept := slices.DeleteFunc(slices.Clone(candidates), func(c rank.Candidate) bool { return c.Confidence < worthKeeping })
	slices.SortFunc(kept, func(a, b rank.Candidate) int {
		return cmp.Or(cmp.Compare(b.Confidence, a.Confidence), cmp.Compare(a.Commit, b.Commit), a.Issue.Key.Compare(b.Issue.Key))
	})
	return kept[:min(len(kept), candidatesKept)]
}

// place names each candidate by its twin in the range, or says that it has none there.
func (r *Report) place(f *Finding, inStart, inEnd index.CommitSet) {
	for i := range f.Candidates {
		c := &f.Candidates[i]
		twins := r.History.Twins(c.Commit)
		switch at := slices.IndexFunc(twins, inEnd.Has); {
		case at < 0:
			c.Reasons = append(slices.Clip(c.Reasons), "not in this release")
		case slices.ContainsFunc(twins, inStart.Has):
			c.Commit, c.Reasons = twins[at], append(slices.Clip(c.Reasons), "shipped before this range")
		default:
			c.Commit = twins[at]
		}
	}
}

// Surest lists the guesses of at least a confidence, each pair once.
func (r *Report) Surest(least float64) (sure []rank.Candidate) {
	taken := map[index.Pos]bool{}
	for _, f := range r.Findings {
		for _, c := range f.Candidates {
			if change := r.History.Change(c.Commit); c.Confidence >= least && !taken[change] {
				taken[change], sure = true, append(sure, c)
			}
		}
	}
	return sure
}
