package cli

import (
	"fmt"
	"runtime/debug"
	"strings"

	"github.com/urfave/cli/v2"

	"github.com/git-easylink/git-easylink/easylink"
	"github.com/git-easylink/git-easylink/internal/text/term"
)

func importCommand() *cli.Command {
	return &cli.Command{
		Name:      "import",
		Usage:     "read issues from exports, with no tracker access",
		ArgsUsage: "FILE...",
		Description: `Reads the CSV of any common tracker, Jira's XML, saved REST pages, the JSON
of 'gh issue list', JSON Lines, and any CSV with a key and a title. Files may be
gzipped and may overlap; - is standard input. A table may be separated by commas,
semicolons, tabs, | or ^, and Jira's headings are known in its commonest languages.

It also reads security advisories in the OSV format: JSON, JSON Lines or YAML.
Of a zip or a folder of them, it keeps those of this repository's remotes.

Examples:
   git easylink import Jira.csv "Jira (1).csv"
   git easylink import --column key=Ticket --date-order dmy bugs.csv
   git easylink import all.zip --package requests`,
		Flags: []cli.Flag{
			repeatableFlag("column", "read a field from the column with a heading, as `FIELD=HEADING`; repeatable"),
			withChoices(&cli.StringFlag{Name: "date-order", Usage: "the `ORDER` in dates such as 01/02/24: dmy, mdy or ymd"}, "dmy", "mdy", "ymd"),
			&cli.StringFlag{Name: "timezone", Usage: "the `ZONE` of times that name none, such as Europe/Berlin", DefaultText: "this machine's"},
			&cli.StringFlag{Name: "encoding", Usage: "the text's `ENCODING`, such as windows-1252", DefaultText: "UTF-8"},
			repeatableFlag("package", "keep the advisories of the package `NAME`; repeatable"),
		},
		Action: inRepository(runImport),
	}
}

func runImport(in *invocation) error {
	names := in.flags.Args().Slice()
	if len(names) == 0 && !term.IsTerminal(in.stdin) {
		names = []string{"-"}
	}
	if len(names) == 0 {
		return misuse(in.flags, "name the files to import, or - for standard input")
	}
	request := easylink.ImportRequest{
		Columns: in.repeated("column"), DateOrder: in.flags.String("date-order"),
		Timezone: in.flags.String("timezone"), Encoding: in.flags.String("encoding"), Packages: in.repeated("package"),
	}
	for _, name := range names {
		file := easylink.ImportFile{Name: name}
		if name == "-" {
			file = easylink.ImportFile{Name: "standard input", Reader: in.stdin}
		}
		request.Files = append(request.Files, file)
	}
	// An import is held whole until it is known to be sound. Left alone, the heap would grow to twice that.
	debug.SetMemoryLimit(min(debug.SetMemoryLimit(-1), 700<<20))
	tally, err := in.engine.Import(in.ctx, request)
	if err != nil {
		return err
	}
	count, described := tally.Added+tally.Changed+tally.Same-tally.Advisories, describeTally(tally)
	brought := term.Count(count, "issue")
	if count == 0 && tally.Advisories > 0 {
		brought = term.Count(tally.Advisories, "advisory")
		described, _, _ = strings.Cut(described, ";")
	} else if tally.Advisories > 0 {
		brought += " and " + term.Count(tally.Advisories, "advisory")
	}
	fmt.Fprintf(in.stdout, "Imported %s: %s.\n", brought, described)
	return nil
}

// describeTally says what a write changed, and how many issues there now are.
func describeTally(tally easylink.Tally) string {
	var parts []string
	for at, count := range []int{tally.Added, tally.Changed, tally.Removed} {
		if count > 0 {
			parts = append(parts, strings.TrimSuffix(term.Count(count, ""), "s")+[]string{"new", "changed", "gone"}[at])
		}
	}
	if parts == nil {
		parts = []string{"no change"}
	}
	return strings.Join(parts, ", ") + "; " + term.Count(tally.Stored, "issue") + " stored"
}
