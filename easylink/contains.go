package easylink

import (
	"context"
	"errors"
	"slices"

	"github.com/git-easylink/git-easylink/internal/record/links"
	"github.com/git-easylink/git-easylink/internal/release"
	"github.com/git-easylink/git-easylink/issues"
	"github.com/git-easylink/git-easylink/issues/sites"
)

// FixState is how much of an issue's fix a revision has: "yes", "partly", "no", "reverted" or "unknown".
type FixState = release.State

// Containment is what a revision has of some fixes.
type Containment = release.Containment

// ContainsRequest asks whether a revision has some fixes.
type ContainsRequest struct {
	Revision string   // a tag, a branch, a commit, or a version however its tag is spelled
	Issues   []string // issues by key, number or URL, advisories, pull requests or commits

	Advisories bool // every stored advisory too
}

// Contains tells whether a revision has the fixes of some issues. It goes by the record and the files, and never by a guess.
// An issue that is neither stored nor cited, nor to be had from the tracker, is an error.
func (r *Repository) Contains(ctx context.Context, request ContainsRequest) (_ *Containment, err error) {
	c := r.begin(ctx)
	defer c.end(&err)
	if request.Revision == "" || len(request.Issues) == 0 && !request.Advisories {
		return nil, KindUsage.errorf("name a revision, and then one issue or more")
	}
	tip, err := c.revision(request.Revision)
	if err != nil {
		return nil, err
	}
	c.noteUpstream(request.Revision, tip)
	if c.repo.Blobless() {
		c.notify("%s", release.WithoutFiles)
	}
	names, changes, err := c.namedChanges(request.Issues)
	if err != nil {
		return nil, err
	}
	asked, err := c.knownIssues(names)
	if err != nil {
		return nil, err
	}
	if request.Advisories {
		stored, err := c.storedAdvisories()
		if err != nil {
			return nil, err
		}
		asked = append(slices.DeleteFunc(asked, func(issue *issues.Issue) bool {
			return slices.ContainsFunc(stored, func(advisory *issues.Issue) bool { return advisory.Key == issue.Key })
		}), stored...)
	}
	checker, err := c.checker()
	if err != nil {
		return nil, err
	}
	checker.Links.PrepareIssues(asked)
	var fixes []release.Fix
	for _, issue := range asked {
		fixes = append(fixes, checker.FixOf(issue))
	}
	result := checker.Contains(request.Revision, tip, append(fixes, changes...))
	for i, issue := range asked {
		c.explainUnknown(checker.Links, issue, &result.Issues[i])
		if issue.Key.IsAdvisory() && !issue.IsWithdrawn() && len(fixes[i].Changes) == 0 {
			if result.Issues[i].Guess, err = c.guessAdvisory(checker, issue, tip); err != nil {
				return nil, err
			}
		}
	}
	return result, nil
}

// namedChanges sets the pull requests and commits among some names apart from the issues.
func (c *call) namedChanges(names []string) (rest []string, changes []release.Fix, err error) {
	checker, err := c.checker()
	if err != nil {
		return nil, nil, err
	}
	linkSet := checker.Links
	for _, name := range names {
		pull, commits, err := c.pullNamed(linkSet, name)
		if err != nil {
			return nil, nil, err
		} else if pull != nil {
			changes = append(changes, checker.FixBy(pull, commits))
			continue
		}
		var id string
		if !c.namesIssue(linkSet.Syntax, name) {
			id, _ = c.repo.Resolve(c.ctx, name) // what is neither gets the error of an issue
		}
		if id == "" {
			rest = append(rest, name)
			continue
		}
		p, err := placeOf(linkSet.History, id)
		if err != nil {
			return nil, nil, err
		}
		changes = append(changes, checker.FixAt(p))
	}
	return rest, changes, nil
}

// explainUnknown says where else an issue's fix may be.
func (c *call) explainUnknown(linkSet *links.Set, issue *issues.Issue, fix *release.ContainedFix) {
	for _, lost := range lostLinks(linkSet, linkSet.LostOf(issue.Key)) {
		c.notify("%s", lost.Advice)
	}
	if fix.State != release.Unknown {
		return
	}
	for _, sibling := range c.siblings() {
		if len(sibling.fixes(issue)) > 0 {
			fix.Siblings = append(fix.Siblings, sibling.name)
		}
	}
}

// knownIssues reads the issues that the user named, each once. The tracker is asked only for those with no fix on record.
func (c *call) knownIssues(names []string) (list []*issues.Issue, err error) {
	linkSet, err := c.linkSet()
	if err != nil {
		return nil, err
	}
	seen := map[issues.Key]bool{}
	for _, name := range names {
		key, err := linkSet.Syntax.Parse(name)
		if err != nil {
			return nil, KindNotFound.mark(err)
		}
		issue, err := linkSet.Store.Get(key)
		if errors.Is(err, issues.ErrNotFound) {
			issue, err = &issues.Issue{Key: key}, nil
		}
		if err == nil && (key.IsAdvisory() || len(linkSet.FixesOf(issue)) == 0) {
			issue, _, err = c.issueOrCited(name)
		}
		if err != nil {
			return nil, err
		}
		if !seen[issue.Key] {
			list, seen[issue.Key] = append(list, issue), true
		}
	}
	return list, nil
}

// issueOrCited is issue, but one that cannot be had will do, with only its key, if it is an advisory or a commit or a decision names it.
func (c *call) issueOrCited(name string) (issue *issues.Issue, canGuess bool, err error) {
	issue, lacking := c.issue(name)
	if !errors.Is(lacking, issues.ErrNotFound) {
		return issue, lacking == nil, lacking
	}
	syntax, err := c.syntax()
	if err != nil {
		return nil, false, err
	}
	key, _ := syntax.Parse(name)
	if issue = (&issues.Issue{Key: key}); key.IsAdvisory() {
		c.notify("%s is not stored, so this goes by the history alone; %s", key, sites.ImportAdvice(key))
		issue.Status = NotStored
		return issue, true, nil
	}
	linkSet, err := c.linkSet()
	if err != nil {
		return nil, false, err
	}
	citesIt := func(s sibling) bool { return len(s.OfIssue(issue)) > 0 }
	if len(linkSet.OfIssue(issue))+len(linkSet.LostOf(key)) == 0 && !slices.ContainsFunc(c.siblings(), citesIt) {
		return nil, false, lacking
	}
	c.notify("%v.", lacking)
	return issue, false, nil
}
