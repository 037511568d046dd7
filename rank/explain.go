package rank

import (
	"cmp"
	"slices"
	"strings"

	"github.com/git-easylink/git-easylink/index"
	"github.com/git-easylink/git-easylink/internal/text/words"
	"github.com/git-easylink/git-easylink/rank/learn"
)

const (
	mostExplained = 10
	mostReasons   = 4
	weakestReason = 0.3  // in log odds
	commonWord    = 0.25 // the rarity of a word that is not worth quoting beside a better one
	plainReason   = 2    // the least that one counts for if a person can check it at once
)

// listed returns a commit's place on the shortlist, or nil.
func (run *ranking) listed(commit index.Pos) *candidate {
	if c := run.admitted[run.admissionKey(commit)]; c != nil && c.row != nil {
		return c
	}
	return nil
}

// explain gives a guess its reasons, and last the other issue that it is on record for, unless a reason has said so.
func (run *ranking) explain(guess *Candidate) {
	c := run.listed(guess.Commit)
	if c == nil {
		return
	}
	guess.Reasons = run.reasons(c)
	if c.other != nil && !slices.ContainsFunc(guess.Reasons, c.isAboutOtherIssue) {
		guess.Reasons = append(guess.Reasons, "on record for "+string(c.other.Key))
	}
}

func (c *candidate) isAboutOtherIssue(reason string) bool {
	return c.other != nil && strings.HasPrefix(reason, fixedPhrase(c.other.Key)+",")
}

// reasons names the features without which a candidate would score the lower, the weightiest first.
// The features of a group stand in for each other, so the best of them also gets credit for the whole.
func (run *ranking) reasons(c *candidate) []string {
	type reason struct {
		phrase string
		worth  float64
	}
	scorer := run.stage().scorer
	score := scorer.Score(c.row)
	worthOf := func(some []feature) float64 {
		from, to := some[0].start, some[len(some)-1].end()
		return score - scorer.Score(slices.DeleteFunc(slices.Clone(c.row), func(cell learn.Cell) bool { return int(cell.Input) >= from && int(cell.Input) < to }))
	}
	var found []reason
	rest := features
	for _, g := range featureGroups {
		group, first := rest[:len(g.features)], len(found)
		rest = rest[len(group):]
		for i, f := range group {
			if f.phrase == nil {
				continue
			}
			if r := (reason{f.phrase(run, c), worthOf(group[i : i+1])}); r.phrase != "" {
				if f.always {
					r.worth = max(r.worth, plainReason)
				}
				found = append(found, r)
			}
		}
		if ours := found[first:]; len(ours) > 0 {
			slices.SortStableFunc(ours, func(a, b reason) int { return cmp.Compare(b.worth, a.worth) })
			if ours[0].worth > 0 {
				ours[0].worth = max(ours[0].worth, worthOf(group)/2)
			}
		}
	}
	slices.SortStableFunc(found, func(a, b reason) int { return cmp.Compare(b.worth, a.worth) })
	phrases := []string{}
	for _, r := range found {
		repeats := slices.Contains(phrases, r.phrase) || c.isAboutOtherIssue(r.phrase) && slices.ContainsFunc(phrases, c.isAboutOtherIssue)
		if r.worth >= weakestReason && len(phrases) < mostReasons && !repeats {
			phrases = append(phrases, r.phrase)
		}
	}
	return phrases
}

// wordedFor chooses between a phrase for an issue and one for the user's own words.
func (run *ranking) wordedFor(issue, text string) string {
	if run.Issue.Key == "" {
		return text
	}
	return issue
}

// weightiestWords quotes the few words of the issue that say most of a candidate.
func (run *ranking) weightiestWords(c *candidate, at places, rarity func(words.Term) float64) string {
	var shared []*queryTerm
	for _, t := range c.terms {
		if q := run.text.find(t.term); q != nil && t.places&at != 0 {
			shared = append(shared, q)
		}
	}
	return quoteWeightiest(shared, func(q *queryTerm) float64 { return rarity(q.term) })
}

func quoteWeightiest(terms []*queryTerm, rarity func(*queryTerm) float64) string {
	weight := func(q *queryTerm) float64 { return rarity(q) * (1 + q.at(inSubject) + q.at(asIdentifier)) }
	slices.SortStableFunc(terms, func(a, b *queryTerm) int { return cmp.Compare(weight(b), weight(a)) })
	var quoted []string
	for _, q := range terms {
		if len(quoted) < 3 && (q.rarity >= commonWord || len(quoted) == 0) && !strings.Contains(strings.ToLower(strings.Join(quoted, "")), strings.ToLower(q.word)) {
			quoted = append(quoted, `"`+q.word+`"`)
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
