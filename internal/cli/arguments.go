package cli

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/urfave/cli/v2"
	"github.com/xrash/smetrics"
)

// commandLine is a command line sorted into its parts. git accepts flags and
// arguments in any order, but urfave/cli stops reading flags at the first argument.
type commandLine struct {
	command  *cli.Command // the innermost one named
	path     []string     // the names that lead to it
	global   []string     // flags that all commands share
	flags    []string
	operands []string
	help     bool
	unknown  string   // the first flag that the command lacks
	awaiting cli.Flag // the last word, if that is a flag that lacks its value
}

// spellings are git's shorthands, which urfave/cli cannot express. Written as one flag, the last of them wins.
var spellings = map[string]string{"--color": "--color=always", "--no-color": "--color=never"}

func parseCommandLine(app *cli.App, args []string) commandLine {
	root := rootCommand(app)
	line := commandLine{command: root}
	for len(args) > 0 && !line.command.SkipFlagParsing {
		arg := args[0]
		if args = args[1:]; spellings[arg] != "" {
			arg = spellings[arg]
		}
		name, _, hasValue := strings.Cut(strings.TrimLeft(arg, "-"), "=")
		switch flag := flagNamed(line.command, name); {
		case arg == "--":
			line.operands, args = append(line.operands, args...), nil
		case len(line.operands) == 0 && line.command.Command(arg) != nil:
			line.command, line.path = line.command.Command(arg), append(line.path, arg)
		case arg == "-" || !strings.HasPrefix(arg, "-"):
			line.operands = append(line.operands, arg)
		case name == "h" || name == "help":
			line.help = true
		case line.command == root && (arg == "-v" || arg == "--version"):
			args = append([]string{"version"}, args...)
		case flagNamed(root, name) != nil:
			line.global = append(line.global, arg)
		case takesValue(flag) && !hasValue && len(args) == 0:
			line.flags, line.awaiting = append(line.flags, arg), flag
		case takesValue(flag) && !hasValue:
			line.flags, args = append(line.flags, arg, args[0]), args[1:]
		case len(arg) > 2 && arg[2] >= '0' && arg[2] <= '9' && takesValue(flagNamed(line.command, arg[1:2])):
			line.flags = append(line.flags, arg[:2], arg[2:])
		case flag == nil:
			line.flags, line.unknown = append(line.flags, arg), cmp.Or(line.unknown, name)
		default:
			line.flags = append(line.flags, arg)
		}
	}
	line.operands = append(line.operands, args...)
	return line
}

// args returns the line in the order that urfave/cli needs.
func (l commandLine) args() []string {
	switch {
	case l.help && len(l.command.Subcommands) > 0:
		return slices.Concat([]string{"help", "--"}, l.path, l.operands)
	case l.help:
		return slices.Concat([]string{"help", "--"}, l.path)
	case l.awaiting != nil:
		return slices.Concat(l.global, l.path, l.flags)
	case l.command.SkipFlagParsing:
		return slices.Concat(l.global, l.path, l.operands)
	}
	return slices.Concat(l.global, l.path, l.flags, []string{"--"}, l.operands)
}

// rootCommand is the program itself, seen as the command above all others.
func rootCommand(app *cli.App) *cli.Command {
	return &cli.Command{Usage: app.Usage, ArgsUsage: app.ArgsUsage, Description: app.Description, Flags: app.Flags, Subcommands: app.Commands}
}

func flagNamed(command *cli.Command, name string) cli.Flag {
	for _, flag := range command.Flags {
		if slices.Contains(flag.Names(), name) {
			return flag
		}
	}
	return nil
}

func takesValue(flag cli.Flag) bool {
	documented, ok := flag.(cli.DocGenerationFlag)
	return ok && documented.TakesValue()
}

// dashed spells a flag's name as users type it.
func dashed(name string) string {
	if len(name) == 1 {
		return "-" + name
	}
	return "--" + name
}

// reportUsageErrors takes help and usage errors out of urfave/cli's hands, which
// keeps the help off stdout when a flag is wrong, and frees "help" to be an argument.
func reportUsageErrors(commands []*cli.Command) {
	for _, command := range commands {
		command.OnUsageError, command.HideHelp = usageError, true
		if command.Action == nil {
			command.Action = unknownCommand
		}
		reportUsageErrors(command.Subcommands)
	}
}

func usageError(c *cli.Context, err error, _ bool) error { return misuse(c, "%v", err) }

// check holds a line against its command's definition. urfave/cli checks the flags' values.
func (l commandLine) check(app *cli.App) error {
	command, name := l.command, fullName(l.path)
	switch {
	case l.help:
	case l.unknown != "":
		var known []string
		for _, flag := range slices.Concat(command.VisibleFlags(), app.Flags) {
			known = append(known, flag.Names()...)
		}
		if meant := nearest(l.unknown, known); meant != "" {
			return fmt.Errorf("%s is not an option; did you mean %s?", dashed(l.unknown), dashed(meant))
		}
		return misuseOf(name, "%s is not an option", dashed(l.unknown))
	case l.awaiting != nil:
		return misuseOf(name, "%s needs a value", l.flags[len(l.flags)-1])
	case len(l.operands) > 0 && command.ArgsUsage == "" && !command.Args && !command.Hidden && len(command.Subcommands) == 0:
		return misuseOf(name, "%s takes no arguments", command.Name)
	}
	return nil
}

// misuse is an error in the command line, with a pointer to the help.
func misuse(c *cli.Context, format string, args ...any) error {
	return misuseOf(c.Command.HelpName, format, args...)
}

func misuseOf(command, format string, args ...any) error {
	return fmt.Errorf("%s; see '%s -h'", fmt.Sprintf(format, args...), command)
}

// unknownCommand is the action of the program, and of a command that only holds others.
func unknownCommand(c *cli.Context) error {
	path := strings.Fields(strings.TrimPrefix(c.Command.HelpName, programName))
	switch {
	case c.Args().Present():
		return notACommand(c.Command, path, c.Args().First())
	case len(path) > 0:
		return misuse(c, "name one of %s", strings.Join(commandNames(c.Command), ", "))
	}
	return printHelp(c.App, nil)
}

func notACommand(parent *cli.Command, path []string, name string) error {
	if meant := nearest(name, commandNames(parent)); meant != "" {
		return fmt.Errorf("%q is not a command; did you mean '%s %s'?", name, fullName(path), meant)
	}
	return fmt.Errorf("%q is not a command; see '%s -h'", name, fullName(path))
}

func commandNames(parent *cli.Command) (names []string) {
	for _, command := range parent.VisibleCommands() {
		names = append(names, command.Name)
	}
	return names
}

// nearest returns the name that a slip of the fingers would explain, or "".
func nearest(typed string, names []string) (meant string) {
	// Winkler's own constants: a shared start of up to four letters counts once the rest is 0.7 alike.
	const boostFrom, prefixSize = 0.7, 4
	best := 0.8
	for _, name := range names {
		if likeness := smetrics.JaroWinkler(strings.ToLower(typed), name, boostFrom, prefixSize); likeness > best {
			meant, best = name, likeness
		}
	}
	return meant
}
