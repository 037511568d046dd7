package easylink

import (
	"context"
	"fmt"
	"strconv"
	"strings"

	"github.com/git-easylink/git-easylink/internal/llm"
	"github.com/git-easylink/git-easylink/rank"
)

// Reranking is an LLM's part in an answer.
type Reranking struct {
	Model   string `json:"model"`
	Offered int    `json:"offered"`
	Placed  int    `json:"placed"` // the first candidates, which are in the model's order
	Usage
}

// reranker has an LLM reorder one answer.
type reranker struct {
	Reranking
	rank.Reranker
	depth int
	chat  *llm.Chat
}

// askedReranker returns nil unless the caller or git config asks for an LLM. A key in the environment does not.
func (c *call) askedReranker(ranking Ranking) (*reranker, error) {
	method, servers := ranking.Method, ranking.Servers
	wanted := c.repo.ConfigBool("easylink.llm") || method == MethodEasyLink
	if ranking.LLM != nil {
		wanted = *ranking.LLM
	}
	switch {
	case retrieval(method) != rank.Vector && servers.EmbedModel+servers.EmbedURL != "":
		return nil, KindUsage.errorf("only --method vector and --method easylink can embed on a server")
	case !wanted && method == MethodEasyLink:
		return nil, KindUsage.errorf("easylink without its LLM is --method vector")
	case !wanted && (ranking.LLMDepth != nil || servers.LLMModel != ""):
		return nil, KindUsage.errorf("-k and --llm-model need --llm or --method easylink")
	case !wanted:
		return nil, nil
	}
	depth, err := c.configuredCount("llmDepth", DefaultLLMDepth, mostDepth)
	if ranking.LLMDepth != nil {
		depth, err = parseCount("-k", strconv.Itoa(*ranking.LLMDepth), mostDepth)
	}
	if err != nil {
		return nil, err
	}
	chat, asker, err := c.chat(servers, c.repo.StateDir(), 0)
	if err != nil {
		return nil, err
	}
	r := &reranker{Reranking{Model: chat.Model}, asker, depth, chat}
	return r, c.includeAsked(&r.Reranker)
}

// includeAsked adds to a prompt what easylink.llmInclude names. Nothing else lets comments or code leave the machine.
func (c *call) includeAsked(r *rank.Reranker) error {
	for name := range strings.FieldsSeq(strings.ReplaceAll(c.repo.Config("easylink.llmInclude"), ",", " ")) {
		switch strings.ToLower(name) {
		case "comments":
			r.Comments = true
		case "diffs":
			r.Diff = func(ctx context.Context, id string) (string, error) {
				const mostBytes = 64 << 10
				diff, _, err := c.repo.Diff(ctx, id, nil, mostBytes)
				if err != nil && ctx.Err() == nil {
					c.notify("The LLM is not shown the diff of %.10s, which this clone cannot make: %v", id, err)
					return "", nil
				}
				return string(diff), err
			}
		default:
			return fmt.Errorf("easylink.llmInclude names %q; make it comments, diffs or both, or unset it", name)
		}
	}
	return nil
}

// findReranked is ranker.Find with the best candidates in an LLM's order, unless r is nil.
func (c *call) findReranked(ranker *rank.Ranker, q rank.Query, r *reranker) (rank.Result, error) {
	if r == nil || r.depth < 2 {
		return ranker.Find(c.ctx, q)
	}
	limit := q.Limit
	q.Limit = max(limit, r.depth)
	result, err := ranker.Find(c.ctx, q)
	if err != nil || len(result.Candidates) < 2 {
		return result, err
	}
	r.Offered = min(r.depth, len(result.Candidates))
	if r.Placed, err = r.Rerank(c.ctx, c.openHistory, q.Issue, result.Candidates[:r.Offered]); err != nil {
		return result, err
	}
	r.Usage = r.chat.Usage()
	c.noteUsage(r.chat.Endpoint, r.Usage)
	if r.Placed == 0 {
		c.notify("The LLM's answer is no list of the commits offered, so the retrieval order stands.")
	} else if r.Placed < r.Offered {
		c.notify("The LLM placed %d of the %d commits offered; the rest keep the retrieval order.", r.Placed, r.Offered)
	}
	// Whoever reads "likely" takes the first candidate.
	if result.Verdict == rank.Likely && result.Candidates[0].Confidence < rank.LikelyFrom {
		result.Verdict = rank.Unsure
	}
	result.Candidates = result.Candidates[:min(limit, len(result.Candidates))]
	return result, nil
}
