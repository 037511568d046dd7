package cli

import (
	"io"
	"slices"
	"strings"

	"github.com/urfave/cli/v2"

	"github.com/git-easylink/git-easylink/bench"
	"github.com/git-easylink/git-easylink/index"
	"github.com/git-easylink/git-easylink/internal/model/llm"
	"github.com/git-easylink/git-easylink/internal/storage/disk"
)

func benchCommand() *cli.Command {
	toggle := func(name, usage string) cli.Flag {
		return &cli.BoolFlag{Name: name, Usage: usage, DisableDefaultText: true}
	}
	return &cli.Command{
		Name:      "bench",
		Usage:     "measure how well the methods find known fixes",
		ArgsUsage: "[DIR]",
		Description: `Hides every reference to an issue, and scores each method on finding the fixes
again. Without DIR it measures this repository, on the links that it records.
DIR holds pairs of a clone NAME/ and its issues, NAME.jsonl.

Examples:
   git easylink bench
   git easylink bench corpus --method vector --method vsm --compare
   git easylink bench corpus --protocol audit --without links
   git easylink bench corpus --method easylink -k 5,10,15,20 --repeat 5`,
		Flags: slices.Concat([]cli.Flag{
			&cli.StringSliceFlag{Name: "project", Usage: "measure only the project `NAME` of DIR; repeatable"},
			&cli.StringFlag{Name: "protocol", Value: "rds", Usage: "pose the questions by `PROTOCOL`: rds, fixed99, audit, or why for the reverse search"},
			&cli.StringSliceFlag{
				Name: "method", DefaultText: "fused, vector, vsm, time",
				Usage: "measure `METHOD`: fused, vector, vsm, time, easylink, or METHOD+llm; repeatable",
			},
			&cli.StringSliceFlag{Name: "run", Usage: "measure another tool's ranking, from the TREC run `FILE`; repeatable"},
			&cli.StringSliceFlag{Name: "without", Usage: "hide `WHAT`: resolved (all that is set when an issue is closed) or links; repeatable"},
			toggle("all-branches", "seek the fix on every branch, as find does, and not on HEAD alone"),
			toggle("ablate", "also measure fused without each group of signals, as --method fused-GROUP does for one"),
			&cli.StringFlag{Name: "ranker", Usage: "score fused with `RANKER`: shipped, refit, or a file from train", DefaultText: "one that never saw the project"},
			&cli.IntFlag{Name: "issues", Value: 1000, Usage: "draw at most `N` issues from each project"},
			&cli.Uint64Flag{Name: "seed", Value: 1, Usage: "draw by the seed `S`"},
			toggle("compare", "test the first method against the others, by Mann-Whitney U and Cohen's d"),
			toggle("delays", "also show the share of fixes within a week, a month, six months and a year"),
			toggle("json", "print JSON"),
			&cli.StringFlag{Name: "svg", Usage: "draw a chart in `FILE`"},
			&cli.StringFlag{Name: "trec", Usage: "write TREC run and qrels files, and the questions, to `FOLDER`"},
			modelFlag(),
			toggle("llm", "also measure each method with its best guesses reordered by an LLM"),
			&cli.IntSliceFlag{Name: "k", Usage: "show the LLM the best `K` guesses; repeatable", DefaultText: "10"},
			&cli.IntFlag{Name: "repeat", Value: 1, Usage: "ask the LLM in `N` runs, and give their mean"},
		}, serverFlags()),
		Action: inRepositoryOrCorpus(orDryRun(runBench)),
	}
}

// benchOutput is a report and the models behind it. Its JSON is a released format: only add to it.
type benchOutput struct {
	*bench.Report
	EmbeddingModels map[string]string `json:"embedding_models,omitempty"` // by method
	LLM             *benchLLM         `json:"llm,omitempty"`
}

type benchLLM struct {
	Model string `json:"model"`
	llm.Usage
}

func runBench(w *workspace) error {
	config, err := w.benchConfig()
	if err != nil {
		return err
	}
	models := &benchModels{workspace: w, embedders: map[string]index.Embedder{}}
	if config.Methods, err = models.methods(config.Depths); err != nil {
		return err
	}
	output := benchOutput{EmbeddingModels: map[string]string{}}
	output.Report, err = bench.Run(w.ctx, config)
	if output.LLM = models.spent(); output.LLM != nil {
		w.noteUsage(models.chats[0].Endpoint, output.LLM.Usage) // after a failure too
	}
	if err != nil {
		return err
	}
	for _, method := range config.Methods {
		if method.Embedder != nil {
			output.EmbeddingModels[method.Name] = method.Embedder.ID()
		}
	}
	if err := w.printBench(output); err != nil || w.flags.String("svg") == "" {
		return err
	}
	return disk.Replace(w.flags.String("svg"), 0o666, func(file io.Writer) error {
		_, err := io.WriteString(file, output.Chart())
		return err
	})
}

func (w *workspace) benchConfig() (config bench.Config, err error) {
	flags := w.flags
	config = bench.Config{
		Protocol: strings.ToLower(flags.String("protocol")), AllBranches: flags.Bool("all-branches"),
		Issues: flags.Int("issues"), Seed: flags.Uint64("seed"), Compare: flags.Bool("compare"),
		Depths: flags.IntSlice("k"), TREC: flags.String("trec"), Progress: w.stderr,
	}
	for _, hidden := range flags.StringSlice("without") {
		setting := map[string]*bool{"resolved": &config.WithoutResolved, "links": &config.WithoutLinks}[strings.ToLower(hidden)]
		if setting == nil {
			return config, misuse(flags, "%q cannot be hidden; say --without resolved or --without links", hidden)
		}
		*setting = true
	}
	if name := flags.String("ranker"); name == "refit" {
		config.Refit = true
	} else if name != "" {
		if config.Ranker, err = namedModel(name); err != nil {
			return config, err
		}
	}
	switch {
	case flags.NArg() > 1:
		err = misuse(flags, "name one folder, or none for this repository")
	case config.Issues < 1:
		err = misuse(flags, "--issues must be 1 or more")
	case flags.Int("repeat") < 1 || flags.Int("repeat") > mostRuns:
		err = misuse(flags, "--repeat must be from 1 to %d", mostRuns)
	case slices.ContainsFunc(config.Depths, func(k int) bool { return k < 1 || k > mostDepth }):
		err = misuse(flags, "-k must be from 1 to %d", mostDepth)
	case flags.NArg() == 1:
		config.Projects, err = bench.Corpus(flags.Args().First(), flags.StringSlice("project")...)
	case flags.IsSet("project"):
		err = misuse(flags, "--project chooses among the projects of a folder; name the folder")
	default:
		config.Projects = []bench.Project{bench.Repository(w.repo.Dir, w.repositoryName(), w.linkSetOf)}
	}
	return config, err
}

func (w *workspace) printBench(output benchOutput) error {
	if w.flags.Bool("json") {
		return printJSON(w.stdout, output)
	}
	text := output.Table()
	if w.flags.Bool("delays") {
		text += "\n" + output.DelayTable()
	}
	_, err := io.WriteString(w.stdout, text)
	return err
}
