// Package train turns projects whose fixes are known into models for the ranker.
package train

import (
	"context"
	"fmt"
	"io"
	"math/rand/v2"
	"runtime"
	"slices"

	"golang.org/x/sync/errgroup"

	"github.com/git-easylink/git-easylink/index"
	"github.com/git-easylink/git-easylink/internal/model/corpus"
	"github.com/git-easylink/git-easylink/internal/text/term"
	"github.com/git-easylink/git-easylink/rank"
)

// Options are what training needs beside its projects.
type Options struct {
	Embedder index.Embedder // nil for none
	Seed     uint64
	Progress io.Writer // nil for silence
}

func (o Options) note(format string, args ...any) {
	if o.Progress != nil {
		fmt.Fprintf(o.Progress, format+"\n", args...)
	}
}

// Large projects are sampled, so that no one team's habits make the model.
const (
	casesAProject    = 800
	declinedAProject = 80
)

func syllabus(fixed, declined []corpus.Case, seed uint64) []corpus.Case {
	return slices.Concat(corpus.Sample(fixed, casesAProject, seed), corpus.Sample(declined, min(declinedAProject, len(fixed)/5), seed))
}

// classroom has a ranker for each kind of lesson.
type classroom struct {
	*corpus.Project
	Options
	rankers map[[2]bool]*rank.Ranker // by resolved and vectors
}

func newClassroom(p *corpus.Project, o Options) classroom {
	room, embedder := classroom{p, o, map[[2]bool]*rank.Ranker{}}, p.Remembering(o.Embedder)
	for _, resolved := range []bool{false, true} {
		room.rankers[[2]bool{resolved, true}] = rank.New(p.Sources(resolved, embedder))
		room.rankers[[2]bool{resolved, false}] = rank.New(p.Sources(resolved, nil))
	}
	return room
}

func (room classroom) lessons(cases []corpus.Case) (lessons []lesson) {
	random := rand.New(rand.NewPCG(room.Seed, uint64(len(cases))))
	for _, c := range cases {
		lessons = append(lessons, lessonsFor(room.Project, c, random)...)
	}
	return lessons
}

func (room classroom) gather(ctx context.Context, cases []corpus.Case) ([]rank.Example, error) {
	lessons := room.lessons(cases)
	progress := term.NewProgress(room.Progress, "Studying "+term.Line(room.Name), len(lessons))
	defer progress.Done()
	examples := make([]rank.Example, len(lessons))
	group, running := errgroup.WithContext(ctx)
	group.SetLimit(runtime.GOMAXPROCS(0))
	for i, l := range lessons {
		group.Go(func() (err error) {
			defer progress.Add(1)
			if err = running.Err(); err == nil {
				isFix := func(commit index.Pos) bool { return room.IsFix(l.Case, commit) }
				examples[i], err = room.rankers[[2]bool{l.resolved, l.vectors}].Example(running, l.query, isFix)
			}
			return err
		})
	}
	return examples, group.Wait()
}
