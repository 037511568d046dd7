package cli

import (
	"fmt"
	"slices"

	"github.com/urfave/cli/v2"

	"github.com/git-easylink/git-easylink/easylink"
	"github.com/git-easylink/git-easylink/internal/text/term"
)

func trainCommand() *cli.Command {
	return &cli.Command{
		Name:      "train",
		Usage:     "fit the ranker to this repository, or to a corpus",
		ArgsUsage: "[DIR]",
		Description: `The ranker is the model that weighs the evidence for a guess. Without DIR, this
adjusts the shipped one to the links that this repository records, and keeps the
result only if it does better on the newest fifth of them.
With DIR, a folder as for bench, fits a new ranker and writes it to a file.

Examples:
   git easylink train
   git easylink train --reset
   git easylink train --llm --llm-include comments,diffs,people
   git easylink train corpus --output team.ranker`,
		Flags: append([]cli.Flag{
			&cli.BoolFlag{Name: "reset", Usage: "drop this repository's ranker, and what was measured of LLMs", DisableDefaultText: true},
			&cli.StringFlag{Name: "output", Value: "easylink.ranker", Usage: "write the ranker of DIR to `FILE`"},
			&cli.StringFlag{Name: "table", Usage: "also write the dataset of DIR to `FILE`, as CSV"},
			&cli.Uint64Flag{Name: "seed", Value: 1, Usage: "draw by the seed `S`"},
			modelFlag(),
		}, llmFlags("measure an LLM on this repository's links, in place of that")...),
		Action: anywhere(runTrain),
	}
}

func runTrain(in *invocation) error {
	flags := in.flags
	switch {
	case flags.NArg() > 1:
		return misuse(flags, "name one folder, or none for this repository")
	case flags.NArg() == 1 && flags.Bool("reset"):
		return misuse(flags, "--reset takes no folder")
	case flags.NArg() == 0 && (flags.IsSet("output") || flags.IsSet("table")):
		return misuse(flags, "--output and --table need a folder to train on")
	case flags.Bool("llm") && (flags.NArg() == 1 || flags.Bool("reset")):
		return misuse(flags, "--llm takes neither a folder nor --reset")
	case flags.Bool("llm"):
		return in.withEngine(orDryRun(trainLLM))
	case slices.ContainsFunc([]string{"llm-include", "llm-model", "llm-url", "llm-max-requests", "dry-run"}, flags.IsSet):
		return misuse(flags, "the options for an LLM need --llm")
	case flags.Bool("reset"):
		return in.withEngine(resetRanker)
	}
	request := easylink.TrainRequest{Corpus: flags.Args().First(), Output: flags.String("output"), Table: flags.String("table"), Seed: flags.Uint64("seed")}
	a, err := easylink.Train(in.ctx, here, in.options(), request)
	if err != nil {
		return err
	}
	if request.Corpus != "" {
		next := "To use it, set easylink.ranker to its path."
		if a.SameAsShipped {
			next = "It is the shipped ranker, weight for weight."
		}
		_, err = fmt.Fprintf(in.stdout, "Wrote %s. %s\n", term.Line(request.Output), next)
		return err
	}
	outcome := "It is no better, so nothing changes."
	if a.Kept {
		outcome = "Kept: find, why and audit use it from now on. 'git easylink train --reset' drops it."
	}
	_, err = fmt.Fprintf(in.stdout, `Learned from %s, and tested on %d newer ones:

            fix first  log loss
  in use       %5.1f%%     %5.3f
  trained      %5.1f%%     %5.3f

%s
`, term.Count(a.Learned, "issue"), a.Tested, 100*a.Before.FirstRight, a.Before.Loss, 100*a.After.FirstRight, a.After.Loss, outcome)
	return err
}

func resetRanker(in *invocation) error {
	if err := in.engine.ResetRanker(in.ctx); err != nil {
		return err
	}
	_, err := fmt.Fprintln(in.stdout, "This repository has no ranker of its own now.")
	return err
}
