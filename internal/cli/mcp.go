package cli

import (
	"github.com/urfave/cli/v2"

	"github.com/git-easylink/git-easylink/internal/mcp"
)

func mcpCommand() *cli.Command {
	return &cli.Command{
		Name:  "mcp",
		Usage: "serve editors and agents over the Model Context Protocol",
		Description: `A client starts this command, and speaks to it on standard input and output. Its
tools are find, search, why, contains, audit, read_issue and read_commit. It
records nothing unless you give --allow-link.

Examples:
   git easylink mcp
   claude mcp add easylink -- git easylink mcp --allow-link`,
		Flags: []cli.Flag{
			&cli.BoolFlag{Name: "allow-link", Usage: "let an agent link, and reject guesses; both are marked as automatic"},
			modelFlag(),
		},
		Action: anywhere(func(in *invocation) error {
			return mcp.Serve(in.ctx, in.stdin, in.stdout, mcp.Options{
				Dir: here, Model: in.options().Model, Version: programVersion(), AllowLink: in.flags.Bool("allow-link"),
			})
		}),
	}
}
