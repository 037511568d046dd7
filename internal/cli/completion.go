package cli

import (
	"bufio"
	"embed"
	"flag"
	"fmt"
	"slices"
	"strings"

	"github.com/urfave/cli/v2"

	"github.com/git-easylink/git-easylink/internal/text/term"
)

// The scripts only hand the line to __complete, so an upgrade needs no new ones.
//
//go:embed completion
var completionScripts embed.FS

func completionCommand() *cli.Command {
	return &cli.Command{
		Name:         "completion",
		Usage:        "print a shell's completion script",
		ArgsUsage:    "bash|zsh|fish",
		BashComplete: offering(oneOf("bash", "zsh", "fish"), files),
		Description: `Completes commands, options, stored issues, branches and tags, after both
'git easylink' and 'git-easylink'. Add your shell's line to its start-up file.

Examples:
   eval "$(git easylink completion bash)"    # ~/.bashrc
   eval "$(git easylink completion zsh)"     # ~/.zshrc, after compinit
   git easylink completion fish | source     # ~/.config/fish/config.fish`,
		Action: func(c *cli.Context) error {
			script, err := completionScripts.ReadFile("completion/git-easylink." + c.Args().First())
			if err != nil || c.NArg() != 1 {
				return misuse(c, "name one of bash, zsh and fish")
			}
			_, err = c.App.Writer.Write(script)
			return err
		},
	}
}

// completeCommand takes a shell's line up to the cursor, and prints what its last word could become,
// one a line with a tab before the description. Given nothing, the shell offers files.
func completeCommand() *cli.Command {
	return &cli.Command{Name: "__complete", Hidden: true, SkipFlagParsing: true, Action: func(c *cli.Context) error {
		words := c.Args().Slice()
		if len(words) == 0 {
			return nil
		}
		before, word := words[:len(words)-1], words[len(words)-1]
		// What precedes our command is git, its options, and our name or an alias of it.
		for len(before) > 0 && c.App.Command(before[0]) == nil {
			before = before[1:]
		}
		completeWord(c, parseCommandLine(c.App, before), word)
		return nil
	}}
}

func completeWord(c *cli.Context, line commandLine, word string) {
	name, _, hasValue := strings.Cut(word, "=")
	flags := slices.Concat(line.command.VisibleFlags(), c.App.Flags)
	switch {
	case line.awaiting != nil:
		printChoices(c, word, flagValues(line.awaiting, ""))
	case strings.HasPrefix(word, "-") && hasValue:
		printChoices(c, word, flagValues(flagNamed(&cli.Command{Flags: flags}, strings.TrimLeft(name, "-")), name+"="))
	case strings.HasPrefix(word, "-"):
		var choices []definition
		for _, flag := range flags {
			if long := dashed(flag.Names()[0]); !slices.ContainsFunc(choices, func(d definition) bool { return d.term == long }) {
				choices = append(choices, definition{term: long, text: flagUsage(flag)})
			}
		}
		printChoices(c, word, choices)
	case len(line.command.Subcommands) > 0:
		printChoices(c, word, commandDefinitions(line.command))
	case line.command.BashComplete != nil:
		operands := flag.NewFlagSet("", flag.ContinueOnError)
		_ = operands.Parse(slices.Concat([]string{"--"}, line.operands, []string{word}))
		line.command.BashComplete(cli.NewContext(c.App, operands, c))
	}
}

func printChoices(c *cli.Context, word string, choices []definition) {
	out := bufio.NewWriter(c.App.Writer)
	defer out.Flush()
	for _, choice := range choices {
		if strings.HasPrefix(choice.term, word) {
			fmt.Fprintf(out, "%s\t%s\n", choice.term, term.Line(choice.text))
		}
	}
}

func flagValues(flag cli.Flag, prefix string) (values []definition) {
	declared, _ := flag.(choiceFlag)
	for _, choice := range declared.choices {
		values = append(values, definition{term: prefix + choice})
	}
	return values
}
