package easylink

import (
	"context"
	"errors"
	"regexp"
	"strconv"

	"github.com/git-easylink/git-easylink/index"
	"github.com/git-easylink/git-easylink/internal/record/links"
	"github.com/git-easylink/git-easylink/issues"
	"github.com/git-easylink/git-easylink/rank"
)

// WhyRequest asks for the issue that a commit was for.
type WhyRequest struct {
	Commit string // a revision, or FILE:LINE for the commit that last changed that line
	Limit  int    // the most guesses to give; 0 for ten
}

// Why returns a commit's recorded links, and guesses among the stored issues.
func (r *Repository) Why(ctx context.Context, request WhyRequest) (*Answer, error) {
	c := r.begin(ctx)
	defer c.end()
	limit, err := limitOf(request.Limit)
	if err != nil {
		return nil, err
	}
	linkSet, err := c.linkSet()
	if err != nil {
		return nil, err
	}
	commit, err := c.askedCommit(linkSet.History, request.Commit)
	if err != nil {
		return nil, err
	}
	ranker, err := c.ranker(rank.Fused, Servers{})
	if err != nil {
		return nil, err
	}
	result, err := ranker.Why(c.ctx, rank.WhyQuery{Commit: commit, Limit: limit, Links: linkSet})
	if err != nil {
		return nil, err
	}
	found, err := answerForCommit(linkSet, commit, result)
	if err != nil {
		return nil, err
	}
	if linkSet.Store.Info().Count() == 0 {
		c.notify("No issues are stored to guess among; run 'git easylink sync' or 'git easylink import FILE'.")
	}
	return found, nil
}

var fileLine = regexp.MustCompile(`^(.+?):([0-9]{1,9})(:[0-9]+)?:?$`)

// askedCommit finds a revision, or the commit that last changed FILE:LINE.
func (c *call) askedCommit(history *index.History, name string) (index.Pos, error) {
	id, err := c.repo.Resolve(c.ctx, name)
	if m := fileLine.FindStringSubmatch(name); err != nil && m != nil {
		line, _ := strconv.Atoi(m[2])
		id, err = c.repo.Blame(c.ctx, m[1], line)
	}
	if err != nil {
		return index.None, KindNotFound.mark(err)
	}
	commit := history.Lookup(id)
	if commit == index.None {
		err = KindNotFound.errorf("commit %.10s is on no branch or tag; name the commit that replaced it, or put a branch on it", id)
	}
	return commit, err
}

func answerForCommit(linkSet *links.Set, commit index.Pos, result rank.Result) (*Answer, error) {
	a := newAnswer(rank.Fused, result)
	a.CommitInfo = commitInfo(linkSet.History, commit)
	of := func(issue *issues.Issue) Match {
		return Match{Issue: issue.Key, Title: issue.Title, State: issue.State()}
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
