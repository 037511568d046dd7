package easylink

import (
	"cmp"
	"context"
	"errors"
	"iter"
	"math"
	"runtime"
	"slices"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/git-easylink/git-easylink/index"
	"github.com/git-easylink/git-easylink/internal/record/links"
	"github.com/git-easylink/git-easylink/internal/text/cite"
	"github.com/git-easylink/git-easylink/issues"
	"github.com/git-easylink/git-easylink/rank"
)

// ExportRequest says which links to export.
type ExportRequest struct {
	Range   string // revisions as git log takes them, such as v1..v2; empty for every branch and tag
	Guesses bool   // after the record, guesses at the fixed issues that have no fix on it
}

// FromGuess is the Source of an exported link that is not on record.
const FromGuess = "a guess"

// ExportedLink is one tie between an issue and a commit. Its JSON is a released format: only add to it.
type ExportedLink struct {
	Issue      issues.Key `json:"issue"`
	Commit     string     `json:"commit"`
	Relation   Relation   `json:"relation"`
	Source     string     `json:"source"`
	Confidence *float64   `json:"confidence,omitempty"` // of a guess
	Automatic  bool       `json:"automatic,omitempty"`  // on record, but no person has seen it
	Title      string     `json:"title"`                // empty if the issue is not stored
	Subject    string     `json:"subject"`
	Author     string     `json:"author"`
	Date       time.Time  `json:"date"`
}

// Export yields every link on record, oldest commit first, as it comes to them. An error ends the sequence.
func (r *Repository) Export(ctx context.Context, request ExportRequest) iter.Seq2[ExportedLink, error] {
	return func(yield func(ExportedLink, error) bool) {
		c := r.begin(ctx)
		err := (&exporter{call: c, yield: yield}).run(request)
		if c.end(&err); err != nil && !errors.Is(err, errEnough) {
			yield(ExportedLink{}, err)
		}
	}
}

var errEnough = errors.New("the caller wants no more")

type exporter struct {
	*call
	yield   func(ExportedLink, error) bool
	linkSet *links.Set
	inRange func(index.Pos) bool
}

func (e *exporter) run(request ExportRequest) (err error) {
	if e.linkSet, err = e.call.linkSet(); err != nil {
		return err
	}
	h := e.linkSet.History
	if e.inRange, err = e.call.inRange(h, request.Range); err != nil {
		return err
	}
	if syntax := e.linkSet.Syntax; len(syntax.Projects) == 0 && !syntax.Numbers {
		e.notify("No project is known, so no message can cite one; run 'git easylink init', or 'git easylink import FILE'.")
	}
	var commits []index.Pos
	for p := range index.Pos(h.Len()) {
		if e.inRange(p) {
			commits = append(commits, p)
		}
	}
	const batchSize = 500
	for batch := range slices.Chunk(commits, batchSize) {
		if err := e.recorded(batch); err != nil {
			return err
		}
	}
	for _, lost := range lostLinks(e.linkSet, e.linkSet.Lost()) {
		e.notify("%s", lost.Advice)
	}
	if !request.Guesses || len(commits) == 0 {
		return nil
	}
	return e.guesses(time.Unix(h.Time(commits[0]), 0))
}

func (e *exporter) recorded(commits []index.Pos) error {
	// A set of its own, so that what was worked out for one batch does not pile up.
	linkSet := e.linkSet.WithPatches(e.ctx, e.repo)
	linkSet.Prepare(commits)
	for _, p := range commits {
		linked := linkSet.OfCommit(p)
		if err := cmp.Or(e.ctx.Err(), linkSet.Err()); err != nil {
			return err
		}
		for _, link := range linked {
			exported := ExportedLink{Issue: link.Issue, Relation: link.Relation, Source: link.Source, Automatic: link.Automatic}
			if issue, err := linkSet.Store.Get(link.Issue); err == nil {
				exported.Title = issue.Title
			} else if !errors.Is(err, issues.ErrNotFound) {
				return err
			}
			if err := e.send(exported, p); err != nil {
				return err
			}
		}
	}
	return nil
}

func (e *exporter) send(link ExportedLink, p index.Pos) error {
	h := e.linkSet.History
	link.Commit, link.Subject, link.Author, link.Date = h.ID(p), cite.Subject(h.Commit(p).Message), h.Commit(p).Author, time.Unix(h.Time(p), 0).UTC()
	if !e.yield(link, nil) {
		return errEnough
	}
	return nil
}

// What is exported of the guesses at an issue.
const (
	mostGuesses     = 3
	leastConfidence = 0.05
)

// guesses ranks the commits for each issue that has no fix on record, and was not resolved long before the first commit.
func (e *exporter) guesses(first time.Time) error {
	var unlinked []issues.Key
	for issue, err := range e.linkSet.Store.All() {
		if err != nil {
			return err
		}
		outcome, isRecent := issue.Outcome(), issue.Resolved.IsZero() || issue.Resolved.After(first.AddDate(0, -1, 0))
		if outcome != issues.Open && outcome != issues.Declined && isRecent && len(e.linkSet.FixesOf(issue)) == 0 {
			unlinked = append(unlinked, issue.Key)
		}
	}
	if len(unlinked) == 0 {
		return nil
	}
	ranker, err := e.ranker(rank.Fused, Servers{})
	if err != nil {
		return err
	}
	for batch := range slices.Chunk(unlinked, 4*runtime.GOMAXPROCS(0)) {
		results := make([]rank.Result, len(batch))
		group, running := errgroup.WithContext(e.ctx)
		group.SetLimit(runtime.GOMAXPROCS(0))
		for i, key := range batch {
			group.Go(func() error {
				issue, err := e.linkSet.Store.Get(key)
				if err == nil && len(e.linkSet.Timelines(e.linkSet.OfIssue(issue))) == 0 {
					results[i], err = ranker.Find(running, rank.Query{Issue: issue, Method: rank.Fused, Limit: mostGuesses, Links: e.linkSet})
				}
				return err
			})
		}
		if err := cmp.Or(group.Wait(), e.sendGuesses(results)); err != nil {
			return err
		}
	}
	return nil
}

func (e *exporter) sendGuesses(results []rank.Result) error {
	for _, result := range results {
		for _, guess := range result.Candidates {
			twins := e.linkSet.History.Twins(guess.Commit)
			if at := slices.IndexFunc(twins, e.inRange); at >= 0 && guess.Confidence >= leastConfidence {
				link := ExportedLink{Issue: guess.Issue.Key, Title: guess.Issue.Title, Relation: Fixes, Source: FromGuess}
				link.Confidence = new(math.Floor(guess.Confidence*1e4) / 1e4)
				if err := e.send(link, twins[at]); err != nil {
					return err
				}
			}
		}
	}
	return nil
}
