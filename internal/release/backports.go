package release

import (
	"context"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/git-easylink/git-easylink/index"
	"github.com/git-easylink/git-easylink/internal/record/links"
	"github.com/git-easylink/git-easylink/internal/text/cite"
	"github.com/git-easylink/git-easylink/issues"
)

// BackportsRequest asks what is left to backport. With no Version and no filter, the issues are the fixed ones
// that have a fix version on the branch's line of releases.
type BackportsRequest struct {
	Branch  string
	From    string // where to pick from; empty for the default branch
	Version string // only the issues of this fix version or milestone

	// Filters, in any letter case. An issue must have one of the values of each that is given.
	Types, Priorities, Labels []string

	Advisories bool // only the stored advisories, which otherwise come with the issues of the line
}

// Backports is what a branch lacks. Its JSON is a released format: only add to it.
type Backports struct {
	Version  int          `json:"version"`
	Branch   string       `json:"branch"`
	From     string       `json:"from"`
	Selected string       `json:"selected"`          // a phrase that says which issues were looked at
	Wanted   int          `json:"wanted"`            // how many those are
	Missing  []MissingFix `json:"missing"`           // in the order of their first commits
	Unknown  []MissingFix `json:"unknown"`           // the wanted issues that have no fix on record
	Command  string       `json:"command,omitempty"` // picks every commit, in order
	Warnings []string     `json:"warnings"`          // on the advisories that are not to be picked

	doubted []*issues.Issue
}

// MissingFix is a fix that a branch lacks wholly or in part, or has without a follow-up.
type MissingFix struct {
	Issue    issues.Key `json:"issue"`
	Title    string     `json:"title"`
	Type     string     `json:"type,omitempty"`
	Priority string     `json:"priority,omitempty"`
	State    State      `json:"state"`
	Commits  []string   `json:"commits"`  // whole ids, in the order to pick them
	Subjects []string   `json:"subjects"` // one for each commit
	Command  string     `json:"command,omitempty"`
	Reason   string     `json:"reason,omitempty"` // what the files show that the commits alone do not

	picks []index.Pos
}

// Backports lists what a branch lacks of the wanted fixes that a source has. An issue that was fixed elsewhere is not unknown.
func (c *Checker) Backports(ctx context.Context, request BackportsRequest, branch, source index.Pos, isFixedElsewhere func(*issues.Issue) bool) (*Backports, error) {
	wanted, advisories, err := c.withAdvisories(branch, request)
	if err != nil {
		return nil, err
	}
	b := &Backports{
		Version: 1, Branch: request.Branch, From: request.From, Selected: wanted.phrase, Wanted: len(wanted.issues) + len(advisories),
		Missing: []MissingFix{}, Unknown: []MissingFix{}, Warnings: []string{},
	}
	to, from := c.At(branch), c.At(source)
	list, err := c.unsettled(ctx, wanted.issues, to, from)
	c.Links.PrepareIssues(list)
	var fixes []Fix
	for _, issue := range list {
		fixes = append(fixes, c.FixOf(issue))
	}
	c.Prepare(fixes, to)
	for _, fix := range fixes {
		switch missing := c.missingFix(fix, to, from); {
		case len(missing.picks) > 0:
			b.Missing = append(b.Missing, missing)
		case len(fix.Changes) == 0 && wanted.isPending(fix.Issue) && !isFixedElsewhere(fix.Issue):
			b.Unknown, b.doubted = append(b.Unknown, missing), append(b.doubted, fix.Issue)
		}
	}
	for _, advisory := range advisories {
		c.backportAdvisory(b, c.FixOf(advisory), to, from)
	}
	var all []index.Pos
	for _, missing := range b.Missing {
		all = append(all, missing.picks...)
	}
	slices.SortStableFunc(b.Missing, func(x, y MissingFix) int { return c.history.Order(x.picks[0], y.picks[0]) })
	slices.SortFunc(all, c.history.Order)
	b.Command = pickCommand(c.history, slices.Compact(all))
	return b, err
}

// unsettled leaves out the issues that were done with before two branches parted, unless the
// first has lost the fix since, or the second has followed it up.
func (c *Checker) unsettled(ctx context.Context, wanted []*issues.Issue, to, from Revision) ([]*issues.Issue, error) {
	kept := map[issues.Key]bool{}
	for _, issue := range c.Links.WithoutShared(wanted, to.Has, from.Has) {
		kept[issue.Key] = true
	}
	doubted, err := c.Undone(ctx, from, to, func(key issues.Key) bool {
		return !kept[key] && slices.ContainsFunc(wanted, func(issue *issues.Issue) bool { return issue.Key == key })
	})
	for p := range index.Pos(c.history.Len()) {
		if from.Has(p) && !to.Has(p) {
			for _, name := range cite.FollowedUp(c.history.Commit(p).Message) {
				doubted = append(doubted, c.history.Named(name.String())...)
			}
		}
	}
	for _, p := range doubted {
		for _, key := range c.Links.FixedBy(p) {
			kept[key] = true
		}
	}
	return slices.DeleteFunc(slices.Clone(wanted), func(issue *issues.Issue) bool { return !kept[issue.Key] }), err
}

// Doubted lists the issues that are Unknown.
func (b *Backports) Doubted() []*issues.Issue { return b.doubted }

func (c *Checker) missingFix(fix Fix, to, from Revision) MissingFix {
	h, presence := c.history, c.presence(fix, to, from)
	picks := c.picks(fix, presence, to, from)
	missing := MissingFix{
		Issue: fix.Issue.Key, Title: fix.Issue.Title, Type: fix.Issue.Type, Priority: fix.Issue.Priority, State: presence.State,
		Commits: links.IDs(h, picks), Subjects: []string{}, Command: pickCommand(h, picks), Reason: c.Reason(fix, presence), picks: picks,
	}
	for _, p := range picks {
		missing.Subjects = append(missing.Subjects, cite.Headline(h.Commit(p).Message))
	}
	return missing
}

// picks lists, in order, the commits of one branch that give another a fix and its follow-ups.
func (c *Checker) picks(fix Fix, presence Presence, to, from Revision) (picks []index.Pos) {
	h := c.history
	var had []index.Pos
	for _, part := range presence.Parts {
		switch inSource := part.InEffect(from.Has); {
		case inSource && part.Lacking && !part.Late && presence.State != Present && hasMore(c.partOf(fix, part.Change, from), part):
			picks = append(picks, c.toPick(part.Change, from))
		case inSource && part.IsHeld():
			had = append(had, c.toPick(part.Change, from))
		}
	}
	// The branch may have a first attempt, which the source took back to make way for the second.
	for _, part := range presence.Parts {
		if revert := part.Last(from.Has, false); picks != nil && revert != index.None && !h.IsMerge(revert) && part.IsHeld() && !part.InEffect(from.Has) {
			picks = append(picks, revert)
		}
	}
	if picks == nil && had == nil {
		return nil
	}
	work := slices.Concat(had, picks)
	add := func(p index.Pos) {
		if !from.Has(p) || h.IsMerge(p) || slices.Contains(work, p) {
			return
		}
		followUp := c.FixAt(p)
		if work = append(work, p); c.Presence(followUp, from).State == Present && c.Presence(followUp, to).State != Present {
			picks = append(picks, p)
		}
	}
	for _, link := range c.Links.OfIssue(fix.Issue) {
		if link.Relation == links.Mentions && slices.ContainsFunc(c.Links.Syntax.Citations(followUpWords.FindString(h.Commit(link.Commit).Message)),
			func(cited issues.Citation) bool { return cited.Key == link.Issue }) {
			add(link.Commit)
		}
	}
	for i := 0; i < len(work); i++ {
		for _, p := range c.Links.FollowUps(work[i]) {
			add(p)
		}
	}
	slices.SortFunc(picks, h.Order)
	return slices.Compact(picks)
}

func hasMore(source, branch Part) bool {
	return source.State == Present || source.IsHeld() && !branch.IsHeld()
}

var followUpWords = regexp.MustCompile(`(?i)\b(follow[- ]?up|addendum)\b.{0,80}`)

// toPick returns the commit that gave a branch a change that it has.
func (c *Checker) toPick(change Change, r Revision) index.Pos {
	h := c.history
	isPlain := func(p index.Pos) bool { return r.Has(p) && !h.IsMerge(p) }
	if p := change.Last(func(p index.Pos) bool { return isPlain(p) && !slices.ContainsFunc(h.DroppedBy(p), r.Has) }, true); p != index.None {
		return p
	}
	return change.Last(isPlain, true)
}

func pickCommand(h *index.History, commits []index.Pos) string {
	if len(commits) == 0 {
		return ""
	}
	var command strings.Builder
	command.WriteString("git cherry-pick -x")
	for _, p := range commits {
		fmt.Fprintf(&command, " %.12s", h.ID(p))
	}
	return command.String()
}
