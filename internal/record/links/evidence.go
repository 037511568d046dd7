package links

import (
	"slices"

	"github.com/git-easylink/git-easylink/index"
	"github.com/git-easylink/git-easylink/issues"
)

// FixesOf lists the commits on record as fixing an issue. The ranker learns from these, so they leave out its own
// guesses that were accepted automatically. It asks about too many commits to have their patches compared.
func (s *Set) FixesOf(issue *issues.Issue) (commits []index.Pos) {
	for _, link := range s.plain().OfIssue(issue) {
		if link.Relation.IsFix() && !link.Automatic {
			commits = append(commits, link.Commit)
		}
	}
	return commits
}

// FixedBy lists the issues that a commit is on record as fixing, but for automatic links.
func (s *Set) FixedBy(p index.Pos) (keys []issues.Key) {
	for _, link := range s.plain().OfCommit(p) {
		if link.Relation.IsFix() && !link.Automatic {
			keys = append(keys, link.Issue)
		}
	}
	return keys
}

// Settled reports a pair that needs no guess, because it was rejected or is on record as more than a mention.
func (s *Set) Settled(key issues.Key, p index.Pos) bool {
	// What patches told of the issue or the commit in question has been asked for by now.
	ofIssue, _ := s.byIssue.known(key)
	ofCommit, _ := s.byCommit.known(p)
	for _, link := range slices.Concat(ofIssue, ofCommit, s.plain().WithAdvisories(p)) {
		if link.Issue == key && link.Commit == p && link.Relation != Mentions {
			return true
		}
	}
	return s.RuledOut(key, p)
}
