package rank

import (
	"context"

	"github.com/git-easylink/git-easylink/index"
	"github.com/git-easylink/git-easylink/issues"
)

// WhyQuery asks for the issue that a commit was for.
type WhyQuery struct {
	Commit index.Pos
	Limit  int   // the most candidates to return; 0 for all that were scored
	Links  Links // nil for none

	Among func(*issues.Issue) bool // narrows the issues that the commit's date suggests; nil for all
	Blind bool                     // as in Query
}

// Why ranks the stored issues for a commit.
func (r *Ranker) Why(_ context.Context, _ WhyQuery) (Result, error) {
	return Result{Verdict: None}, r.history.Err()
}
