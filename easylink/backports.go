package easylink

import (
	"cmp"
	"context"
	"fmt"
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
	Warnings []string     `json:"warnings"`
}

// MissingFix is a fix that a branch lacks, wholly or in part.
type MissingFix struct {
	Issue    issues.Key `json:"issue"`
	Title    string     `json:"title"`
	Type     string     `json:"type,omitempty"`
	Priority string     `json:"priority,omitempty"`
	State    FixState   `json:"state"`
	Commits  []string   `json:"commits"`  // whole ids, in the order to pick them
	Subjects []string   `json:"subjects"` // one for each commit
	Command  string     `json:"command,omitempty"`
}

// Backports lists the fixes that a branch should have and lacks, with the commits to pick. It changes no branch.
func (r *Repository) Backports(ctx context.Context, request BackportsRequest) (_ *Backports, err error) {
	c := r.begin(ctx)
	defer c.end(&err)
	if request.Branch == "" {
		return nil, KindUsage.errorf("name the branch to backport to")
	}
	branch, err := c.revision(request.Branch)
	if err != nil {
		return nil, err
	}
	result := &Backports{Version: 1, Branch: request.Branch, Missing: []MissingFix{}, Unknown: []MissingFix{}, Warnings: []string{}}
	var source index.Pos
	if result.From, source, err = c.backportSource(request.From); err != nil {
		return nil, err
	}
	if request.From == "" && strings.TrimPrefix(result.From, "origin/") == strings.TrimPrefix(request.Branch, "origin/") {
		return nil, KindUsage.errorf("%s is the default branch; name the branch to backport to, or give --from", request.Branch)
	}
	wanted, err := c.wantedIn(branch, request)
	if err != nil {
		return nil, err
	}
	result.Selected, result.Wanted, result.Warnings = wanted.phrase, len(wanted.issues), append(result.Warnings, wanted.warnings...)
	linkSet, err := c.linkSet()
	if err != nil {
		return nil, err
	}
	missing := linkSet.MissingFrom(branch, source, wanted.issues)
	// The tracker may know a pull request that no message names.
	if doubted := unreleasedUnknowns(missing, wanted); len(doubted) > 0 {
		if err := c.fetchLinks(doubted); err != nil {
			return nil, err
		}
		if slices.ContainsFunc(doubted, func(issue *issues.Issue) bool { return len(issue.Links) > 0 }) {
			if linkSet, err = c.linkSet(); err != nil {
				return nil, err
			}
			missing = linkSet.MissingFrom(branch, source, wanted.issues)
		}
	}
	for _, issue := range unreleasedUnknowns(missing, wanted) {
		if _, commits := c.fixInSibling(issue); commits == nil {
			result.Unknown = append(result.Unknown, missingFix(linkSet.History, links.Missing{Issue: issue, State: links.Unknown}))
		}
	}
	result.list(linkSet.History, missing)
	return orNil(result, cmp.Or(ctx.Err(), linkSet.Err()))
}

func (c *call) backportSource(from string) (name string, tip index.Pos, err error) {
	if from != "" {
		tip, err = c.revision(from)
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

// unreleasedUnknowns keeps the issues with no fix on record that may still be meant for the branch.
func unreleasedUnknowns(missing []links.Missing, wanted wantedIssues) (list []*issues.Issue) {
	for _, m := range missing {
		if m.State == links.Unknown && wanted.isPending(m.Issue) {
			list = append(list, m.Issue)
		}
	}
	return list
}

func (b *Backports) list(h *index.History, missing []links.Missing) {
	missing = slices.DeleteFunc(missing, func(m links.Missing) bool { return len(m.Commits) == 0 })
	slices.SortStableFunc(missing, func(x, y links.Missing) int { return h.Order(x.Commits[0], y.Commits[0]) })
	var all []index.Pos
	for _, m := range missing {
		b.Missing, all = append(b.Missing, missingFix(h, m)), append(all, m.Commits...)
	}
	slices.SortFunc(all, h.Order)
	b.Command = pickCommand(h, slices.Compact(all))
}

func missingFix(h *index.History, m links.Missing) MissingFix {
	fix := MissingFix{
		Issue: m.Issue.Key, Title: m.Issue.Title, Type: m.Issue.Type, Priority: m.Issue.Priority, State: FixState(m.State),
		Commits: idsOf(h, m.Commits), Subjects: []string{}, Command: pickCommand(h, m.Commits),
	}
	for _, p := range m.Commits {
		fix.Subjects = append(fix.Subjects, cite.Headline(h.Commit(p).Message))
	}
	return fix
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
