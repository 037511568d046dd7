package main

import (
	"fmt"
	"slices"
	"strings"

	"github.com/urfave/cli/v2"
)

// flagsFirst moves a command's flags before its arguments. git accepts them in
// any order, but urfave/cli stops reading flags at the first argument.
func flagsFirst(app *cli.App, args []string) []string {
	var command *cli.Command
	start := 1
	for choices := app.Commands; start < len(args); start++ {
		at := slices.IndexFunc(choices, func(c *cli.Command) bool { return c.HasName(args[start]) })
		if at < 0 {
			break
		}
		command, choices = choices[at], choices[at].Subcommands
	}
	if command == nil || command.SkipFlagParsing {
		return args
	}
	ordered, operands := slices.Clone(args[:start]), []string{"--"}
	for i := start; i < len(args); i++ {
		switch arg := args[i]; {
		case arg == "--":
			operands, i = append(operands, args[i+1:]...), len(args)
		case arg == "-" || !strings.HasPrefix(arg, "-"):
			operands = append(operands, arg)
		case arg == "-h" || arg == "--help":
			return append(ordered[:start], arg)
		case takesValue(command, strings.TrimLeft(arg, "-")):
			if i++; i == len(args) {
				return append(ordered, arg)
			}
			ordered = append(ordered, arg, args[i])
		case len(arg) > 2 && arg[2] >= '0' && arg[2] <= '9' && takesValue(command, arg[1:2]):
			ordered = append(ordered, arg[:2], arg[2:])
		default:
			ordered = append(ordered, arg)
		}
	}
	return append(ordered, operands...)
}

func takesValue(command *cli.Command, name string) bool {
	return slices.ContainsFunc(command.Flags, func(flag cli.Flag) bool {
		documented, ok := flag.(cli.DocGenerationFlag)
		return ok && documented.TakesValue() && slices.Contains(flag.Names(), name)
	})
}

// reportUsageErrors keeps the help off stdout when a flag is wrong, and frees
// "help" and "h" to be arguments.
func reportUsageErrors(commands []*cli.Command) {
	for _, command := range commands {
		command.OnUsageError, command.HideHelpCommand = usageError, true
		reportUsageErrors(command.Subcommands)
	}
}

func usageError(c *cli.Context, err error, _ bool) error { return misuse(c, "%v", err) }

// misuse is an error in the command line, with a pointer to the help.
func misuse(c *cli.Context, format string, args ...any) error {
	return fmt.Errorf("%s; see '%s -h'", fmt.Sprintf(format, args...), c.Command.HelpName)
}

func unknownCommand(c *cli.Context) error {
	if !c.Args().Present() {
		return cli.ShowAppHelp(c)
	}
	return misuse(c, "%q is not a command", c.Args().First())
}
