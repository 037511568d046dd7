package cli

import (
	"bufio"
	"cmp"
	"encoding/csv"
	"strconv"
	"strings"
	"time"

	"github.com/urfave/cli/v2"

	"github.com/git-easylink/git-easylink/easylink"
	"github.com/git-easylink/git-easylink/internal/text/term"
)

func exportCommand() *cli.Command {
	return &cli.Command{
		Name:         "export",
		Usage:        "print every link, for spreadsheets and scripts",
		ArgsUsage:    "[RANGE]",
		BashComplete: offering(revisions),
		Description: `Prints a line for each link on record, with its source, oldest commit first.
Without a range it covers every branch and tag.

Examples:
   git easylink export > links.jsonl
   git easylink export v2.3.0..v2.4.0 --guesses --format csv > links.csv`,
		Flags: []cli.Flag{
			withChoices(&cli.StringFlag{Name: "format", Value: "jsonl", Usage: "print as `FORMAT`: jsonl or csv"}, "jsonl", "csv"),
			&cli.BoolFlag{Name: "guesses", Usage: "add guesses for the fixed issues that have no fix on record", DisableDefaultText: true},
			modelFlag(),
		},
		Action: inRepository(export),
	}
}

// The columns are a released format: only add to them.
var exportColumns = []string{"issue", "commit", "relation", "source", "confidence", "automatic", "title", "subject", "author", "date"}

func export(in *invocation) error {
	format := strings.ToLower(in.flags.String("format"))
	if format != "jsonl" && format != "csv" {
		return misuse(in.flags, "%q is not a format; choose jsonl or csv", format)
	}
	if in.flags.NArg() > 1 {
		return misuse(in.flags, "give one range, as OLD..NEW")
	}
	out := bufio.NewWriter(in.stdout)
	write := func(link easylink.ExportedLink) error { return term.WriteJSON(out, link, "") }
	if format == "csv" {
		write = csvLinks(out)
	}
	request := easylink.ExportRequest{Range: in.flags.Args().First(), Guesses: in.flags.Bool("guesses")}
	written := false
	for link, err := range in.engine.Export(in.ctx, request) {
		if err == nil {
			err, written = write(link), true
		}
		// A guess takes long enough for a reader to wait for it.
		if err == nil && link.Confidence != nil {
			err = out.Flush()
		}
		if err != nil && written {
			return cmp.Or(err, out.Flush())
		}
		if err != nil {
			return err
		}
	}
	return out.Flush()
}

// csvLinks writes the header, and returns a function that writes a row.
func csvLinks(out *bufio.Writer) func(easylink.ExportedLink) error {
	rows := csv.NewWriter(out) // which takes out for its buffer
	_ = rows.Write(exportColumns)
	return func(link easylink.ExportedLink) error {
		confidence := ""
		if link.Confidence != nil {
			confidence = strconv.FormatFloat(*link.Confidence, 'f', -1, 64)
		}
		return rows.Write([]string{
			string(link.Issue), link.Commit, string(link.Relation), term.Cell(link.Source), confidence, strconv.FormatBool(link.Automatic),
			term.Cell(link.Title), term.Cell(link.Subject), term.Cell(link.Author), link.Date.Format(time.RFC3339),
		})
	}
}
