package cli

import (
	"github.com/urfave/cli/v2"

	"github.com/git-easylink/git-easylink/easylink"
	"github.com/git-easylink/git-easylink/internal/text/term"
)

func answerFlags() []cli.Flag {
	return []cli.Flag{
		&cli.IntFlag{Name: "n", Value: 10, Usage: "give the best `N` guesses, however weak"},
		jsonFlag(),
		modelFlag(),
	}
}

func (in *invocation) replyOf(a *easylink.Answer) reply {
	return reply{a, func(style term.Style) []byte { return answer{a}.text(style, in.flags.IsSet("n")) }}
}
