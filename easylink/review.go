package easylink

import (
	"cmp"
	"slices"
	"strings"

	"github.com/git-easylink/git-easylink/index"
	"github.com/git-easylink/git-easylink/internal/record/decisions"
	"github.com/git-easylink/git-easylink/internal/release/audit"
	"github.com/git-easylink/git-easylink/internal/text/term"
	"github.com/git-easylink/git-easylink/issues"
)

// Review is an audit that a person is settling. It serves one goroutine, until the function that was given it returns.
type Review struct {
	Report *AuditReport // as it was before any decision

	run   *auditRun
	ahead *audit.Ahead // nil if the Report has all the findings
	edits []edit
}

// edit is what one call of Decide did to the file.
type edit struct{ made, replaced []decisions.Decision }

func (run *auditRun) review() error {
	report := *run.result.Report
	r := &Review{Report: &report, run: run}
	if run.guessesAhead && run.result.WantsGuesses() {
		ranker, err := run.storingRanker()
		if err != nil {
			return err
		}
		r.ahead, report.Findings = run.result.GuessAhead(ranker)
	} else if len(report.Findings) == 0 {
		return nil
	}
	err, made := run.request.Review(r), 0
	if run.guessesAhead = false; r.ahead != nil {
		run.unguessed = r.ahead.Stop()
	}
	for _, e := range r.edits {
		made += len(e.made)
	}
	if made > 0 {
		run.notify("Saved %s in %s; commit it to share them.", term.Count(made, "decision"), decisions.Name)
	}
	if err != nil || made == 0 && r.ahead == nil {
		return err
	}
	return run.again()
}

// More returns the findings that have been guessed since it was last called, and how many issues are left. It does not wait.
func (r *Review) More() (found []Finding, left int, err error) {
	if r.ahead == nil {
		return nil, 0, nil
	}
	return r.ahead.Take()
}

// Issue returns a stored issue whole, or nil. It does not ask the tracker.
func (r *Review) Issue(key issues.Key) *issues.Issue {
	issue, _ := r.run.linkSet.Store.Get(key) // the audit has read the store, so the key is at fault
	return issue
}

// Commit returns the message, people and paths of one of the report's commits, or nil. The caller must not change it.
func (r *Review) Commit(id string) *index.Commit {
	h := r.run.linkSet.History
	if p := h.Lookup(id); p != index.None {
		return h.Commit(p)
	}
	return nil
}

// Patch returns one of the report's commits as git show prints it, and whether it was cut after some bytes.
func (r *Review) Patch(id string, maxBytes int) (patch string, cut bool, err error) {
	p, err := placeOf(r.run.linkSet.History, id)
	if err != nil {
		return "", false, err
	}
	text, cut, err := r.run.repo.Patch(r.run.ctx, r.run.linkSet.History.ID(p), int64(maxBytes))
	return string(text), cut, err
}

// Decide saves some decisions as one step. One without a Note gets its commit's subject or its issue's title.
func (r *Review) Decide(list ...Decision) (err error) {
	var e edit
	linkSet := r.run.linkSet
	for _, given := range list {
		d := decisions.Decision{Verb: given.Verb, Issue: given.Issue}
		if given.Commit != "" {
			p, err := placeOf(linkSet.History, given.Commit)
			if err != nil {
				return err
			}
			d = linkSet.Decide(d.Verb, d.Issue, p)
		} else if issue := r.Issue(d.Issue); issue != nil {
			d.Note = issue.Title
		}
		d.Kinds, d.Note = given.Kinds, cmp.Or(strings.TrimSpace(given.Note), d.Note)
		if read, err := decisions.Parse([]byte(d.String()), linkSet.Syntax); err != nil || len(read.Decisions()) != 1 {
			return KindUsage.errorf("%q is no decision: a waiver has an issue or a commit, and the others have both", d.Summary())
		}
		e.made = append(e.made, d)
	}
	if e.replaced, err = linkSet.Save(r.run.ctx, r.run.repo, e.made...); err == nil {
		r.edits = append(r.edits, e)
	}
	return err
}

// Undo takes back the last step that stands, if there is one, and restores what that replaced.
func (r *Review) Undo() error {
	if len(r.edits) == 0 {
		return nil
	}
	last := r.edits[len(r.edits)-1]
	err := decisions.Edit(r.run.ctx, r.run.repo, r.run.linkSet.Syntax, func(f *decisions.File) error {
		f.Remove(func(d decisions.Decision) bool {
			return slices.ContainsFunc(last.made, func(made decisions.Decision) bool {
				return made.Verb == d.Verb && made.Issue == d.Issue && made.Commit == d.Commit && slices.Equal(made.Kinds, d.Kinds)
			})
		})
		f.Add(last.replaced...)
		return nil
	})
	if err == nil {
		r.edits = r.edits[:len(r.edits)-1]
	}
	return err
}
