package main

import (
	"fmt"

	"github.com/urfave/cli/v2"

	"github.com/git-easylink/git-easylink/internal/term"
)

func indexCommand() *cli.Command {
	return &cli.Command{
		Name:  "index",
		Usage: "bring the whole index up to date, vectors included",
		Description: `Queries catch up by themselves, so this is never required: it does their work
ahead of time, and mends damaged files. Interrupted, it resumes.

Example:
   git easylink index`,
		Flags:  []cli.Flag{modelFlag()},
		Action: inRepository(updateIndex),
	}
}

func updateIndex(w *workspace) error {
	if w.flags.Args().Present() {
		return misuse(w.flags, "index takes no argument")
	}
	history, err := w.history()
	if err != nil {
		return err
	}
	if err := history.Verify(); err != nil {
		return err
	}
	if err := history.WriteErr(); err != nil {
		return fmt.Errorf("the index cannot be saved: %w; make room there or allow writing, then run this again", err)
	}
	model, err := w.embedder()
	if err != nil {
		return err
	}
	embedded, err := history.Vectors(model).Update(w.ctx)
	if err != nil {
		return err
	}
	_, err = fmt.Fprintf(w.stdout, "The index is up to date: %s, %s.\n",
		term.Count(history.Len(), "commit"), term.Count(embedded, "new vector"))
	return err
}
