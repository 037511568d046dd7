package rank

import (
	"slices"
	"strings"

	"github.com/git-easylink/git-easylink/index"
	"github.com/git-easylink/git-easylink/internal/text/cite"
	"github.com/git-easylink/git-easylink/internal/text/paths"
	"github.com/git-easylink/git-easylink/internal/text/words"
)

// fileKinds leaves out paths.Generated, which counts as source.
const fileKinds = int(paths.Generated)

// Words in a subject or an issue's type and labels that tell what kind of change it is.
var (
	commitKinds = []string{"fix bug avoid prevent handle correct", "add support implement allow feat", "test", "doc documentation readme javadoc typo comment",
		"update upgrade bump", "refactor cleanup clean rename format style minor polish chore", "release prepare version changelog"}
	issueKinds = []string{"bug defect", "feature improvement enhancement story wish", "test flaky", "doc documentation readme javadoc", "upgrade update dependency"}

	commitKindOf, issueKindOf = kindsByTerm(commitKinds), kindsByTerm(issueKinds)
)

func kindsByTerm(kinds []string) map[words.Term]int {
	byTerm := map[words.Term]int{}
	for kind, list := range kinds {
		for word := range strings.FieldsSeq(list) {
			byTerm[words.Whole(word)] = kind
		}
	}
	return byTerm
}

func markKinds(out inputs, kindOf map[words.Term]int, text string) {
	words.Each(text, func(term words.Term, _ string, _ bool) {
		if kind, ok := kindOf[term]; ok {
			out[kind] = 1
		}
	})
}

const largestPullRequest = 60

var shapeFeatures = []feature{
	{name: "files", width: fileKinds + 5, measure: func(_ *ranking, c *candidate, out inputs) {
		files := c.files()
		for _, file := range files {
			kind := paths.KindOf(file.Path)
			out[int(kind)%fileKinds] = 1
			out[fileKinds] = max(out[fileKinds], indicator(file.Added && kind == paths.Test))
			out[fileKinds+1] += indicator(file.Added) / float64(len(files))
			out[fileKinds+2] += indicator(file.Deleted) / float64(len(files))
		}
		out[fileKinds+3:].set(2*magnitude(c.FileCount), indicator(c.FileCount == 0))
	}},
	{name: "message", width: 2, measure: func(_ *ranking, c *candidate, out inputs) {
		_, undone := cite.Unwrap(cite.Subject(c.Message))
		out.set(magnitude(len(c.prose)), float64(undone%2))
	}},
	{name: "commit kind", width: len(commitKinds), measure: func(_ *ranking, c *candidate, out inputs) {
		markKinds(out, commitKindOf, cite.Subject(c.prose))
	}},
	{name: "issue kind", width: len(issueKinds), measure: func(run *ranking, _ *candidate, out inputs) {
		markKinds(out, issueKindOf, run.Issue.Type+" "+strings.Join(run.Issue.Labels, " ")+" "+words.Clip(run.Issue.Title, mostTitleBytes))
	}},
	{name: "branching", width: 4, measure: func(run *ranking, c *candidate, out inputs) {
		h := run.history
		if out[0] = indicator(len(h.Twins(c.pos)) > 1); c.merge != index.None {
			if brought := h.Brought(c.merge, largestPullRequest); len(brought) > 0 {
				out[1:].set(nearness(len(brought)-1), magnitude(len(brought)), indicator(slices.Min(brought) != c.pos))
			}
		}
	}},
	{name: "pool", width: 1, measure: func(run *ranking, _ *candidate, out inputs) { out.set(magnitude(len(run.pool)) - 1.5) }},
}
