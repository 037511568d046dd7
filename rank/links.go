package rank

import (
	"sync"

	"github.com/git-easylink/git-easylink/index"
	"github.com/git-easylink/git-easylink/issues"
)

// Links is what is on record, as far as a query may see it. A query makes one call at a time, unless they are ConcurrentLinks.
type Links interface {
	FixesOf(*issues.Issue) []index.Pos
	FixedBy(index.Pos) []issues.Key
	Settled(issues.Key, index.Pos) bool // recorded or rejected, so not to be guessed
}

// ConcurrentLinks are Links that a query may call from several goroutines at once, which is faster.
type ConcurrentLinks interface {
	Links
	SafeForConcurrentUse() // only a mark; it is never called
}

// shareable returns links, which may be nil, in a form that a query's goroutines can share.
func shareable(links Links) Links {
	switch links.(type) {
	case nil:
		return noLinks{}
	case ConcurrentLinks:
		return links
	}
	return &lockedLinks{links: links}
}

type lockedLinks struct {
	mu    sync.Mutex
	links Links
}

func (l *lockedLinks) FixesOf(issue *issues.Issue) []index.Pos {
	l.mu.Lock()
	defer l.mu.Unlock()
	return l.links.FixesOf(issue)
}

func (l *lockedLinks) FixedBy(p index.Pos) []issues.Key {
	l.mu.Lock()
	defer l.mu.Unlock()
	return l.links.FixedBy(p)
}

func (l *lockedLinks) Settled(key issues.Key, p index.Pos) bool {
	l.mu.Lock()
	defer l.mu.Unlock()
	return l.links.Settled(key, p)
}

type noLinks struct{}

func (noLinks) FixesOf(*issues.Issue) []index.Pos  { return nil }
func (noLinks) FixedBy(index.Pos) []issues.Key     { return nil }
func (noLinks) Settled(issues.Key, index.Pos) bool { return false }
