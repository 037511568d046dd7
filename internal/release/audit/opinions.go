package audit

import (
	"io"
	"slices"

	"golang.org/x/sync/errgroup"

	"github.com/git-easylink/git-easylink/index"
	"github.com/git-easylink/git-easylink/internal/llm"
	"github.com/git-easylink/git-easylink/internal/text/term"
	"github.com/git-easylink/git-easylink/issues"
	"github.com/git-easylink/git-easylink/rank"
	"github.com/git-easylink/git-easylink/rank/judge"
)

// Opinions asks a language model about each finding once, however often the audit is taken again.
type Opinions struct {
	*judge.Judge
	Allowance *llm.Allowance
	known     map[subject]*judge.Opinion
}

// subject is the issue that lacks a commit, or the commit that lacks an issue.
type subject struct {
	issue  issues.Key
	commit index.Pos
}

func subjectOf(f *Finding) subject {
	if f.Kind.SeeksCommit() {
		return subject{f.Key, index.None}
	}
	return subject{commit: f.commits[0]}
}

// Problems counts the questions that got no opinion, by the cause.
func (o *Opinions) Problems() map[string]int {
	counts := map[string]int{}
	for _, opinion := range o.known {
		if opinion.Problem != "" {
			counts[opinion.Problem]++
		}
	}
	return counts
}

// gather asks about the findings in turn. Most commits are for no issue, so one with no guess worth keeping costs no request.
func (o *Opinions) gather(a *Audit, open []*guesses, progress io.Writer) error {
	if o.known != nil {
		return nil
	}
	o.known = map[subject]*judge.Opinion{}
	var asked []*guesses
	for _, g := range open {
		if s := subjectOf(g.Finding); o.known[s] == nil && len(g.ranked) > 0 && (g.Kind.SeeksCommit() || len(g.list) > 0) {
			o.known[s], asked = &judge.Opinion{}, append(asked, g)
		}
	}
	o.Allowance.Questions = len(asked)
	bar := term.NewProgress(progress, "Asking the LLM", len(asked))
	defer bar.Done()
	group, ctx := errgroup.WithContext(a.ctx)
	group.SetLimit(llm.RequestsAtOnce)
	for _, g := range asked {
		group.Go(func() (err error) {
			defer bar.Add(1)
			switch opinion := o.known[subjectOf(g.Finding)]; {
			case ctx.Err() != nil:
				err = ctx.Err()
			case g.Kind.SeeksCommit():
				*opinion, err = o.OnIssue(ctx, g.ranked[0].Issue, g.ranked)
			default:
				*opinion, err = o.OnCommit(ctx, g.commits[0], g.ranked)
			}
			return err
		})
	}
	return group.Wait()
}

// apply changes a finding's guesses by the model's opinion. Its first is kept, however little the ranker thought of it.
func (o *Opinions) apply(a *Audit, g *guesses) {
	opinion := o.known[subjectOf(g.Finding)]
	if g.LLM = opinion; opinion == nil {
		return
	}
	all := slices.Clone(g.list)
	for _, c := range g.ranked {
		if o.Favours(*opinion, c) && !slices.ContainsFunc(g.list, func(kept rank.Candidate) bool { return o.Favours(*opinion, kept) }) {
			all = append(all, c)
		}
	}
	all = o.Apply(*opinion, rank.Result{Candidates: all}).Candidates
	g.list = all[:min(len(all), candidatesKept)]
	for _, c := range g.list {
		if o.Doubts(*opinion, c) {
			a.doubted[pair{c.Issue.Key, a.History.ID(a.History.Change(c.Commit))}] = true
		}
	}
}

// pair is an issue and a change.
type pair struct {
	issue  issues.Key
	change string
}

// isFavoured reports the guess that a language model has put first and finds to fit.
func (f Finding) isFavoured(c Candidate) bool {
	return f.LLM != nil && f.LLM.Standing != judge.Worthless && (f.LLM.Judgement == judge.Shown || f.LLM.Judgement == judge.Plausible) &&
		c.Commit == f.Candidates[0].Commit && c.Key == f.Candidates[0].Key
}

// Opinion words what a language model said of a finding, or is "".
func (f Finding) Opinion() string {
	if f.LLM == nil || f.LLM.Judgement == "" {
		return ""
	}
	text := "The opinion of an LLM (" + f.LLM.Model + ", " + string(f.LLM.Standing) + "): " + f.LLM.Summary() + ". " + f.LLM.Reason
	if f.LLM.Quote != "" {
		text += " It quotes: " + f.LLM.Quote
	}
	return text
}
