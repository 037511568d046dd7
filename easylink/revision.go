package easylink

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/git-easylink/git-easylink/index"
	"github.com/git-easylink/git-easylink/internal/record/links"
	"github.com/git-easylink/git-easylink/issues"
)

// revision finds a commit as git names it, a branch that only origin has, or a version's tag.
func (c *call) revision(name string) (index.Pos, error) {
	history, err := c.history()
	if err != nil {
		return index.None, err
	}
	id, err := c.repo.Resolve(c.ctx, name)
	if err == nil {
		return placeOf(history, id)
	}
	if id, err = c.repo.Resolve(c.ctx, "refs/remotes/origin/"+name); err == nil {
		return placeOf(history, id)
	}
	releases, err := c.releases()
	if err != nil {
		return index.None, err
	}
	if release, ok := releases.Named(name); ok {
		return release.Commit, nil
	}
	return index.None, cmp.Or(c.ctx.Err(),
		KindNotFound.errorf("%q is no branch, tag, commit or released version here; check the spelling, or run git fetch --tags", name))
}

// branch is revision, but takes a branch before a tag of the same name.
func (c *call) branch(name string) (index.Pos, error) {
	history, err := c.history()
	if err != nil {
		return index.None, err
	}
	for _, branch := range history.Branches() {
		if isTag(history, name) && strings.TrimPrefix(branch.Name, "origin/") == name {
			return branch.Commit, nil
		}
	}
	tip, err := c.revision(name)
	if err == nil {
		c.noteUpstream(name, tip)
	}
	return tip, err
}

func isTag(history *index.History, name string) bool {
	return slices.ContainsFunc(history.Tags(), func(tag index.Ref) bool { return tag.Name == name })
}

// noteUpstream says when a name stands for less than its user may think.
func (c *call) noteUpstream(name string, tip index.Pos) {
	h := c.openHistory
	if isTag(h, name) {
		if slices.ContainsFunc(h.Branches(), func(branch index.Ref) bool { return branch.Name == name && branch.Commit != tip }) {
			c.notify("%s is a tag and a branch; this is the tag, and heads/%[1]s is the branch.", name)
		}
		return
	}
	upstream := cmp.Or(c.repo.Upstream(c.ctx, name), "origin/"+name)
	if id, err := c.repo.Resolve(c.ctx, upstream); err == nil && name != "HEAD" && h.Lookup(id) != index.None && !h.IsAncestor(h.Lookup(id), tip) {
		c.notify("%s is behind its upstream, %s; name that, or pull, to have its newer commits count.", name, upstream)
	}
}

// pullNamed returns the pull request that a name stands for, as if it were an issue, and its commits; or nil.
func (c *call) pullNamed(linkSet *links.Set, name string) (*issues.Issue, []index.Pos, error) {
	number, isSure := linkSet.Syntax.ParsePull(name)
	if number == 0 {
		return nil, nil, nil
	}
	title, commits := linkSet.OfPull(number)
	if commits == nil && isSure {
		return nil, nil, KindNotFound.errorf("no commit here says that it lands %s; if it was merged, run git fetch, or name its commit", name)
	} else if commits == nil {
		return nil, nil, nil
	}
	// Some write an issue's number where a forge puts a pull request's.
	if !isSure {
		if _, err := c.issue(name); err == nil {
			return nil, nil, nil
		}
	}
	return &issues.Issue{Key: issues.Key(fmt.Sprint("#", number)), Title: title}, commits, nil
}
