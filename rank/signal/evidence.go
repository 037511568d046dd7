package signal

import (
	"sync"

	"github.com/git-easylink/git-easylink/index"
	"github.com/git-easylink/git-easylink/rank/learn"
	"github.com/git-easylink/git-easylink/rank/retrieve"
)

// Evidence is what the signals say of a question's shortlist.
type Evidence struct {
	*retrieve.Run
	Candidates []*Candidate
	wording    *wording
	subject    subject
}

// Candidate is a shortlisted commit.
type Candidate struct {
	*retrieve.Candidate
	Row learn.Row

	kinds     uint8 // of file, as bits
	rival     rivalScores
	Other     *retrieve.IssueMatch // the likest of the issues that it fixes, or nil
	diffMatch *diffMatch           // nil unless its diff was read
}

// Measure gives each shortlisted commit its row, but for the costly signals.
func Measure(retrieved *retrieve.Run) *Evidence {
	run := &Evidence{Run: retrieved, wording: wordingOf(retrieved.Text.Prose, retrieved.Issue.Body), subject: subjectOf(retrieved.Issue)}
	for _, c := range retrieved.Shortlist {
		run.Candidates = append(run.Candidates, &Candidate{Candidate: c, kinds: kindsOf(c.Document)})
	}
	var rivals sync.WaitGroup
	rivals.Go(run.findRivals)
	run.findOtherIssues()
	rivals.Wait()
	run.extendRows(run.Candidates, false)
	return run
}

// Listed returns a commit's place on the shortlist, or nil.
func (run *Evidence) Listed(commit index.Pos) *Candidate {
	for _, c := range run.Candidates {
		if run.AdmissionKey(c.Pos) == run.AdmissionKey(commit) {
			return c
		}
	}
	return nil
}
