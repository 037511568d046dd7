package signal

import (
	"cmp"
	"slices"
	"strings"

	"github.com/git-easylink/git-easylink/rank/learn"
)

const (
	mostReasons   = 4
	weakestReason = 0.3 // in log odds
	plainReason   = 2   // the least that one counts for if a person can check it at once
)

func (c *Candidate) isAboutOtherIssue(reason string) bool {
	return c.Other != nil && strings.HasPrefix(reason, fixedPhrase(c.Other.Key)+",")
}

// Reasons names the signals without which a candidate would score the lower, the weightiest first.
// The signals of a group stand in for each other, so the best of them also gets credit for the whole.
// Last comes the other issue that it is on record for, unless a reason has said so, and any doubt.
func (run *Evidence) Reasons(c *Candidate, scorer learn.Ensemble) []string {
	type reason struct {
		phrase string
		worth  float64
	}
	score := scorer.Score(c.Row)
	worthOf := func(some []signal) float64 {
		from, to := some[0].start, some[len(some)-1].end()
		return score - scorer.Score(slices.DeleteFunc(slices.Clone(c.Row), func(cell learn.Cell) bool { return int(cell.Input) >= from && int(cell.Input) < to }))
	}
	var found []reason
	rest := all
	for _, g := range groups {
		group, first := rest[:len(g.signals)], len(found)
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
	if c.Other != nil && !slices.ContainsFunc(phrases, c.isAboutOtherIssue) {
		phrases = append(phrases, "on record for "+string(c.Other.Key))
	}
	if doubt := run.Doubt(c); doubt != "" && (!run.IsSearch() || run.Advisory != nil) {
		phrases = append(phrases, doubt)
	}
	return phrases
}
