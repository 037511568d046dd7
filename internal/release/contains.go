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
	Issue     issues.Key `json:"issue"`            // or a pull request; empty if a commit was asked about
	Commit    string     `json:"commit,omitempty"` // the one that was asked about
	Title     string     `json:"title"`
	State     State      `json:"state"`
	Commits   []string   `json:"commits"`              // those of the fix that the revision has, in effect unless it is reverted
	Missing   []string   `json:"missing,omitempty"`    // those that it lacks
	Reverts   []string   `json:"reverts,omitempty"`    // those that took a part back
	DroppedBy []string   `json:"dropped_by,omitempty"` // merges that brought a part into the history, and not into the files
	Releases  []string   `json:"releases,omitempty"`   // unless the state is yes: the first of each line that has it all
	AllFrom   string     `json:"all_from,omitempty"`   // one of them, if it starts a line and every later release has it too
	Siblings  []string   `json:"siblings,omitempty"`   // if it is unknown: the sibling clones that have a fix
	Later     []string   `json:"later,omitempty"`      // tests, documentation and late work for the issue, which it may do without
	Reason    string     `json:"reason,omitempty"`     // what the files or a message show that the commits alone do not
	Origin    string     `json:"origin,omitempty"`     // if it is no: the commit that brought the code which the fix changes, if it lacks that too
	Automatic bool       `json:"automatic,omitempty"`  // it rests on a link that no person has seen

	Guess *GuessedFix `json:"guess,omitempty"` // if it is an advisory with no fix on record
}

// Contains tells what a revision, by its name and its commit, has of some fixes.
func (c *Checker) Contains(name string, tip index.Pos, fixes []Fix) *Containment {
	result, r := &Containment{Version: 1, Revision: name, Commit: c.history.ID(tip), All: true}, c.At(tip)
	c.Prepare(fixes, r)
	for _, fix := range fixes {
		contained := c.contained(fix, r)
		result.Issues, result.All = append(result.Issues, contained), result.All && contained.State == Present
	}
	return result
}

func (c *Checker) contained(fix Fix, r Revision) ContainedFix {
	h, presence := c.history, c.Presence(fix, r)
	commits := presence.Held()
	var missing, later, reverts, merges []index.Pos
	for _, part := range presence.Parts {
		if part.Lacking && part.TakenBy != index.None && h.IsMerge(part.TakenBy) {
			merges = append(merges, part.TakenBy)
		} else if part.Lacking && part.TakenBy != index.None && presence.State != Present {
			reverts = append(reverts, part.TakenBy)
		}
		switch {
		case !part.Lacking || part.IsHeld():
		case presence.State == Reverted && part.Commit != index.None:
			commits = append(commits, part.Commit)
		case presence.State == Present:
			later = append(later, part.Timeline.Change)
		default:
			missing = append(missing, part.Timeline.Change)
		}
	}
	ids := func(commits []index.Pos) []string { return links.IDs(h, sorted(commits)) }
	contained := ContainedFix{
		Issue: fix.Issue.Key, Commit: fix.commit, Title: fix.Issue.Title, State: presence.State, Reason: c.Reason(fix, presence),
		Commits: ids(commits), Missing: ids(missing), Later: ids(later), Reverts: ids(reverts), DroppedBy: ids(merges),
	}
	for _, p := range presence.Held() {
		for _, link := range c.Links.WithAdvisories(p) {
			contained.Automatic = contained.Automatic || link.Issue == fix.Issue.Key && link.Automatic
		}
	}
	if presence.State != Present {
		shipping := c.Shipping(fix)
		contained.Releases, contained.AllFrom = shipping.Releases, shipping.AllFrom
	}
	if presence.State == Absent {
		if origin := c.Origin(fix, r); origin != index.None {
			contained.Origin = h.ID(origin)
		}
	}
	c.weighAdvisory(fix.Issue, r, &contained)
	return contained
}
