package easylink

import (
	"cmp"
	"errors"
	"runtime"
	"slices"

	"golang.org/x/sync/errgroup"

	"github.com/git-easylink/git-easylink/index"
	"github.com/git-easylink/git-easylink/internal/record/links"
	"github.com/git-easylink/git-easylink/internal/text/term"
	"github.com/git-easylink/git-easylink/rank"
)

// origin is the issues that one commit of many was for.
type origin struct {
	recorded []Match
	guess    *Match // only one that is worth showing
	verdict  rank.Verdict
}

// recordedOrigins looks commits up.
func (c *call) recordedOrigins(linkSet *links.Set, commits []index.Pos, found map[index.Pos]*origin) error {
	linkSet.Prepare(withTwins(linkSet.History, commits))
	for _, p := range commits {
		a := newAnswer(rank.Fused, rank.Result{Verdict: rank.None})
		if err := errors.Join(a.recordIssues(linkSet, p), c.ctx.Err()); err != nil {
			return err
		}
		found[p] = &origin{recorded: a.Recorded, verdict: a.Verdict}
	}
	return nil
}

func withTwins(h *index.History, commits []index.Pos) (all []index.Pos) {
	for _, p := range commits {
		all = append(all, h.Twins(p)...)
	}
	return all
}

// unrecorded keeps the commits that have no issue on record, the newest first.
func unrecorded(commits []index.Pos, found map[index.Pos]*origin) []index.Pos {
	open := slices.DeleteFunc(slices.Clone(commits), func(p index.Pos) bool { return found[p] != nil && found[p].verdict == VerdictRecorded })
	slices.SortFunc(open, func(a, b index.Pos) int { return cmp.Compare(b, a) })
	return open
}

// completeOrigins looks up the commits that found has no issue for, and guesses at those that have none on record.
// It counts the commits that it left unguessed.
func (c *call) completeOrigins(request WhyRequest, linkSet *links.Set, commits []index.Pos, found map[index.Pos]*origin) (unguessed int, err error) {
	if err := c.recordedOrigins(linkSet, unrecorded(commits, found), found); err != nil {
		return 0, err
	}
	open := unrecorded(commits, found)
	guessed := open[:min(len(open), cmp.Or(max(request.MaxGuessed, 0), len(open)))]
	if len(open) == 0 || request.NoGuess || !c.hasIssues(linkSet, open...) {
		return len(open), nil
	}
	ranker, err := c.ranker(rank.Fused, Servers{})
	if err != nil {
		return 0, err
	}
	progress := term.NewProgress(c.events(), "Guessing the issues", len(guessed))
	defer progress.Done()
	group, ctx := errgroup.WithContext(c.ctx)
	group.SetLimit(runtime.GOMAXPROCS(0))
	for _, p := range guessed {
		group.Go(func() error {
			if ctx.Err() != nil {
				return ctx.Err()
			}
			result, err := ranker.Why(ctx, rank.WhyQuery{Commit: p, Limit: 1, Links: linkSet})
			if progress.Add(1); err == nil && result.Verdict != rank.None && len(result.Candidates) > 0 {
				a := newAnswer(rank.Fused, result)
				a.guess(issueMatch(result.Candidates[0].Issue), result.Candidates[0])
				found[p].guess, found[p].verdict = &a.Candidates[0], result.Verdict
			}
			return err
		})
	}
	err = group.Wait()
	return len(open) - len(guessed), err
}
