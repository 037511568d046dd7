package cli

import (
	"errors"
	"fmt"
	"regexp"
	"strconv"

	"github.com/urfave/cli/v2"

	"github.com/git-easylink/git-easylink/index"
	"github.com/git-easylink/git-easylink/internal/record/links"
	"github.com/git-easylink/git-easylink/issues"
	"github.com/git-easylink/git-easylink/rank"
)

func whyCommand() *cli.Command {
	return &cli.Command{
		Name:      "why",
		Usage:     "find the issue that a commit was for",
		ArgsUsage: "COMMIT | FILE:LINE",
		Description: `Shows the links that are on record, and then guesses among the stored issues.
FILE:LINE stands for the commit that last changed that line.

Examples:
   git easylink why HEAD~3
   git easylink why src/session.go:42`,
		Flags:  answerFlags(),
		Action: inRepository(why),
	}
}

func why(w *workspace) error {
	if w.flags.NArg() != 1 {
		return misuse(w.flags, "name one commit, or FILE:LINE")
	}
	limit, err := w.limit()
	if err != nil {
		return err
	}
	linkSet, err := w.linkSet()
	if err != nil {
		return err
	}
	commit, err := w.askedCommit(linkSet.History, w.flags.Args().First())
	if err != nil {
		return err
	}
	ranker, err := w.ranker(rank.Fused)
	if err != nil {
		return err
	}
	result, err := ranker.Why(w.ctx, rank.WhyQuery{Commit: commit, Limit: limit, Links: linkSet})
	if err != nil {
		return err
	}
	found, err := answerForCommit(linkSet, commit, result)
	if err != nil {
		return err
	}
	if linkSet.Store.Info().Count() == 0 {
		w.note("No issues are stored to guess among; run 'git easylink sync' or 'git easylink import FILE'.")
	}
	return w.printAnswer(found)
}

var fileLine = regexp.MustCompile(`^(.+?):([0-9]{1,9})(:[0-9]+)?:?$`)

// askedCommit finds a revision, or the commit that last changed FILE:LINE.
func (w *workspace) askedCommit(history *index.History, name string) (index.Pos, error) {
	id, err := w.repo.Resolve(w.ctx, name)
	if m := fileLine.FindStringSubmatch(name); err != nil && m != nil {
		line, _ := strconv.Atoi(m[2])
		id, err = w.repo.Blame(w.ctx, m[1], line)
	}
	if err != nil {
		return index.None, err
	}
	commit := history.Lookup(id)
	if commit == index.None {
		err = fmt.Errorf("commit %.10s is on no branch or tag; name the commit that replaced it, or put a branch on it", id)
	}
	return commit, err
}

func answerForCommit(linkSet *links.Set, commit index.Pos, result rank.Result) (*answer, error) {
	a := newAnswer(rank.Fused, result)
	a.commitFacts = factsOf(linkSet.History, commit)
	of := func(issue *issues.Issue) entry {
		return entry{Issue: issue.Key, Title: issue.Title, State: issue.State()}
	}
	for _, link := range linkSet.Around(commit) {
		issue, err := linkSet.Store.Get(link.Issue)
		if errors.Is(err, issues.ErrNotFound) {
			issue = &issues.Issue{Key: link.Issue, Status: "not stored"}
		} else if err != nil {
			return nil, err
		}
		a.record(of(issue), link)
	}
	for _, candidate := range result.Candidates {
		a.guess(of(candidate.Issue), candidate)
	}
	return a, linkSet.Err()
}
