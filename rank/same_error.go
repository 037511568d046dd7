package rank

import (
	"context"

	"github.com/git-easylink/git-easylink/internal/search"
	"github.com/git-easylink/git-easylink/internal/text/clues"
	"github.com/git-easylink/git-easylink/internal/text/words"
	"github.com/git-easylink/git-easylink/issues"
)

const (
	mostCompared  = 200
	mostSameError = 50
	mostBytesRead = 64 << 10
)

// SameError lists the issues that quote a search's error, the nearest first. A confidence is
// spread thin where several faults end in one error, and that is when the user needs to see them all.
func SameError(ctx context.Context, store *issues.Store, text string) (quoting []*issues.Issue, err error) {
	sought, ok := clues.SignatureOf(text)
	if !ok || store.Info().Count() == 0 {
		return nil, nil
	}
	index, err := store.Words(ctx)
	if err != nil {
		return nil, err
	}
	defer index.Close()
	var query search.Query
	words.Each(sought.String(), func(term words.Term, _ string, _ bool) { query = append(query, search.Weighted{Term: term, Weight: 1}) })
	hits, err := index.Best(query, 1, mostCompared, nil)
	if err != nil {
		return nil, err
	}
	for _, hit := range hits {
		issue, err := store.Get(issues.Key(hit.Key))
		if err != nil {
			return nil, err
		}
		if len(quoting) < mostSameError && sought.IsIn(issue.Title+"\n"+words.Clip(issue.Body, mostBytesRead)) {
			quoting = append(quoting, issue)
		}
	}
	return quoting, nil
}
