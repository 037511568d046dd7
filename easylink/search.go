package easylink

import (
	"context"
	"strings"

	"github.com/git-easylink/git-easylink/issues"
	"github.com/git-easylink/git-easylink/rank"
)

// SearchRequest asks for the commits that match free text.
type SearchRequest struct {
	Text string // a symptom, an error or a pasted trace
	Ranking
}

// Search ranks commits for free text. It needs no issues.
func (r *Repository) Search(ctx context.Context, request SearchRequest) (*Answer, error) {
	c := r.begin(ctx)
	defer c.end()
	text := strings.TrimSpace(request.Text)
	if text == "" {
		return nil, KindUsage.errorf("there are no words to search for")
	}
	f, err := c.newFinder(request.Ranking)
	if err != nil {
		return nil, err
	}
	return f.find(rank.Query{Issue: &issues.Issue{Title: text}})
}
