package release

import (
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

	doubted []*issues.Issue
}

// MissingFix is a fix that a branch lacks, wholly or in part.
type MissingFix struct {
	Issue    issues.Key  `json:"issue"`
	Title    string      `json:"title"`
	Type     string      `json:"type,omitempty"`
	Priority string      `json:"priority,omitempty"`
	State    links.State `json:"state"`
	Commits  []string    `json:"commits"`  // whole ids, in the order to pick them
	Subjects []string    `json:"subjects"` // one for each commit
	Command  string      `json:"command,omitempty"`
}

// Backports lists what a branch lacks of the wanted fixes that a source has. An issue that was fixed elsewhere is not unknown.
func (c *Checker) Backports(request BackportsRequest, branch, source index.Pos, isFixedElsewhere func(*issues.Issue) bool) (*Backports, error) {
	wanted, err := c.wantedIn(branch, request)
	if err != nil {
		return nil, err
	}
	b := &Backports{
		Version: 1, Branch: request.Branch, From: request.From, Selected: wanted.phrase, Wanted: len(wanted.issues),
		Missing: []MissingFix{}, Unknown: []MissingFix{}, Warnings: append([]string{}, wanted.warnings...),
	}
	missing := c.Links.MissingFrom(branch, source, wanted.issues)
	for _, m := range missing {
		if m.State == links.Unknown && wanted.isPending(m.Issue) && !isFixedElsewhere(m.Issue) {
			b.Unknown, b.doubted = append(b.Unknown, missingFix(c.history, m)), append(b.doubted, m.Issue)
		}
	}
	b.list(c.history, missing)
	return b, nil
}

// Doubted lists the issues that are Unknown.
func (b *Backports) Doubted() []*issues.Issue { return b.doubted }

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
		Issue: m.Issue.Key, Title: m.Issue.Title, Type: m.Issue.Type, Priority: m.Issue.Priority, State: m.State,
		Commits: links.IDs(h, m.Commits), Subjects: []string{}, Command: pickCommand(h, m.Commits),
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
