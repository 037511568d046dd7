package release

import (
	"github.com/git-easylink/git-easylink/index"
	"github.com/git-easylink/git-easylink/internal/record/links"
	"github.com/git-easylink/git-easylink/issues"
)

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
	Issue     issues.Key  `json:"issue"`
	Title     string      `json:"title"`
	State     links.State `json:"state"`
	Commits   []string    `json:"commits"`              // those of the fix that the revision has, in effect unless it is reverted
	Missing   []string    `json:"missing,omitempty"`    // those that it lacks
	Reverts   []string    `json:"reverts,omitempty"`    // those that took a part back
	DroppedBy []string    `json:"dropped_by,omitempty"` // merges that brought a part into the history, and not into the files
	Releases  []string    `json:"releases,omitempty"`   // unless the state is yes: the first of each line that has it all
	Siblings  []string    `json:"siblings,omitempty"`   // if it is unknown: the sibling clones that have a fix
	Automatic bool        `json:"automatic,omitempty"`  // it rests on a link that no person has seen
}

// Contains tells what a revision, by its name and its commit, has of some issues' fixes.
func (c *Checker) Contains(name string, tip index.Pos, asked []*issues.Issue) *Containment {
	c.Links.PrepareIssues(asked)
	result := &Containment{Version: 1, Revision: name, Commit: c.history.ID(tip), All: true}
	has := c.history.Ancestry(tip).Has
	for _, issue := range asked {
		fix := c.containedFix(issue, has)
		result.Issues, result.All = append(result.Issues, fix), result.All && fix.State == links.Present
	}
	return result
}

func (c *Checker) containedFix(issue *issues.Issue, has func(index.Pos) bool) ContainedFix {
	h, timelines := c.history, c.Links.FixOf(issue)
	presence := c.Links.PresenceIn(timelines, has)
	fix := ContainedFix{
		Issue: issue.Key, Title: issue.Title, State: presence.State,
		Commits: links.IDs(h, presence.Commits), Reverts: links.IDs(h, presence.Reverts), DroppedBy: links.IDs(h, presence.Dropped),
	}
	for _, t := range presence.Lacking {
		if had := t.Last(has, true); had != index.None && fix.State == links.Reverted {
			fix.Commits = append(fix.Commits, h.ID(had))
		} else {
			fix.Missing = append(fix.Missing, h.ID(t.Change))
		}
	}
	for _, p := range presence.Commits {
		for _, link := range c.Links.OfCommit(p) {
			fix.Automatic = fix.Automatic || link.Issue == issue.Key && link.Automatic
		}
	}
	if fix.State != links.Present {
		fix.Releases = c.Shipping(timelines).Releases
	}
	return fix
}
