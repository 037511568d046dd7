package easylink

import (
	"slices"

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
	Commits    []string       `json:"commits"`              // its fixes on record
	Releases   []string       `json:"releases"`             // the first of each line that has them
	Reverted   bool           `json:"reverted,omitempty"`   // on the default branch
	SameError  bool           `json:"same_error,omitempty"` // it quotes a search's error; if that alone lists it, the Confidence is 0
	Outcome    issues.Outcome `json:"-"`
}

// addSameError adds to what a search found the issues that quote its error.
func (f *finder) addSameError(quoting []*issues.Issue, result *rank.Result) {
	f.sameError = map[issues.Key]bool{}
	for _, issue := range quoting {
		if f.sameError[issue.Key] = true; !slices.ContainsFunc(result.Similar, func(s rank.Similar) bool { return s.Issue.Key == issue.Key }) {
			result.Similar = append(result.Similar, rank.Similar{Issue: issue})
		}
	}
}

func (f *finder) similarIssues(linkSet *links.Set, found []rank.Similar) ([]SimilarIssue, error) {
	similar := []SimilarIssue{}
	for _, s := range found {
		fix, shipping, err := f.shipping(linkSet, s.Issue)
		if err != nil {
			return nil, err
		}
		entry := SimilarIssue{
			Issue: s.Issue.Key, Title: s.Issue.Title, State: s.Issue.State(), Outcome: s.Issue.Outcome(),
			Confidence: roundedDown(s.Confidence), SameError: f.sameError[s.Issue.Key], Commits: []string{}, Releases: shipping.Releases,
			Reverted: release.NewChecker(linkSet, nil).OnDefault(fix).State == release.Reverted,
		}
		for _, t := range fix.Changes {
			entry.Commits = append(entry.Commits, linkSet.History.ID(t.Change))
		}
		similar = append(similar, entry)
	}
	return similar, nil
}
