package rank

import (
	"slices"

	"github.com/git-easylink/git-easylink/index"
	"github.com/git-easylink/git-easylink/rank/learn"
)

// Competing is how many guesses of each issue or commit are worth weighing against the others.
const Competing = 5

// Compete weighs guesses as a set. Each was made alone, but a commit is seldom for two issues, so the issues that
// claim one change share it out. Of two guesses at the same pair, the first is kept. The result is by change.
func Compete(h *index.History, guesses []Candidate) map[index.Pos][]Candidate {
	claims := map[index.Pos][]Candidate{}
	for _, c := range guesses {
		change := h.Change(c.Commit)
		if !slices.ContainsFunc(claims[change], func(o Candidate) bool { return o.Issue.Key == c.Issue.Key }) {
			claims[change] = append(claims[change], c)
		}
	}
	for _, rivals := range claims {
		shareOut(rivals)
	}
	return claims
}

// shareOut gives each claim its share of the odds of all, and of none. A confidence
// that is a share already counts as it was alone, so sharing out again changes nothing.
func shareOut(claims []Candidate) {
	total := 1.0
	for i := range claims {
		if c := &claims[i]; c.Confidence != c.shared {
			c.alone = c.Confidence
		}
		total += learn.Odds(claims[i].alone)
	}
	for i := range claims {
		c := &claims[i]
		c.Confidence = learn.Odds(c.alone) / total
		c.shared = c.Confidence
	}
}
