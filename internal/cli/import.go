package cli

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"runtime/debug"
	"slices"
	"strings"
	"time"
	_ "time/tzdata" // Windows has no zone files for --timezone

	"github.com/urfave/cli/v2"
	"golang.org/x/text/encoding/htmlindex"

	"github.com/git-easylink/git-easylink/internal/text/term"
	"github.com/git-easylink/git-easylink/issues"
	"github.com/git-easylink/git-easylink/issues/export"
)

func importCommand() *cli.Command {
	return &cli.Command{
		Name:      "import",
		Usage:     "read issues from exports, with no tracker access",
		ArgsUsage: "FILE...",
		Description: `Reads Jira's CSV and XML, saved REST pages of Jira and GitHub, the JSON of
'gh issue list', JSON Lines, and any CSV with a key and a title. Files may be
gzipped and may overlap; - is standard input.

Examples:
   git easylink import Jira.csv "Jira (1).csv"
   git easylink import --column key=Ticket --date-order dmy bugs.csv`,
		Flags: []cli.Flag{
			&cli.GenericFlag{Name: "column", Value: &repeated{}, Usage: "read a field from the column with a heading, as `FIELD=HEADING`; repeatable"},
			&cli.StringFlag{Name: "date-order", Usage: "the `ORDER` in dates such as 01/02/24: dmy, mdy or ymd"},
			&cli.StringFlag{Name: "timezone", Usage: "the `ZONE` of times that name none, such as Europe/Berlin", DefaultText: "this machine's"},
			&cli.StringFlag{Name: "encoding", Usage: "the text's `ENCODING`, such as windows-1252", DefaultText: "UTF-8"},
		},
		Action: inRepository(runImport),
	}
}

// repeated gathers a flag's values without splitting them at commas, which a heading may hold.
type repeated []string

func (r *repeated) String() string { return strings.Join(*r, " ") }

func (r *repeated) Set(value string) error {
	*r = append(*r, value)
	return nil
}

func runImport(w *workspace) error {
	names := w.flags.Args().Slice()
	if len(names) == 0 && !term.IsTerminal(w.stdin) {
		names = []string{"-"}
	}
	if len(names) == 0 {
		return misuse(w.flags, "name the files to import, or - for standard input")
	}
	options, err := w.importOptions()
	if err != nil {
		return misuse(w.flags, "%v", err)
	}
	store, err := w.store()
	if err != nil {
		return err
	}
	// An import is held whole until it is known to be sound. Left alone, the heap would grow to twice that.
	debug.SetMemoryLimit(min(debug.SetMemoryLimit(-1), 700<<20))
	var result export.Result
	for _, name := range names {
		if err := w.readExport(&result, name, options); err != nil {
			return fmt.Errorf("%w. Nothing was imported", err)
		}
	}
	tally, err := store.Put(w.ctx, result.Issues)
	if err != nil {
		return err
	}
	fmt.Fprintf(w.stdout, "Imported %s: %s.\n", term.Count(tally.Added+tally.Changed+tally.Same, "issue"), describeTally(tally, store.Info().Count()))
	return nil
}

func (w *workspace) importOptions() (options export.Options, err error) {
	options.Repository = w.ourRepository()
	if options.DateOrder = strings.ToLower(w.flags.String("date-order")); !slices.Contains([]string{"", "dmy", "mdy", "ymd"}, options.DateOrder) {
		return options, fmt.Errorf("%q is not dmy, mdy or ymd", options.DateOrder)
	}
	if zone := w.flags.String("timezone"); zone != "" {
		if options.Zone, err = time.LoadLocation(zone); err != nil {
			return options, fmt.Errorf("%q is not a time zone such as UTC or Europe/Berlin", zone)
		}
	}
	if name := w.flags.String("encoding"); name != "" {
		if options.Encoding, err = htmlindex.Get(name); err != nil {
			return options, fmt.Errorf("%q is not an encoding such as windows-1252 or shift_jis", name)
		}
	}
	options.Columns, err = export.ParseColumns(*w.flags.Generic("column").(*repeated))
	return options, err
}

func (w *workspace) readExport(result *export.Result, name string, options export.Options) error {
	source := w.stdin
	if name == "-" {
		name = "standard input"
	} else {
		file, err := os.Open(name)
		if missing := (*fs.PathError)(nil); errors.As(err, &missing) {
			return fmt.Errorf("%s: %w", name, missing.Err)
		}
		defer file.Close()
		if info, err := file.Stat(); err == nil && info.IsDir() {
			return fmt.Errorf("%s is a folder; name the files in it, as in %s", name, filepath.Join(name, "*.csv"))
		}
		source = file
	}
	// A read from a pipe cannot be interrupted, so the command leaves it behind.
	done := make(chan error, 1)
	go func() { done <- result.Read(source, options) }()
	select {
	case <-w.ctx.Done():
		return w.ctx.Err()
	case err := <-done:
		if err != nil {
			return fmt.Errorf("%s: %w", name, err)
		}
	}
	for _, note := range result.Notes {
		w.note("%s: %s.", name, note)
	}
	return nil
}

// describeTally says what a write changed, and how many issues there now are.
func describeTally(tally issues.Tally, stored int) string {
	var parts []string
	for at, count := range []int{tally.Added, tally.Changed, tally.Removed} {
		if count > 0 {
			parts = append(parts, strings.TrimSuffix(term.Count(count, ""), "s")+[]string{"new", "changed", "gone"}[at])
		}
	}
	if parts == nil {
		parts = []string{"no change"}
	}
	return strings.Join(parts, ", ") + "; " + term.Count(stored, "issue") + " stored"
}
