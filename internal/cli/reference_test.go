package cli

import (
	"flag"
	"fmt"
	"os"
	"regexp"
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

// commandReference sets the help of all commands in Markdown. An option that several have is described once.
func commandReference() string {
	app := newApp()
	root := rootCommand(app)
	escape := strings.NewReplacer("|", `\|`, "<", `\<`, "*", `\*`).Replace
	var page strings.Builder
	table := func(heading string, list []definition) {
		if len(list) > 0 {
			fmt.Fprintf(&page, "\n| %s | what it does |\n|---|---|\n", heading)
		}
		for _, d := range list {
			fmt.Fprintf(&page, "| `%s` | %s |\n", d.term, escape(d.text))
		}
	}
	page.WriteString("# Commands\n\n<!-- Generated from the commands' definitions: go test ./internal/cli -run CommandReference -update -->\n\n" +
		"`git easylink COMMAND -h` prints the same. Options may stand anywhere on the line.\n")
	heading := ""
	for _, d := range commandDefinitions(root) {
		if d.heading != heading {
			fmt.Fprintf(&page, "\n- %s: ", d.heading)
		} else {
			page.WriteString(", ")
		}
		heading = d.heading
		fmt.Fprintf(&page, "[%s](#%[1]s)", d.term)
	}
	page.WriteString("\n")
	table("option of every command", flagDefinitions(root))

	paths, uses := visiblePaths(root, nil)[1:], map[definition]int{}
	var shared []definition
	for _, path := range paths {
		for _, d := range flagDefinitions(parseCommandLine(app, path).command) {
			if uses[d]++; uses[d] == 2 {
				shared = append(shared, d)
			}
		}
	}
	table("shared option", shared)
	for _, path := range paths {
		command := parseCommandLine(app, path).command
		fmt.Fprintf(&page, "\n%s %s\n\n`%s`: %s.\n", strings.Repeat("#", len(path)+1), strings.Join(path, " "), synopsis(command, path), command.Usage)
		for part := range strings.SplitSeq(indentedLines.ReplaceAllString(command.Description+"\n", "\x00$0\x00"), "\x00") {
			if strings.HasPrefix(part, " ") {
				fmt.Fprintf(&page, "\n```\n%s```\n", strings.ReplaceAll("\n"+part, "\n   ", "\n")[1:])
			} else if part = strings.TrimSpace(examplesHeading.ReplaceAllString(part, "")); part != "" {
				fmt.Fprintf(&page, "\n%s\n", escape(part))
			}
		}
		var own []definition
		var others []string
		for _, d := range flagDefinitions(command) {
			if uses[d] == 1 {
				own = append(own, d)
			} else {
				others = append(others, "`"+strings.TrimSuffix(strings.Fields(d.term)[0], ",")+"`")
			}
		}
		if table("option", own); others != nil {
			fmt.Fprintf(&page, "\nShared options: %s.\n", strings.Join(others, ", "))
		}
	}
	return page.String()
}

var examplesHeading = regexp.MustCompile(`(?m)^Examples?:$`)
