package easylink

import (
	"github.com/git-easylink/git-easylink/index"
	"github.com/git-easylink/git-easylink/internal/record/links"
	"github.com/git-easylink/git-easylink/issues"
	"github.com/git-easylink/git-easylink/rank"
)

// pendingRecord lets ranking go on while git compares the patches of an issue's recorded fixes.
type pendingRecord struct {
	*links.Set
	wait func()
}

// Settled waits for that, so that no twin of a fix on record is guessed.
func (r pendingRecord) Settled(key issues.Key, p index.Pos) bool {
	r.wait()
	return r.Set.Settled(key, p)
}

// addRecord gives an answer an issue's links, here and in the sibling clones, and says where the fix has got to.
func (c *call) addRecord(a *Answer, linkSet *links.Set, issue *issues.Issue) error {
	for _, link := range linkSet.OfIssue(issue) {
		a.record(Match{CommitInfo: linkSet.Describe(link.Commit)}, link)
	}
	for _, s := range c.siblings() {
		for _, link := range s.OfIssue(issue) {
			a.record(Match{CommitInfo: s.Describe(link.Commit), Repository: s.name}, link)
		}
	}
	_, shipping, err := c.shipping(linkSet, issue)
	a.Shipping, a.Lost = shipping, lostLinks(linkSet, linkSet.LostOf(issue.Key))
	return err
}

// findUnstored answers for an issue of which only the key is known, which leaves nothing to guess from.
func (f *finder) findUnstored(issue *issues.Issue) (*Answer, error) {
	linkSet, err := f.linkSet()
	if err != nil {
		return nil, err
	}
	a := newAnswer(f.Method, rank.Result{Verdict: rank.None})
	a.Issue = &IssueInfo{Key: issue.Key, State: NotStored}
	return orNil(a, f.addRecord(a, linkSet, issue))
}

// NotStored is the state of an issue that commits cite and the store lacks.
const NotStored = "not stored"
