package easylink

import (
	"cmp"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strconv"

	"github.com/git-easylink/git-easylink/index"
	"github.com/git-easylink/git-easylink/internal/git"
	"github.com/git-easylink/git-easylink/internal/record/links"
	"github.com/git-easylink/git-easylink/internal/text/cite"
	"github.com/git-easylink/git-easylink/issues"
	"github.com/git-easylink/git-easylink/rank"
)

func (c *call) whyCommit(id string, limit int, noGuess bool, model *askedModel) (*Answer, error) {
	linkSet, err := c.linkSet()
	if err != nil {
		return nil, err
	}
	commit, err := placeOf(linkSet.History, id)
	if err != nil {
		return nil, err
	}
	result := rank.Result{Verdict: rank.None}
	if !noGuess && c.hasIssues(linkSet, commit) {
		ranker, err := c.ranker(rank.Fused, Servers{})
		if err != nil {
			return nil, err
		}
		if result, err = ranker.Why(c.ctx, rank.WhyQuery{Commit: commit, Limit: model.depth(limit), Links: linkSet}); err != nil {
			return nil, err
		}
	}
	if !noGuess {
		if result, err = c.withAdvisories(result, linkSet, commit); err != nil {
			return nil, err
		}
	}
	result, said, err := c.judgedCommit(model, linkSet.History, commit, result)
	if err != nil {
		return nil, err
	}
	a := newAnswer(rank.Fused, result)
	a.CommitInfo, a.LLM = linkSet.Describe(commit), said
	for _, candidate := range result.Candidates[:min(limit, len(result.Candidates))] {
		a.guess(issueMatch(candidate.Issue), candidate)
	}
	return orNil(a, a.recordIssues(linkSet, commit))
}

// hasIssues reports whether there is anything to guess among for some commits, and says what to do if not.
func (c *call) hasIssues(linkSet *links.Set, commits ...index.Pos) bool {
	if linkSet.Store.Info().Count() > 0 {
		return true
	}
	for range linkSet.Store.Advisories() {
		return false
	}
	c.notify("No issues are stored to guess among; run 'git easylink sync' or 'git easylink import FILE'.")
	if project := unknownProject(linkSet, commits); project != "" {
		c.notify("If %[1]s is a project of your tracker, 'git config --add easylink.project %[1]s' puts its keys on record.", project)
	}
	return false
}

// unknownProject names the project of a key in the subject of a commit that has no link. "UTF-8" has that form too, so only the user can tell.
func unknownProject(linkSet *links.Set, commits []index.Pos) string {
	for _, commit := range commits {
		subject := cite.Subject(linkSet.History.Commit(commit).Message)
		for ref := range cite.Scan(subject) {
			if ref.InCapitals(subject) && !slices.Contains(linkSet.Syntax.Projects, ref.Project) && len(linkSet.Around(commit)) == 0 {
				return ref.Project
			}
		}
	}
	return ""
}

func issueMatch(issue *issues.Issue) Match {
	return Match{Issue: issue.Key, Title: issue.Title, State: issue.State()}
}

// recordIssues adds the issues that a commit is linked to.
func (a *Answer) recordIssues(linkSet *links.Set, commit index.Pos) error {
	for _, link := range linkSet.Around(commit) {
		issue, err := linkSet.Store.Get(link.Issue)
		if errors.Is(err, issues.ErrNotFound) {
			issue = &issues.Issue{Key: link.Issue, Status: NotStored}
		} else if err != nil {
			return err
		}
		a.record(issueMatch(issue), link)
	}
	return nil
}

var fileLine = regexp.MustCompile(`^(.+?):([0-9]{1,9})(:[0-9]+)?:?$`)

// commitID resolves a revision, or FILE:LINE to the commit that last changed that line.
func (c *call) commitID(name string, files fileSource) (string, error) {
	m := fileLine.FindStringSubmatch(name)
	if files.commit == "" {
		if id, err := c.repo.Resolve(c.ctx, name); err == nil || m == nil {
			return id, KindNotFound.mark(err)
		}
	} else if m == nil {
		return "", KindNotFound.errorf("%q names no line", name)
	} else if !c.isFile(files, m[1]) {
		return "", KindNotFound.errorf("%.10s has no file %s; with --at, give the path that the file had there", files.commit, m[1])
	}
	number, _ := strconv.Atoi(m[2])
	lines, err := c.blame(git.BlameOptions{Path: m[1], Spans: []git.Span{{First: number, Last: number}}}, files)
	switch {
	case err != nil:
		return "", fmt.Errorf("%s:%d is neither a commit nor a line that git can trace: %w", m[1], number, err)
	case len(lines) == 0 || lines[0].Commit == "":
		return "", KindNotFound.errorf("%s:%d is not committed yet; name another line", m[1], number)
	}
	return lines[0].Commit, nil
}

// orCloneError returns the error of an empty or shallow clone, which is the cause that helps, or else err.
func (c *call) orCloneError(err error) error {
	_, historyErr := c.history()
	return cmp.Or(historyErr, err)
}

// askedCommit finds a revision, or the commit that last changed FILE:LINE.
func (c *call) askedCommit(history *index.History, name string) (index.Pos, error) {
	id, err := c.commitID(name, fileSource{})
	if err != nil {
		return index.None, err
	}
	return placeOf(history, id)
}

func placeOf(history *index.History, id string) (index.Pos, error) {
	commit := history.Lookup(id)
	if commit == index.None {
		return commit, KindNotFound.errorf("commit %.10s is on no branch or tag; name the commit that replaced it, or put a branch on it", id)
	}
	return commit, nil
}
