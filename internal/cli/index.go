package cli

import (
	"cmp"
	"fmt"

	"github.com/urfave/cli/v2"

	"github.com/git-easylink/git-easylink/index"
	"github.com/git-easylink/git-easylink/internal/model/embed"
	"github.com/git-easylink/git-easylink/internal/text/term"
)

func indexCommand() *cli.Command {
	return &cli.Command{
		Name:  "index",
		Usage: "bring the whole index up to date, vectors included",
		Description: `Queries catch up by themselves, so this is never required: it does their work
ahead of time, and mends damaged files. Interrupted, it resumes.

Examples:
   git easylink index
   git easylink index --no-vectors`,
		Flags:  []cli.Flag{modelFlag(), &cli.BoolFlag{Name: "no-vectors", Usage: "update only the catalogue of commits, which needs no model"}},
		Action: inRepository(updateIndex),
	}
}

func updateIndex(w *workspace) (err error) {
	if w.flags.Args().Present() {
		return misuse(w.flags, "index takes no argument")
	}
	var model index.Embedder
	if !w.flags.Bool("no-vectors") {
		// A repository that cannot be indexed costs no download, and a failed download changes nothing.
		if _, err := index.Inspect(w.ctx, w.repo.Dir, embed.ID(w.modelOptions())); err != nil {
			return err
		}
		if model, err = w.embedder(); err != nil {
			return err
		}
	}
	history, err := index.Open(w.ctx, w.repo.Dir, index.Options{Progress: w.stderr, Wait: true})
	if err != nil {
		return err
	}
	defer history.Close()
	if err := cmp.Or(history.Verify(), unsaved(history)); err != nil {
		return err
	}
	result := "The catalogue is up to date: " + term.Count(history.Len(), "commit")
	if model != nil {
		embedded, err := history.Vectors(model).Update(w.ctx)
		if err := cmp.Or(unsaved(history), err); err != nil {
			return err
		}
		result = fmt.Sprintf("The index is up to date: %s, %s", term.Count(history.Len(), "commit"), term.Count(embedded, "new vector"))
	}
	_, err = fmt.Fprintln(w.stdout, result+".")
	return err
}

// unsaved explains a write to the index that failed.
func unsaved(history *index.History) error {
	if err := history.WriteErr(); err != nil {
		return fmt.Errorf("the index cannot be saved: %w; make room there or allow writing, then run 'git easylink index'", err)
	}
	return nil
}
