package easylink

import (
	"fmt"
	"slices"

	"github.com/git-easylink/git-easylink/index"
	"github.com/git-easylink/git-easylink/internal/record/decisions"
	"github.com/git-easylink/git-easylink/internal/record/links"
	"github.com/git-easylink/git-easylink/internal/release"
	"github.com/git-easylink/git-easylink/issues"
)

// allowAutomatic refuses what only a person may decide. An agent reads strangers' text, so it may
// settle a guess, but never overrule the record or hide that a release lacks a fix.
func allowAutomatic(linkSet *links.Set, verb decisions.Verb, issue *issues.Issue, p index.Pos) error {
	id, twins := linkSet.History.ID(p), linkSet.Twins(p)
	isOnRecord := slices.ContainsFunc(linkSet.OfIssue(issue), func(link links.Link) bool {
		return link.Relation != links.Mentions && slices.Contains(twins, link.Commit)
	})
	_, isRejected := linkSet.Standing(linkSet.Decide(decisions.Reject, issue.Key, p))
	switch {
	case verb == decisions.Reject && isOnRecord:
		return fmt.Errorf("%.10s is on record for %s and is no guess, so only a person may reject it", id, issue.Key)
	case verb == decisions.Reject:
		return nil
	case isRejected:
		return fmt.Errorf("a person has rejected %.10s for %s, and only a person may take that back", id, issue.Key)
	case isOnRecord || len(linkSet.FixesOf(issue)) == 0:
		return nil
	}
	checker := release.NewChecker(linkSet, nil)
	fix := checker.FixOf(issue)
	if slices.ContainsFunc(twins, func(twin index.Pos) bool { return checker.Presence(fix, checker.At(twin)).State != release.Present }) {
		return fmt.Errorf("%s has a fix on record that %.10s lacks, and only a person may say that this commit stands for it", issue.Key, id)
	}
	return nil
}
