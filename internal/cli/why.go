package cli

import (
	"context"
	"slices"

	"github.com/urfave/cli/v2"

	"github.com/git-easylink/git-easylink/easylink"
	"github.com/git-easylink/git-easylink/internal/text/term"
)

func whyCommand() *cli.Command {
	return &cli.Command{
		Name:         "why",
		Usage:        "find the issue that a commit was for",
		ArgsUsage:    "(COMMIT | OLD..NEW | FILE | FILE:LINE | FILE:FIRST-LAST)...",
		BashComplete: offering(revisions),
		Description: `Shows the links that are on record, and then guesses among the stored issues.
FILE:LINE stands for the commit that last changed that line. A range is listed
by issue. A file, or several of its lines, is blame by issue: it looks through
reformatting and moves, and honours blame.ignoreRevsFile.

Examples:
   git easylink why HEAD~3
   git easylink why v2.3.0..v2.4.0
   git easylink why src/session.go:600-620 --at v2.3.0
   git rev-list -20 HEAD | git easylink why --stdin --json`,
		Flags: slices.Concat(answerFlags(), []cli.Flag{
			stdinFlag(),
			&cli.StringFlag{Name: "at", Usage: "read the file as `REVISION` has it, such as the version in a stack trace"},
			&cli.BoolFlag{Name: "no-guess", Usage: "show what is on record, and guess nothing", DisableDefaultText: true},
		}, llmFlags("have an LLM judge the guesses for a commit")),
		Action: inRepository(orDryRun(why)),
	}
}

func why(in *invocation) error {
	if !in.hasQuestions() {
		return misuse(in.flags, "name a commit, a range, a file or FILE:LINE")
	}
	limit, err := in.count("n")
	if err != nil {
		return err
	}
	judging, err := in.judging()
	if err != nil {
		return err
	}
	noGuess := in.flags.Bool("no-guess")
	return in.answerAll(func(ctx context.Context, subject string) (reply, error) {
		e, err := in.engine.Why(ctx, easylink.WhyRequest{Subject: subject, At: in.flags.String("at"), Limit: limit, NoGuess: noGuess, Judging: judging})
		return reply{e, func(style term.Style) []byte {
			p := &page{style: style}
			switch {
			case e.Range != nil:
				p.rangeByIssue(e.Range)
			case e.File != nil:
				p.fileByIssue(e.File)
			case noGuess:
				p.recordOnly(e.Answer)
			default:
				return in.replyOf(e.Answer).text(style)
			}
			return p.Bytes()
		}}, err
	})
}
