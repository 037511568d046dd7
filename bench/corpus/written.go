package corpus

import (
	"context"

	"github.com/git-easylink/git-easylink/internal/record/links"
	"github.com/git-easylink/git-easylink/issues"
)

// AsWritten returns the project as a user has it, with nothing hidden. Each issue is stored as edit leaves a copy of it, unless that returns false.
func (p *Project) AsWritten(ctx context.Context, edit func(*issues.Issue) bool) (*links.Set, error) {
	var list []*issues.Issue
	for _, c := range p.all {
		if issue := *c.Written; edit(&issue) {
			list = append(list, &issue)
		}
	}
	store, err := p.newStore(ctx, list)
	return &links.Set{History: p.linkSet.History, Syntax: p.linkSet.Syntax, Store: store, Decisions: p.linkSet.Decisions}, err
}

// Case returns any issue of the project. Its Fixes may be none.
func (p *Project) Case(key issues.Key) (Case, bool) {
	at, known := p.byKey[key]
	if !known {
		return Case{}, false
	}
	return p.all[at], true
}
