package cli

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"
	"slices"

	"github.com/urfave/cli/v2"

	"github.com/git-easylink/git-easylink/internal/text/term"
)

var colorChoices = []string{"always", "never", "auto"}

// displayFlags may stand anywhere on any command's line.
func displayFlags() []cli.Flag {
	return []cli.Flag{
		withChoices(&cli.StringFlag{
			Name: "color", Usage: "choose `WHEN` to use colour: always, never or auto",
			Action: func(_ *cli.Context, when string) error {
				if !slices.Contains(colorChoices, when) {
					return errors.New("--color takes always, never or auto")
				}
				return nil
			},
		}, colorChoices...),
		&cli.BoolFlag{Name: "no-color", Usage: "the same as --color=never"},
		&cli.BoolFlag{Name: "no-pager", Aliases: []string{"P"}, Usage: "do not send results through a pager"},
	}
}

// show prints a command's result, through git's pager if stdout is a terminal. The pager
// starts only when render is done, so it never competes with progress or a question.
func (in *invocation) show(render func(io.Writer, term.Style) error) error {
	pager := ""
	if term.IsTerminal(in.stdout) && !in.flags.Bool("no-pager") {
		pager = in.settings.Pager(in.ctx, "easylink")
	}
	style := in.styleFor(pager != "")
	var result bytes.Buffer
	if err := render(&result, style); err != nil {
		return err
	}
	return term.Pager{Command: pager, Width: style.Width, Stdout: in.stdout, Stderr: in.stderr}.Show(result.Bytes())
}

// style is how output may look that does not go through show.
func (in *invocation) style() term.Style { return in.styleFor(false) }

func (in *invocation) styleFor(paged bool) term.Style {
	return term.StyleFor(in.stdout, term.Preferences{
		Color:      cmp.Or(in.flags.String("color"), in.settings.Config("color.easylink"), in.settings.Config("color.ui")),
		PagerColor: in.settings.Config("color.pager"),
		Paged:      paged,
	})
}

// note tells the user something that is not the result.
func (in *invocation) note(format string, args ...any) {
	fmt.Fprintln(in.stderr, term.Text(fmt.Sprintf(format, args...)))
}

func printJSON(w io.Writer, value any) error { return term.WriteJSON(w, value, "  ") }
