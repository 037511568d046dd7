package retrieve

import (
	"github.com/git-easylink/git-easylink/index"
	"github.com/git-easylink/git-easylink/issues"
)

// Links is what is on record, as far as a query may see it. A query calls it from several goroutines at once.
type Links interface {
	FixesOf(*issues.Issue) []index.Pos
	FixedBy(index.Pos) []issues.Key
	Settled(issues.Key, index.Pos) bool // recorded or rejected, so not to be guessed
}

type NoLinks struct{}

func (NoLinks) FixesOf(*issues.Issue) []index.Pos  { return nil }
func (NoLinks) FixedBy(index.Pos) []issues.Key     { return nil }
func (NoLinks) Settled(issues.Key, index.Pos) bool { return false }
