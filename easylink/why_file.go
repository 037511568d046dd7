package easylink

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"golang.org/x/sync/errgroup"

	"github.com/git-easylink/git-easylink/index"
	"github.com/git-easylink/git-easylink/internal/git"
	"github.com/git-easylink/git-easylink/internal/record/links"
	"github.com/git-easylink/git-easylink/internal/text/term"
	"github.com/git-easylink/git-easylink/rank"
)

// FileAnswer is blame by issue. Its JSON is a released format: only add to it.
type FileAnswer struct {
	Version   int                    `json:"version"`
	File      string                 `json:"file"`
	Runs      []Run                  `json:"runs"`
	Commits   map[string]*CommitInfo `json:"commits"`   // by id, each that a run names
	Unguessed int                    `json:"unguessed"` // commits with no issue on record that were not guessed at
}

// Run is adjacent lines that have the same issues on record, or else come from one commit.
type Run struct {
	First      int          `json:"first"`
	Last       int          `json:"last"`
	Commits    []string     `json:"commits"` // none for lines that are not committed yet
	Verdict    rank.Verdict `json:"verdict"`
	Recorded   []Match      `json:"recorded"`
	Candidates []Match      `json:"candidates"` // a guess, if one is worth showing
	Lines      []string     `json:"-"`
}

// A commit that changes more files is not searched for moves. Such sweeps take most of the time, and seldom move code.
const mostFilesOfAMove = 40

// git sees a move only in a block of some size, so the lines around a span are traced with it.
const linesAround = 20

func (c *call) whyFile(request WhyRequest, files fileSource, path string, span git.Span) (*FileAnswer, error) {
	var lines []git.Line
	var tracing errgroup.Group
	tracing.Go(func() (err error) {
		lines, err = c.blame(git.BlameOptions{Path: path, Spans: widened(span), Origin: true}, files)
		return err
	})
	stated, err := c.statedLinks()
	if err := cmp.Or(err, tracing.Wait()); err != nil {
		return nil, err
	}
	if len(lines) > 0 && lines[len(lines)-1].Number < span.First {
		return nil, KindNotFound.errorf("%s has only %s", path, term.Count(lines[len(lines)-1].Number, "line"))
	}
	h, origins := stated.History, map[index.Pos]*origin{}
	commits, err := commitsOf(h, lines)
	if err != nil {
		return nil, err
	}
	tracing.Go(func() error {
		return c.repo.FollowMoves(c.ctx, lines, func(id string) bool {
			files := h.Commit(h.Lookup(id)).FileCount
			return files > 1 && files <= mostFilesOfAMove
		})
	})
	// A commit that names its issue was written for it, so patches, which take far longer, are compared only for the others.
	if err := cmp.Or(c.recordedOrigins(stated, commits, origins), tracing.Wait()); err != nil {
		return nil, err
	}
	lines = slices.DeleteFunc(lines, func(l git.Line) bool { return l.Number < span.First || span.Last > 0 && l.Number > span.Last })
	if commits, err = commitsOf(h, lines); err != nil {
		return nil, err
	}
	a := &FileAnswer{Version: 1, File: path, Runs: []Run{}, Commits: map[string]*CommitInfo{}}
	if a.Unguessed, err = c.completeOrigins(request, c.withPatches(stated), commits, origins); err != nil {
		return nil, err
	}
	for _, p := range commits {
		a.Commits[h.ID(p)] = links.Describe(h, p)
	}
	for _, line := range lines {
		a.add(line, cmp.Or(origins[h.Lookup(line.Commit)], &origin{recorded: []Match{}, verdict: rank.None}))
	}
	return a, nil
}

// widened is what to blame for a span.
func widened(span git.Span) []git.Span {
	if span.First = max(span.First-linesAround, 1); span.Last > 0 {
		span.Last += linesAround
	}
	if span == (git.Span{First: 1}) { // git refuses even that span of an empty file
		return nil
	}
	return []git.Span{span}
}

// commitsOf lists, each once, the commits that lines come from.
func commitsOf(h *index.History, lines []git.Line) (commits []index.Pos, _ error) {
	listed := map[string]bool{"": true}
	for _, line := range lines {
		if !listed[line.Commit] {
			p, err := placeOf(h, line.Commit)
			if err != nil {
				return nil, err
			}
			commits, listed[line.Commit] = append(commits, p), true
		}
	}
	return commits, nil
}

// add puts a line in the last run, or starts another with it.
func (a *FileAnswer) add(line git.Line, from *origin) {
	if len(a.Runs) == 0 || !a.Runs[len(a.Runs)-1].takes(line, from) {
		run := Run{First: line.Number, Commits: []string{}, Verdict: from.verdict, Recorded: from.recorded, Candidates: []Match{}}
		if from.guess != nil {
			run.Candidates = append(run.Candidates, *from.guess)
		}
		a.Runs = append(a.Runs, run)
	}
	run := &a.Runs[len(a.Runs)-1]
	run.Last, run.Lines = line.Number, append(run.Lines, line.Text)
	if line.Commit != "" && !slices.Contains(run.Commits, line.Commit) {
		run.Commits = append(run.Commits, line.Commit)
	}
}

func (run *Run) takes(line git.Line, from *origin) bool {
	if run.Verdict == VerdictRecorded {
		return slices.EqualFunc(run.Recorded, from.recorded, func(a, b Match) bool {
			return a.Issue == b.Issue && a.Relation == b.Relation && a.Source == b.Source && a.Automatic == b.Automatic
		})
	}
	return line.Commit == strings.Join(run.Commits, "")
}

// blame is the one thing that may download file contents, as git blame does in a partial clone.
func (c *call) blame(options git.BlameOptions, files fileSource) ([]git.Line, error) {
	options.Commit = files.commit
	lines, err := c.repo.Blame(c.ctx, options)
	if errors.Is(err, git.ErrLacksContent) {
		if files.offline {
			return nil, KindNotReady.errorf("%s: %w; run git blame on it once, which downloads them", options.Path, err)
		}
		c.notify("This is a partial clone, so git is downloading the earlier versions of %s from its remote.", options.Path)
		options.Download = true
		if lines, err = c.repo.Blame(c.ctx, options); err != nil {
			return nil, KindNotReady.mark(fmt.Errorf("the earlier versions of %s could not be downloaded: %w", options.Path, err))
		}
	}
	return lines, KindNotFound.mark(err)
}
