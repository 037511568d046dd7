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

func sampleCases(fixed, declined []corpus.Case, seed uint64) []corpus.Case {
	return slices.Concat(corpus.Sample(fixed, casesAProject, seed), corpus.Sample(declined, min(declinedAProject, len(fixed)/5), seed))
}

// trainingSet has a ranker for each kind of question.
type trainingSet struct {
	*corpus.Project
	Options
	rankers map[[2]bool]*rank.Ranker // by resolved and vectors
}

func newTrainingSet(p *corpus.Project, o Options) trainingSet {
	set, embedder := trainingSet{p, o, map[[2]bool]*rank.Ranker{}}, p.Remembering(o.Embedder)
	for _, resolved := range []bool{false, true} {
		set.rankers[[2]bool{resolved, true}] = rank.New(p.Sources(resolved, embedder))
		set.rankers[[2]bool{resolved, false}] = rank.New(p.Sources(resolved, nil))
	}
	return set
}

func (set trainingSet) questions(cases []corpus.Case) (questions []question) {
	random := rand.New(rand.NewPCG(set.Seed, uint64(len(cases))))
	for _, c := range cases {
		questions = append(questions, questionsFor(set.Project, c, random)...)
	}
	return questions
}

func (set trainingSet) gather(ctx context.Context, cases []corpus.Case) ([]rank.Example, error) {
	questions := set.questions(cases)
	progress := term.NewProgress(set.Progress, "Studying "+term.Line(set.Name), len(questions))
	defer progress.Done()
	examples := make([]rank.Example, len(questions))
	group, running := errgroup.WithContext(ctx)
	group.SetLimit(runtime.GOMAXPROCS(0))
	for i, l := range questions {
		group.Go(func() (err error) {
			defer progress.Add(1)
			if err = running.Err(); err == nil {
				isFix := func(commit index.Pos) bool { return set.IsFix(l.Case, commit) }
				examples[i], err = set.rankers[[2]bool{l.resolved, l.vectors}].Example(running, l.query, isFix)
			}
			return err
		})
	}
	return examples, group.Wait()
}
