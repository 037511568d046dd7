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
func (b *Set) Err() error {
	b.mu.Lock()
	defer b.mu.Unlock()
	return cmp.Or(b.err, b.History.Err())
}

func (b *Set) fail(err error) {
	b.mu.Lock()
	defer b.mu.Unlock()
	b.err = cmp.Or(b.err, err)
}

// OfIssue returns an issue's links, oldest commit first. The issue needs only its key.
func (b *Set) OfIssue(issue *issues.Issue) []Link {
	h := b.History
	keys := append([]issues.Key{issue.Key}, issue.OldKeys...)
	var pending []index.Pos
	for _, key := range keys {
		citing := h.CitingKey
		if key.Project() == "" {
			citing = h.Citing
		}
		pending = append(pending, citing(key.Number())...)
		for _, d := range b.decided().ofIssue[key] {
			pending = append(pending, b.Changes(d)...)
		}
	}
	tracked := slices.DeleteFunc(b.tracked(issue), func(l Link) bool { return b.rejected(issue.Key, l.Commit) })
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
			pending = slices.Concat(pending, b.brought(p))
		}
		for _, link := range slices.Concat(b.OfCommit(p), tracked) {
			if link.Commit == p && slices.Contains(keys, link.Issue) {
				link.Issue = issue.Key
				found = merge(found, link)
				pending = slices.Concat(pending, h.Twins(p), b.reverters(p))
				for _, by := range b.landings(p) {
					pending = append(pending, b.reverters(by)...)
				}
			}
		}
	}
	slices.SortFunc(found, func(a, b Link) int { return cmp.Compare(a.Commit, b.Commit) })
	return found
}

// OfCommit returns a commit's links, with those that it shares with its twins. The caller must not change them.
func (b *Set) OfCommit(p index.Pos) []Link { return b.ofCommit(p, 0) }

// Around is OfCommit, but for a merge it gives the links of the commits that the merge brought in.
func (b *Set) Around(p index.Pos) (found []Link) {
	for _, commit := range append(b.brought(p), p) {
		for _, link := range b.OfCommit(commit) {
			link.Commit = p
			found = merge(found, link)
		}
	}
	return found
}

func (b *Set) ofCommit(p index.Pos, depth int) []Link {
	if cached, ok := b.byCommit.Load(p); ok {
		return cached.([]Link)
	}
	var found []Link
	for _, link := range slices.Concat(b.linked(p, false), b.own(p, depth)) {
		found = merge(found, link)
	}
	for _, twin := range b.History.Twins(p) {
		if twin == p {
			continue
		}
		for _, link := range b.own(twin, depth) {
			link.Commit = p
			found = merge(found, link)
		}
	}
	for _, link := range b.linked(p, true) {
		found = merge(found, link)
	}
	found = slices.DeleteFunc(found, func(l Link) bool { return b.rejected(l.Issue, p) })
	for i := range found {
		if found[i].Relation == Fixes && b.isBackport(p) {
			found[i].Relation = Backport
		}
	}
	b.byCommit.Store(p, found)
	return found
}

// own returns the links that rest on this very commit.
func (b *Set) own(p index.Pos, depth int) (found []Link) {
	for _, link := range slices.Concat(b.inherited(p, depth), b.cited(p), b.landed(p), b.trackedTo(p)) {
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
