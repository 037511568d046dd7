// Package links gathers what is on record about issues and commits: what messages
// cite, what the tracker knows and what people decided. Guesses belong to package rank.
package links

import (
	"cmp"
	"slices"
	"sync"

	"github.com/git-easylink/git-easylink/index"
	"github.com/git-easylink/git-easylink/internal/record/decisions"
	"github.com/git-easylink/git-easylink/issues"
)

// Relation is what a commit is to an issue.
type Relation string

// The relations.
const (
	Fixes    Relation = "fixes"
	Backport Relation = "backport"
	Reverts  Relation = "reverts"
	Mentions Relation = "mentions"
)

// IsFix reports a fix on any branch.
func (r Relation) IsFix() bool { return r == Fixes || r == Backport }

// FromMessage is the Source of a link that a commit cites itself.
const FromMessage = "the commit message"

// Link is one recorded tie.
type Link struct {
	Issue    issues.Key
	Commit   index.Pos
	Relation Relation
	Source   string // a phrase, such as "the commit message" or "pull request #5"

	Automatic bool // a guess that was accepted in bulk, unseen by a person
}

// Set answers from a repository's records. It is safe for concurrent use.
type Set struct {
	History   *index.History
	Syntax    issues.Syntax
	Store     *issues.Store // nil leaves out what the tracker knows
	Decisions []decisions.Decision

	byCommit sync.Map // index.Pos to []Link

	placeOnce sync.Once
	placed    decided

	copiesOnce sync.Once
	byMark     map[uint64]index.Pos
	byOrigin   map[string]index.Pos

	mu  sync.Mutex
	err error
}

// Err returns the first failure to read the records. Check it before using a result.
func (s *Set) Err() error {
	s.mu.Lock()
	defer s.mu.Unlock()
	return cmp.Or(s.err, s.History.Err())
}

func (s *Set) fail(err error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.err = cmp.Or(s.err, err)
}

// OfIssue returns an issue's links, oldest commit first. The issue needs only its key.
func (s *Set) OfIssue(issue *issues.Issue) []Link {
	h := s.History
	keys := append([]issues.Key{issue.Key}, issue.OldKeys...)
	var pending []index.Pos
	for _, key := range keys {
		citing := h.CitingKey
		if key.Project() == "" {
			citing = h.Citing
		}
		pending = append(pending, citing(key.Number())...)
		for _, d := range s.decided().ofIssue[key] {
			pending = append(pending, s.Changes(d)...)
		}
	}
	tracked := slices.DeleteFunc(s.tracked(issue), func(l Link) bool { return s.rejected(issue.Key, l.Commit) })
	for _, link := range tracked {
		pending = append(pending, link.Commit)
	}
	var found []Link
	seen := map[index.Pos]bool{}
	for i := 0; i < len(pending); i++ {
		p := pending[i]
		if seen[p] {
			continue
		}
		seen[p] = true
		if h.IsMerge(p) {
			pending = slices.Concat(pending, s.brought(p))
		}
		for _, link := range slices.Concat(s.OfCommit(p), tracked) {
			if link.Commit == p && slices.Contains(keys, link.Issue) {
				link.Issue = issue.Key
				found = merge(found, link)
				pending = slices.Concat(pending, h.Twins(p), s.reverters(p))
				for _, by := range s.landings(p) {
					pending = append(pending, s.reverters(by)...)
				}
			}
		}
	}
	slices.SortFunc(found, func(a, b Link) int { return cmp.Compare(a.Commit, b.Commit) })
	return found
}

// OfCommit returns a commit's links, with those that it shares with its twins. The caller must not change them.
func (s *Set) OfCommit(p index.Pos) []Link { return s.ofCommit(p, 0) }

// Around is OfCommit, but for a merge it gives the links of the commits that the merge brought in.
func (s *Set) Around(p index.Pos) (found []Link) {
	for _, commit := range append(s.brought(p), p) {
		for _, link := range s.OfCommit(commit) {
			link.Commit = p
			found = merge(found, link)
		}
	}
	return found
}

func (s *Set) ofCommit(p index.Pos, depth int) []Link {
	if cached, ok := s.byCommit.Load(p); ok {
		return cached.([]Link)
	}
	var found []Link
	for _, link := range slices.Concat(s.linked(p, false), s.own(p, depth)) {
		found = merge(found, link)
	}
	for _, twin := range s.History.Twins(p) {
		if twin == p {
			continue
		}
		for _, link := range s.own(twin, depth) {
			link.Commit = p
			found = merge(found, link)
		}
	}
	for _, link := range s.linked(p, true) {
		found = merge(found, link)
	}
	found = slices.DeleteFunc(found, func(l Link) bool { return s.rejected(l.Issue, p) })
	for i := range found {
		if found[i].Relation == Fixes && s.isBackport(p) {
			found[i].Relation = Backport
		}
	}
	s.byCommit.Store(p, found)
	return found
}

// own returns the links that rest on this very commit.
func (s *Set) own(p index.Pos, depth int) (found []Link) {
	for _, link := range slices.Concat(s.inherited(p, depth), s.cited(p), s.landed(p), s.trackedTo(p)) {
		found = merge(found, link)
	}
	return found
}

// merge adds a link, keeping one for each issue and commit: the first, unless that is a mere mention.
func merge(links []Link, link Link) []Link {
	at := slices.IndexFunc(links, func(l Link) bool { return l.Issue == link.Issue && l.Commit == link.Commit })
	if at < 0 {
		return append(links, link)
	}
	if links[at].Relation == Mentions && link.Relation != Mentions {
		links[at] = link
	}
	return links
}

func relationOf(fixes bool) Relation {
	if fixes {
		return Fixes
	}
	return Mentions
}
