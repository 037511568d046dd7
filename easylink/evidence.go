package easylink

import (
	"slices"

	"github.com/git-easylink/git-easylink/index"
	"github.com/git-easylink/git-easylink/issues"
	"github.com/git-easylink/git-easylink/rank"
	"github.com/git-easylink/git-easylink/rank/evidence"
)

// evidenceOn gathers what a person or an agent needs to settle an issue's candidates.
func (c *call) evidenceOn(history *index.History, issue *issues.Issue, candidates []rank.Candidate) (*evidence.Evidence, error) {
	whole, err := evidence.Source{Repo: c.repo, History: history}.ForIssue(c.ctx, issue, candidates[:min(len(candidates), evidence.Depth)])
	if err != nil {
		return nil, err
	}
	if c.repo.Blobless() {
		c.notify("This partial clone lacks most files' contents, so the evidence may have no changed lines; git show downloads them.")
	}
	return whole.Readable(), nil
}

// recordedFixes lists an answer's fixes in this repository, one for each change.
func recordedFixes(history *index.History, a *Answer) (fixes []rank.Candidate) {
	for _, match := range a.Recorded {
		p := history.Lookup(match.Commit)
		isTwin := func(fix rank.Candidate) bool { return history.Change(fix.Commit) == history.Change(p) }
		if match.Relation.IsFix() && match.Repository == "" && !slices.ContainsFunc(fixes, isTwin) {
			fixes = append(fixes, rank.Candidate{Commit: p})
		}
	}
	return fixes
}

// Evidence returns what bears on one guess of the report.
func (r *Review) Evidence(key issues.Key, commit string) (*evidence.Evidence, error) {
	history := r.run.linkSet.History
	issue, err := r.run.linkSet.Store.Get(key)
	if err != nil {
		return nil, err
	}
	p, err := placeOf(history, commit)
	if err != nil {
		return nil, err
	}
	whole, err := evidence.Source{Repo: r.run.repo, History: history}.ForIssue(r.run.ctx, issue, []rank.Candidate{{Commit: p}})
	if err != nil {
		return nil, err
	}
	return whole.Readable(), nil
}
