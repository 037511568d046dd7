package cli

import (
	"fmt"

	"github.com/urfave/cli/v2"

	"github.com/git-easylink/git-easylink/internal/model/llm"
	"github.com/git-easylink/git-easylink/internal/text/term"
	"github.com/git-easylink/git-easylink/rank"
)

// methodEasyLink is the paper's pipeline: the vector method, and then an LLM.
const methodEasyLink rank.Method = "easylink"

// retrieval is the method that finds the candidates for another.
func retrieval(method rank.Method) rank.Method {
	if method == methodEasyLink {
		return rank.Vector
	}
	return method
}

func rerankFlags() []cli.Flag {
	return append([]cli.Flag{
		&cli.BoolFlag{Name: "llm", Usage: "send the issue and the best guesses to an LLM, to be reordered (easylink.llm)", DisableDefaultText: true},
		&cli.IntFlag{Name: "k", Value: paperDepth, Usage: "show the LLM the best `K` guesses (easylink.llmDepth)"},
	}, serverFlags()...)
}

// reranking is an LLM's part in an answer. Its JSON is a released format: only add to it.
type reranking struct {
	Model   string `json:"model"`
	Offered int    `json:"offered"`
	Placed  int    `json:"placed"` // the first candidates, which are in the model's order
	llm.Usage

	depth    int
	chat     *llm.Chat
	reranker rank.Reranker
}

// askedReranking returns nil unless a flag or git config asks for an LLM. A key in the environment does not.
func (w *workspace) askedReranking(method rank.Method) (*reranking, error) {
	wanted := w.repo.ConfigBool("easylink.llm") || method == methodEasyLink
	if w.flags.IsSet("llm") {
		wanted = w.flags.Bool("llm")
	}
	switch {
	case retrieval(method) != rank.Vector && (w.flags.IsSet("embed-model") || w.flags.IsSet("embed-url")):
		return nil, misuse(w.flags, "only --method vector and --method easylink can embed on a server")
	case !wanted && method == methodEasyLink:
		return nil, misuse(w.flags, "easylink without its LLM is --method vector")
	case !wanted && (w.flags.IsSet("k") || w.flags.IsSet("llm-model")):
		return nil, misuse(w.flags, "-k and --llm-model need --llm or --method easylink")
	case !wanted:
		return nil, nil
	}
	depth, err := w.count("k", "llmDepth", paperDepth, mostDepth)
	if err != nil {
		return nil, err
	}
	chat, reranker, err := w.reranker(w.repo.StateDir(), 0)
	if err != nil {
		return nil, err
	}
	return &reranking{Model: chat.Model, depth: depth, chat: chat, reranker: reranker}, nil
}

// findReranked is ranker.Find with the best candidates in an LLM's order, unless r is nil.
func (w *workspace) findReranked(ranker *rank.Ranker, q rank.Query, r *reranking) (rank.Result, error) {
	if r == nil || r.depth < 2 {
		return ranker.Find(w.ctx, q)
	}
	limit := q.Limit
	q.Limit = max(limit, r.depth)
	result, err := ranker.Find(w.ctx, q)
	if err != nil || len(result.Candidates) < 2 {
		return result, err
	}
	r.Offered = min(r.depth, len(result.Candidates))
	if r.Placed, err = r.reranker.Rerank(w.ctx, w.indexed, q.Issue, result.Candidates[:r.Offered]); err != nil {
		return result, err
	}
	r.Usage = r.chat.Usage()
	w.noteUsage(r.chat.Endpoint, r.Usage)
	if r.Placed == 0 {
		w.note("The LLM's answer is no list of the commits offered, so the retrieval order stands.")
	} else if r.Placed < r.Offered {
		w.note("The LLM placed %d of the %d commits offered; the rest keep the retrieval order.", r.Placed, r.Offered)
	}
	// Whoever reads "likely" takes the first candidate.
	if result.Verdict == rank.Likely && result.Candidates[0].Confidence < rank.LikelyFrom {
		result.Verdict = rank.Unsure
	}
	result.Candidates = result.Candidates[:min(limit, len(result.Candidates))]
	return result, nil
}

// caption says that an LLM ordered the guesses, whose figures may therefore not descend.
func (r *reranking) caption(method rank.Method, shown int) string {
	if r == nil || r.Placed == 0 || shown == 0 {
		return ""
	}
	figure, ordered := "score", "these"
	if method == rank.Fused {
		figure = "confidence"
	}
	if r.Placed < shown {
		ordered = fmt.Sprint("the first ", r.Placed)
	}
	return fmt.Sprintf("An LLM (%s) ordered %s; each %s is the %s method's own.", term.Line(r.Model), ordered, figure, retrieval(method))
}
