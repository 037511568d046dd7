package easylink

import (
	"github.com/git-easylink/git-easylink/index"
	"github.com/git-easylink/git-easylink/internal/release"
	"github.com/git-easylink/git-easylink/issues"
	"github.com/git-easylink/git-easylink/rank"
)

// storedAdvisories lists those that stand. To check none would be no clean bill.
func (c *call) storedAdvisories() ([]*issues.Issue, error) {
	checker, err := c.checker()
	if err != nil {
		return nil, err
	}
	advisories, err := checker.Advisories()
	if err == nil && advisories == nil {
		err = KindNotReady.mark(release.ErrNoAdvisories)
	}
	return advisories, err
}

// guessAdvisory gives the likeliest commit for an advisory with no fix on record, or nil if none convinces.
func (c *call) guessAdvisory(checker *release.Checker, advisory *issues.Issue, tip index.Pos) (*release.GuessedFix, error) {
	ranker, err := c.ranker(rank.Fused, Servers{})
	if err != nil {
		return nil, err
	}
	result, err := ranker.Find(c.ctx, rank.Query{Issue: advisory, Limit: 1, Links: checker.Links})
	if err != nil || result.Verdict == rank.None {
		return nil, err
	}
	best := result.Candidates[0]
	return checker.Guessed(best.Commit, roundedDown(best.Confidence), tip), nil
}
