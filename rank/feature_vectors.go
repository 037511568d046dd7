package rank

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/git-easylink/git-easylink/internal/text/words"
)

var vectorFeatures = []feature{
	{
		name: "title's meaning", width: 2, withLead: true, costly: true,
		measure: func(_ *ranking, c *candidate, out inputs) { out.set(2*c.cosines[0], indicator(c.cosines[0] != 0)) },
		phrase:  closeInMeaning,
	},
	{
		name: "issue's meaning", width: 1, withLead: true, costly: true,
		measure: func(_ *ranking, c *candidate, out inputs) { out.set(2 * c.cosines[1]) },
		phrase:  closeInMeaning,
	},
}

func closeInMeaning(_ *ranking, c *candidate) string {
	if max(c.cosines[0], c.cosines[1]) < 0.5 {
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
	return words.Clip(strings.Join(strings.Fields(words.Clip(text, 4*limit)), " "), limit)
}

// embed compares the issue with some candidates. It reads no stored vectors, so a first query answers as any other.
func (run *ranking) embed(ctx context.Context, candidates []*candidate) error {
	if run.embedder == nil || run.isSearch() || len(candidates) == 0 {
		return nil
	}
	texts := []string{opening(run.Issue.Title, issueOpeningBytes), opening(issueText(run.Issue), issueOpeningBytes)}
	for _, c := range candidates {
		texts = append(texts, opening(c.prose, commitOpeningBytes))
	}
	vectors, err := run.embedOnce(ctx, texts)
	if err != nil {
		return err
	}
	for i, c := range candidates {
		for side := range c.cosines {
			var cosine float32
			for j, x := range vectors[texts[side]] {
				cosine += x * vectors[texts[len(c.cosines)+i]][j]
			}
			c.cosines[side] = float64(cosine)
		}
	}
	run.extendRows(candidates, func(f *feature) bool { return f.group == "vectors" })
	return nil
}

// embedOnce spares an audit from embedding the same commits for issue after issue.
func (r *Ranker) embedOnce(ctx context.Context, texts []string) (map[string][]float32, error) {
	vectors := map[string][]float32{}
	var lacking []string
	for _, text := range slices.Compact(slices.Sorted(slices.Values(texts))) {
		if vectors[text], _ = r.embedded.Get(text); vectors[text] == nil {
			lacking = append(lacking, text)
		}
	}
	if len(lacking) == 0 {
		return vectors, nil
	}
	fresh, err := r.embedder.Embed(ctx, lacking)
	if err != nil {
		return nil, fmt.Errorf("embedding the candidates: %w", err)
	}
	for i, text := range lacking {
		vectors[text] = fresh[i]
		r.embedded.Add(text, fresh[i])
	}
	return vectors, nil
}
