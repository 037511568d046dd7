package easylink

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"os"
	"path/filepath"
	"regexp"
	"runtime"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/sync/errgroup"

	"github.com/git-easylink/git-easylink/index"
	"github.com/git-easylink/git-easylink/internal/git"
	"github.com/git-easylink/git-easylink/internal/record/links"
	"github.com/git-easylink/git-easylink/internal/text/term"
	"github.com/git-easylink/git-easylink/rank"
)

// ExplainRequest asks for the issues behind a commit, a line, a range of commits or a file.
type ExplainRequest struct {
	// Subject is read as the first of these that it can be: a revision, FILE:LINE, OLD..NEW, FILE:FIRST-LAST, FILE.
	Subject string
	Limit   int  // the most guesses for one commit or line; 0 for ten. Each commit of a range or a file gets one at most.
	NoGuess bool // give only what is on record
	// MaxGuessed bounds how many commits of a range or a file are guessed at, the newest first; 0 for all.
	MaxGuessed int
	Offline    bool // fail, rather than let git download a file's versions in a partial clone
}

// Explanation has one field set, by what the subject was. Its JSON is that field's.
type Explanation struct {
	Commit *Answer
	Range  *RangeAnswer
	File   *FileAnswer
}

// MarshalJSON implements json.Marshaler.
func (e *Explanation) MarshalJSON() ([]byte, error) {
	var answer any = e.Commit
	if e.Range != nil {
		answer = e.Range
	} else if e.File != nil {
		answer = e.File
	}
	var document bytes.Buffer
	err := term.WriteJSON(&document, answer, "")
	return document.Bytes(), err
}

var fileSpan = regexp.MustCompile(`^(.+):([0-9]{1,9})[-,]([0-9]{0,9})$`)

// Explain is Why for any subject: it lists a range by issue, and gives each run of a file's lines the issue that it was written for.
func (r *Repository) Explain(ctx context.Context, request ExplainRequest) (*Explanation, error) {
	c := r.begin(ctx)
	defer c.end()
	limit, err := limitOf(request.Limit)
	if err != nil {
		return nil, err
	}
	subject, explained := request.Subject, &Explanation{}
	id, err := c.commitID(subject, request.Offline)
	if err == nil {
		explained.Commit, err = c.why(id, limit, request.NoGuess)
		return orNil(explained, err)
	}
	if fileLine.MatchString(subject) && !c.isFile(subject) || KindOf(err) != KindNotFound {
		return nil, c.orCloneError(err)
	}
	if strings.Contains(subject, "..") {
		var start, end string
		if start, end, err = c.resolveRange(subject); err == nil {
			explained.Range, err = c.whyRange(request, start, end)
			return orNil(explained, err)
		}
	}
	path, span := subject, git.Span{First: 1}
	if m := fileSpan.FindStringSubmatch(subject); m != nil && !c.isFile(subject) {
		path = m[1]
		span.First, _ = strconv.Atoi(m[2])
		if span.Last, _ = strconv.Atoi(m[3]); span.First < 1 || m[3] != "" && span.Last < span.First {
			return nil, KindNotFound.errorf("%q names no lines; count from 1 and give the first one first, as in FILE:600-620", subject)
		}
	}
	if c.isFile(path) {
		explained.File, err = c.whyFile(request, path, span)
		return orNil(explained, err)
	}
	if isRange := strings.Contains(strings.ReplaceAll(filepath.ToSlash(path), "../", ""), ".."); !isRange {
		err = KindNotFound.errorf("%q names no commit and no file here; check the spelling, name a file and not a folder, or run git fetch", path)
	}
	return nil, cmp.Or(ctx.Err(), c.orCloneError(err))
}

func orNil[T any](result *T, err error) (*T, error) {
	if err != nil {
		return nil, err
	}
	return result, nil
}

// isFile reports a file of the work tree, or of HEAD where there is none.
func (c *call) isFile(path string) bool {
	if c.repo.WorkTree == "" {
		entry, _ := c.repo.HeadEntry(c.ctx, path)
		return entry.Regular
	}
	if !filepath.IsAbs(path) {
		path = filepath.Join(c.repo.Dir, path)
	}
	info, err := os.Lstat(path)
	return err == nil && !info.IsDir()
}

// origin is the issues that one commit of many was for.
type origin struct {
	recorded []Match
	guess    *Match // only one that is worth showing
	verdict  rank.Verdict
}

// recordedOrigins looks commits up.
func (c *call) recordedOrigins(linkSet *links.Set, commits []index.Pos, found map[index.Pos]*origin) error {
	linkSet.Prepare(withTwins(linkSet.History, commits))
	for _, p := range commits {
		a := newAnswer(rank.Fused, rank.Result{Verdict: rank.None})
		if err := errors.Join(a.recordIssues(linkSet, p), c.ctx.Err()); err != nil {
			return err
		}
		found[p] = &origin{recorded: a.Recorded, verdict: a.Verdict}
	}
	return linkSet.Err()
}

func withTwins(h *index.History, commits []index.Pos) (all []index.Pos) {
	for _, p := range commits {
		all = append(all, h.Twins(p)...)
	}
	return all
}

// unrecorded keeps the commits that have no issue on record, the newest first.
func unrecorded(commits []index.Pos, found map[index.Pos]*origin) []index.Pos {
	open := slices.DeleteFunc(slices.Clone(commits), func(p index.Pos) bool { return found[p] != nil && found[p].verdict == VerdictRecorded })
	slices.SortFunc(open, func(a, b index.Pos) int { return cmp.Compare(b, a) })
	return open
}

// completeOrigins looks up the commits that found has no issue for, and guesses at those that have none on record.
// It counts the commits that it left unguessed.
func (c *call) completeOrigins(request ExplainRequest, linkSet *links.Set, commits []index.Pos, found map[index.Pos]*origin) (unguessed int, err error) {
	if err := c.recordedOrigins(linkSet, unrecorded(commits, found), found); err != nil {
		return 0, err
	}
	open := unrecorded(commits, found)
	guessed := open[:min(len(open), cmp.Or(max(request.MaxGuessed, 0), len(open)))]
	if len(open) == 0 || request.NoGuess || !c.hasIssues(linkSet, open...) {
		return len(open), nil
	}
	ranker, err := c.ranker(rank.Fused, Servers{})
	if err != nil {
		return 0, err
	}
	progress := term.NewProgress(c.events(), "Guessing the issues", len(guessed))
	defer progress.Done()
	group, ctx := errgroup.WithContext(c.ctx)
	group.SetLimit(runtime.GOMAXPROCS(0))
	for _, p := range guessed {
		group.Go(func() error {
			if ctx.Err() != nil {
				return ctx.Err()
			}
			result, err := ranker.Why(ctx, rank.WhyQuery{Commit: p, Limit: 1, Links: linkSet})
			if progress.Add(1); err == nil && result.Verdict != rank.None && len(result.Candidates) > 0 {
				a := newAnswer(rank.Fused, result)
				a.guess(issueMatch(result.Candidates[0].Issue), result.Candidates[0])
				found[p].guess, found[p].verdict = &a.Candidates[0], result.Verdict
			}
			return err
		})
	}
	err = group.Wait()
	return len(open) - len(guessed), cmp.Or(err, linkSet.Err())
}
