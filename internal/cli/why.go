package cli

import (
	"github.com/urfave/cli/v2"

	"github.com/git-easylink/git-easylink/easylink"
)

func whyCommand() *cli.Command {
	return &cli.Command{
		Name:         "why",
		Usage:        "find the issue that a commit was for",
		ArgsUsage:    "COMMIT | FILE:LINE",
		BashComplete: offering(revisions),
		Description: `Shows the links that are on record, and then guesses among the stored issues.
FILE:LINE stands for the commit that last changed that line.

Examples:
   git easylink why HEAD~3
   git easylink why src/session.go:42`,
		Flags:  answerFlags(),
		Action: inRepository(why),
	}
}

func why(in *invocation) error {
	if in.flags.NArg() != 1 {
		return misuse(in.flags, "name one commit, or FILE:LINE")
	}
	limit, err := in.count("n")
	if err != nil {
		return err
	}
	found, err := in.engine.Why(in.ctx, easylink.WhyRequest{Commit: in.flags.Args().First(), Limit: limit})
	if err != nil {
		return err
	}
	return in.printAnswer(found)
}
