package cli

import (
	"flag"
	"fmt"
	"os"
	"strings"
	"testing"
)

var update = flag.Bool("update", false, "write docs/commands.md")

func TestTheCommandReferenceIsCurrent(t *testing.T) {
	const path = "../../docs/commands.md"
	want := commandReference()
	if *update {
		if err := os.WriteFile(path, []byte(want), 0o666); err != nil {
			t.Fatal(err)
		}
	}
	if got, err := os.ReadFile(path); err != nil || strings.ReplaceAll(string(got), "\r\n", "\n") != want {
		t.Errorf("%s is out of date (%v); run: go test ./internal/cli -run CommandReference -update", path, err)
	}
}

// commandReference sets the help of all commands in Markdown.
func commandReference() string {
	app := newApp()
	root := rootCommand(app)
	escape := strings.NewReplacer("|", `\|`, "<", `\<`, "*", `\*`).Replace
	var page strings.Builder
	table := func(heading string, list []definition, name func(string) string) {
		if len(list) > 0 {
			fmt.Fprintf(&page, "\n| %s | what it does |\n|---|---|\n", heading)
		}
		for _, d := range list {
			fmt.Fprintf(&page, "| %s | %s |\n", name(d.term), escape(d.text))
		}
	}
	code := func(text string) string { return "`" + text + "`" }
	page.WriteString("# Commands\n\n<!-- Generated from the commands' definitions: go test ./internal/cli -run CommandReference -update -->\n\n" +
		"`git easylink COMMAND -h` prints the same. Options may stand anywhere on the line.\n")
	table("command", commandDefinitions(root), func(name string) string { return fmt.Sprintf("[%s](#%[1]s)", name) })
	table("option of every command", flagDefinitions(root), code)
	for _, path := range visiblePaths(root, nil)[1:] {
		command := parseCommandLine(app, path).command
		fmt.Fprintf(&page, "\n%s %s\n\n```\n%s\n```\n", strings.Repeat("#", len(path)+1), strings.Join(path, " "), synopsis(command, path))
		for part := range strings.SplitSeq(indentedLines.ReplaceAllString(command.Description+"\n", "\x00$0\x00"), "\x00") {
			if strings.HasPrefix(part, " ") {
				fmt.Fprintf(&page, "\n```\n%s```\n", strings.ReplaceAll("\n"+part, "\n   ", "\n")[1:])
			} else if part = strings.TrimSpace(part); part != "" {
				fmt.Fprintf(&page, "\n%s\n", escape(part))
			}
		}
		table("option", flagDefinitions(command), code)
	}
	return page.String()
}
