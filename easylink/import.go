package easylink

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"
	_ "time/tzdata" // Windows has no zone files

	"golang.org/x/text/encoding/htmlindex"

	"github.com/git-easylink/git-easylink/issues"
	"github.com/git-easylink/git-easylink/issues/export"
)

// ImportRequest names exports of issues: the CSV of Jira, GitLab or Linear, Jira's XML, saved REST pages, JSON Lines,
// or any CSV with a key and a title.
type ImportRequest struct {
	Files     []ImportFile
	Columns   []string // the headings of fields, each as FIELD=HEADING
	DateOrder string   // in dates such as 01/02/24: "dmy", "mdy" or "ymd"
	Timezone  string   // of times that name none, such as "Europe/Berlin"; empty for this machine's
	Encoding  string   // such as "windows-1252"; empty for UTF-8
}

// ImportFile is one export, which may be gzipped.
type ImportFile struct {
	Name   string
	Reader io.Reader // nil to open Name
}

// Tally counts the issues that an import or a sync brought, by what they changed.
type Tally struct {
	Added   int `json:"added"`
	Changed int `json:"changed"`
	Same    int `json:"same"`
	Removed int `json:"removed"`
	Stored  int `json:"stored"` // how many there now are
}

func tallyOf(t issues.Tally, stored int) Tally {
	return Tally{t.Added, t.Changed, t.Same, t.Removed, stored}
}

// Import stores the issues of exports: all of them or, if a file is bad, none.
func (r *Repository) Import(ctx context.Context, request ImportRequest) (_ Tally, err error) {
	c := r.begin(ctx)
	defer c.end(&err)
	options, err := c.importOptions(request)
	if err != nil {
		return Tally{}, KindUsage.mark(err)
	}
	store, err := c.store()
	if err != nil {
		return Tally{}, err
	}
	var result export.Result
	for _, file := range request.Files {
		if err := c.readExport(&result, file.Name, file.Reader, options); err != nil {
			return Tally{}, fmt.Errorf("%w. Nothing was imported", err)
		}
	}
	tally, err := store.Put(ctx, result.Issues)
	if err == nil {
		c.indexIssues(store)
	}
	return tallyOf(tally, store.Info().Count()), err
}

func (c *call) importOptions(request ImportRequest) (options export.Options, err error) {
	options.Repository = c.clone().Repository()
	if options.DateOrder = strings.ToLower(request.DateOrder); !slices.Contains([]string{"", "dmy", "mdy", "ymd"}, options.DateOrder) {
		return options, fmt.Errorf("%q is not dmy, mdy or ymd", options.DateOrder)
	}
	if zone := request.Timezone; zone != "" {
		if options.Zone, err = time.LoadLocation(zone); err != nil {
			return options, fmt.Errorf("%q is not a time zone such as UTC or Europe/Berlin", zone)
		}
	}
	if name := request.Encoding; name != "" {
		if options.Encoding, err = htmlindex.Get(name); err != nil {
			return options, fmt.Errorf("%q is not an encoding such as windows-1252 or shift_jis", name)
		}
	}
	options.Columns, err = export.ParseColumns(request.Columns)
	return options, err
}

func (c *call) readExport(result *export.Result, name string, source io.Reader, options export.Options) error {
	if source == nil {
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
	// A read from a pipe cannot be interrupted, so the call leaves it behind.
	done := make(chan error, 1)
	go func() { done <- result.Read(source, options) }()
	select {
	case <-c.ctx.Done():
		return c.ctx.Err()
	case err := <-done:
		if err != nil {
			return fmt.Errorf("%s: %w", name, err)
		}
	}
	for _, note := range result.Notes {
		c.notify("%s: %s.", name, note)
	}
	return nil
}
