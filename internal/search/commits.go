package search

import (
	"slices"
	"strings"

	"github.com/git-easylink/git-easylink/internal/storage/inverted"
	"github.com/git-easylink/git-easylink/internal/text/words"
)

// The fields of a commit.
const (
	Message = iota
	Paths
)

// How much of a commit is indexed. More is a log, a listing or a bulk change.
const (
	maxMessageBytes = 4096
	MaxPaths        = 200
)

// ReadCommit fills a document with a commit's terms. The paths are in git's order.
func ReadCommit(d *Document, message string, paths []string) {
	message = words.Prose(words.Clip(message, maxMessageBytes))
	d[Message] = appendNumbers(appendTerms(d[Message][:0], message), message)
	terms, previous := d[Paths][:0], ""
	add := func(term words.Term, _ string, _ bool) { terms = append(terms, term) }
	for _, path := range paths {
		// A folder counts once, however many of its files changed.
		folders := path[:strings.LastIndexByte(path, '/')+1]
		shared := 0
		for shared < min(len(folders), len(previous)) && folders[shared] == previous[shared] {
			shared++
		}
		words.Each(folders[strings.LastIndexByte(folders[:shared], '/')+1:], add)
		previous = folders

		_, name := words.SplitPath(path)
		words.Each(name, add)
		if whole := words.Whole(name); len(terms) == 0 || terms[len(terms)-1] != whole {
			terms = append(terms, whole)
		}
		tail := path[strings.LastIndexByte(strings.TrimSuffix(folders, "/"), '/')+1:]
		terms = appendNumbers(appendExact(terms, tail), tail)
	}
	d[Paths] = terms
}

// appendNumbers lets an issue's number be found in a test's name or a loose spelling.
func appendNumbers(terms []words.Term, text string) []words.Term {
	words.EachNumber(text, func(number, _ int) { terms = append(terms, words.Number(number)) })
	return terms
}

// Commits are the words of a history's commits. A merge has no paths. A commit is given by its index.Pos.
// They are safe for concurrent use.
type Commits struct {
	corpus
	Authorship
}

// NewCommits reads an index whose numbers are positions, and whose meta is an Authorship.
func NewCommits(index *inverted.Index) *Commits {
	return &Commits{corpus{index}, ReadAuthorship(index.Meta())}
}

// Scores returns each commit's BM25 score in each field, which is zero where nothing matches.
func (c *Commits) Scores(query Query) (message, paths []float32, err error) {
	message, paths = make([]float32, c.Len()), make([]float32, c.Len())
	err = c.Read(func(s *inverted.Snapshot) {
		s.Score(query, func(m inverted.Match) {
			p := m.Number()
			message[p], paths[p] = m.Scores[Message], m.Scores[Paths]
		})
	})
	return message, paths, err
}

// WithFile lists, in order, the commits that may have changed a file of a base name.
func (c *Commits) WithFile(base string) (commits []int, _ error) {
	_, name := words.SplitPath(base)
	err := c.Read(func(s *inverted.Snapshot) { commits = s.Having(Paths, words.Whole(name)) })
	slices.Sort(commits)
	return commits, err
}
