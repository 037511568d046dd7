package cli

import (
	"context"
	"embed"
	"fmt"
	"io"
	"regexp"
	"slices"
	"strings"

	"github.com/urfave/cli/v2"

	"github.com/git-easylink/git-easylink/easylink"
	"github.com/git-easylink/git-easylink/internal/git"
	"github.com/git-easylink/git-easylink/internal/text/term"
)

// The scripts only hand the line to __complete, so an upgrade needs no new ones.
//
//go:embed completion
var completionScripts embed.FS

func completionCommand() *cli.Command {
	return &cli.Command{
		Name:      "completion",
		Usage:     "print a shell's completion script",
		ArgsUsage: "bash|zsh|fish",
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
		var text strings.Builder
		for _, choice := range completions(c, parseCommandLine(c.App, before), word) {
			if strings.HasPrefix(choice.term, word) {
				fmt.Fprintf(&text, "%s\t%s\n", choice.term, term.Line(choice.text))
			}
		}
		_, err := io.WriteString(c.App.Writer, text.String())
		return err
	}}
}

func completions(c *cli.Context, line commandLine, word string) (choices []definition) {
	root, usage := rootCommand(c.App), line.command.ArgsUsage
	name, _, hasValue := strings.Cut(word, "=")
	switch {
	case line.awaiting != nil:
		return flagValues(line.awaiting, "")
	case strings.HasPrefix(word, "-"):
		for _, flag := range slices.Concat(line.command.VisibleFlags(), root.Flags) {
			if long := dashed(flag.Names()[0]); hasValue && long == name {
				return flagValues(flag, name+"=")
			} else if !slices.ContainsFunc(choices, func(d definition) bool { return d.term == long }) {
				choices = append(choices, definition{term: long, text: flagUsage(flag)})
			}
		}
		return choices
	case line.command.Name == "help":
		return commandDefinitions(parseCommandLine(c.App, line.operands).command)
	case len(line.command.Subcommands) > 0:
		return commandDefinitions(line.command)
	case usage == strings.ToLower(usage):
		return wordsOf(usage, "")
	}
	repo, err := git.Open(c.Context, here)
	if err != nil {
		return nil
	}
	if strings.Contains(usage, "ISSUE") && len(line.operands) == 0 {
		choices = storedIssues(c.Context, word)
	}
	if strings.Contains(usage, "COMMIT") || strings.Contains(usage, "RANGE") {
		refs, _ := repo.Refs(c.Context)
		rangeStart := regexp.MustCompile(`^.*\.\.`).FindString(word)
		for _, ref := range refs {
			parts := strings.SplitN(ref.Name, "/", 3)
			choices = append(choices, definition{term: rangeStart + parts[len(parts)-1]})
		}
	}
	return choices
}

// flagValues reads a flag's values from its own help, where they follow a colon: "as FORMAT: text, json or csv".
func flagValues(flag cli.Flag, prefix string) []definition {
	list := regexp.MustCompile(`: ([a-z0-9]+, )*[a-z0-9]+,? (or|and) [a-z0-9]+`).FindString(flagUsage(flag))
	return wordsOf(list, prefix)
}

func wordsOf(list, prefix string) (words []definition) {
	for _, word := range regexp.MustCompile(`[a-z0-9]+`).FindAllString(list, -1) {
		if word != "or" && word != "and" {
			words = append(words, definition{term: prefix + word})
		}
	}
	return words
}

// storedIssues lists keys in the letter case of the word. GitHub's go without #, which would start a comment.
func storedIssues(ctx context.Context, word string) (keys []definition) {
	engine, err := easylink.Open(ctx, here, easylink.Options{})
	if err != nil {
		return nil
	}
	defer engine.Close()
	for issue, err := range engine.Issues(ctx) {
		if err != nil {
			break
		}
		if rest, ok := strings.CutPrefix(strings.TrimPrefix(string(issue.Key), "#"), strings.ToUpper(word)); ok {
			keys = append(keys, definition{term: word + rest, text: issue.Title})
		}
	}
	return keys
}
