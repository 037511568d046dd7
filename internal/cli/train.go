package cli

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"os"

	"github.com/urfave/cli/v2"

	"github.com/git-easylink/git-easylink/internal/model/corpus"
	"github.com/git-easylink/git-easylink/internal/model/train"
	"github.com/git-easylink/git-easylink/internal/text/term"
	"github.com/git-easylink/git-easylink/rank"
)

func trainCommand() *cli.Command {
	return &cli.Command{
		Name:      "train",
		Usage:     "fit the ranker to this repository, or to a corpus",
		ArgsUsage: "[DIR]",
		Description: `Without DIR, adjusts the shipped ranker to the links that this repository records,
and keeps the result only if it does better on the newest fifth of them.
With DIR, a folder as for bench, fits a new ranker and writes it to a file.

Examples:
   git easylink train
   git easylink train --reset
   git easylink train corpus --output team.ranker`,
		Flags: []cli.Flag{
			&cli.BoolFlag{Name: "reset", Usage: "drop this repository's ranker, for the shipped one", DisableDefaultText: true},
			&cli.StringFlag{Name: "output", Value: "easylink.ranker", Usage: "write the ranker of DIR to `FILE`"},
			&cli.Uint64Flag{Name: "seed", Value: 1, Usage: "draw by the seed `S`"},
			modelFlag(),
		},
		Action: inRepositoryOrCorpus(runTrain),
	}
}

func runTrain(w *workspace) error {
	switch flags := w.flags; {
	case flags.NArg() > 1:
		return misuse(flags, "name one folder, or none for this repository")
	case flags.NArg() == 1 && flags.Bool("reset"):
		return misuse(flags, "--reset takes no folder")
	case flags.NArg() == 1:
		return w.trainOnCorpus(flags.Args().First(), flags.String("output"))
	case flags.IsSet("output"):
		return misuse(flags, "--output needs a folder to train on")
	case flags.Bool("reset"):
		if err := os.Remove(w.trainedPath()); err != nil && !errors.Is(err, fs.ErrNotExist) {
			return err
		}
		_, err := fmt.Fprintln(w.stdout, "This repository has no ranker of its own now.")
		return err
	}
	return w.trainHere()
}

func (w *workspace) trainOptions() (train.Options, error) {
	embedder, err := w.embedder()
	return train.Options{Embedder: embedder, Seed: w.flags.Uint64("seed"), Progress: w.stderr}, err
}

func (w *workspace) trainOnCorpus(dir, output string) error {
	options, err := w.trainOptions()
	if err != nil {
		return err
	}
	projects, err := train.NewCorpus(dir, options)
	if err != nil {
		return err
	}
	model, err := projects.Fit(w.ctx)
	if err != nil {
		return err
	}
	if err := train.Save(output, model); err != nil {
		return err
	}
	fitted, _ := model.MarshalText()
	next := "To use it, set easylink.ranker to its path."
	if shipped, _ := rank.Shipped().MarshalText(); bytes.Equal(fitted, shipped) {
		next = "It is the shipped ranker, weight for weight."
	}
	_, err = fmt.Fprintf(w.stdout, "Wrote %s. %s\n", term.Line(output), next)
	return err
}

func (w *workspace) trainHere() error {
	if named := w.repo.Config("easylink.ranker"); named != "" {
		return fmt.Errorf("easylink.ranker chooses %q, so a trained ranker would go unused; unset it first", named)
	}
	inUse, err := w.rankerModel()
	if err != nil {
		return err
	}
	project, err := corpus.FromRepository(w.ctx, w.repo.Dir, w.repositoryName(), w.linkSetOf, w.stderr)
	if err != nil {
		return err
	}
	w.onClose(project.Close)
	options, err := w.trainOptions()
	if err != nil {
		return err
	}
	a, err := train.Adjust(w.ctx, project, inUse, options)
	if err != nil {
		return err
	}
	outcome := "It is no better, so nothing changes."
	if a.IsBetter() {
		if err := train.Save(w.trainedPath(), a.Model); err != nil {
			return err
		}
		outcome = "Kept: find, why and audit use it from now on. 'git easylink train --reset' drops it."
	}
	_, err = fmt.Fprintf(w.stdout, `Learned from %s, and tested on %d newer ones:

            fix first  log loss
  in use       %5.1f%%     %5.3f
  trained      %5.1f%%     %5.3f

%s
`, term.Count(a.Learned, "issue"), a.Tested, 100*a.Before.FirstRight, a.Before.Loss, 100*a.After.FirstRight, a.After.Loss, outcome)
	return err
}
