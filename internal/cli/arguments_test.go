package cli

import (
	"slices"
	"strings"
	"testing"

	"github.com/urfave/cli/v2"
)

func sampleApp() *cli.App {
	return &cli.App{Flags: displayFlags(), Commands: []*cli.Command{
		{Name: "find", Flags: []cli.Flag{
			&cli.IntFlag{Name: "n"}, &cli.StringFlag{Name: "text"}, &cli.StringFlag{Name: "version"}, &cli.BoolFlag{Name: "json"},
		}},
		{Name: "hook", Subcommands: []*cli.Command{{Name: "install", Flags: []cli.Flag{&cli.BoolFlag{Name: "force"}}}}},
		{Name: "raw", SkipFlagParsing: true},
		{Name: "version"},
	}}
}

func TestFlagsMayStandAnywhere(t *testing.T) {
	for typed, want := range map[string]string{
		"":                                  "--",
		"find APP-1 --json":                 "find --json -- APP-1",
		"find APP-1 -n 3 APP-2":             "find -n 3 -- APP-1 APP-2",
		"find -n3 APP-1":                    "find -n 3 -- APP-1",
		"find APP-1 --text=a":               "find --text=a -- APP-1",
		"find --text --json":                "find --text --json --",
		"find --text -h":                    "find --text -h --",
		"find --text --no-color":            "find --text --no-color --",
		"find APP-1 --text":                 "find --text",
		"find - -- --json -h":               "find -- - --json -h",
		"find help find":                    "find -- help find",
		"find APP-1 -P --color":             "-P --color=always find -- APP-1",
		"--color=auto find x --no-color":    "--color=auto --color=never find -- x",
		"hook install --force":              "hook install --force --",
		"hook x install":                    "hook -- x install",
		"--version":                         "version --",
		"find --version 2.0":                "find --version 2.0 --",
		"-h":                                "help --",
		"find APP-1 --json --help":          "help -- find",
		"--help hook install":               "help -- hook install",
		"fnid -h":                           "help -- fnid",
		"raw x --color -h -- y":             "raw x --color -h -- y",
		"find --unknown APP-1 --no-pager x": "--no-pager find --unknown -- APP-1 x",
	} {
		if got := strings.Join(parseCommandLine(sampleApp(), strings.Fields(typed)).args(), " "); got != want {
			t.Errorf("%q became %q, want %q", typed, got, want)
		}
	}
}

func FuzzCommandLineKeepsWhatFollowsTwoDashes(f *testing.F) {
	f.Add("find -n3 --text a", "--json")
	f.Add("--version - -", "")
	f.Fuzz(func(t *testing.T, typed, operand string) {
		words := strings.Split(typed, " ")
		before := parseCommandLine(sampleApp(), words)
		if before.awaiting != nil || before.command.SkipFlagParsing || slices.Contains(words, "--") {
			return
		}
		after := parseCommandLine(sampleApp(), append(words, "--", operand))
		if !slices.Equal(after.operands, append(before.operands, operand)) || !slices.Equal(after.flags, before.flags) {
			t.Errorf("%q gave %+v, and with -- %q, %+v", words, before, operand, after)
		}
	})
}

func TestNearest(t *testing.T) {
	names := []string{"find", "why", "init", "index", "import", "link", "unlink", "audit", "status"}
	for typed, want := range map[string]string{
		"fnid": "find", "FIND": "find", "stat": "status", "adit": "audit", "improt": "import", "links": "link",
		"frobnicate": "", "APP-12": "", "": "",
	} {
		if got := nearest(typed, names); got != want {
			t.Errorf("%q suggests %q, want %q", typed, got, want)
		}
	}
}
