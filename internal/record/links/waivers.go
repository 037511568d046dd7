package links

import (
	"slices"

	"github.com/git-easylink/git-easylink/index"
	"github.com/git-easylink/git-easylink/internal/record/decisions"
	"github.com/git-easylink/git-easylink/internal/record/finding"
	"github.com/git-easylink/git-easylink/issues"
)

// IssueWaived reports that a kind of finding is waived for an issue.
func (s *Set) IssueWaived(key issues.Key, kind finding.Kind) bool {
	return covers(s.decided().ofIssue[key], kind)
}

// CommitWaived reports that a kind of finding is waived for a commit or a twin of it.
func (s *Set) CommitWaived(p index.Pos, kind finding.Kind) bool { return covers(s.decidedOn(p), kind) }

func covers(list []decisions.Decision, kind finding.Kind) bool {
	return slices.ContainsFunc(list, func(d decisions.Decision) bool { return d.Covers(kind) })
}

// WithoutWaivers returns a set with the other decisions alone, and without patches.
func (s *Set) WithoutWaivers() *Set {
	rest := slices.DeleteFunc(slices.Clone(s.Decisions), func(d decisions.Decision) bool { return d.Verb == decisions.Waive })
	return &Set{History: s.History, Syntax: s.Syntax, Store: s.Store, Decisions: rest, Foreign: s.Foreign, ForeignTips: s.plain().ForeignTips}
}

// Slips lists the kinds of finding, short of a fix that a release lacks, which the issue or commit of a waiver may have
// as things stand, whatever the release. It also gives the versions and the commits whose releases may have more.
func (s *Set) Slips(waiver decisions.Decision) (kinds []finding.Kind, versions []string, commits []index.Pos) {
	var keys []issues.Key
	if commits = s.Changes(waiver); waiver.Issue != "" {
		keys = append(keys, waiver.Issue)
	} else {
		kinds = append(kinds, finding.NoIssue)
	}
	for _, p := range commits {
		for _, link := range s.OfCommit(p) {
			keys = append(keys, link.Issue)
		}
	}
	for _, key := range keys {
		issue := s.stored(key)
		if issue == nil {
			kinds, issue = append(kinds, finding.UnknownKey), &issues.Issue{Key: key}
		}
		linked := slices.DeleteFunc(s.OfIssue(issue), func(l Link) bool { return l.Relation == Mentions })
		for _, link := range linked {
			commits = append(commits, link.Commit)
		}
		switch versions = append(versions, issue.FixVersions...); {
		case issue.Outcome() == issues.Open:
			kinds = append(kinds, finding.StillOpen)
		case issue.Outcome() == issues.Declined:
			kinds = append(kinds, finding.NotAFix)
		case len(linked) == 0:
			kinds = append(kinds, finding.NoCommit)
		default:
			kinds = append(kinds, finding.WrongVersion)
		}
	}
	return kinds, versions, commits
}
