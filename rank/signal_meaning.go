package rank

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/git-easylink/git-easylink/index"
)

var meaningSignals = []signal{
	{
		name: "title's meaning", width: 2, contested: true,
		measure: func(_ *inquiry, s *suspect, out inputs) { out.set(2*s.cosines[0], truth(s.cosines[0] != 0)) },
		phrase:  closeInMeaning,
	},
	{
		name: "issue's meaning", width: 1, contested: true,
		measure: func(_ *inquiry, s *suspect, out inputs) { out.set(2 * s.cosines[1]) },
		phrase:  closeInMeaning,
	},
}

func closeInMeaning(_ *inquiry, s *suspect) string {
	if max(s.cosines[0], s.cosines[1]) < 0.5 {
		return ""
	}
	return "close in meaning"
}

// The openings of an issue and of a message carry their sense, and the time to embed grows with length.
const (
	issueGistBytes  = 500
	commitGistBytes = 160
)

func gist(text string, limit int) string {
	return clip(strings.Join(strings.Fields(clip(text, 4*limit)), " "), limit)
}

// embed compares the issue with the head of the shortlist. It reads no stored vectors, so a first query is as quick as any.
func (in *inquiry) embed(ctx context.Context) error {
	if in.embedder == nil || len(in.shortlist) == 0 {
		return nil
	}
	texts := []string{gist(in.Issue.Title, issueGistBytes), gist(issueText(in.Issue), issueGistBytes)}
	leaders := in.shortlist[:min(len(in.shortlist), embedded)]
	for _, s := range leaders {
		texts = append(texts, gist(s.prose, commitGistBytes))
	}
	vectors, err := in.embedOnce(ctx, texts)
	if err != nil {
		return err
	}
	for i, s := range leaders {
		for side := range s.cosines {
			var cosine float32
			for j, x := range vectors[side] {
				cosine += x * vectors[len(s.cosines)+i][j]
			}
			s.cosines[side] = float64(cosine)
		}
	}
	return nil
}

// embedOnce spares an audit from embedding the same commits for issue after issue.
func (r *Ranker) embedOnce(ctx context.Context, texts []string) ([][]float32, error) {
	lacking := slices.DeleteFunc(slices.Compact(slices.Sorted(slices.Values(texts))), func(text string) bool {
		_, known := r.gists.Load(text)
		return known
	})
	if len(lacking) > 0 {
		fresh, err := r.embedder.Embed(ctx, lacking)
		if err != nil {
			return nil, fmt.Errorf("embedding the candidates: %w", err)
		}
		for i, text := range lacking {
			r.gists.Store(text, fresh[i])
		}
	}
	vectors := make([][]float32, len(texts))
	for i, text := range texts {
		vector, _ := r.gists.Load(text)
		vectors[i] = vector.([]float32)
	}
	return vectors, nil
}

// favourNearest shortlists the commits whose stored vectors are nearest to the issue's.
// With no date to go by, words alone would miss a fix that says the same in other words.
func (in *inquiry) favourNearest(ctx context.Context) error {
	if in.vectors == nil {
		return nil
	}
	commits, order := make([]index.Pos, len(in.pool)), make([]int, len(in.pool))
	for i := range in.pool {
		commits[i], order[i] = in.pool[i].pos, i
	}
	cosines, err := in.vectors.Similarities(ctx, issueText(in.Issue), commits)
	if err != nil {
		return err
	}
	slices.SortStableFunc(order, func(a, b int) int { return cmp.Compare(cosines[b], cosines[a]) })
	for _, i := range order[:min(len(order), embedded/2)] {
		in.pool[i].promise += 100
	}
	return nil
}
