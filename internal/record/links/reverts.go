package links

import (
	"fmt"
	"regexp"
	"slices"

	"github.com/git-easylink/git-easylink/index"
	"github.com/git-easylink/git-easylink/internal/record/cite"
	"github.com/git-easylink/git-easylink/issues"
)

const (
	// maxReverts bounds a chain of reverts of reverts.
	maxReverts = 50
	// subjectReach is how many ancestors are searched for the commit that a revert names by subject alone.
	subjectReach = 500
)

var (
	// What stands before the key in "Revert APP-1" or "[APP-2] Back out the fix for APP-1".
	undoLead = regexp.MustCompile(`(?i)^(\W*\w+-\d+\W+)?(revert(s|ed|ing)?|back(ed|ing)? ?out|undo|roll ?back)\W+` +
		`((the )?(fix(es)?|changes?|commits?|patch(es)?)( (for|of|from))?\W*)?$`)
	keyList       = regexp.MustCompile(`^\S*([\s,&]+(and\s+)?\S*[-#]\d+)*`)
	quotedSubject = regexp.MustCompile(`^Revert "(.+)"( \(#\d+\))?$`)
	pullSuffix    = regexp.MustCompile(` \(#\d+\)$`)
)

// Undoes lists the commits that a commit reverts; for a reverted merge, those that it brought in.
func (s *Set) Undoes(p index.Pos) (undone []index.Pos) {
	h := s.History
	if h.IsMerge(p) {
		return nil
	}
	message := h.Commit(p).Message
	for _, id := range cite.Reverted(message) {
		if target := h.Lookup(id); target != index.None && h.Change(target) != h.Change(p) {
			undone = append(undone, s.Work(target)...)
		}
	}
	// A rebase leaves the id stale, and a forge's squash leaves it out.
	if m := quotedSubject.FindStringSubmatch(cite.Subject(message)); m != nil && undone == nil {
		return s.ancestorNamed(p, m[1])
	}
	return undone
}

func (s *Set) ancestorNamed(p index.Pos, subject string) []index.Pos {
	h := s.History
	queue, seen := h.Parents(p), map[index.Pos]bool{}
	for ; len(queue) > 0 && len(seen) < subjectReach; queue = queue[1:] {
		if at := queue[0]; !seen[at] {
			if own := cite.Subject(h.Commit(at).Message); own == subject || pullSuffix.ReplaceAllString(own, "") == subject {
				return s.Work(at)
			}
			seen[at], queue = true, append(queue, h.Parents(at)...)
		}
	}
	return nil
}

// inherited returns the links that a revert has from its targets. It undoes their fixes,
// whether or not it repeats their keys, and restores what they undid.
func (s *Set) inherited(p index.Pos, depth int) (found []Link) {
	if depth >= maxReverts {
		return nil
	}
	for _, undone := range s.Undoes(p) {
		for _, link := range s.ofCommit(undone, depth+1) {
			if link.Relation.IsFix() {
				link.Relation, link.Source = Reverts, fmt.Sprintf("its revert of %.10s", s.History.ID(undone))
			} else if link.Relation == Reverts {
				link.Relation, link.Source = Fixes, fmt.Sprintf("its revert of the revert %.10s", s.History.ID(undone))
			}
			link.Commit = p
			found = merge(found, link)
		}
	}
	return found
}

// undoneInSubject returns the issues that a subject says it takes back.
func (s *Set) undoneInSubject(subject string) (keys []issues.Key) {
	text, undone := cite.Unwrap(subject)
	if undone == 0 {
		for ref := range cite.Scan(subject) {
			if undoLead.MatchString(subject[:ref.Start]) {
				text, undone = keyList.FindString(subject[ref.Start:]), 1
				break
			}
		}
	}
	if undone%2 == 0 {
		return nil
	}
	for _, c := range slices.DeleteFunc(s.Syntax.Citations(text), func(c issues.Citation) bool { return !c.Fixes }) {
		keys = append(keys, s.CurrentKey(c.Key))
	}
	return keys
}

// reverters lists the commits that may revert p: by its id, or by its pull request's number.
func (s *Set) reverters(p index.Pos) []index.Pos {
	h := s.History
	if pull := pullNumber(h.Commit(p).Message); pull != 0 {
		return append(h.Reverting(p), h.Citing(pull)...)
	}
	return h.Reverting(p)
}
