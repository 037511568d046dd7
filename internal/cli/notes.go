package cli

import (
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/urfave/cli/v2"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/git-easylink/git-easylink/easylink"
	"github.com/git-easylink/git-easylink/internal/release/report"
)

var notesFormats = []string{"markdown", "text", "json"}

func notesCommand() *cli.Command {
	return &cli.Command{
		Name:         "notes",
		Usage:        "write release notes from what shipped",
		ArgsUsage:    "[OLD..NEW | TAG]",
		BashComplete: offering(revisions),
		Description: `Lists the issues whose fix is in a release, grouped by type, label or Conventional
Commit type, then the changes that have no issue, and the contributors. Reverted
work is left out, and fixes that the release before had already take one line.
The release is named as for audit.

Examples:
   git easylink notes v2.4.0 > NOTES.md
   git easylink notes --version 2.4.0 --format text
   git easylink notes api@1.2.0 --path packages/api
   git easylink notes --template changelog.tmpl`,
		Flags: slices.Concat([]cli.Flag{
			&cli.StringFlag{Name: "version", Usage: "write the notes of the fix version or milestone `NAME`"},
			formatFlag(notesFormats),
			&cli.BoolFlag{Name: "json", Usage: "the same as --format json"},
			&cli.BoolFlag{Name: "all", Usage: "list the fixes that earlier releases had too"},
			&cli.StringFlag{Name: "template", TakesFile: true, Usage: "print with the Go template in `FILE`"},
		}, partFlags()),
		Action: inRepository(runNotes),
	}
}

func runNotes(in *invocation) error {
	format, err := in.chosenFormat(notesFormats)
	if err != nil {
		return err
	}
	if err := in.checkRelease(); err != nil {
		return err
	}
	var template *report.Template
	if file := in.given("template"); file != nil {
		if in.flags.IsSet("format") || in.flags.Bool("json") {
			return misuse(in.flags, "--template is a format of its own, so it goes with neither --format nor --json")
		}
		if template, err = readTemplate(*file); err != nil {
			return err
		}
	}
	result, err := in.engine.Notes(in.ctx, easylink.NotesRequest{
		Range: in.flags.Args().First(), Version: in.flags.String("version"), Paths: in.repeated("path"), Components: in.repeated("component"),
	})
	if err != nil {
		return err
	}
	// These are for whoever writes the notes, and not for their readers.
	for _, sentence := range slices.Concat(result.Assumed, result.Warnings) {
		in.note("%s", sentence)
	}
	switch notes := (report.Notes{Notes: result, All: in.flags.Bool("all")}); {
	case template != nil:
		return template.Execute(in.stdout, notes)
	case format == "json":
		return printJSON(in.stdout, result)
	case format == "text":
		return in.show(notes.Text)
	default:
		return notes.Markdown(in.stdout)
	}
}

func readTemplate(path string) (*report.Template, error) {
	const maxBytes = 1 << 20
	file, err := os.Open(path)
	if err != nil {
		return nil, fmt.Errorf("--template: %w; give the path of a Go template", err)
	}
	defer file.Close()
	text, err := io.ReadAll(io.LimitReader(transform.NewReader(file, unicode.BOMOverride(transform.Nop)), maxBytes+1))
	switch {
	case err != nil:
		return nil, fmt.Errorf("--template: %w; give the path of a Go template", err)
	case len(text) > maxBytes || strings.TrimSpace(string(text)) == "":
		return nil, fmt.Errorf("--template: %s is empty or over %d MB; give the path of a Go template", path, maxBytes>>20)
	}
	template, err := report.ParseTemplate(filepath.Base(path), string(text))
	return &template, err
}
