package cli

import (
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/urfave/cli/v2"
)

// visiblePaths lists the names that lead to each command in the help, beginning with none.
func visiblePaths(command *cli.Command, path []string) [][]string {
	paths := [][]string{path}
	for _, child := range command.VisibleCommands() {
		paths = append(paths, visiblePaths(child, append(slices.Clone(path), child.Name))...)
	}
	return paths
}

func TestEveryHelpHasAnExampleWithRealOptions(t *testing.T) {
	app := newApp()
	example := regexp.MustCompile(`(?m)^   .*?git easylink ([^#|&>)\n]*)`)
	for _, path := range visiblePaths(rootCommand(app), nil) {
		var stdout, stderr strings.Builder
		if run(t.Context(), slices.Concat([]string{"git-easylink"}, path, []string{"-h"}), nil, &stdout, &stderr) != exitOK {
			t.Errorf("%s -h: %s", fullName(path), &stderr)
		}
		_, examples, _ := strings.Cut(stdout.String(), "\nExample")
		shown := false
		for _, m := range example.FindAllStringSubmatch(examples, -1) {
			line := parseCommandLine(app, strings.Fields(m[1]))
			shown = shown || len(line.path) >= len(path) && slices.Equal(line.path[:len(path)], path)
			for _, word := range line.flags {
				name, _, _ := strings.Cut(strings.TrimLeft(word, "-"), "=")
				if strings.HasPrefix(word, "--") && flagNamed(line.command, name) == nil {
					t.Errorf("the example %q has an unknown option, %s", m[0], word)
				}
			}
		}
		if !shown {
			t.Errorf("the help of %s has no example of it:\n%s", fullName(path), &stdout)
		}
	}
}

func TestTheManualHasEveryCommandAndOption(t *testing.T) {
	app := newApp()
	page := manualPage(rootCommand(app))
	for _, path := range visiblePaths(rootCommand(app), nil) {
		command := parseCommandLine(app, path).command
		_, section, found := strings.Cut(page, roff(synopsis(command, path)))
		section, _, _ = strings.Cut(section, "\n.SS ")
		if !found {
			t.Errorf("the manual lacks %s", fullName(path))
		}
		for _, flag := range command.VisibleFlags() {
			if !strings.Contains(section, roff(dashed(flag.Names()[0]))) {
				t.Errorf("the manual lacks --%s of %s", flag.Names()[0], fullName(path))
			}
		}
	}
}

func TestRoffKeepsTextAsText(t *testing.T) {
	if got, want := roff(".easylinks is\n.so 'a' --b \\n"), "\\&.easylinks is\n\\&.so \\(aqa\\(aq \\-\\-b \\en"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}
