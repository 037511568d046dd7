package easylink

import (
	"cmp"
	"context"
	"errors"
	"strings"

	"github.com/git-easylink/git-easylink/index"
	"github.com/git-easylink/git-easylink/internal/release"
	"github.com/git-easylink/git-easylink/issues"
)

// BackportsRequest asks what is left to backport.
type BackportsRequest = release.BackportsRequest

// Backports is what a branch lacks.
type Backports = release.Backports

// Backports lists the fixes that a branch should have and lacks, with the commits to pick. It changes no branch.
func (r *Repository) Backports(ctx context.Context, request BackportsRequest) (_ *Backports, err error) {
	c := r.begin(ctx)
	defer c.end(&err)
	if request.Branch == "" {
		return nil, KindUsage.errorf("name the branch to backport to")
	}
	branch, err := c.branch(request.Branch)
	if err != nil {
		return nil, err
	}
	from, source, err := c.backportSource(request.From)
	if err != nil {
		return nil, err
	}
	if request.From == "" && strings.TrimPrefix(from, "origin/") == strings.TrimPrefix(request.Branch, "origin/") {
		return nil, KindUsage.errorf("%s is the default branch; name the branch to backport to, or give --from", request.Branch)
	}
	request.From = from
	result, err := c.backports(request, branch, source)
	if err != nil {
		return nil, err
	}
	if learned, err := c.learnLinks(result.Doubted()); err != nil {
		return nil, err
	} else if learned {
		return c.backports(request, branch, source)
	}
	return result, nil
}

func (c *call) backports(request BackportsRequest, branch, source index.Pos) (*Backports, error) {
	checker, err := c.checker()
	if err != nil {
		return nil, err
	}
	result, err := checker.Backports(c.ctx, request, branch, source, func(issue *issues.Issue) bool {
		_, commits := c.fixInSibling(issue)
		return commits != nil
	})
	if errors.Is(err, release.ErrNoLine) {
		return nil, KindUsage.mark(err)
	} else if errors.Is(err, release.ErrNoAdvisories) || errors.Is(err, release.ErrNotStored) {
		return nil, KindNotReady.mark(err)
	}
	return result, cmp.Or(KindNotFound.mark(err), c.ctx.Err())
}

func (c *call) backportSource(from string) (name string, tip index.Pos, err error) {
	if from != "" {
		tip, err = c.branch(from)
		return from, tip, err
	}
	history, err := c.history()
	if err != nil {
		return "", index.None, err
	}
	for _, branch := range history.Branches() {
		if branch.Default {
			return branch.Name, branch.Commit, nil
		}
	}
	return "", index.None, KindUsage.errorf("this clone has no default branch that can be told by its name; give the branch to pick from with --from")
}
