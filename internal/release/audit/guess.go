package audit

import (
	"cmp"
	"context"
	"io"
	"math"
	"runtime"
	"slices"

	"golang.org/x/sync/errgroup"

	"github.com/git-easylink/git-easylink/index"
	"github.com/git-easylink/git-easylink/internal/record/finding"
	"github.com/git-easylink/git-easylink/internal/record/links"
	"github.com/git-easylink/git-easylink/internal/text/term"
	"github.com/git-easylink/git-easylink/issues"
	"github.com/git-easylink/git-easylink/rank"
)

const (
	candidatesKept = rank.Competing
	worthKeeping   = 0.02
)

// Ranker is the part of rank.Ranker that an audit uses.
type Ranker interface {
	Find(context.Context, rank.Query) (rank.Result, error)
	Why(context.Context, rank.WhyQuery) (rank.Result, error)
}

// guesses are the ranker's candidates for one finding.
type guesses struct {
	*Finding
	ranked  []rank.Candidate // as the ranker gave them
	list    []rank.Candidate
	similar []rank.Similar
}

// WantsGuesses reports an audit that Guess could add to.
func (a *Audit) WantsGuesses() bool {
	return len(a.unsettled) > 0 || slices.ContainsFunc(a.Findings, wantsGuess)
}

func wantsGuess(f Finding) bool {
	return f.Kind.SeeksCommit() && f.Kind != finding.AlreadyFixed || f.Kind == finding.NoIssue || f.Kind == finding.UnknownKey
}

// questions lists the findings to guess for, and one that is not reported yet for each open issue.
func (a *Audit) questions() (open []*guesses) {
	for i, f := range a.Findings {
		if wantsGuess(f) && !a.skipped[f.Key] {
			open = append(open, &guesses{Finding: &a.Findings[i]})
		}
	}
	for _, issue := range a.unsettled {
		if !a.skipped[issue.Key] {
			open = append(open, &guesses{Finding: &Finding{Kind: finding.AlreadyFixed, IssueInfo: IssueInfo{Key: issue.Key}, issue: issue}})
		}
	}
	return open
}

// Guess gives candidates to the findings that lack a commit or an issue. With opinions, a language model judges them.
func (a *Audit) Guess(ranker Ranker, opinions *Opinions, progress io.Writer) error {
	open := a.questions()
	bar := term.NewProgress(progress, "Guessing the missing links", len(open))
	err := a.rankAll(a.ctx, ranker, open, opinions, func(*guesses) { bar.Add(1) })
	if bar.Done(); err == nil {
		err = a.offerAll(open, opinions, progress)
	}
	a.sort()
	return err
}

// offerAll gives the findings what the ranker has guessed.
func (a *Audit) offerAll(open []*guesses, opinions *Opinions, progress io.Writer) error {
	// Open issues do not compete: those that one commit fixed are often duplicates which nobody has noticed.
	if a.scope.open == nil {
		match(a.History, open)
	}
	if opinions != nil {
		if err := opinions.gather(a, open, progress); err != nil {
			return err
		}
	}
	var unlisted []*guesses
	for _, g := range open {
		if opinions != nil {
			opinions.apply(a, g)
		}
		if g.Kind != finding.AlreadyFixed {
			a.offer(g.Finding, g.list)
		} else if !a.offerFix(g) {
			unlisted = append(unlisted, g)
		}
	}
	a.warnOfOpinions(unlisted)
	return cmp.Or(a.ctx.Err(), a.linkSet.Err(), a.failure)
}

// rankAll calls ranked, from several goroutines, as it gets through the questions.
func (a *Audit) rankAll(ctx context.Context, ranker Ranker, open []*guesses, opinions *Opinions, ranked func(*guesses)) error {
	group, running := errgroup.WithContext(ctx)
	group.SetLimit(runtime.GOMAXPROCS(0))
	for _, g := range open {
		group.Go(func() error {
			if err := running.Err(); err != nil {
				return err
			}
			result, err := ask(running, a.linkSet, ranker, g.Finding, opinions)
			if err != nil {
				return err
			}
			for i := 0; i < len(result.Candidates) && opinions == nil && g.Kind.SeeksCommit(); i++ {
				result.Candidates[i].Issue = g.issue // without its text, of which a backlog has much
			}
			g.ranked, g.list, g.similar = result.Candidates, result.Candidates[:min(len(result.Candidates), candidatesKept)], result.Similar
			ranked(g)
			return nil
		})
	}
	return group.Wait()
}

func ask(ctx context.Context, linkSet *links.Set, ranker Ranker, f *Finding, opinions *Opinions) (rank.Result, error) {
	limit := candidatesKept
	if opinions != nil {
		limit = max(limit, opinions.Depth)
	}
	if !f.Kind.SeeksCommit() {
		return ranker.Why(ctx, rank.WhyQuery{Commit: f.commits[0], Limit: limit, Links: linkSet})
	}
	withBody, err := linkSet.Store.Get(f.Key)
	if err != nil {
		return rank.Result{}, err
	}
	return ranker.Find(ctx, rank.Query{Issue: withBody, Method: rank.Fused, Limit: limit, Links: linkSet})
}

// match lets the guesses compete. A pair has one confidence, from whichever side it is seen.
func match(h *index.History, open []*guesses) {
	var ofFind, ofWhy []rank.Candidate
	for _, g := range open {
		if g.Kind.SeeksCommit() {
			ofFind = append(ofFind, g.list...)
		} else {
			ofWhy = append(ofWhy, g.list...)
		}
	}
	ofCommit := rank.Compete(h, append(ofFind, ofWhy...)) // so Find's word on a pair is kept
	ofIssue := map[issues.Key][]rank.Candidate{}
	for _, rivals := range ofCommit {
		for i := range rivals {
			ofIssue[rivals[i].Issue.Key] = append(ofIssue[rivals[i].Issue.Key], rivals[i])
		}
	}
	for _, g := range open {
		if g.Kind.SeeksCommit() {
			g.list = best(ofIssue[g.Key])
			continue
		}
		g.list = best(ofCommit[h.Change(g.commits[0])])
		for i := range g.list {
			g.list[i].Commit = g.commits[0]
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

// offer gives a finding its candidates.
func (a *Audit) offer(f *Finding, list []rank.Candidate) {
	for _, c := range list {
		if f.Kind.SeeksCommit() && a.scope.end != index.None {
			a.place(&c)
		}
		id := a.Name(c.Commit)[0]
		// Rounded down, so that no figure looks likely unless it is.
		confidence := math.Floor(c.Confidence*1e4) / 1e4
		f.Candidates = append(f.Candidates, Candidate{a.issueInfo(c.Issue), id, a.Commits[id].Subject, confidence, append([]string{}, c.Reasons...)})
	}
	if at := slices.IndexFunc(f.Candidates, func(c Candidate) bool { return slices.Contains(f.nearMisses, c.Key) }); at >= 0 {
		f.meant(f.Candidates[at].Key)
	}
	if len(f.Shown()) > 0 {
		f.Next = ""
	}
}

// place names a candidate by its twin in the range, or says that it has none there.
func (a *Audit) place(c *rank.Candidate) {
	twins := a.History.Twins(c.Commit)
	switch at := slices.IndexFunc(twins, a.inEnd.Has); {
	case at < 0:
		c.Reasons = append(slices.Clip(c.Reasons), "not in this release")
	case slices.ContainsFunc(twins, a.inStart.Has):
		c.Commit, c.Reasons = twins[at], append(slices.Clip(c.Reasons), "shipped before this range")
	default:
		c.Commit = twins[at]
	}
}

// Surest lists the guesses of at least a confidence, each commit once, but for those that a language model speaks against.
func (r *Report) Surest(least float64) (sure []Candidate) {
	taken := map[string]bool{}
	for _, f := range r.Findings {
		for _, c := range f.Candidates {
			if change := r.Commits[c.Commit].Change; c.Confidence >= least && !taken[change] && !r.doubted[pair{c.Key, change}] {
				taken[change], sure = true, append(sure, c)
			}
		}
	}
	return sure
}
