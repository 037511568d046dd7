package easylink

import (
	"cmp"
	"fmt"
	"path/filepath"
	"strconv"

	"github.com/git-easylink/git-easylink/index"
	"github.com/git-easylink/git-easylink/internal/llm"
	"github.com/git-easylink/git-easylink/internal/storage/disk"
	"github.com/git-easylink/git-easylink/internal/text/term"
	"github.com/git-easylink/git-easylink/rank"
	"github.com/git-easylink/git-easylink/rank/evidence"
	"github.com/git-easylink/git-easylink/rank/judge"
)

// Judging says whether an LLM reads the evidence on the best guesses. A nil field follows git config.
type Judging struct {
	LLM        *bool   // easylink.llm holds only for Find and Search
	LLMDepth   *int    // how many guesses it is shown
	LLMInclude *string // what else it is sent: any of "comments,diffs,people"
	Servers    Servers
	Allowance  *Allowance // which several calls may share; nil for no limit
}

// Allowance caps the requests to an LLM, and lets the caller approve of them first.
type Allowance = llm.Allowance

// LLMAnswer is an LLM's part in an answer.
type LLMAnswer struct {
	judge.Opinion
	Usage
}

// askedModel is the LLM that a call has been asked to use.
type askedModel struct {
	*judge.Judge
	chat      *llm.Chat
	worthPath string
}

// askedModel returns nil unless the request asks for an LLM. A key in the environment does not.
func (c *call) askedModel(request Judging, method rank.Method) (m *askedModel, err error) {
	if request.LLM == nil || !*request.LLM {
		if request.LLMDepth != nil || request.LLMInclude != nil || request.Servers.LLMModel != "" {
			err = KindUsage.errorf("-k, --llm-include and --llm-model need --llm")
		}
		return nil, err
	}
	m = &askedModel{Judge: &judge.Judge{Source: evidence.Source{Repo: c.repo}}}
	if m.Depth, m.Budget = evidence.Depth, judge.DefaultBudget; method == MethodEasyLink {
		m.Depth, m.Budget = paperDepth, 0
	}
	if request.LLMDepth != nil {
		m.Depth, err = parseCount("-k", strconv.Itoa(*request.LLMDepth), mostDepth)
	} else {
		m.Depth, err = c.configuredCount("llmDepth", m.Depth, mostDepth)
	}
	if err != nil {
		return nil, err
	}
	include := cmp.Or(request.LLMInclude, new(c.repo.Config("easylink.llmInclude")))
	if m.Include, err = judge.ParseInclude(*include); err != nil {
		return nil, fmt.Errorf("--llm-include or easylink.llmInclude: %w", err)
	}
	chat, reranker, err := c.chat(request.Servers, c.repo.StateDir(), 0)
	if err != nil {
		return nil, err
	}
	m.chat, m.Model, m.Ask, m.Budget = chat, chat.Model, chat.Ask, cmp.Or(reranker.Budget, m.Budget)
	chat.Allowance = cmp.Or(request.Allowance, &Allowance{})
	c.atEnd(func() {
		if c.noteUsage(chat.Endpoint, chat.Usage()); m.Lowered() > 0 {
			c.notify("The server's context is too short, so the prompts were cut to %s; "+
				"give it a longer one (OLLAMA_CONTEXT_LENGTH), or set easylink.llmBudget.", term.Count(m.Lowered(), "token"))
		}
	})
	m.worthPath = judge.WorthPath(c.worthDir(), chat.Base.String(), chat.Model, m.Include)
	if method == rank.Fused { // the others have no confidences to move
		m.Worth, err = judge.LoadWorth(m.worthPath)
	}
	if disk.NeedsRebuild(err) {
		c.notify("%v, so the LLM counts as not measured; run 'git easylink train --llm' again.", err)
		err = nil
	}
	return m, err
}

func (c *call) worthDir() string { return filepath.Join(c.repo.StateDir(), "llm", "worth") }

// reading returns the judge of a history's commits.
func (m *askedModel) reading(history *index.History) *judge.Judge {
	m.Source.History = history
	return m.Judge
}

// depth is how many candidates the ranker must give, for some to be shown.
func (m *askedModel) depth(shown int) int {
	if m == nil {
		return shown
	}
	return max(shown, m.Depth)
}

// applied returns a result as an opinion leaves it, and what to tell of that.
func (c *call) applied(m *askedModel, opinion judge.Opinion, result rank.Result) (rank.Result, *LLMAnswer) {
	if opinion.Problem != "" {
		c.notify("The LLM gave no opinion, so the ranker's answer stands: %s.", opinion.Problem)
	}
	return m.Apply(opinion, result), &LLMAnswer{opinion, m.chat.Usage()}
}

// judged has the LLM, if there is one, judge the result of a query.
func (f *finder) judged(history *index.History, q rank.Query, result rank.Result) (rank.Result, *LLMAnswer, error) {
	if f.llm == nil {
		return result, nil, nil
	}
	var opinion judge.Opinion
	var err error
	if j := f.llm.reading(history); f.Method == MethodEasyLink {
		opinion, err = f.rerank(history, q, result.Candidates)
	} else {
		opinion, err = j.OnIssue(f.ctx, q.Issue, result.Candidates)
	}
	result, said := f.applied(f.llm, opinion, result)
	return result, said, err
}

// judgedCommit is judged for the issues that a commit may be for.
func (c *call) judgedCommit(m *askedModel, history *index.History, commit index.Pos, result rank.Result) (rank.Result, *LLMAnswer, error) {
	if m == nil {
		return result, nil, nil
	}
	opinion, err := m.reading(history).OnCommit(c.ctx, commit, result.Candidates)
	result, said := c.applied(m, opinion, result)
	return result, said, err
}

var errNothingToJudge = KindUsage.errorf("--llm and --no-guess do not go together")

// rerank is the paper's second stage, which puts the candidates in order and judges nothing.
func (f *finder) rerank(history *index.History, q rank.Query, candidates []rank.Candidate) (o judge.Opinion, err error) {
	o = f.llm.NoOpinion()
	o.Offered = min(f.llm.Depth, len(candidates))
	o.Placed, err = rank.Reranker{Ask: f.llm.Ask, Budget: f.llm.Budget}.Rerank(f.ctx, history, q.Issue, candidates[:o.Offered])
	switch {
	case judge.IsUnanswered(err):
		o.Problem, err = err.Error(), nil
	case err == nil && o.Placed == 0 && o.Offered > 0:
		o.Problem = "its answer is no list of the commits offered"
	}
	return o, err
}
