package cli

import (
	"io"

	"github.com/urfave/cli/v2"

	"github.com/git-easylink/git-easylink/internal/text/term"
)

func statusCommand() *cli.Command {
	return &cli.Command{
		Name:  "status",
		Usage: "show what is set up, what is stale, and what to run next",
		Description: `Changes nothing, and asks nothing of the network.

Example:
   git easylink status`,
		Flags:  []cli.Flag{&cli.BoolFlag{Name: "json", Usage: "print JSON"}, modelFlag()},
		Action: inRepository(showStatus),
	}
}

func showStatus(in *invocation) error {
	s, err := in.engine.Status(in.ctx)
	if err != nil {
		return err
	}
	if in.flags.Bool("json") {
		return printJSON(in.stdout, s)
	}
	return in.show(func(out io.Writer, style term.Style) error {
		_, err := io.WriteString(out, statusText(s, style))
		return err
	})
}
