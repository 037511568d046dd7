// Package cli is the command line: flags in, text out.
package cli

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/signal"
	"syscall"

	"github.com/urfave/cli/v2"

	"github.com/git-easylink/git-easylink/internal/text/term"
)

// Exit statuses.
const (
	exitOK       = 0
	exitFindings = 1
	exitFailed   = 2
)

// errReported ends a command that has said what failed.
var errReported = errors.New("a question could not be answered")

// errFindings ends an audit that has printed its findings.
var errFindings = errors.New("the audit has findings")

// Main runs the program on the process's arguments and streams, and exits.
func Main() {
	delayFirstCollection()
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	// After the first signal a second one kills, should anything fail to stop.
	context.AfterFunc(ctx, stop)
	os.Exit(run(ctx, os.Args, os.Stdin, os.Stdout, os.Stderr))
}

func run(ctx context.Context, args []string, stdin io.Reader, stdout, stderr io.Writer) int {
	app := newApp()
	app.Reader, app.Writer, app.ErrWriter = stdin, stdout, stderr
	line := parseCommandLine(app, args[1:])
	err := line.check(app)
	if err == nil {
		err = app.RunContext(ctx, append([]string{app.Name}, line.args()...))
	}
	switch {
	case err == nil:
		return exitOK
	case errors.Is(err, errFindings):
		return exitFindings
	case errors.Is(err, errReported):
		return exitFailed
	case ctx.Err() != nil:
		err = errors.New("interrupted; run the command again to go on")
	}
	fmt.Fprintln(stderr, "easylink:", term.Text(err.Error()))
	return exitFailed
}

func newApp() *cli.App {
	app := &cli.App{
		Name:      "git-easylink",
		HelpName:  programName,
		Usage:     "recover the links between issues and commits",
		ArgsUsage: "COMMAND [ARGUMENTS]",
		Description: `Many commits never cite their issue. This finds them, on your own machine, and
says how sure it is and why. A guess becomes a record only on your word.

Examples:
   git easylink find --text "session expires while the tab is active"
   git easylink init && git easylink sync
   git easylink find APP-812`,
		Flags:    displayFlags(),
		Commands: commands(),
		HideHelp: true,
		Action:   unknownCommand,
		// run alone turns errors into messages and exit statuses.
		ExitErrHandler: func(*cli.Context, error) {},
		OnUsageError:   usageError,
	}
	reportUsageErrors(app.Commands)
	return app
}
