package easylink

import (
	"github.com/git-easylink/git-easylink/index"
	"github.com/git-easylink/git-easylink/internal/record/links"
	"github.com/git-easylink/git-easylink/internal/release"
	"github.com/git-easylink/git-easylink/rank"
)

// Affected is what a search found that the user's version has already, and that therefore cannot be the fix.
type Affected struct {
	Revision   string         `json:"revision"` // as it was asked
	Commit     string         `json:"commit"`
	Candidates []Match        `json:"candidates"`
	Similar    []SimilarIssue `json:"similar"`
}

// setApart takes out of a result the commits and the issues' fixes that a version has.
func (f *finder) setApart(linkSet *links.Set, result *rank.Result) (*Affected, error) {
	if f.affects == "" {
		return nil, nil
	}
	tip, err := f.revision(f.affects)
	if err != nil {
		return nil, err
	}
	checker := release.NewChecker(linkSet, nil)
	var commits []index.Pos
	for _, candidate := range result.Candidates {
		commits = append(commits, candidate.Commit)
	}
	linkSet.Prepare(commits)
	var fixes []release.Fix
	for _, p := range commits {
		fixes = append(fixes, checker.FixAt(p))
	}
	version := checker.At(tip)
	checker.Prepare(fixes, version)
	has := func(fix release.Fix) bool { return checker.Presence(fix, version).State == release.Present }

	had, lacking := newAnswer(f.Method, *result), rank.Result{}
	for i, candidate := range result.Candidates {
		if !has(fixes[i]) {
			lacking.Candidates = append(lacking.Candidates, candidate)
		} else if len(had.Candidates) < f.Limit {
			had.guess(Match{CommitInfo: linkSet.Describe(candidate.Commit)}, candidate)
		}
	}
	var fixed []rank.Similar
	for _, similar := range result.Similar {
		if has(checker.FixOf(similar.Issue)) {
			fixed = append(fixed, similar)
		} else {
			lacking.Similar = append(lacking.Similar, similar)
		}
	}
	switch result.Candidates, result.Similar = lacking.Candidates, lacking.Similar; {
	case len(result.Candidates) == 0 || f.Method == rank.Fused && result.Candidates[0].Confidence < rank.UnsureFrom:
		result.Verdict = rank.None
	case result.Verdict == rank.Likely && result.Candidates[0].Confidence < rank.LikelyFrom:
		result.Verdict = rank.Unsure
	}
	similar, err := f.similarIssues(linkSet, fixed)
	return &Affected{f.affects, linkSet.History.ID(tip), had.Candidates, similar}, err
}
