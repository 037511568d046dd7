package signal

import (
	"slices"
	"strings"

	"github.com/git-easylink/git-easylink/index"
	"github.com/git-easylink/git-easylink/internal/text/cite"
	"github.com/git-easylink/git-easylink/internal/text/paths"
	"github.com/git-easylink/git-easylink/internal/text/words"
	"github.com/git-easylink/git-easylink/issues"
	"github.com/git-easylink/git-easylink/rank/learn"
	"github.com/git-easylink/git-easylink/rank/retrieve"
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

func markKinds(out values, kindOf map[words.Term]int, text string) {
	words.Each(text, func(term words.Term, _ string, _ bool) {
		if kind, ok := kindOf[term]; ok {
			out[kind] = 1
		}
	})
}

var shapeSignals = []signal{
	{name: "files", columns: "source test docs build changelog new_test added deleted count none", measure: func(_ *Evidence, c *Candidate, out values) {
		files := c.FirstFiles()
		for _, file := range files {
			kind := paths.KindOf(file.Path)
			out[int(kind)%fileKinds] = 1
			out[fileKinds] = max(out[fileKinds], learn.Indicator(file.Added && kind == paths.Test))
			out[fileKinds+1] += learn.Indicator(file.Added) / float64(len(files))
			out[fileKinds+2] += learn.Indicator(file.Deleted) / float64(len(files))
		}
		out[fileKinds+3:].set(2*learn.Magnitude(c.FileCount), learn.Indicator(c.FileCount == 0))
	}},
	{name: "message", columns: "length revert", measure: func(_ *Evidence, c *Candidate, out values) {
		_, undone := cite.Unwrap(cite.Subject(c.Message))
		out.set(learn.Magnitude(len(c.Prose)), float64(undone%2))
	}},
	{name: "commit_kind", columns: "fix feature test docs update cleanup release", measure: func(_ *Evidence, c *Candidate, out values) {
		markKinds(out, commitKindOf, cite.Subject(c.Prose))
	}},
	{name: "issue_kind", columns: "bug feature test docs update", measure: func(run *Evidence, _ *Candidate, out values) {
		markKinds(out, issueKindOf, run.Issue.Type+" "+strings.Join(run.Issue.Labels, " ")+" "+words.Clip(run.Issue.Title, retrieve.MostTitleBytes))
	}},
	{name: "branching", columns: "has_twin alone_in_merge merge_size not_first", measure: func(run *Evidence, c *Candidate, out values) {
		h := run.History
		if out[0] = learn.Indicator(len(h.Twins(c.Pos)) > 1); c.Merge != index.None {
			if brought := h.Brought(c.Merge, retrieve.LargestPullRequest); len(brought) > 0 {
				out[1:].set(learn.Nearness(len(brought)-1), learn.Magnitude(len(brought)), learn.Indicator(slices.Min(brought) != c.Pos))
			}
		}
	}},
	{name: "state", columns: "open declined duplicate", measure: func(run *Evidence, _ *Candidate, out values) {
		outcome, duplicate := run.Issue.Outcome(), retrieve.IsDuplicate(run.Issue)
		out.set(2*learn.Indicator(outcome == issues.Open), 2*learn.Indicator(outcome == issues.Declined && !duplicate), 2*learn.Indicator(duplicate))
	}},
	{name: "beside_the_point", columns: "is", measure: func(run *Evidence, c *Candidate, out values) { out.set(2 * learn.Indicator(run.Doubt(c) != "")) }},
	{name: "pool", columns: "size", measure: func(run *Evidence, _ *Candidate, out values) { out.set(learn.Magnitude(len(run.InTime)) - 1.5) }},
}
