package catalog

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"github.com/git-easylink/git-easylink/index"
	"github.com/git-easylink/git-easylink/internal/versions"
)

// maintainedFor is how long a branch counts as maintained after its last commit.
const maintainedFor = 365 * 24 * time.Hour

// Branch is a branch from which releases are made.
type Branch struct {
	Name       string // as git spells it, so "origin/branch-3.8" if that is ahead of the local one, or the only one
	Commit     index.Pos
	Product    string
	Line       string // "3.8", or "3" for a whole major version; empty if the name does not say
	Default    bool
	Maintained bool // it has a commit from the year before the default branch's last
}

// Branches lists the branches of release lines in version order, and last the default branch.
func (c *Catalog) Branches() []Branch {
	h := c.history
	all := h.Branches()
	var branches, defaults []Branch
	now := time.Now().Unix()
	for _, ref := range all {
		if ref.Default {
			now = min(now, h.Time(ref.Commit))
			defaults = append(defaults, Branch{Name: ref.Name, Commit: ref.Commit, Product: c.Main, Default: true, Maintained: true})
		}
	}
	for _, ref := range all {
		if product, line, ok := c.LineOfBranch(strings.TrimPrefix(ref.Name, "origin/")); ok && !ref.Default {
			active := now-h.Time(ref.Commit) < int64(maintainedFor.Seconds())
			branches = append(branches, Branch{Name: ref.Name, Commit: ref.Commit, Product: product, Line: line, Maintained: active})
		}
	}
	slices.SortFunc(branches, func(a, b Branch) int {
		first, _ := versions.Parse(a.Line)
		second, _ := versions.Parse(b.Line)
		return cmp.Or(cmp.Compare(a.Product, b.Product), first.Compare(second), cmp.Compare(a.Name, b.Name))
	})
	return append(branches, defaults...)
}
