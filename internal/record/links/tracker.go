package links

import (
	"cmp"
	"errors"
	"slices"

	"github.com/git-easylink/git-easylink/index"
	"github.com/git-easylink/git-easylink/internal/text/cite"
	"github.com/git-easylink/git-easylink/issues"
)

// rebaseSeconds is how far apart the commit times of one rebased pull request may be.
const rebaseSeconds = 30

// stored returns an issue, or nil.
func (s *Set) stored(key issues.Key) *issues.Issue {
	if s.Store == nil {
		return nil
	}
	issue, err := s.Store.Get(key)
	if !errors.Is(err, issues.ErrNotFound) {
		s.fail(err)
	}
	return issue
}

// storedOrBare gives an issue that is not stored with only its key.
func (s *Set) storedOrBare(key issues.Key) *issues.Issue {
	return cmp.Or(s.stored(key), &issues.Issue{Key: key})
}

// CurrentKey returns the key that an issue has now, if it was moved between our projects, or that of the advisory which has an alias.
func (s *Set) CurrentKey(key issues.Key) issues.Key {
	if len(s.Syntax.Projects) > 1 || key.IsAdvisory() {
		if issue := s.stored(key); issue != nil {
			return issue.Key
		}
	}
	return key
}

// tracked turns what the tracker knows of an issue into links to commits that the clone has.
func (s *Set) tracked(issue *issues.Issue) (found []Link) {
	for _, known := range issue.Links {
		commits := s.commitsOf(known)
		fixes := issue.IsFixedBy(known) && (!issue.Key.IsAdvisory() || s.fixesAdvisory(issue, known, commits))
		for _, p := range commits {
			found = merge(found, Link{Issue: issue.Key, Commit: p, Relation: relationOf(fixes), Source: known.Source})
		}
	}
	return found
}

// commitsOf finds a tracker link's commits, whether its pull request was merged, squashed or rebased.
func (s *Set) commitsOf(known issues.Link) []index.Pos {
	h := s.History
	last := h.Lookup(known.Commit)
	if last == index.None && known.Pull != 0 && !s.isIssue(known.Pull) {
		if landing := s.landingsOf(known.Pull); len(landing) > 0 {
			last = landing[0]
		}
	}
	if last == index.None {
		return nil
	}
	if brought := s.brought(last); len(brought) > 0 {
		return brought
	}
	commits := []index.Pos{last}
	if cite.Pull(h.Commit(last).Message) != 0 {
		return commits
	}
	for p := last; len(commits) < known.Count && len(h.Parents(p)) == 1; {
		if p = h.Parents(p)[0]; h.IsMerge(p) || h.Time(last)-h.Time(p) > rebaseSeconds || cite.Pull(h.Commit(p).Message) != 0 {
			break
		}
		commits = append(commits, p)
	}
	return commits
}

// trackedPull finds, through the issues that it closed, a pull request that no message names, as after a rebase.
func (s *Set) trackedPull(number int) (commits []index.Pos) {
	if s.Store == nil {
		return nil
	}
	keys, err := s.Store.ClosedByPull(number)
	s.fail(err)
	for _, key := range keys {
		if issue := s.stored(key); issue != nil {
			for _, link := range issue.Links {
				if link.Pull == number {
					commits = append(commits, s.commitsOf(link)...)
				}
			}
		}
	}
	slices.Sort(commits)
	return slices.Compact(commits)
}

// trackedTo returns the tracker's links to a commit. The tracker may name the commit,
// a merge that landed it, or the last commit of the same rebase.
func (s *Set) trackedTo(p index.Pos) (found []Link) {
	if s.Store == nil {
		return nil
	}
	h := s.History
	named := append(s.landings(p), p)
	for next := p + 1; int(next) < h.Len() && next-p <= maxBrought && h.Time(next)-h.Time(p) <= rebaseSeconds; next++ {
		named = append(named, next)
	}
	var keys []issues.Key
	collect := func(more []issues.Key, err error) {
		keys = append(keys, more...)
		s.fail(err)
	}
	for _, commit := range named {
		collect(s.Store.LinkedTo(h.ID(commit)))
		if pull := s.pullIn(commit); pull != 0 {
			collect(s.Store.ClosedByPull(pull))
		}
	}
	slices.Sort(keys)
	for _, key := range slices.Compact(keys) {
		if issue := s.stored(key); issue != nil {
			found = append(found, slices.DeleteFunc(s.tracked(issue), func(l Link) bool { return l.Commit != p })...)
		}
	}
	return found
}
