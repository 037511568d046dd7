package rank

import (
	"context"
	"errors"
	"math"

	"github.com/git-easylink/git-easylink/index"
	"github.com/git-easylink/git-easylink/issues"
	"github.com/git-easylink/git-easylink/rank/retrieve"
)

func (r *Ranker) scoreVectors(ctx context.Context, issue *issues.Issue, pool []index.Pos) ([]float64, error) {
	if r.vectors == nil {
		return nil, errors.New("the vector method needs an embedding model")
	}
	cosines, err := r.vectors.Similarities(ctx, retrieve.IssueText(issue), pool)
	scores := make([]float64, len(cosines))
	for i, cosine := range cosines {
		scores[i] = float64(cosine)
	}
	return scores, err
}

// scoreTime is minus the days from the issue's resolution, or from its creation if it has none.
func (r *Ranker) scoreTime(issue *issues.Issue, pool []index.Pos) []float64 {
	at := issue.Resolved
	if at.IsZero() {
		at = issue.Created
	}
	scores := make([]float64, len(pool))
	for i, p := range pool {
		scores[i] = -math.Abs(float64(r.history.Time(p)-at.Unix())) / (24 * 60 * 60)
	}
	return scores
}
