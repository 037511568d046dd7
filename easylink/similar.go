package easylink

import (
	"github.com/git-easylink/git-easylink/internal/record/links"
	"github.com/git-easylink/git-easylink/internal/release"
	"github.com/git-easylink/git-easylink/issues"
	"github.com/git-easylink/git-easylink/rank"
)

// SimilarIssue is a stored issue that looks like the same fault as the one that was asked about.
type SimilarIssue struct {
	Issue      issues.Key     `json:"issue"`
	Title      string         `json:"title"`
	State      string         `json:"state"`
	Confidence float64        `json:"confidence"`
	Commits    []string       `json:"commits"`            // its fixes on record
	Releases   []string       `json:"releases"`           // the first of each line that has them
	Reverted   bool           `json:"reverted,omitempty"` // on the default branch
	Outcome    issues.Outcome `json:"-"`
}

func (c *call) similarIssues(linkSet *links.Set, found []rank.Similar) ([]SimilarIssue, error) {
	similar := []SimilarIssue{}
	for _, s := range found {
		fix, shipping, err := c.shipping(linkSet, s.Issue)
		if err != nil {
			return nil, err
		}
		entry := SimilarIssue{
			Issue: s.Issue.Key, Title: s.Issue.Title, State: s.Issue.State(), Outcome: s.Issue.Outcome(),
			Confidence: roundedDown(s.Confidence), Commits: []string{}, Releases: shipping.Releases,
			Reverted: release.NewChecker(linkSet, nil).OnDefault(fix).State == release.Reverted,
		}
		for _, t := range fix.Changes {
			entry.Commits = append(entry.Commits, linkSet.History.ID(t.Change))
		}
		similar = append(similar, entry)
	}
	return similar, nil
}
