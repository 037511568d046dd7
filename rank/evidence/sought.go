package evidence

import (
	"cmp"
	"context"
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/git-easylink/git-easylink/internal/search"
	"github.com/git-easylink/git-easylink/internal/text/limit"
	"github.com/git-easylink/git-easylink/internal/text/paths"
	"github.com/git-easylink/git-easylink/internal/text/words"
)

// sought is the words of an issue, each weighed by its place there and by its rarity in the history.
type sought struct{ weights map[words.Term]float64 }

const (
	titleWeight    = 2.5
	bodyWeight     = 1
	commentWeight  = 0.7
	compoundWeight = 1.5 // a whole identifier
	numberWeight   = 8   // the issue's own number, as in the name of a test
)

func (s Source) soughtIn(ctx context.Context, all ...Issue) (*sought, error) {
	commits, err := s.History.Words(ctx)
	if err != nil {
		return nil, err
	}
	weights := map[words.Term]float64{}
	add := func(text string, weight float64) {
		words.Each(limit.Text(text, search.MaxBodyBytes), func(term words.Term, _ string, compound bool) {
			if compound {
				weights[term] = max(weights[term], weight*compoundWeight)
			} else if !words.IsKeyword(term) {
				weights[term] = max(weights[term], weight)
			}
		})
	}
	for _, issue := range all {
		add(issue.Title, titleWeight)
		add(issue.Body, bodyWeight)
		for _, comment := range issue.Comments {
			add(comment.Body, commentWeight)
		}
		weights[words.Whole(strconv.Itoa(issue.Key.Number()))] = numberWeight
	}
	total := float64(commits.Len() + 2)
	for term := range weights {
		uses, err := commits.Frequency(term)
		if err != nil {
			return nil, err
		}
		weights[term] *= math.Log(total/float64(1+max(uses[search.Message], uses[search.Paths]))) / math.Log(total)
	}
	return &sought{weights}, nil
}

// longNumber is one that seldom equals an issue's by chance.
var longNumber = regexp.MustCompile(`[0-9]{3,}`)

// each visits the words of a text that the issue has too.
func (s *sought) each(text string, visit func(term words.Term, word string)) {
	ifSought := func(term words.Term, word string, _ bool) {
		if s.weights[term] > 0 {
			visit(term, word)
		}
	}
	words.Each(text, ifSought)
	if strings.ContainsAny(text, "123456789") {
		for _, number := range longNumber.FindAllString(text, -1) {
			ifSought(words.Whole(number), number, false)
		}
	}
}

func (s *sought) termsOf(text string) (terms []words.Term) {
	s.each(text, func(term words.Term, _ string) {
		if !slices.Contains(terms, term) {
			terms = append(terms, term)
		}
	})
	return terms
}

// kindWeights prefer the change itself to what is written about it.
var kindWeights = map[paths.Kind]float64{paths.Source: 1, paths.Test: 0.8, paths.Docs: 0.7, paths.Build: 0.7, paths.Changelog: 0.7}

// pathWeight is how much the name of a file, with its folder, shares with the issue.
func (s *sought) pathWeight(path string) (weight float64) {
	for _, term := range s.termsOf(ShortPath(path)) {
		weight += s.weights[term]
	}
	return weight
}

// sortPaths puts first the files that share most with the issue, and then source before the rest.
func (s *sought) sortPaths(files []string) {
	scores := make(map[string]float64, len(files))
	for _, path := range files {
		scores[path] = (s.pathWeight(path) + 0.1) * kindWeights[paths.KindOf(path)]
	}
	slices.SortStableFunc(files, func(a, b string) int { return cmp.Compare(scores[b], scores[a]) })
}
