package signal

import (
	"cmp"
	"slices"
	"strings"

	"github.com/git-easylink/git-easylink/internal/text/words"
	"github.com/git-easylink/git-easylink/rank/retrieve"
)

// wordedFor chooses between a phrase for an issue and one for the user's own words.
func (run *Evidence) wordedFor(issue, text string) string {
	if run.Issue.Key == "" {
		return text
	}
	return issue
}

// weightiestWords quotes the few words of the issue that say most of a candidate.
func (run *Evidence) weightiestWords(c *Candidate, at retrieve.Places, rarity func(words.Term) float64) string {
	var shared []*retrieve.QueryTerm
	for _, t := range c.Terms {
		if q := run.Text.Find(t.Term); q != nil && t.Places&at != 0 {
			shared = append(shared, q)
		}
	}
	return quoteWeightiest(shared, func(q *retrieve.QueryTerm) float64 { return rarity(q.Term) })
}

func quoteWeightiest(terms []*retrieve.QueryTerm, rarity func(*retrieve.QueryTerm) float64) string {
	weight := func(q *retrieve.QueryTerm) float64 {
		return rarity(q) * (1 + q.At(retrieve.InSubject) + q.At(retrieve.AsIdentifier))
	}
	slices.SortStableFunc(terms, func(a, b *retrieve.QueryTerm) int { return cmp.Compare(weight(b), weight(a)) })
	var quoted []string
	for _, q := range terms {
		if words.IsFiller(q.Term) || words.IsKeyword(q.Term) {
			continue
		}
		if len(quoted) < 3 && (q.Rarity >= commonWord || len(quoted) == 0) && !strings.Contains(strings.ToLower(strings.Join(quoted, "")), strings.ToLower(q.Word)) {
			quoted = append(quoted, `"`+q.Word+`"`)
		}
	}
	return strings.Join(quoted, ", ")
}

func unlessEmpty(before, text, after string) string {
	if text == "" {
		return ""
	}
	return before + text + after
}

const commonWord = 0.25 // the rarity of a word that is not worth quoting beside a better one
