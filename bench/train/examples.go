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

	"github.com/git-easylink/git-easylink/bench/corpus"
	"github.com/git-easylink/git-easylink/index"
	"github.com/git-easylink/git-easylink/internal/text/term"
	"github.com/git-easylink/git-easylink/issues"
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
	casesAProject    = 500
	declinedAProject = 50
	lookupsAProject  = 100
	indirectAProject = 150 // of each kind
)

// trainingSet makes a project's examples. It has a ranker for each kind of question.
type trainingSet struct {
	*corpus.Project
	Options
	rankers map[rankerKind]*rank.Ranker
}

type rankerKind struct{ resolved, vectors, withoutIssues bool }

func newTrainingSet(p *corpus.Project, o Options) trainingSet {
	set, embedder := trainingSet{p, o, map[rankerKind]*rank.Ranker{}}, p.Remembering(o.Embedder)
	for _, resolved := range []bool{false, true} {
		set.rankers[rankerKind{resolved: resolved, vectors: true}] = rank.New(p.Sources(resolved, embedder))
		set.rankers[rankerKind{resolved: resolved}] = rank.New(p.Sources(resolved, nil))
	}
	set.rankers[rankerKind{withoutIssues: true}] = rank.New(rank.Sources{History: p.History})
	return set
}

// questionKind is a way to ask about some of a project's cases.
type questionKind struct {
	name  string
	cases func(*corpus.Project) []corpus.Case
	most  int // a project
	times int // that each is asked about, in as many ways; the few real cases of the right kind must count for their share
	ask   func(*corpus.Project, corpus.Case, *rand.Rand) []question
}

func linkedCases(p *corpus.Project) []corpus.Case { return p.Cases }

// declinedCases leaves out duplicates, which do have a fix.
func declinedCases(p *corpus.Project) []corpus.Case {
	cases := slices.DeleteFunc(slices.Clone(p.Declined), func(c corpus.Case) bool {
		return issues.Relation{Type: c.Issue.Resolution}.Kind() == issues.Duplicate
	})
	return corpus.Sample(cases, len(p.Cases)/5, 0)
}

var findKinds = []questionKind{
	{"hidden", linkedCases, casesAProject, 1, hiddenLinkQuestions},
	{"declined", declinedCases, declinedAProject, 1, hiddenLinkQuestions},
	{"imitated", linkedCases, casesAProject, 1, imitatedQuestions},
	{"duplicate", (*corpus.Project).Duplicates, indirectAProject, 6, duplicateQuestions},
	{"shared", (*corpus.Project).Shared, indirectAProject, 2, sharedQuestions},
	{"pointed", (*corpus.Project).Pointed, indirectAProject, 4, pointedQuestions},
}

var searchKinds = []questionKind{
	{"own words", linkedCases, casesAProject, 1, ownWordsQuestions},
	{"lookup", linkedCases, lookupsAProject, 1, lookupQuestions},
	{"second report", (*corpus.Project).Duplicates, indirectAProject, 8, secondReportQuestions},
	{"shared report", (*corpus.Project).Shared, indirectAProject, 2, secondReportQuestions},
}

// questions asks about the cases that keep accepts.
func (set trainingSet) questions(kinds []questionKind, keep func(corpus.Case) bool) (questions []question) {
	for _, kind := range kinds {
		cases := slices.DeleteFunc(slices.Clone(kind.cases(set.Project)), func(c corpus.Case) bool { return !keep(c) })
		random := rand.New(rand.NewPCG(set.Seed, uint64(len(cases)+len(kind.name))))
		for _, c := range corpus.Sample(cases, kind.most, set.Seed) {
			for range kind.times {
				questions = append(questions, kind.ask(set.Project, c, random)...)
			}
		}
	}
	// Issues of one time have the same candidates, which then need reading only once.
	slices.SortStableFunc(questions, func(a, b question) int { return a.Issue.Created.Compare(b.Issue.Created) })
	return questions
}

func (set trainingSet) gather(ctx context.Context, questions []question) ([]rank.Example, error) {
	progress := term.NewProgress(set.Progress, "Studying "+term.Line(set.Name), len(questions))
	defer progress.Done()
	examples := make([]rank.Example, len(questions))
	group, running := errgroup.WithContext(ctx)
	group.SetLimit(runtime.GOMAXPROCS(0))
	for i, q := range questions {
		group.Go(func() (err error) {
			defer progress.Add(1)
			if err = running.Err(); err == nil {
				isFix := func(commit index.Pos) bool { return set.IsFix(q.Case, commit) }
				examples[i], err = set.rankers[rankerKind{q.resolved, q.vectors, q.withoutIssues}].Example(running, q.query, isFix)
			}
			return err
		})
	}
	return examples, group.Wait()
}
