package cli

import (
	"fmt"

	"github.com/urfave/cli/v2"

	"github.com/git-easylink/git-easylink/easylink"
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
		Flags:  []cli.Flag{modelFlag(), &cli.BoolFlag{Name: "no-vectors", Usage: "index only the commits and the words, which needs no embedding model"}},
		Action: inRepository(updateIndex),
	}
}

func updateIndex(in *invocation) error {
	refreshed, err := in.engine.Refresh(in.ctx, easylink.RefreshRequest{NoVectors: in.flags.Bool("no-vectors"), Verify: true})
	if err != nil {
		return err
	}
	result := "The catalogue is up to date: " + term.Count(refreshed.Commits, "commit")
	if refreshed.Vectors {
		result = fmt.Sprintf("The index is up to date: %s, %s", term.Count(refreshed.Commits, "commit"), term.Count(refreshed.Embedded, "new vector"))
	}
	_, err = fmt.Fprintln(in.stdout, result+".")
	return err
}
