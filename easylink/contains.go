package easylink

import (
	"cmp"
	"context"
	"errors"
	"slices"

	"github.com/git-easylink/git-easylink/index"
	"github.com/git-easylink/git-easylink/internal/record/links"
	"github.com/git-easylink/git-easylink/issues"
)

// FixState is how much of an issue's fix a revision has.
type FixState string

// The states of a fix.
const (
	FixPresent  = FixState(links.Present)  // "yes"
	FixPartly   = FixState(links.Partly)   // "partly": it has some of the fix's commits
	FixAbsent   = FixState(links.Absent)   // "no"
	FixReverted = FixState(links.Reverted) // "reverted": it had the fix, and that was taken back
	FixUnknown  = FixState(links.Unknown)  // "unknown": no fix is on record
)

// ContainsRequest asks whether a revision has some fixes.
type ContainsRequest struct {
	Revision string   // a tag, a branch, a commit, or a version however its tag is spelled
	Issues   []string // keys, numbers or URLs
}

// Containment is what a revision has of some fixes. Its JSON is a released format: only add to it.
type Containment struct {
	Version  int            `json:"version"`
	Revision string         `json:"revision"` // as it was asked
	Commit   string         `json:"commit"`
	All      bool           `json:"all"` // it has the whole of every fix
	Issues   []ContainedFix `json:"issues"`
}

// ContainedFix is what a revision has of one fix. Commits are whole ids, oldest first.
type ContainedFix struct {
	Issue     issues.Key `json:"issue"`
	Title     string     `json:"title"`
	State     FixState   `json:"state"`
	Commits   []string   `json:"commits"`              // those of the fix that the revision has, in effect unless it is reverted
	Missing   []string   `json:"missing,omitempty"`    // those that it lacks
	Reverts   []string   `json:"reverts,omitempty"`    // those that took a part back
	DroppedBy []string   `json:"dropped_by,omitempty"` // merges that brought a part into the history, and not into the files
	Releases  []string   `json:"releases,omitempty"`   // unless the state is yes: the first of each line that has it all
	Siblings  []string   `json:"siblings,omitempty"`   // if it is unknown: the sibling clones that have a fix
	Automatic bool       `json:"automatic,omitempty"`  // it rests on a link that no person has seen
}

// Contains tells whether a revision has the fixes of some issues. It goes by the record, and never by a guess.
// An issue that is neither stored nor cited, nor to be had from the tracker, is an error.
func (r *Repository) Contains(ctx context.Context, request ContainsRequest) (_ *Containment, err error) {
	c := r.begin(ctx)
	defer c.end(&err)
	if request.Revision == "" || len(request.Issues) == 0 {
		return nil, KindUsage.errorf("name a revision, and then one issue or more")
	}
	tip, err := c.revision(request.Revision)
	if err != nil {
		return nil, err
	}
	asked, err := c.knownIssues(request.Issues)
	if err != nil {
		return nil, err
	}
	linkSet, err := c.linkSet()
	if err != nil {
		return nil, err
	}
	linkSet.PrepareIssues(asked)
	result := &Containment{Version: 1, Revision: request.Revision, Commit: linkSet.History.ID(tip), All: true}
	has := linkSet.History.Ancestry(tip).Has
	for _, issue := range asked {
		fix, err := c.containedFix(linkSet, issue, has)
		if err != nil {
			return nil, err
		}
		result.Issues, result.All = append(result.Issues, fix), result.All && fix.State == FixPresent
	}
	return orNil(result, linkSet.Err())
}

func (c *call) containedFix(linkSet *links.Set, issue *issues.Issue, has func(index.Pos) bool) (ContainedFix, error) {
	h, timelines := linkSet.History, linkSet.FixOf(issue)
	presence := linkSet.PresenceIn(timelines, has)
	fix := ContainedFix{
		Issue: issue.Key, Title: issue.Title, State: FixState(presence.State),
		Commits: idsOf(h, presence.Commits), Reverts: idsOf(h, presence.Reverts), DroppedBy: idsOf(h, presence.Dropped),
	}
	for _, t := range presence.Lacking {
		if had := t.Last(has, true); had != index.None && fix.State == FixReverted {
			fix.Commits = append(fix.Commits, h.ID(had))
		} else {
			fix.Missing = append(fix.Missing, h.ID(t.Change))
		}
	}
	for _, p := range presence.Commits {
		for _, link := range linkSet.OfCommit(p) {
			fix.Automatic = fix.Automatic || link.Issue == issue.Key && link.Automatic
		}
	}
	for _, lost := range lostLinks(linkSet, linkSet.LostOf(issue.Key)) {
		c.notify("%s", lost.Advice)
	}
	switch fix.State {
	case FixPresent:
	case FixUnknown:
		for _, sibling := range c.siblings() {
			if len(sibling.fixes(issue)) > 0 {
				fix.Siblings = append(fix.Siblings, sibling.name)
			}
		}
	default:
		shipping, err := c.shipping(linkSet, timelines)
		fix.Releases = shipping.Releases
		return fix, err
	}
	return fix, nil
}

func idsOf(h *index.History, commits []index.Pos) []string {
	ids := make([]string, len(commits))
	for i, p := range commits {
		ids[i] = h.ID(p)
	}
	return ids
}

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
		if err == nil && len(linkSet.FixesOf(issue)) == 0 {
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

// issueOrCited is issue, but one that cannot be had will do, with only its key, if a commit or a decision names it.
func (c *call) issueOrCited(name string) (issue *issues.Issue, stored bool, err error) {
	issue, lacking := c.issue(name)
	if !errors.Is(lacking, issues.ErrNotFound) {
		return issue, lacking == nil, lacking
	}
	syntax, err := c.syntax()
	if err != nil {
		return nil, false, err
	}
	key, _ := syntax.Parse(name)
	issue = &issues.Issue{Key: key}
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
