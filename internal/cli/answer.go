package cli

import (
	"io"

	"github.com/urfave/cli/v2"

	"github.com/git-easylink/git-easylink/easylink"
	"github.com/git-easylink/git-easylink/internal/text/term"
)

func answerFlags() []cli.Flag {
	return []cli.Flag{
		&cli.IntFlag{Name: "n", Value: 10, Usage: "give the best `N` guesses, however weak"},
		&cli.BoolFlag{Name: "json", Usage: "print JSON", DisableDefaultText: true},
		modelFlag(),
	}
}

func (in *invocation) printAnswer(a *easylink.Answer) error {
	if in.flags.Bool("json") && !term.IsTerminal(in.stdout) {
		return printJSON(in.stdout, a) // spares reading the settings for colour
	}
	return in.show(func(out io.Writer, style term.Style) error {
		if in.flags.Bool("json") {
			return printJSON(out, a)
		}
		_, err := out.Write(answer{a}.text(style, in.flags.IsSet("n")))
		return err
	})
}
