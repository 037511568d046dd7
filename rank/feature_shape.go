package rank

import (
	"path"
	"slices"
	"strings"

	"github.com/git-easylink/git-easylink/index"
	"github.com/git-easylink/git-easylink/internal/record/cite"
	"github.com/git-easylink/git-easylink/internal/text/words"
)

// The kinds of file.
const (
	sourceFile = iota
	testFile
	docFile
	buildFile
	changelogFile
	fileKinds
)

func kindOf(file string) int {
	file = strings.ToLower(file)
	_, name := splitPath(file)
	switch extension := path.Ext(file); {
	case slices.Contains([]string{"changes", "changelog", "news", "history", "release-notes", "release_notes"}, name):
		return changelogFile
	case strings.Contains(file, "test") || strings.Contains(name, "spec"):
		return testFile
	case slices.Contains([]string{".md", ".txt", ".rst", ".adoc", ".apt"}, extension) || strings.HasPrefix(file, "doc") || strings.Contains(file, "/doc"):
		return docFile
	case slices.Contains([]string{"pom", "build", "makefile", "package", "package-lock", "go", "cargo", "gradle", "configure"}, name) || file[0] == '.':
		return buildFile
	}
	return sourceFile
}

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
	{name: "files", width: fileKinds + 5, measure: func(_ *ranking, s *candidate, out inputs) {
		files := s.files()
		for _, file := range files {
			kind := kindOf(file.Path)
			out[kind] = 1
			out[fileKinds] = max(out[fileKinds], indicator(file.Added && kind == testFile))
			out[fileKinds+1] += indicator(file.Added) / float64(len(files))
			out[fileKinds+2] += indicator(file.Deleted) / float64(len(files))
		}
		out[fileKinds+3:].set(2*magnitude(s.FileCount), indicator(s.FileCount == 0))
	}},
	{name: "message", width: 2, measure: func(_ *ranking, s *candidate, out inputs) {
		_, undone := cite.Unwrap(cite.Subject(s.Message))
		out.set(magnitude(len(s.prose)), float64(undone%2))
	}},
	{name: "commit kind", width: len(commitKinds), measure: func(_ *ranking, s *candidate, out inputs) {
		markKinds(out, commitKindOf, cite.Subject(s.prose))
	}},
	{name: "issue kind", width: len(issueKinds), measure: func(in *ranking, _ *candidate, out inputs) {
		markKinds(out, issueKindOf, in.Issue.Type+" "+strings.Join(in.Issue.Labels, " ")+" "+clip(in.Issue.Title, issueOpeningBytes))
	}},
	{name: "branching", width: 3, measure: func(in *ranking, s *candidate, out inputs) {
		h := in.history
		if out[0] = indicator(len(h.Twins(s.pos)) > 1); s.merge != index.None {
			if brought := len(h.Brought(s.merge, largestPullRequest)); brought > 0 {
				out[1:].set(nearness(brought-1), magnitude(brought))
			}
		}
	}},
	{name: "pool", width: 1, measure: func(in *ranking, _ *candidate, out inputs) { out.set(magnitude(len(in.pool)) - 1.5) }},
}
