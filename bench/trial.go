package bench

import (
	"cmp"
	"context"

	"golang.org/x/sync/errgroup"

	"github.com/git-easylink/git-easylink/bench/corpus"
	"github.com/git-easylink/git-easylink/index"
	"github.com/git-easylink/git-easylink/internal/text/term"
	"github.com/git-easylink/git-easylink/rank"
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

	labelFile labelFile
	labels    []placedLabel
}

type rankerKey struct {
	embedder index.Embedder
	model    *rank.Model
}

// ranker lets methods share what has been read and embedded.
func (t *trial) ranker(m Method) *rank.Ranker {
	key := rankerKey{m.Embedder, m.model}
	if t.rankers[key] == nil {
		sources := t.Sources(t.resolved, t.Remembering(m.Embedder))
		sources.Model = m.model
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
