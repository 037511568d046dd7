// Package links gathers what is on record about issues and commits: what messages
// cite, what the tracker knows and what people decided. Guesses belong to package rank.
package links

import (
	"cmp"
	"context"
	"slices"
	"sync"
	"sync/atomic"

	"github.com/git-easylink/git-easylink/index"
	"github.com/git-easylink/git-easylink/internal/git"
	"github.com/git-easylink/git-easylink/internal/patch"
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

	Part      bool // of a fix: its message says that it is only a part
	Cause     bool // of a mention: the commit mends a fault that came with the work on the issue
	Automatic bool // a guess that was accepted in bulk, unseen by a person
}

// Set answers from a repository's records. It is safe for concurrent use.
type Set struct {
	History   *index.History
	Syntax    issues.Syntax
	Store     *issues.Store // nil leaves out what the tracker knows
	Decisions []decisions.Decision
	Foreign   bool // the history is that of another repository on the forge, so a bare "#12" in it is not the tracker's

	ForeignTips []string // the branches of other projects' remotes, by id; the same holds for what only they have

	patches *patch.Comparer // nil leaves out what only patches can tell
	base    *Set            // the same without patches, if it has them

	byCommit    memo[index.Pos, []Link]
	byIssue     memo[issues.Key, []Link]
	direct      memo[index.Pos, []Link]
	alike       memo[index.Pos, []likeness]
	undone      memo[index.Pos, []index.Pos]
	origins     memo[index.Pos, []index.Pos]
	ancestors   memo[[2]index.Pos, bool]
	descendants memo[index.Pos, index.CommitSet]
	twins       memo[index.Pos, []index.Pos]
	messages    memo[index.Pos, messageCitations]
	merged      memo[index.Pos, []index.Pos]
	reverting   memo[index.Pos, []index.Pos]
	continuing  memo[index.Pos, []index.Pos]
	gists       memo[index.Pos, string]
	namesakes   memo[string, namesakes]

	placeOnce sync.Once
	placed    decided

	copiesOnce sync.Once
	byMark     map[uint64]index.Pos
	byOrigin   map[string]index.Pos

	failure atomic.Pointer[error]
}

// WithPatches returns a set that also knows the reverts and copies that only patches show. It may start git until ctx ends.
func (s *Set) WithPatches(ctx context.Context, repo *git.Repo) *Set {
	return &Set{
		History: s.History, Syntax: s.Syntax, Store: s.Store, Decisions: s.Decisions, Foreign: s.Foreign,
		patches: patch.NewComparer(ctx, repo), base: s.plain(),
	}
}

// SaveLater puts off storing what patches have shown until save is called. It is for a new set from WithPatches.
func (s *Set) SaveLater() (save func()) { return s.patches.SaveLater() }

func (s *Set) plain() *Set { return cmp.Or(s.base, s) }

// Err returns the first failure to read the records. The engine checks it at the end of each call.
func (s *Set) Err() error {
	if err := cmp.Or(s.failure.Load(), s.plain().failure.Load()); err != nil {
		return *err
	}
	return s.History.Err()
}

func (s *Set) fail(err error) {
	if err != nil {
		s.failure.CompareAndSwap(nil, new(err))
	}
}

// memo keeps what a function returned. Two goroutines may both work a value out, and get the same.
type memo[K comparable, V any] struct{ values sync.Map }

func (m *memo[K, V]) known(key K) (value V, ok bool) {
	stored, ok := m.values.Load(key)
	if ok {
		value = stored.(V)
	}
	return value, ok
}

func (m *memo[K, V]) get(key K, compute func(K) V) V {
	value, ok := m.known(key)
	if !ok {
		value = compute(key)
		m.values.Store(key, value)
	}
	return value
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
