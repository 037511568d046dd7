package rank

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/git-easylink/git-easylink/index"
)

var meaningFeatures = []feature{
	{
		name: "title's meaning", width: 2, withLead: true,
		measure: func(_ *ranking, s *candidate, out inputs) { out.set(2*s.cosines[0], indicator(s.cosines[0] != 0)) },
		phrase:  closeInMeaning,
	},
	{
		name: "issue's meaning", width: 1, withLead: true,
		measure: func(_ *ranking, s *candidate, out inputs) { out.set(2 * s.cosines[1]) },
		phrase:  closeInMeaning,
	},
}

func closeInMeaning(_ *ranking, s *candidate) string {
	if max(s.cosines[0], s.cosines[1]) < 0.5 {
		return ""
	}
	return "close in meaning"
}

// The openings of an issue and of a message carry their sense, and the time to embed grows with length.
const (
	issueOpeningBytes  = 500
	commitOpeningBytes = 160
)

func opening(text string, limit int) string {
	return clip(strings.Join(strings.Fields(clip(text, 4*limit)), " "), limit)
}

// embed compares the issue with the head of the shortlist. It reads no stored vectors, so a first query is as quick as any.
func (in *ranking) embed(ctx context.Context) error {
	if in.embedder == nil || len(in.shortlist) == 0 {
		return nil
	}
	texts := []string{opening(in.Issue.Title, issueOpeningBytes), opening(issueText(in.Issue), issueOpeningBytes)}
	leaders := in.shortlist[:min(len(in.shortlist), mostEmbedded)]
	for _, s := range leaders {
		texts = append(texts, opening(s.prose, commitOpeningBytes))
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
		_, known := r.embedded.Load(text)
		return known
	})
	if len(lacking) > 0 {
		fresh, err := r.embedder.Embed(ctx, lacking)
		if err != nil {
			return nil, fmt.Errorf("embedding the candidates: %w", err)
		}
		for i, text := range lacking {
			r.embedded.Store(text, fresh[i])
		}
	}
	vectors := make([][]float32, len(texts))
	for i, text := range texts {
		vector, _ := r.embedded.Load(text)
		vectors[i] = vector.([]float32)
	}
	return vectors, nil
}

// favourNearest shortlists the commits whose stored vectors are nearest to the issue's.
// With no date to go by, words alone would miss a fix that says the same in other words.
func (in *ranking) favourNearest(ctx context.Context) error {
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
	for _, i := range order[:min(len(order), mostEmbedded/2)] {
		in.pool[i].screenScore += 100
	}
	return nil
}
