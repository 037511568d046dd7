package easylink

import (
	"context"
	"fmt"
	"slices"
	"time"

	"github.com/git-easylink/git-easylink/internal/release/audit"
	"github.com/git-easylink/git-easylink/internal/release/notes"
	"github.com/git-easylink/git-easylink/issues"
)

// NotesRequest names a release as an AuditRequest does.
type NotesRequest struct {
	Range      string
	Version    string
	Paths      []string
	Components []string
}

// Notes are what a release holds, for its users.
type Notes struct {
	Version      int                     `json:"version"`
	Range        string                  `json:"range"`
	Name         string                  `json:"name"` // the tracker's version, or else the range's end
	Date         time.Time               `json:"date"` // of the range's last commit
	Sections     []NotesSection          `json:"sections"`
	Contributors []string                `json:"contributors"`
	Commits      map[string]*AuditCommit `json:"commits"`  // by id, each that the sections name
	Assumed      []string                `json:"assumed"`  // what the request left unsaid, a sentence each
	Warnings     []string                `json:"warnings"` // why the notes may be incomplete
}

// NotesSection is a heading of the notes, and what stands under it.
type NotesSection struct {
	Title string `json:"title"`
	// Kind is "changes" for what is new, "follow-ups" for additions to fixes that had shipped
	// before, and "earlier" for fixes that the release before had already.
	Kind   string       `json:"kind"`
	Issues []NotesEntry `json:"issues"`
}

// NotesEntry is an issue that shipped or, if Issue is empty, a commit or a pull request that has none.
type NotesEntry struct {
	Issue   issues.Key   `json:"issue"`
	Title   string       `json:"title"`
	URL     string       `json:"url"`
	Type    string       `json:"type"`
	Pull    *PullRequest `json:"pull_request"`
	Commits []string     `json:"commits"`
}

// Notes lists what shipped in a release, by what is on record. It guesses nothing, and does not ask the tracker.
func (r *Repository) Notes(ctx context.Context, request NotesRequest) (_ *Notes, err error) {
	c := r.begin(ctx)
	defer c.end(&err)
	run := &auditRun{call: c, request: AuditRequest{Range: request.Range, Version: request.Version, Paths: request.Paths, Components: request.Components}}
	if run.settings, err = c.settings(); err != nil {
		return nil, err
	}
	rules, err := run.settings.notesRules()
	if err != nil {
		return nil, err
	}
	if run.rules, err = run.settings.ignoring(AuditRules{}); err != nil {
		return nil, err
	}
	if run.linkSet, err = c.linkSet(); err != nil {
		return nil, err
	}
	if err := run.resolveRelease(true); err != nil {
		return nil, err
	}
	if run.result, err = audit.Contents(ctx, run.linkSet, run.scope, run.rules); err != nil {
		return nil, err
	}
	return run.notes(rules), nil
}

func (s *settings) notesRules() (notes.Rules, error) {
	rules := notes.Rules{Omit: s.adding("omit")}
	for _, text := range s.adding("section") {
		heading, err := notes.ParseHeading(text)
		if err != nil {
			return rules, fmt.Errorf("%s: %w", s.source("", "section"), err)
		}
		rules.Sections = append(rules.Sections, heading)
	}
	return rules, nil
}

func (run *auditRun) notes(rules notes.Rules) *Notes {
	r, g := run.result, run.gatherer()
	sections := notes.Arrange(r, rules)
	result := &Notes{
		Version: 1, Range: r.Range, Name: r.Name, Date: r.Date(), Contributors: notes.Contributors(r.History, sections), Commits: g.commits,
		Assumed: listOf(slices.Concat(r.Assumed, run.settings.assumed())), Warnings: listOf(slices.Concat(r.Warnings, run.settings.warnings)),
	}
	result.Sections = mapList(sections, func(s notes.Section) NotesSection {
		return NotesSection{s.Title, s.Kind, mapList(s.Entries, g.entry)}
	})
	return result
}

func (g gatherer) entry(e notes.Entry) NotesEntry {
	issue := g.issue(e.Issue)
	entry := NotesEntry{Issue: issue.Key, Title: e.Title, URL: issue.URL, Pull: g.pull(e.Pull), Commits: mapList(e.Commits, g.commit)}
	if e.Issue != nil {
		entry.Type = e.Issue.Type
	}
	return entry
}
