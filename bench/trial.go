package bench

import (
	"cmp"
	"context"
	"fmt"

	"golang.org/x/sync/errgroup"

	"github.com/git-easylink/git-easylink/bench/corpus"
	"github.com/git-easylink/git-easylink/index"
	"github.com/git-easylink/git-easylink/internal/text/term"
	"github.com/git-easylink/git-easylink/rank"
	"github.com/git-easylink/git-easylink/rank/model"
)

// trial is an experiment on one project.
type trial struct {
	ctx context.Context
	Config
	*corpus.Project

	cases    []corpus.Case // the sample, oldest first
	resolved bool          // whether rankers see how issues were resolved
	rankers  map[rankerKey]*rank.Ranker
	exported bool

	labels corpus.LabelFile
	hidden rank.Sources // with every reference to an issue removed
}

type rankerKey struct {
	embedder index.Embedder
	model    *model.Model
}

func (t *trial) chooseCases(p protocol, labels corpus.LabelFile) (err error) {
	if t.labels = labels; p.cases != nil && !t.WithoutIssues {
		if t.cases, err = p.cases(t); err == nil && len(t.cases) == 0 {
			return corpus.ErrNoLabels
		}
		return err
	}
	if len(t.cases) == 0 {
		return fmt.Errorf("%s has no issue with both a creation date and a known fix on HEAD; sync or import the issues that its commits cite", t.Name)
	}
	t.hidden, err = t.Sources(t.ctx, t.resolved, nil)
	return err
}

// storedVectors is the embedder with which find would use the clone's vectors, or nil.
func (t *trial) storedVectors(m Method) index.Embedder {
	if t.WithoutVectors || t.WithoutIssues || !t.HasVectors(m.Embedder) {
		return nil
	}
	return t.Remembering(m.Embedder)
}

// ranker lets methods share what has been read and embedded.
func (t *trial) ranker(m Method) *rank.Ranker {
	if m.Rank == rank.Fused {
		m.Embedder = nil // the stored vectors are of messages with their keys
	}
	key := rankerKey{m.Embedder, m.model}
	if t.rankers[key] == nil {
		sources := t.hidden
		sources.Embedder, sources.Model = t.Remembering(m.Embedder), m.model
		t.rankers[key] = rank.New(sources)
	}
	return t.rankers[key]
}

func (t *trial) query(c corpus.Case) rank.Query {
	q := t.Query(c, t.resolved)
	if t.AllBranches {
		q.Among = nil
	}
	if t.WithoutLinks {
		q.Links = nil
	}
	return q
}

// each does count jobs in parallel, with progress. After a failure, those under way
// may finish, since an LLM's answer is paid for. The first runs alone, so a wrong setting fails once.
func (t *trial) each(label string, count, workers int, job func(i int) error) error {
	progress := term.NewProgress(t.Progress, term.Line(label), count)
	defer progress.Done()
	group, stopped := errgroup.WithContext(t.ctx)
	group.SetLimit(workers)
	first := make(chan struct{})
	for i := 0; i < count && stopped.Err() == nil; i++ {
		group.Go(func() error {
			defer progress.Add(1)
			if stopped.Err() != nil {
				return nil
			}
			err := job(i)
			if i == 0 && err == nil {
				close(first)
			}
			return err
		})
		select {
		case <-first:
		case <-stopped.Done():
		}
	}
	return cmp.Or(group.Wait(), t.ctx.Err())
}
