package easylink

import (
	"cmp"
	"context"
	"slices"
	"sync"

	"golang.org/x/sync/errgroup"

	"github.com/git-easylink/git-easylink/internal/release"
	"github.com/git-easylink/git-easylink/issues"
	"github.com/git-easylink/git-easylink/rank"
	"github.com/git-easylink/git-easylink/rank/evidence"
)

// MethodEasyLink is the paper's pipeline: the vector method, and then an LLM.
const MethodEasyLink rank.Method = "easylink"

// Ranking says how commits are ranked. The zero value gives the ten best by the fused method.
type Ranking struct {
	Method rank.Method // rank.Fused, rank.VSM, rank.Vector or MethodEasyLink
	Limit  int         // the most guesses to give

	Evidence bool // also give what a reader needs to settle them; the Limit is then twenty unless it is set
	Judging
}

// FindRequest asks for the commits that fixed an issue.
type FindRequest struct {
	Issue string // a key, a number or a URL
	Scope
	Ranking
}

// Find returns an issue's recorded links, and guesses at the commits that fixed it.
// An issue that is not stored is fetched from its tracker; failing that, the answer has the commits that cite it.
func (r *Repository) Find(ctx context.Context, request FindRequest) (_ *Answer, err error) {
	c := r.begin(ctx)
	defer c.end(&err)
	f, err := c.newFinder(request.Ranking)
	if err != nil {
		return nil, err
	}
	// An empty or shallow clone is refused before any tracker is asked.
	if _, err := c.history(); err != nil {
		return nil, err
	}
	if a, err := f.findPull(request.Issue); a != nil || err != nil {
		return a, err
	}
	issue, stored, err := c.issueOrCited(request.Issue)
	if err != nil {
		return nil, err
	}
	among, err := c.among(request.Scope)
	if err != nil {
		return nil, err
	}
	if !stored {
		return f.findUnstored(issue)
	}
	return f.find(rank.Query{Issue: issue, Among: among})
}

// finder is a Ranking that has been checked.
type finder struct {
	*call
	Ranking
	llm       *askedModel         // nil for none
	sameError map[issues.Key]bool // the issues that quote a search's error
	affects   string              // the user's version, in a search
}

func (c *call) newFinder(ranking Ranking) (f *finder, err error) {
	f = &finder{call: c, Ranking: ranking}
	f.Method = cmp.Or(f.Method, rank.Fused)
	if !slices.Contains([]rank.Method{rank.Fused, rank.VSM, rank.Vector, MethodEasyLink}, f.Method) {
		return nil, KindUsage.errorf("%q is not a method", f.Method)
	}
	if f.Evidence {
		f.Limit = cmp.Or(f.Limit, evidence.Depth)
	}
	if f.Limit, err = limitOf(f.Limit); err != nil {
		return nil, err
	}
	f.LLM = cmp.Or(f.LLM, new(c.repo.ConfigBool("easylink.llm") || f.Method == MethodEasyLink))
	switch {
	case retrieval(f.Method) != rank.Vector && f.Servers.EmbedModel+f.Servers.EmbedURL != "":
		return nil, KindUsage.errorf("only --method vector and --method easylink can embed on a server")
	case f.Method == MethodEasyLink && !*f.LLM:
		return nil, KindUsage.errorf("easylink without its LLM is --method vector")
	case f.Method == MethodEasyLink && f.LLMInclude != nil:
		return nil, KindUsage.errorf("--method easylink keeps to the paper's prompt; give --llm-include with --llm")
	}
	f.llm, err = c.askedModel(f.Judging, f.Method)
	return f, err
}

// find answers a query, whose method, limit and links it sets.
func (f *finder) find(q rank.Query) (*Answer, error) {
	linkSet, err := f.linkSet()
	if err != nil {
		return nil, err
	}
	q.Method, q.Limit, q.Links = retrieval(f.Method), f.llm.depth(f.Limit), linkSet
	if f.affects != "" {
		q.Limit *= 3 // most of what a search finds, the version may have
	}
	var reading errgroup.Group // beside the ranking
	defer func() { _ = reading.Wait() }()
	var fix release.Fix
	var shipping *Shipping
	var quoting []*issues.Issue
	if q.Issue.Key != "" {
		checker, err := f.checkerOf(linkSet)
		if err != nil {
			return nil, err
		}
		record := pendingRecord{linkSet, sync.OnceFunc(func() { linkSet.OfIssue(q.Issue) })}
		// git reads the releases' files while the guesses are made.
		reading.Go(func() error {
			record.wait()
			fix = checker.FixOf(q.Issue)
			shipping = checker.Shipping(fix)
			return nil
		})
		q.Links = record
	} else if f.Method == rank.Fused {
		reading.Go(func() (err error) {
			quoting, err = rank.SameError(f.ctx, linkSet.Store, q.Issue.Title)
			return err
		})
	}
	ranker, err := f.ranker(q.Method, f.Servers)
	if err != nil {
		return nil, err
	}
	result, err := ranker.Find(f.ctx, q)
	if err := cmp.Or(err, reading.Wait()); err != nil {
		return nil, err
	}
	f.addSameError(quoting, &result)
	affected, err := f.setApart(linkSet, &result)
	if err != nil {
		return nil, err
	}
	result, said, err := f.judged(linkSet.History, q, result)
	if err != nil {
		return nil, err
	}
	result.Candidates = result.Candidates[:min(f.Limit, len(result.Candidates))]
	a, issue := newAnswer(f.Method, result), q.Issue
	a.Issue = &IssueInfo{issue.Key, issue.Title, issue.State(), issue.Resolved, issue.Outcome()}
	a.LLM, a.Affects = said, affected
	if issue.Key != "" {
		if err := f.addRecord(a, linkSet, issue, fix, shipping); err != nil {
			return nil, err
		}
	}
	for _, candidate := range result.Candidates {
		a.guess(describeGuess(linkSet, candidate))
	}
	if f.Method == rank.Fused {
		if a.Similar, err = f.similarIssues(linkSet, result.Similar); err != nil {
			return nil, err
		}
	}
	if a.Verdict != VerdictRecorded && a.Verdict != rank.Likely {
		a.LastComments = lastComments(issue)
	}
	if f.Evidence {
		a.Evidence, err = f.evidenceOn(linkSet.History, issue, append(recordedFixes(linkSet.History, a), result.Candidates...))
	}
	return orNil(a, err)
}

// retrieval is the method that finds the candidates for another.
func retrieval(method rank.Method) rank.Method {
	if method == MethodEasyLink {
		return rank.Vector
	}
	return method
}
