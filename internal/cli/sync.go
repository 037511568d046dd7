package cli

import (
	"fmt"

	"github.com/urfave/cli/v2"

	"github.com/git-easylink/git-easylink/easylink"
)

func syncCommand() *cli.Command {
	return &cli.Command{
		Name:  "sync",
		Usage: "pull new and changed issues from the tracker",
		Description: `The first sync pulls every issue, and later ones only what has changed.
One that is cut short goes on where it stopped.

Examples:
   git easylink sync
   git easylink sync --full`,
		Flags: []cli.Flag{
			&cli.BoolFlag{Name: "full", Usage: "pull every issue again, and drop those that the tracker no longer has"},
			maxWaitFlag(),
		},
		Action: inRepository(runSync),
	}
}

func runSync(in *invocation) error {
	results, err := in.engine.Sync(in.ctx, easylink.SyncRequest{Full: in.flags.Bool("full"), MaxWait: in.flags.Duration("max-wait")})
	for _, synced := range results {
		fmt.Fprintf(in.stdout, "Synced %s: %s.\n", synced.Tracker, describeTally(synced.Tally))
	}
	return err
}
