package cli

import (
	"errors"
	"fmt"
	"slices"

	"github.com/git-easylink/git-easylink/index"
	"github.com/git-easylink/git-easylink/internal/record/decisions"
	"github.com/git-easylink/git-easylink/internal/record/links"
	"github.com/git-easylink/git-easylink/internal/text/term"
	"github.com/git-easylink/git-easylink/issues"
)

const badLinesShown = 20

// decisions reads .easylinks, and reports each bad line once.
func (w *workspace) decisions(syntax issues.Syntax) ([]decisions.Decision, error) {
	file, err := decisions.Read(w.ctx, w.repo, syntax)
	if err != nil {
		return nil, err
	}
	if problems := file.Problems(); w.badLines == nil {
		for _, problem := range problems[:min(len(problems), badLinesShown)] {
			w.badLines = append(w.badLines, fmt.Sprintf("%v. The line is kept, and has no effect.", problem))
		}
		if more := len(problems) - badLinesShown; more > 0 {
			w.badLines = append(w.badLines, fmt.Sprintf("%s has %s.", decisions.Name, term.Count(more, "more bad line")))
		}
		for _, line := range w.badLines {
			w.note("%s", line)
		}
	}
	return file.Decisions(), nil
}

// decidedIssue reads the issue that a decision is to be about. One that cannot be had is likely a slip of the finger.
func (w *workspace) decidedIssue(linkSet *links.Set, name string) (*issues.Issue, error) {
	key, err := linkSet.Syntax.Parse(name)
	if err != nil {
		return nil, err
	}
	issue, err := linkSet.Store.Get(key)
	if errors.Is(err, issues.ErrNotFound) {
		issue, err = w.issue(name)
	}
	if !errors.Is(err, issues.ErrNotFound) {
		return issue, err
	}
	unstored := &issues.Issue{Key: key}
	if w.flags.Bool("force") || linkSet.Store.Info().Count() == 0 || len(linkSet.OfIssue(unstored)) > 0 {
		return unstored, nil
	}
	return nil, fmt.Errorf("%s is not among the stored issues; check the key, sync or import it, or give --force", key)
}

// decidedCommits finds the commits that revisions stand for, each change once.
func (w *workspace) decidedCommits(linkSet *links.Set, names ...string) (commits []index.Pos, err error) {
	h := linkSet.History
	for _, name := range names {
		named, err := w.askedCommit(h, name)
		if err != nil {
			return nil, err
		}
		for _, p := range linkSet.Work(named) {
			if !slices.ContainsFunc(commits, func(other index.Pos) bool { return h.Change(other) == h.Change(p) }) {
				commits = append(commits, p)
			}
		}
	}
	return commits, nil
}

// namesIssue tells an issue from a revision, where either may stand. A tag such as
// "release-12" or an id such as "1234567" has the form of a key too.
func (w *workspace) namesIssue(syntax issues.Syntax, name string) bool {
	key, err := syntax.Parse(name)
	if err != nil {
		return false
	}
	if _, isKey := issues.ParseKey(name); !isKey || len(name) < decisions.ShortestID || name[0] > '9' && slices.Contains(syntax.Projects, key.Project()) {
		return true
	}
	_, err = w.repo.Resolve(w.ctx, name)
	return err != nil
}

// announce prints what was done to a decision, as in "Linked APP-12 3f9c2ab0de  Refresh the token".
func (w *workspace) announce(done string, d decisions.Decision) {
	style := w.style()
	subject := joinFilled([]string{style.Paint(term.Cyan, string(d.Issue)), style.Paint(term.Yellow, fmt.Sprintf("%.10s", d.Commit))}, " ")
	fmt.Fprintln(w.stdout, joinFilled([]string{done + " " + subject, term.Fit(term.Line(d.Note), style.Width)}, "  "))
}
