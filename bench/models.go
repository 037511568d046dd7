package bench

import (
	"context"
	"fmt"

	"github.com/git-easylink/git-easylink/bench/corpus"
	"github.com/git-easylink/git-easylink/bench/train"
	"github.com/git-easylink/git-easylink/index"
	"github.com/git-easylink/git-easylink/rank/model"
)

// Where the model behind a result came from.
const (
	shipped  = "shipped"
	refitted = "refitted"
	given    = "given"
)

// models supplies Fused with a model that never saw the project, where there can be one.
type models struct {
	Config
	corpora map[corpusKey]*train.Corpus
}

type corpusKey struct {
	dir      string
	embedder index.Embedder
}

func (m *models) choose(ctx context.Context, project Project, opened *corpus.Project, method Method) (_ *model.Model, origin string, _ error) {
	mustRefit := m.Refit || method.Without != ""
	switch {
	case m.Ranker != nil && mustRefit:
		return nil, "", fmt.Errorf("%s needs a refitted ranker; name none", method.Name)
	case m.Ranker != nil && m.Ranker != model.Shipped():
		return m.Ranker, given, nil
	case m.Ranker != nil || !mustRefit && !m.sawOf(model.Shipped())(opened.History):
		return model.Shipped(), shipped, nil
	}
	key := corpusKey{project.dir, method.Embedder}
	if m.corpora[key] == nil && project.dir != "" {
		projects, err := train.NewCorpus(project.dir, train.Options{Embedder: method.Embedder, Seed: m.Seed, Progress: m.Progress})
		if err != nil {
			return nil, "", err
		}
		m.corpora[key] = projects
	}
	switch projects := m.corpora[key]; {
	case projects != nil && len(projects.OtherFolds(opened.Name)) > 0:
		fitted, err := projects.FitFor(ctx, opened.Name, method.Without)
		return fitted, refitted, err
	case mustRefit:
		return nil, "", fmt.Errorf("%s needs other projects than %s to learn from; name a folder with several", method.Name, opened.Name)
	}
	return model.Shipped(), shipped, nil
}
