// Package evidence gathers what a reader needs to settle a guess: the issue, and of each commit the
// changed lines that bear on it. People, agents and language models all read the same.
package evidence

import (
	"context"
	"regexp"
	"runtime"
	"slices"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/git-easylink/git-easylink/index"
	"github.com/git-easylink/git-easylink/internal/git"
	"github.com/git-easylink/git-easylink/internal/text/paths"
	"github.com/git-easylink/git-easylink/issues"
	"github.com/git-easylink/git-easylink/rank"
)

// Depth is how many guesses are worth reading. The fix is seldom further down.
const Depth = 20

// Evidence is one issue and the commits that may have fixed it, or one commit and the issues that it may be for.
type Evidence struct {
	Issue   *Issue   `json:"issue,omitempty"`
	Commits []Commit `json:"commits,omitempty"`

	Commit *Commit `json:"commit,omitempty"`
	Issues []Issue `json:"issues,omitempty"`

	sought *sought
}

// Guess is what the ranker says of a candidate.
type Guess struct {
	Confidence float64  `json:"confidence,omitempty"`
	Reasons    []string `json:"reasons,omitempty"`
}

// Issue is an issue with the end of its discussion. Free text has only a Body.
type Issue struct {
	Key      issues.Key       `json:"key,omitempty"`
	Title    string           `json:"title,omitempty"`
	Body     string           `json:"body,omitempty"`
	State    string           `json:"state,omitempty"`
	Created  time.Time        `json:"created,omitzero"`
	Resolved time.Time        `json:"resolved,omitzero"`
	Reporter string           `json:"reporter,omitempty"`
	Assignee string           `json:"assignee,omitempty"`
	Comments []issues.Comment `json:"comments,omitempty"` // the last few
	Guess
}

// Commit is a commit with the parts of its change that share most with the issue.
type Commit struct {
	ID        string    `json:"commit"`
	Message   string    `json:"message"`
	Author    string    `json:"author"`
	Date      time.Time `json:"date"`
	Landed    time.Time `json:"landed"`          // the date of the merge that brought it in, or else its own
	Merge     string    `json:"merge,omitempty"` // that merge's message, which may describe a pull request
	Files     []string  `json:"files,omitempty"` // those that share most with the issue
	FileCount int       `json:"file_count"`
	Windows   []Window  `json:"windows,omitempty"` // the most telling first
	Guess
}

// Window is a few lines of a diff, of which at least one was changed.
type Window struct {
	Path  string   `json:"path"`
	Line  int      `json:"line"`  // where it starts, in the file after the commit; 0 if that is gone
	Lines []string `json:"lines"` // each after "+", "-" or " ", without the indentation that all share
}

// Source is where evidence is read from.
type Source struct {
	Repo    *git.Repo
	History *index.History
	// NoDiffs leaves the changed lines unread. A clone without the files' contents has none either.
	NoDiffs bool
	// Blind leaves out the issue's key and any change log, which would give a test's answer away.
	Blind bool
}

// ForIssue gathers the evidence on an issue's candidates. It is too long to show until it is cut with Within.
func (s Source) ForIssue(ctx context.Context, issue *issues.Issue, candidates []rank.Candidate) (*Evidence, error) {
	e := &Evidence{Issue: new(s.issue(issue)), Commits: make([]Commit, len(candidates))}
	var err error
	if e.sought, err = s.soughtIn(ctx, *e.Issue); err != nil {
		return nil, err
	}
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(runtime.GOMAXPROCS(0))
	for i, c := range candidates {
		group.Go(func() (err error) {
			e.Commits[i], err = s.commit(ctx, c.Commit, e.sought)
			e.Commits[i].Guess = guessOf(c)
			return err
		})
	}
	return e, group.Wait()
}

// ForCommit is ForIssue for a commit, whose candidates are issues.
func (s Source) ForCommit(ctx context.Context, commit index.Pos, candidates []rank.Candidate) (*Evidence, error) {
	e := &Evidence{Issues: make([]Issue, len(candidates)), Commit: &Commit{}}
	for i, c := range candidates {
		e.Issues[i] = s.issue(c.Issue)
		e.Issues[i].Guess = guessOf(c)
	}
	var err error
	if e.sought, err = s.soughtIn(ctx, e.Issues...); err == nil {
		*e.Commit, err = s.commit(ctx, commit, e.sought)
	}
	return e, err
}

func guessOf(c rank.Candidate) Guess { return Guess{float64(int(c.Confidence*100)) / 100, c.Reasons} }

const (
	lastComments       = 8
	mostFiles          = 8
	largestPullRequest = 30 // commits; the message of a larger merge says little of any one
)

func (s Source) issue(from *issues.Issue) Issue {
	issue := Issue{
		Key: from.Key, Title: from.Title, Body: from.Body, State: from.State(), Created: from.Created, Resolved: from.Resolved,
		Reporter: from.Reporter, Assignee: from.Assignee, Comments: from.Comments[max(0, len(from.Comments)-lastComments):],
	}
	if from.Key == "" && from.Body == "" {
		issue.Title, issue.Body = "", from.Title
	}
	if s.Blind {
		issue.Key = ""
	}
	return issue
}

// trailer is a line that a tool adds to a message, such as git-svn-id or Signed-off-by.
var trailer = regexp.MustCompile(`(?i)\n[\w-]+-(by|id): .*`)

func (s Source) commit(ctx context.Context, p index.Pos, sought *sought) (Commit, error) {
	h, stored := s.History, s.History.Commit(p)
	c := Commit{ID: h.ID(p), Message: trailer.ReplaceAllString(stored.Message, ""), Author: stored.Author, Date: time.Unix(h.Time(p), 0).UTC(), FileCount: stored.FileCount}
	c.Landed = c.Date
	if merge := h.LandedBy(p); merge != index.None && len(h.Brought(merge, largestPullRequest)) > 0 {
		c.Landed, c.Merge = time.Unix(h.Time(merge), 0).UTC(), trailer.ReplaceAllString(h.Commit(merge).Message, "")
	}
	var files []string
	for _, file := range stored.Files {
		files = append(files, file.Path)
	}
	sought.sortPaths(files)
	c.Files = slices.Clone(files[:min(len(files), mostFiles)])
	if s.NoDiffs {
		return c, nil
	}
	hunks, err := s.hunks(ctx, c.ID, slices.DeleteFunc(files, s.passesOver))
	c.Windows = sought.bestWindows(hunks)
	return c, err
}

func (s Source) passesOver(path string) bool {
	kind := paths.KindOf(path)
	return kind == paths.Generated || s.Blind && kind == paths.Changelog
}

// hunks reads a commit's diff. Of one that is too long, it reads the most promising of the other files too.
func (s Source) hunks(ctx context.Context, id string, promising []string) (hunks []hunk, _ error) {
	const mostBytes, mostNamed = 4 << 20, 100
	diff, cut, err := s.Repo.Diff(ctx, id, nil, mostBytes)
	hunks = parseDiff(string(diff))
	if cut {
		read := map[string]bool{}
		for _, h := range hunks {
			read[h.path] = true
		}
		if unread := slices.DeleteFunc(promising, func(path string) bool { return read[path] }); len(unread) > 0 {
			diff, _, err = s.Repo.Diff(ctx, id, unread[:min(len(unread), mostNamed)], mostBytes)
			hunks = append(hunks, parseDiff(string(diff))...)
		}
	}
	if err != nil && s.Repo.Partial() && ctx.Err() == nil {
		return nil, nil
	}
	return slices.DeleteFunc(hunks, func(h hunk) bool { return s.passesOver(h.path) }), err
}
