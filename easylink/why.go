package easylink

import (
	"bytes"
	"cmp"
	"context"
	"os"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"

	"github.com/git-easylink/git-easylink/internal/git"
	"github.com/git-easylink/git-easylink/internal/text/term"
	"github.com/git-easylink/git-easylink/issues"
	"github.com/git-easylink/git-easylink/rank"
)

// WhyRequest asks for the issues behind a commit, a line, a range of commits or a file.
type WhyRequest struct {
	// Subject is read as the first of these that it can be: a revision, FILE:LINE, OLD..NEW, FILE:FIRST-LAST, FILE.
	Subject string
	At      string // a revision or a version whose files the subject is in; empty for the work tree
	Limit   int    // the most guesses for one commit or line; 0 for ten. Each commit of a range or a file gets one at most.
	NoGuess bool   // give only what is on record
	// MaxGuessed bounds how many commits of a range or a file are guessed at, the newest first; 0 for all.
	MaxGuessed int
	Offline    bool // fail, rather than let git download a file's versions in a partial clone

	Judging // for one commit or line
}

// Explanation has one field set, by what the subject was. Its JSON is that field's.
type Explanation struct {
	*Answer // for a commit or a line
	Range   *RangeAnswer
	File    *FileAnswer
}

// MarshalJSON implements json.Marshaler.
func (e *Explanation) MarshalJSON() ([]byte, error) {
	var answer any = e.Answer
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

// Why gives a commit's recorded links, and guesses among the stored issues. It lists a range by issue,
// and gives each run of a file's lines the issue that it was written for.
func (r *Repository) Why(ctx context.Context, request WhyRequest) (_ *Explanation, err error) {
	c := r.begin(ctx)
	defer c.end(&err)
	limit, err := limitOf(request.Limit)
	if err != nil {
		return nil, err
	}
	model, err := c.askedModel(request.Judging, rank.Fused)
	if err != nil {
		return nil, err
	} else if model != nil && request.NoGuess {
		return nil, errNothingToJudge
	}
	subject, explained := request.Subject, &Explanation{}
	files, err := c.filesAt(request)
	if err != nil {
		return nil, err
	}
	id, err := c.commitID(subject, files)
	if err == nil {
		explained.Answer, err = c.whyCommit(id, limit, request.NoGuess, model)
		return orNil(explained, err)
	}
	if fileLine.MatchString(subject) && !c.isFile(files, subject) || KindOf(err) != KindNotFound {
		return nil, c.orCloneError(err)
	}
	if model != nil {
		return nil, c.orCloneError(KindNotFound.errorf("%q names no commit and no line, as --llm needs; for a range, use audit --llm", subject))
	}
	if strings.Contains(subject, "..") && request.At == "" {
		var start, end string
		if start, end, err = c.resolveRange(subject); err == nil {
			explained.Range, err = c.whyRange(request, start, end)
			return orNil(explained, err)
		}
	}
	path, span := subject, git.Span{First: 1}
	if m := fileSpan.FindStringSubmatch(subject); m != nil && !c.isFile(files, subject) {
		path = m[1]
		span.First, _ = strconv.Atoi(m[2])
		if span.Last, _ = strconv.Atoi(m[3]); span.First < 1 || m[3] != "" && span.Last < span.First {
			return nil, KindNotFound.errorf("%q names no lines; count from 1 and give the first one first, as in FILE:600-620", subject)
		}
	}
	if c.isFile(files, path) {
		explained.File, err = c.whyFile(request, files, path, span)
		return orNil(explained, err)
	}
	if key, _ := (issues.Syntax{}).Parse(subject); key.IsAdvisory() && !strings.Contains(subject, "..") {
		explained.Answer, err = c.whyAdvisory(subject, limit)
		return orNil(explained, err)
	}
	if request.At != "" {
		return nil, KindNotFound.errorf("%s has no file %s; with --at, give the path that the file had there", request.At, path)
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

// fileSource says where the files of a subject are read.
type fileSource struct {
	commit  string // empty for the work tree, or HEAD where there is none
	offline bool
}

func (c *call) filesAt(request WhyRequest) (fileSource, error) {
	files := fileSource{offline: request.Offline}
	if request.At == "" {
		return files, nil
	}
	p, err := c.revision(request.At)
	if err == nil {
		files.commit = c.openHistory.ID(p)
	}
	return files, err
}

func (c *call) isFile(files fileSource, path string) bool {
	if files.commit != "" {
		return c.repo.HasFile(c.ctx, files.commit, path)
	}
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
