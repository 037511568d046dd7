package cli

import (
	"io"
	"strings"

	"github.com/urfave/cli/v2"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/git-easylink/git-easylink/easylink"
	"github.com/git-easylink/git-easylink/internal/text/limit"
	"github.com/git-easylink/git-easylink/internal/text/term"
)

func scopeFlags() []cli.Flag {
	return []cli.Flag{
		&cli.StringFlag{Name: "range", Usage: "guess only commits in `RANGE`, such as v1.0..main"},
		&cli.StringFlag{Name: "since", Usage: "guess only commits from `DATE` on, such as 2024-03-01 or \"2 weeks ago\""},
		&cli.StringFlag{Name: "until", Usage: "guess only commits up to `DATE`"},
		repeatableFlag("path", "guess only commits that changed `PATH`, a pathspec as in git log; repeatable"),
	}
}

func (in *invocation) scope() (easylink.Scope, error) {
	// An unset shell variable must not widen the search unnoticed.
	for _, name := range []string{"range", "since", "until"} {
		if value := in.given(name); value != nil && strings.TrimSpace(*value) == "" {
			return easylink.Scope{}, misuse(in.flags, "%s needs a value", dashed(name))
		}
	}
	return easylink.Scope{
		Range: in.flags.String("range"), Since: in.flags.String("since"), Until: in.flags.String("until"), Paths: in.repeated("path"),
	}, nil
}

// maxPastedBytes stops an endless pipe. The engine reads far less.
const maxPastedBytes = 64 << 20

// search answers --text, whose value - stands for standard input.
func (in *invocation) search(request easylink.SearchRequest) (*easylink.Answer, error) {
	if request.Text == "-" {
		if term.IsTerminal(in.stdin) {
			in.note("Paste the text, and end it with Ctrl-D on a line of its own.")
		}
		pasted, err := in.readPasted()
		if err != nil {
			return nil, err
		}
		request.Text = pasted
	}
	return in.engine.Search(in.ctx, request)
}

// readPasted gives up at Ctrl-C, which a read from a terminal would outlast.
func (in *invocation) readPasted() (string, error) {
	var text strings.Builder
	done := make(chan error, 1)
	go func() {
		_, err := io.Copy(&text, transform.NewReader(limit.NewReader(in.stdin, "standard input", maxPastedBytes), unicode.BOMOverride(transform.Nop)))
		done <- err
	}()
	select {
	case err := <-done:
		return text.String(), err
	case <-in.ctx.Done():
		return "", in.ctx.Err()
	}
}
