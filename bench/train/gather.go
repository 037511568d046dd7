// Package train turns projects whose fixes are known into models for the ranker.
package train

import (
	"cmp"
	"context"
	"fmt"
	"hash/crc32"
	"io"
	"math/rand/v2"
	"runtime"
	"slices"
	"sync"

	"golang.org/x/sync/errgroup"

	"github.com/git-easylink/git-easylink/bench/corpus"
	"github.com/git-easylink/git-easylink/index"
	"github.com/git-easylink/git-easylink/internal/record/links"
	"github.com/git-easylink/git-easylink/internal/text/term"
	"github.com/git-easylink/git-easylink/rank"
	"github.com/git-easylink/git-easylink/rank/model"
)

// Options are what training needs beside its projects.
type Options struct {
	Embedder index.Embedder // for the projects whose vectors are stored; nil for none
	Seed     uint64
	Progress io.Writer // nil for silence
}

func (o Options) note(format string, args ...any) {
	if o.Progress != nil {
		fmt.Fprintf(o.Progress, format+"\n", args...)
	}
}

// project is one that questions are being asked of.
type project struct {
	*corpus.Project
	Options
	labels    []corpus.Case
	allStated func() []corpus.Case

	readers map[*index.History]*rank.Ranker
	views   map[view]*opened
}

func newProject(p *corpus.Project, labels []corpus.Case, o Options) *project {
	if !p.HasVectors(o.Embedder) {
		o.Embedder = nil
	}
	o.Embedder = p.Remembering(o.Embedder)
	return &project{p, o, labels, sync.OnceValue(p.Stated), map[*index.History]*rank.Ranker{}, map[view]*opened{}}
}

// view is how much of a project a question sees.
type view int

const (
	unresolved     view = iota // no reference to an issue, nor how any was resolved
	resolved                   // no reference to an issue
	withoutIssues              // nor any issue
	asWritten                  // all but the comments that state fixes
	withoutSeconds             // all but the second reports
)

// opened is a view's rankers, and its links if it is as written.
type opened struct {
	plain, withVectors *rank.Ranker
	links              rank.Links
}

func (p *project) open(ctx context.Context, v view) (err error) {
	if p.views[v] != nil {
		return nil
	}
	sources, o := rank.Sources{History: p.History}, &opened{}
	switch v {
	case unresolved, resolved:
		sources, err = p.Sources(ctx, v == resolved, nil)
	case asWritten, withoutSeconds:
		edit := corpus.Without(p.SecondReports())
		if v == asWritten {
			edit = corpus.With(slices.Concat(p.allStated(), p.labels))
		}
		var linkSet *links.Set
		linkSet, err = p.AsWritten(ctx, edit)
		sources, o.links = rank.Sources{History: linkSet.History, Issues: linkSet.Store}, linkSet
	}
	if p.readers[sources.History] == nil {
		// Thousands of questions are asked of one history, and then it is closed.
		p.readers[sources.History] = rank.New(rank.Sources{History: sources.History, Remembered: 1 << 16})
	}
	reader := p.readers[sources.History]
	o.plain, o.withVectors, p.views[v] = reader.With(sources.Issues, nil), reader.With(sources.Issues, p.Embedder), o
	return err
}

// question is one way to ask about a case.
type question struct {
	corpus.Case
	query                   rank.Query
	view                    view
	vectors, diffs, unfixed bool
	weight                  float64 // 0 for 1
}

// gather makes the examples of one kind, from the cases that keep accepts.
func (p *project) gather(ctx context.Context, k kind, keep func(corpus.Case) bool) ([]model.Example, error) {
	cases := slices.DeleteFunc(slices.Clone(k.cases(p)), func(c corpus.Case) bool { return !keep(c) })
	random := rand.New(rand.NewPCG(p.Seed, uint64(len(cases)+len(k.name))))
	var questions []question
	for _, c := range corpus.Sample(cases, k.most, p.Seed) {
		questions = append(questions, k.ask(p, c, random)...)
	}
	for _, q := range questions {
		if err := p.open(ctx, q.view); err != nil {
			return nil, err
		}
	}
	progress := term.NewProgress(p.Progress, "Studying "+term.Line(p.Name)+", "+k.name, len(questions))
	defer progress.Done()
	examples := make([]model.Example, len(questions))
	group, running := errgroup.WithContext(ctx)
	group.SetLimit(runtime.GOMAXPROCS(0))
	for i, q := range questions {
		group.Go(func() (err error) {
			defer progress.Add(1)
			if err = running.Err(); err == nil {
				examples[i], err = p.example(running, q)
				examples[i].Kind = k.name
			}
			return err
		})
	}
	return examples, group.Wait()
}

func (p *project) example(ctx context.Context, q question) (model.Example, error) {
	o := p.views[q.view]
	ranker := o.plain
	if q.vectors {
		ranker = o.withVectors
	}
	if o.links != nil {
		q.query.Links = p.Others(q.Case, o.links)
	}
	e, err := ranker.Example(ctx, q.query, func(commit index.Pos) bool { return p.IsFix(q.Case, commit) }, q.diffs)
	e.Issue, e.Unfixed, e.Weight = q.Issue.Key, q.unfixed || len(q.Fixes) == 0, cmp.Or(q.weight, 1)
	e.Subject = crc32.ChecksumIEEE([]byte(cmp.Or(q.Issue.Title, string(q.Issue.Key))))
	return e, err
}
