package easylink

import (
	"context"
	"errors"

	"github.com/git-easylink/git-easylink/bench/corpus"
	"github.com/git-easylink/git-easylink/bench/train"
	"github.com/git-easylink/git-easylink/rank"
	"github.com/git-easylink/git-easylink/rank/judge"
)

// Measurement is what an LLM proved worth in a repository.
type Measurement struct {
	Model string `json:"model"`
	*judge.Worth
}

// TrainLLM measures an LLM on this repository's own links. From then on its opinions count for what they proved worth.
func (r *Repository) TrainLLM(ctx context.Context, request Judging, seed uint64) (_ *Measurement, err error) {
	c := r.begin(ctx)
	defer c.end(&err)
	request.LLM = new(true)
	m, err := c.askedModel(request, rank.Fused)
	if err != nil {
		return nil, err
	}
	project, err := corpus.FromRepository(ctx, c.repo.Location, c.repositoryName(), c.linkSetOf, c.events())
	if err != nil {
		return nil, err
	}
	defer project.Close()
	cases, err := train.JudgedCases(project, seed)
	if err != nil {
		return nil, KindNotReady.mark(err)
	}
	sources, err := project.Sources(ctx, !project.GitHub, nil)
	if err != nil {
		return nil, err
	}
	if sources.Model, err = c.rankerModel(); err != nil {
		return nil, err
	}
	m.Source.Blind, m.chat.Allowance.Questions = true, len(cases)
	worth, err := train.MeasureJudge(ctx, project, cases, rank.New(sources), m.reading(project.History), c.events())
	if err != nil {
		return nil, err
	}
	if m.chat.Allowance.IsSpent() {
		return nil, errors.New("the limit of requests came before the last question; run this again to go on, since the answers are kept")
	}
	return &Measurement{m.chat.Model, worth}, worth.Save(m.worthPath)
}
