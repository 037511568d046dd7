// Package search finds commits and issues by their words.
// Packages index and issues keep the word indexes current.
package search

import (
	"github.com/git-easylink/git-easylink/internal/storage/inverted"
	"github.com/git-easylink/git-easylink/internal/text/words"
)

// Query is a list of terms from words.Each, words.Whole and words.Exact. Weights are positive.
type Query = []Weighted

// Weighted is a term of a query.
type Weighted = inverted.Weighted

// Document is the terms of a commit or an issue, by field. It can be filled again and again.
type Document = [inverted.Fields][]words.Term

func appendTerms(terms []words.Term, text string) []words.Term {
	words.Each(text, func(term words.Term, _ string, _ bool) { terms = append(terms, term) })
	return appendExact(terms, text)
}

func appendExact(terms []words.Term, text string) []words.Term {
	words.Exact(text, func(term words.Term, _ string, _ words.Kind) { terms = append(terms, term) })
	return terms
}

// corpus is what commits and issues answer alike.
type corpus struct{ *inverted.Index }

// Frequency counts the documents that have a term, in each field.
func (c corpus) Frequency(term words.Term) (counts [inverted.Fields]int, err error) {
	err = c.Read(func(s *inverted.Snapshot) { counts = s.Frequency(term) })
	return counts, err
}
