package easylink

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/git-easylink/git-easylink/index"
)

// Scope narrows the commits that may be guessed. Its values are spelled as in git log, and the zero value allows all.
type Scope struct {
	Range        string   // such as v1.0..main
	Since, Until string   // of the commit date, such as 2024-03-01 or "2 weeks ago"; a bare day counts whole
	Paths        []string // pathspecs, relative to the folder that was opened
}

// among returns the test of a scope, or nil if it allows all.
func (c *call) among(scope Scope) (func(index.Pos) bool, error) {
	if scope.Range == "" && scope.Since == "" && scope.Until == "" && len(scope.Paths) == 0 {
		return nil, nil
	}
	history, err := c.history()
	if err != nil {
		return nil, err
	}
	start, end, err := c.between(history, scope.Since, scope.Until)
	if err != nil {
		return nil, err
	}
	inRange, err := c.inRange(history, scope.Range)
	if err != nil {
		return nil, err
	}
	changesPaths, err := c.changing(history, scope.Paths)
	if err != nil {
		return nil, err
	}
	among := func(p index.Pos) bool { return p >= start && p < end && inRange(p) && changesPaths(p) }
	if !anyCommit(history, among) {
		c.notify("No commit is %s, so there is none to guess.", scope.describe())
	}
	return among, nil
}

func (s Scope) describe() string {
	var parts []string
	for _, part := range [][2]string{{"in", s.Range}, {"since", s.Since}, {"until", s.Until}, {"under", strings.Join(s.Paths, " ")}} {
		if part[1] != "" {
			parts = append(parts, fmt.Sprintf("%s %q", part[0], part[1]))
		}
	}
	return strings.Join(parts, " and ")
}

func everyCommit(index.Pos) bool { return true }

func anyCommit(history *index.History, test func(index.Pos) bool) bool {
	for p := range index.Pos(history.Len()) {
		if test(p) {
			return true
		}
	}
	return false
}

// between returns the first commit within two dates, and the first after them.
func (c *call) between(history *index.History, since, until string) (start, end index.Pos, err error) {
	var first, last time.Time
	if since != "" {
		if first, _, err = c.repo.Date(c.ctx, since); err != nil {
			return 0, 0, KindUsage.mark(err)
		}
		start = history.Since(first.Unix())
	}
	if until == "" {
		return start, index.Pos(history.Len()), nil
	}
	if _, last, err = c.repo.Date(c.ctx, until); err != nil {
		return 0, 0, KindUsage.mark(err)
	}
	if last.Before(first) {
		return 0, 0, KindUsage.errorf("the search would start at %s and end before that, at %s; swap the dates",
			first.Format(time.DateTime), last.Format(time.DateTime))
	}
	return start, history.Since(last.Unix() + 1), nil
}

func (c *call) inRange(history *index.History, revisions string) (func(index.Pos) bool, error) {
	if revisions == "" {
		return everyCommit, nil
	}
	included, excluded, err := c.repo.Range(c.ctx, revisions)
	if err != nil {
		return nil, KindNotFound.mark(err)
	}
	var tips []index.Pos
	for _, id := range slices.Concat(included, excluded) {
		if tips = append(tips, history.Lookup(id)); tips[len(tips)-1] == index.None {
			return nil, KindNotFound.errorf("%q names commit %.10s, which is on no branch or tag and so is not indexed; put a branch on it", revisions, id)
		}
	}
	in, out := history.Ancestry(tips[:len(included)]...), history.Ancestry(tips[len(included):]...)
	return func(p index.Pos) bool { return in.Has(p) && !out.Has(p) }, nil
}

func (c *call) changing(history *index.History, paths []string) (func(index.Pos) bool, error) {
	if len(paths) == 0 {
		return everyCommit, nil
	}
	pathspec, err := c.repo.Pathspec(paths)
	if err != nil {
		return nil, KindUsage.mark(err)
	}
	commits, err := history.Changing(c.ctx, pathspec.Matches)
	if err == nil && !anyCommit(history, commits.Has) {
		err = KindNotFound.errorf("no commit changed %q; a path starts from the current folder, and '*NAME' finds a file in any folder below it",
			strings.Join(paths, " "))
	}
	return commits.Has, err
}
