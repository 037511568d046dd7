package cli

import (
	"strings"

	"github.com/urfave/cli/v2"

	"github.com/git-easylink/git-easylink/easylink"
	"github.com/git-easylink/git-easylink/internal/git"
)

// operand lists what a word could be at one place among a command's arguments.
type operand func(c *cli.Context, word string) []definition

// offering declares a command's arguments for completion. The last stands for all that follow it.
func offering(operands ...operand) cli.BashCompleteFunc {
	return func(c *cli.Context) {
		at := c.NArg() - 1
		word := c.Args().Get(at)
		printChoices(c, word, operands[min(at, len(operands)-1)](c, word))
	}
}

// files offers nothing, so that the shell offers files.
func files(*cli.Context, string) []definition { return nil }

func oneOf(words ...string) operand {
	return func(*cli.Context, string) (choices []definition) {
		for _, word := range words {
			choices = append(choices, definition{term: word})
		}
		return choices
	}
}

// subcommands lists the commands below the one that the earlier arguments name.
func subcommands(c *cli.Context, _ string) []definition {
	return commandDefinitions(parseCommandLine(c.App, c.Args().Slice()[:c.NArg()-1]).command)
}

// revisions lists branches and tags, also as the end of a range.
func revisions(c *cli.Context, word string) (names []definition) {
	rangeStart := ""
	if dots := strings.LastIndex(word, ".."); dots >= 0 {
		rangeStart = word[:dots+len("..")]
	}
	refs, _ := new(git.Repo).Refs(c.Context)
	for _, ref := range refs {
		parts := strings.SplitN(ref.Name, "/", 3)
		names = append(names, definition{term: rangeStart + parts[len(parts)-1]})
	}
	return names
}

// storedIssues lists keys in the letter case of the word. GitHub's go without #, which would start a comment.
func storedIssues(c *cli.Context, word string) (keys []definition) {
	engine, err := easylink.Open(c.Context, here, easylink.Options{})
	if err != nil {
		return nil
	}
	defer engine.Close()
	for issue, err := range engine.Issues(c.Context) {
		if err != nil {
			break
		}
		if rest, ok := strings.CutPrefix(strings.TrimPrefix(string(issue.Key), "#"), strings.ToUpper(word)); ok {
			keys = append(keys, definition{term: word + rest, text: issue.Title})
		}
	}
	return keys
}

func issuesAndRevisions(c *cli.Context, word string) []definition {
	return append(storedIssues(c, word), revisions(c, word)...)
}
