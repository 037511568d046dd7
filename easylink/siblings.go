package easylink

import (
	"cmp"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/git-easylink/git-easylink/index"
	"github.com/git-easylink/git-easylink/internal/record/decisions"
	"github.com/git-easylink/git-easylink/internal/record/links"
	"github.com/git-easylink/git-easylink/internal/release"
	"github.com/git-easylink/git-easylink/issues"
)

// siblingKey names clones of other repositories whose commits fix this tracker's issues. It names folders, so only git config may set it.
const siblingKey = "easylink.sibling"

// sibling is such a clone, read with our issues and its own decisions.
type sibling struct {
	name string // its folder's
	*links.Set
}

// siblings opens the sibling clones. One that cannot be read is reported and left out, which can only add findings.
func (c *call) siblings() []sibling {
	if c.openSiblings != nil {
		return c.openSiblings
	}
	c.openSiblings = []sibling{}
	for _, folder := range c.repo.ConfigAll(siblingKey) {
		if s, err := c.openSibling(folder); err != nil {
			c.notify("The sibling clone %s is left out: %v. Clone it there, or correct %s in git config.", folder, err, siblingKey)
		} else if s.Set != nil && !slices.ContainsFunc(c.openSiblings, func(o sibling) bool { return o.History == s.History }) {
			c.openSiblings = append(c.openSiblings, s)
		}
	}
	return c.openSiblings
}

// openSibling gives no link set for this very repository, so that all the clones can share one list.
func (c *call) openSibling(folder string) (sibling, error) {
	if rest, ok := strings.CutPrefix(folder, "~/"); ok {
		home, _ := os.UserHomeDir()
		folder = filepath.Join(home, rest)
	}
	if !filepath.IsAbs(folder) {
		folder = filepath.Join(cmp.Or(c.repo.WorkTree, c.repo.GitDir), folder)
	}
	repository, err := c.owner.sibling(c, filepath.Clean(folder))
	if err != nil || repository.git.CommonDir == c.repo.CommonDir {
		return sibling{}, err
	}
	inner := repository.begin(c.ctx)
	c.siblingCalls = append(c.siblingCalls, inner)
	history, err := inner.history()
	if err != nil {
		return sibling{}, err
	}
	ours, err := c.linkSet()
	if err != nil {
		return sibling{}, err
	}
	own, _ := inner.syntax()
	file, err := decisions.Read(c.ctx, inner.repo, ours.Syntax)
	if err != nil {
		return sibling{}, err
	}
	set := &links.Set{History: history, Syntax: ours.Syntax, Store: ours.Store}
	set.Foreign = own.GitHub+own.GitLab == "" || !strings.EqualFold(own.GitHub+own.GitLab, ours.Syntax.GitHub+ours.Syntax.GitLab)
	set.Decisions = slices.DeleteFunc(file.Decisions(), func(d decisions.Decision) bool { return set.Foreign && d.Issue.Project() == "" })
	return sibling{strings.TrimSuffix(filepath.Base(folder), ".git"), inner.withPatches(set)}, nil
}

// sibling returns a clone that stays open as long as r does.
func (r *Repository) sibling(c *call, folder string) (*Repository, error) {
	if known, ok := r.siblings.Load(folder); ok {
		return known.(*Repository), nil
	}
	if info, err := os.Stat(folder); err != nil || !info.IsDir() {
		return nil, errors.New("there is no such folder")
	}
	opened, err := Open(c.ctx, folder, r.options)
	if KindOf(err) == KindNotReady || err == nil && opened.git.CommonDir == c.repo.CommonDir && strings.HasPrefix(folder, c.repo.WorkTree+string(filepath.Separator)) {
		return nil, errors.New("it is no git clone")
	}
	if err != nil {
		return nil, err
	}
	known, _ := r.siblings.LoadOrStore(folder, opened)
	return known.(*Repository), nil
}

func (s sibling) fixes(issue *issues.Issue) []index.Pos {
	return release.NewChecker(s.Set, nil).Landed(issue)
}

// fixInSibling returns the first sibling clone that has an issue's fix, and the ids of its commits.
func (c *call) fixInSibling(issue *issues.Issue) (repository string, commits []string) {
	for _, s := range c.siblings() {
		if fixes := s.fixes(issue); len(fixes) > 0 {
			return s.name, links.IDs(s.History, fixes)
		}
	}
	return "", nil
}
