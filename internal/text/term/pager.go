package term

import (
	"bytes"
	"io"
	"os"
	"os/exec"
	"os/signal"
	"strconv"
)

// Pager shows text a screen at a time, with the environment that git gives a pager.
type Pager struct {
	Command        string // for the shell; "" writes straight to Stdout
	Width          int
	Stdout, Stderr io.Writer
}

// Show returns when the user has left the pager. If that cannot start, the text is written without it.
func (p Pager) Show(text []byte) error {
	if p.Command != "" && len(text) > 0 && p.run(text) {
		return nil
	}
	_, err := p.Stdout.Write(text)
	return err
}

func (p Pager) run(text []byte) (started bool) {
	cmd := exec.Command("sh", "-c", p.Command)
	cmd.Stdin, cmd.Stdout, cmd.Stderr = bytes.NewReader(text), p.Stdout, p.Stderr
	// The last value of a name counts, so the user's own settings beat these.
	cmd.Env = append([]string{"LESS=FRX", "LV=-c", "COLUMNS=" + strconv.Itoa(p.Width)}, os.Environ()...)

	// Ctrl-C is for the pager. Dying of it would leave the pager and the shell sharing the terminal.
	interrupts := make(chan os.Signal, 1)
	signal.Notify(interrupts, os.Interrupt)
	defer signal.Stop(interrupts)

	// As in git, how the pager ends is not the command's concern.
	_ = cmd.Run()
	const notExecutable, notFound = 126, 127
	return cmd.ProcessState != nil && cmd.ProcessState.ExitCode() != notExecutable && cmd.ProcessState.ExitCode() != notFound
}
