package bench

import (
	"github.com/git-easylink/git-easylink/index"
	"github.com/git-easylink/git-easylink/rank"
	"github.com/git-easylink/git-easylink/rank/evidence"
	"github.com/git-easylink/git-easylink/rank/judge"
	"github.com/git-easylink/git-easylink/rank/model"
)

// Method is something that ranks commits.
type Method struct {
	Name     string
	Rank     rank.Method    // one of ours,
	Run      *RunFile       // or another tool's ranking
	Embedder index.Embedder // for Vector and Fused; must be comparable, as a pointer is
	Without  string         // for Fused: one of signal.Groups, which a refitted model does without
	model    *model.Model

	Rerankers []rank.Reranker // one for each repeated run; the figures are the runs' means
	Depth     int             // how many candidates they see; the first of Config.Depths if zero

	Judge func(evidence.Source) *judge.Judge // for a protocol that asks as a user would, in place of Rerankers
}

// retrieve is a method's ranking before any LLM.
func (t *trial) retrieve(ranker *rank.Ranker, m Method, q rank.Query) (rank.Result, error) {
	if m.Run != nil {
		return m.Run.rank(t.Project, q), nil
	}
	return ranker.Find(t.ctx, q)
}
