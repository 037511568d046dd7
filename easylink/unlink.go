package easylink

import (
	"context"
	"slices"
	"strings"

	"github.com/git-easylink/git-easylink/index"
	"github.com/git-easylink/git-easylink/internal/record/decisions"
	"github.com/git-easylink/git-easylink/issues"
)

// UnlinkRequest names the decisions to take back.
type UnlinkRequest struct {
	// Names are an issue and its commits, for the decisions on those pairs;
	// or an issue or commits alone, for every decision on them.
	Names []string
}

// Unlink takes back links, rejections and waivers, and returns them.
func (r *Repository) Unlink(ctx context.Context, request UnlinkRequest) (_ []Decision, err error) {
	c := r.begin(ctx)
	defer c.end(&err)
	names := request.Names
	if len(names) == 0 {
		return nil, KindUsage.errorf("name an issue, commits, or both")
	}
	linkSet, err := c.linkSet()
	if err != nil {
		return nil, err
	}
	var key issues.Key
	if c.namesIssue(linkSet.Syntax, names[0]) {
		key, _ = linkSet.Syntax.Parse(names[0])
		names = names[1:]
	}
	var changes []index.Pos
	for _, name := range names {
		commits, err := c.decidedCommits(linkSet, name)
		// A line may outlive its commit, and then only its own spelling names it.
		if err != nil && !slices.ContainsFunc(linkSet.Decisions, func(d decisions.Decision) bool { return spells(d, name) }) {
			return nil, err
		}
		for _, p := range commits {
			changes = append(changes, linkSet.History.Change(p))
		}
	}
	var removed []decisions.Decision
	err = decisions.Edit(c.ctx, c.repo, linkSet.Syntax, func(f *decisions.File) error {
		removed = f.Remove(func(d decisions.Decision) bool {
			return (key == "" || d.Issue == key) && (len(names) == 0 ||
				slices.ContainsFunc(names, func(name string) bool { return spells(d, name) }) ||
				slices.ContainsFunc(linkSet.Changes(d), func(p index.Pos) bool { return slices.Contains(changes, p) }))
		})
		return nil
	})
	if err == nil && len(removed) == 0 {
		err = KindNotFound.errorf("%s has no decision on %s; to overrule a commit message or the tracker, run 'git easylink reject ISSUE COMMIT'",
			decisions.Name, strings.Join(request.Names, " "))
	}
	return removed, err
}

// spells reports a name that is a decision's commit id, shorter or longer.
func spells(d decisions.Decision, name string) bool {
	shared := min(len(name), len(d.Commit))
	return shared >= decisions.ShortestID && strings.EqualFold(name[:shared], d.Commit[:shared])
}
