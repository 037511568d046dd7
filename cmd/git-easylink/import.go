package main

import (
	"fmt"
	"os"

	"github.com/urfave/cli/v2"

	"github.com/git-easylink/git-easylink/internal/export"
	"github.com/git-easylink/git-easylink/internal/term"
	"github.com/git-easylink/git-easylink/issues"
)

func importCommand() *cli.Command {
	return &cli.Command{
		Name:      "import",
		Usage:     "read issues from exports, with no tracker access",
		ArgsUsage: "FILE...",
		Action:    inRepository(runImport),
	}
}

func runImport(w *workspace) error {
	if !w.flags.Args().Present() {
		return misuse(w.flags, "name the files to import, or - for standard input")
	}
	store, err := w.store()
	if err != nil {
		return err
	}
	var all []*issues.Issue
	for _, name := range w.flags.Args().Slice() {
		file, err := os.Open(name)
		if err != nil {
			return err
		}
		result, err := export.Read(file, export.Options{})
		_ = file.Close()
		if err != nil {
			return fmt.Errorf("%s: %w; nothing was imported", name, err)
		}
		all = append(all, result.Issues...)
	}
	tally, err := store.Put(w.ctx, all)
	if err != nil {
		return err
	}
	fmt.Fprintf(w.stdout, "Imported %s.\n", term.Count(tally.Added+tally.Changed+tally.Same, "issue"))
	return nil
}
