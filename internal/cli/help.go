package cli

import (
	"cmp"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/urfave/cli/v2"

	"github.com/git-easylink/git-easylink/internal/text/term"
)

const (
	programName = "git easylink"
	helpWidth   = 80 // that of the descriptions, which are wrapped by hand
	termWidth   = 22 // a longer flag has its text on the next line
)

func helpCommand() *cli.Command {
	return &cli.Command{
		Name:         "help",
		Usage:        "describe a command",
		ArgsUsage:    "[COMMAND]",
		BashComplete: offering(subcommands),
		Description: `Does what -h does after a command.

Example:
   git easylink help find`,
		Action: func(c *cli.Context) error { return printHelp(c.App, c.Args().Slice()) },
	}
}

func printHelp(app *cli.App, path []string) error {
	command := rootCommand(app)
	for i, name := range path {
		if command.Command(name) == nil {
			return notACommand(command, path[:i], name)
		}
		command = command.Command(name)
	}
	var text strings.Builder
	fmt.Fprintf(&text, "%s - %s\n\nusage: %s\n", fullName(path), command.Usage, synopsis(command, path))
	if command.Description != "" {
		fmt.Fprintf(&text, "\n%s\n", command.Description)
	}
	writeDefinitions(&text, commandDefinitions(command))
	writeDefinitions(&text, flagDefinitions(command))
	if len(path) == 0 {
		fmt.Fprintf(&text, "\n'%s COMMAND -h' describes a command.\n", programName)
	}
	_, err := io.WriteString(app.Writer, text.String())
	return err
}

func fullName(path []string) string {
	return strings.Join(append([]string{programName}, path...), " ")
}

func synopsis(command *cli.Command, path []string) string {
	line := fullName(path)
	if len(command.VisibleFlags()) > 0 {
		line += " [OPTIONS]"
	}
	return strings.TrimSpace(line + " " + cmp.Or(command.ArgsUsage, strings.Join(commandNames(command), "|")))
}

// definition is a command or a flag, and what it does.
type definition struct{ heading, term, text string }

func commandDefinitions(parent *cli.Command) (list []definition) {
	for _, command := range parent.VisibleCommands() {
		list = append(list, definition{cmp.Or(command.Category, "Commands"), command.Name, command.Usage})
	}
	return list
}

func flagDefinitions(command *cli.Command) (list []definition) {
	for _, flag := range command.VisibleFlags() {
		var names []string
		for _, name := range slices.Backward(flag.Names()) {
			names = append(names, dashed(name))
		}
		d := definition{"Options", strings.Join(names, ", "), flagUsage(flag)}
		if documented, ok := flag.(cli.DocGenerationFlag); ok && documented.TakesValue() {
			value := "VALUE"
			if quoted := strings.Split(documented.GetUsage(), "`"); len(quoted) > 2 {
				value = quoted[1]
			}
			if spellings[d.term] != "" {
				d.term += "[=" + value + "]"
			} else {
				d.term += " " + value
			}
			if initial := strings.Trim(documented.GetDefaultText(), `"`); initial != "" && initial != "0" {
				d.text += " (default: " + initial + ")"
			}
		}
		list = append(list, d)
	}
	return list
}

// flagUsage is a flag's text without the quotes that mark the name of its value.
func flagUsage(flag cli.Flag) string {
	if documented, ok := flag.(cli.DocGenerationFlag); ok {
		return strings.ReplaceAll(documented.GetUsage(), "`", "")
	}
	return ""
}

func writeDefinitions(w io.Writer, list []definition) {
	width := 0
	for _, d := range list {
		if len(d.term) <= termWidth {
			width = max(width, len(d.term))
		}
	}
	margin := "\n" + strings.Repeat(" ", len("   ")+width+len("  "))
	for i, d := range list {
		if i == 0 || d.heading != list[i-1].heading {
			fmt.Fprintf(w, "\n%s:\n", d.heading)
		}
		gap := "  "
		if len(d.term) > width {
			gap = margin
		}
		lines := term.Wrap(d.text, helpWidth+len("\n")-len(margin))
		fmt.Fprintf(w, "   %-*s%s%s\n", width, d.term, gap, strings.Join(lines, margin))
	}
}
