package easylink

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"strings"

	"github.com/git-easylink/git-easylink/index"
	"github.com/git-easylink/git-easylink/internal/record/decisions"
	"github.com/git-easylink/git-easylink/internal/record/links"
	"github.com/git-easylink/git-easylink/issues"
)

// DecisionsFile is the file at the top of the work tree that holds the decisions.
const DecisionsFile = decisions.Name

// Decision is a line of the DecisionsFile.
type Decision = decisions.Decision

// Verb is what was decided.
type Verb = decisions.Verb

// The verbs.
const (
	Linked   = decisions.Link
	Rejected = decisions.Reject
	Waived   = decisions.Waive
)

// LinkRequest names an issue and commits, to be linked or rejected.
type LinkRequest struct {
	Issue     string
	Commits   []string // revisions; a merge stands for the commits that it brought in
	Reason    string   // kept on the line; empty keeps one that is there, and blanks drop it
	Force     bool     // accept an issue that is not stored
	Automatic bool     // no person has seen it, so it may settle a guess but not overrule the record
}

// Link records that commits fixed an issue.
func (r *Repository) Link(ctx context.Context, request LinkRequest) ([]Decision, error) {
	return r.decidePairs(ctx, decisions.Link, request)
}

// Reject records that commits did not fix an issue, whatever their messages or the tracker say.
func (r *Repository) Reject(ctx context.Context, request LinkRequest) ([]Decision, error) {
	return r.decidePairs(ctx, decisions.Reject, request)
}

func (r *Repository) decidePairs(ctx context.Context, verb decisions.Verb, request LinkRequest) (_ []Decision, err error) {
	c := r.begin(ctx)
	defer c.end(&err)
	if request.Issue == "" || len(request.Commits) == 0 {
		return nil, KindUsage.errorf("name an issue and then its commits (a shell takes #12 for a comment, so write 12)")
	}
	linkSet, err := c.linkSet()
	if err != nil {
		return nil, err
	}
	issue, err := c.decidedIssue(linkSet, request.Issue, request.Force)
	if err != nil {
		return nil, err
	}
	commits, err := c.decidedCommits(linkSet, request.Commits...)
	if err != nil {
		return nil, err
	}
	var list []decisions.Decision
	for _, p := range commits {
		d := linkSet.Decide(verb, issue.Key, p)
		if d.Automatic = request.Automatic; d.Automatic {
			if err := allowAutomatic(linkSet, verb, issue, p); err != nil {
				return nil, err
			}
		}
		list = append(list, d)
	}
	return c.decide(linkSet, request.Reason, list)
}

// decide records decisions, and returns them as they stand.
func (c *call) decide(linkSet *links.Set, reason string, list []decisions.Decision) ([]Decision, error) {
	for i := range list {
		list[i].Note = cmp.Or(strings.TrimSpace(reason), list[i].Note)
		// Deciding again leaves the line alone, with the reason that someone gave.
		if standing, ok := linkSet.Standing(list[i]); ok && reason == "" {
			list[i] = standing
		}
		byPerson := list[i]
		byPerson.Automatic = false
		if standing, ok := linkSet.Standing(byPerson); ok && list[i].Automatic {
			list[i] = standing
		}
	}
	if _, err := linkSet.Save(c.ctx, c.repo, list...); err != nil {
		return nil, err
	}
	if len(linkSet.Decisions) == 0 {
		c.notify("Decisions are kept in %s; commit it to share them.", decisions.Name)
	}
	return list, nil
}

// decidedIssue reads the issue that a decision is to be about. One that cannot be had is likely a slip of the finger.
func (c *call) decidedIssue(linkSet *links.Set, name string, force bool) (*issues.Issue, error) {
	key, err := linkSet.Syntax.Parse(name)
	if err != nil {
		return nil, KindNotFound.mark(err)
	}
	issue, err := linkSet.Store.Get(key)
	if errors.Is(err, issues.ErrNotFound) {
		issue, err = c.issue(name)
	}
	if !errors.Is(err, issues.ErrNotFound) {
		return issue, err
	}
	unstored := &issues.Issue{Key: key}
	if force || linkSet.Store.Info().Count() == 0 || len(linkSet.OfIssue(unstored)) > 0 {
		return unstored, nil
	}
	return nil, KindNotFound.errorf("%s is not among the stored issues; check the key, sync or import it, or give --force", key)
}

// decidedCommits finds the commits that revisions stand for, each change once.
func (c *call) decidedCommits(linkSet *links.Set, names ...string) (commits []index.Pos, err error) {
	h := linkSet.History
	for _, name := range names {
		named, err := c.askedCommit(h, name)
		if err != nil {
			return nil, err
		}
		for _, p := range linkSet.Work(named) {
			if !slices.ContainsFunc(commits, func(other index.Pos) bool { return h.Change(other) == h.Change(p) }) {
				commits = append(commits, p)
			}
		}
	}
	return commits, nil
}

// namesIssue tells an issue from a revision, where either may stand. A tag such as
// "release-12" or an id such as "1234567" has the form of a key too.
func (c *call) namesIssue(syntax issues.Syntax, name string) bool {
	key, err := syntax.Parse(name)
	if err != nil {
		return false
	}
	if _, isKey := issues.ParseKey(name); !isKey && !key.IsAdvisory() || len(name) < decisions.ShortestID || name[0] > '9' && slices.Contains(syntax.Projects, key.Project()) {
		return true
	}
	_, err = c.repo.Resolve(c.ctx, name)
	return err != nil
}
