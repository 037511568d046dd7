package cli

import (
	"io"
	"slices"
	"strings"

	"github.com/urfave/cli/v2"

	"github.com/git-easylink/git-easylink/bench"
	"github.com/git-easylink/git-easylink/easylink"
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
   git easylink bench --protocol stated --misses
   git easylink bench corpus --method vector --method vsm --compare
   git easylink bench corpus --protocol audit --without links
   git easylink bench corpus --method easylink -k 5,10,15,20 --repeat 5`,
		Flags: slices.Concat([]cli.Flag{
			&cli.StringSliceFlag{Name: "project", Usage: "measure only the project `NAME` of DIR; repeatable"},
			withChoices(&cli.StringFlag{Name: "protocol", Value: "rds", Usage: "pose the questions by `PROTOCOL`: " + strings.Join(bench.Protocols(), ", ")}, bench.Protocols()...),
			&cli.StringFlag{Name: "labels", Usage: "take the answers from `FILE`, or from a folder with one for each project"},
			withChoices(&cli.StringSliceFlag{
				Name: "method", DefaultText: "fused, vector, vsm, time",
				Usage: "measure `METHOD`: fused, vector, vsm, time, easylink, or METHOD+llm; repeatable",
			}, "fused", "vector", "vsm", "time", "easylink"),
			&cli.StringSliceFlag{Name: "run", Usage: "measure another tool's ranking, from the TREC run `FILE`; repeatable"},
			withChoices(&cli.StringSliceFlag{Name: "without", Usage: "hide `WHAT`: resolved (all that is set when an issue is closed), links, vectors, or for symptom issues; repeatable"},
				"resolved", "links", "vectors", "issues"),
			toggle("all-branches", "seek the fix on every branch, as find does, and not on HEAD alone"),
			toggle("ablate", "also measure fused without each group of signals, as --method fused-GROUP does for one"),
			withChoices(&cli.StringFlag{Name: "ranker", Usage: "score fused with `RANKER`: shipped, refit, or a file from train", DefaultText: "one that never saw the project"}, "shipped", "refit"),
			&cli.IntFlag{Name: "issues", Value: 1000, Usage: "draw at most `N` issues from each project"},
			&cli.Uint64Flag{Name: "seed", Value: 1, Usage: "draw by the seed `S`"},
			toggle("compare", "test the first method against the others, by Mann-Whitney U and Cohen's d"),
			toggle("delays", "also show the share of fixes within a week, a month, six months and a year"),
			toggle("misses", "also list the fixes that were not first, and why"),
			toggle("json", "print JSON"),
			&cli.StringFlag{Name: "svg", Usage: "draw a chart in `FILE`"},
			&cli.StringFlag{Name: "trec", Usage: "write TREC run and qrels files, and the questions, to `FOLDER`"},
			modelFlag(),
			toggle("llm", "also measure each method with an LLM, which reorders, or for stated, open and unlinked judges"),
			includeFlag(),
			&cli.IntSliceFlag{Name: "k", Usage: "show the LLM the best `K` guesses; repeatable", DefaultText: "10"},
			&cli.IntFlag{Name: "repeat", Value: 1, Usage: "ask the LLM in `N` runs, and give their mean"},
		}, serverFlags()),
		Action: anywhere(orDryRun(runBench)),
	}
}

func runBench(in *invocation) error {
	request, err := in.benchRequest()
	if err != nil {
		return err
	}
	output, err := easylink.Bench(in.ctx, here, in.options(), request)
	if err != nil {
		return err
	}
	if err := in.printBench(output); err != nil || in.flags.String("svg") == "" {
		return err
	}
	return disk.Replace(in.flags.String("svg"), 0o666, func(file io.Writer) error {
		_, err := io.WriteString(file, output.Chart())
		return err
	})
}

func (in *invocation) benchRequest() (easylink.BenchRequest, error) {
	flags := in.flags
	repeat, err := in.count("repeat")
	if err != nil {
		return easylink.BenchRequest{}, err
	}
	request := easylink.BenchRequest{
		Corpus: flags.Args().First(), Projects: flags.StringSlice("project"), Methods: flags.StringSlice("method"),
		Runs: flags.StringSlice("run"), Ablate: flags.Bool("ablate"), Ranker: flags.String("ranker"),
		LLM: flags.Bool("llm"), LLMInclude: flags.String("llm-include"), Repeat: repeat, Servers: in.servers(),
	}
	request.Config = bench.Config{
		Protocol: strings.ToLower(flags.String("protocol")), AllBranches: flags.Bool("all-branches"),
		Issues: flags.Int("issues"), Seed: flags.Uint64("seed"), Compare: flags.Bool("compare"),
		Depths: flags.IntSlice("k"), TREC: flags.String("trec"), Labels: flags.String("labels"),
	}
	for _, hidden := range flags.StringSlice("without") {
		setting := map[string]*bool{"resolved": &request.Config.WithoutResolved, "links": &request.Config.WithoutLinks,
			"vectors": &request.Config.WithoutVectors, "issues": &request.Config.WithoutIssues}[strings.ToLower(hidden)]
		if setting == nil {
			return request, misuse(flags, "%q cannot be hidden; say --without resolved, links, vectors or issues", hidden)
		}
		*setting = true
	}
	if flags.NArg() > 1 {
		return request, misuse(flags, "name one folder, or none for this repository")
	}
	return request, nil
}

func (in *invocation) printBench(output *easylink.BenchResult) error {
	if in.flags.Bool("json") {
		return printJSON(in.stdout, output)
	}
	text := output.Table()
	if in.flags.Bool("delays") {
		text += "\n" + output.DelayTable()
	}
	if in.flags.Bool("misses") {
		text += output.MissTable()
	}
	_, err := io.WriteString(in.stdout, text)
	return err
}
