package easylink

import (
	"context"
	"fmt"

	"github.com/git-easylink/git-easylink/internal/release/audit"
	"github.com/git-easylink/git-easylink/internal/release/notes"
)

// NotesRequest names a release as an AuditRequest does.
type NotesRequest struct {
	Range      string
	Version    string
	Paths      []string
	Components []string
}

// Notes are what a release holds, for its users.
type Notes = notes.Notes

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
	if run.result, err = audit.Contents(ctx, run.auditedClone(), run.linkSet, run.scope, run.rules); err != nil {
		return nil, err
	}
	return orNil(notes.New(ctx, c.repo, run.linkSet, run.result, run.scope, rules))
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
