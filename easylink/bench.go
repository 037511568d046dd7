package easylink

import (
	"context"
	"slices"

	"github.com/git-easylink/git-easylink/bench"
	"github.com/git-easylink/git-easylink/index"
)

// BenchRequest says what to measure. Its fields are the options of git easylink bench.
type BenchRequest struct {
	// Config has the protocol and the sample. Its projects, methods, ranker and progress are set from the fields below.
	Config bench.Config

	Corpus   string   // a folder of pairs NAME/ and NAME.jsonl; empty for the repository's own links
	Projects []string // of the corpus; none for all
	Methods  []string // such as "fused", "vector+llm" or "fused-words"; none for the usual ones
	Runs     []string // TREC run files of other tools
	Ablate   bool     // also measure the fused method without each group of signals
	Ranker   string   // "shipped", "refit" or a file; empty for one that never saw the project

	LLM        bool   // also measure each method with an LLM
	LLMInclude string // what else it is sent, where it judges; easylink.llmInclude has no say
	Repeat     int    // how many times the LLM is asked; 0 for once
	Servers    Servers
}

// BenchResult is a report and the models behind it. Its JSON is a released format: only add to it.
type BenchResult struct {
	*bench.Report
	EmbeddingModels map[string]string `json:"embedding_models,omitempty"` // by method
	LLM             *BenchLLM         `json:"llm,omitempty"`
}

// BenchLLM is what a benchmark asked of an LLM.
type BenchLLM struct {
	Model string `json:"model"`
	Usage
}

// Bench measures how well the methods find known fixes: those of the repository
// that holds dir, or those of a corpus, for which dir need be in none.
func Bench(ctx context.Context, dir string, options Options, request BenchRequest) (_ *BenchResult, err error) {
	c, err := beginAlone(ctx, dir, options, request.Corpus)
	if err != nil {
		return nil, err
	}
	defer c.end(&err)
	config, err := c.benchConfig(request)
	if err != nil {
		return nil, err
	}
	models := &benchModels{call: c, request: request, embedders: map[string]index.Embedder{}}
	if config.Methods, err = models.methods(config.Depths); err != nil {
		return nil, err
	}
	result := &BenchResult{EmbeddingModels: map[string]string{}}
	result.Report, err = bench.Run(ctx, config)
	if result.LLM = models.spent(); result.LLM != nil {
		c.noteUsage(models.chats[0].Endpoint, result.LLM.Usage) // after a failure too
	}
	if err != nil {
		return nil, err
	}
	for _, method := range config.Methods {
		if method.Embedder != nil {
			result.EmbeddingModels[method.Name] = method.Embedder.ID()
		}
	}
	return result, nil
}

func (c *call) benchConfig(request BenchRequest) (config bench.Config, err error) {
	config = request.Config
	config.Progress = c.events()
	if request.Ranker == "refit" {
		config.Refit = true
	} else if request.Ranker != "" {
		if config.Ranker, err = namedModel(request.Ranker); err != nil {
			return config, err
		}
	}
	switch {
	case config.Issues < 1:
		err = KindUsage.errorf("--issues must be 1 or more")
	case request.Repeat < 0 || request.Repeat > mostRuns:
		err = KindUsage.errorf("--repeat must be from 1 to %d", mostRuns)
	case slices.ContainsFunc(config.Depths, func(k int) bool { return k < 1 || k > mostDepth }):
		err = KindUsage.errorf("-k must be from 1 to %d", mostDepth)
	case request.Corpus != "":
		config.Projects, err = bench.Corpus(request.Corpus, request.Projects...)
	case len(request.Projects) > 0:
		err = KindUsage.errorf("--project chooses among the projects of a folder; name the folder")
	default:
		config.Projects = []bench.Project{bench.Repository(c.repo.Location, c.repositoryName(), c.linkSetOf)}
	}
	return config, err
}
