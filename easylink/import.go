package easylink

import (
	"context"
	"fmt"

	"github.com/git-easylink/git-easylink/issues"
	"github.com/git-easylink/git-easylink/issues/export"
	"github.com/git-easylink/git-easylink/issues/osv"
)

// ImportRequest names exports of issues: the CSV of Jira, GitLab or Linear, Jira's XML, saved REST pages, JSON Lines,
// or any CSV with a key and a title; or security advisories in the OSV format.
type ImportRequest struct {
	Files     []ImportFile
	Columns   []string // the headings of fields, each as FIELD=HEADING
	DateOrder string   // in dates such as 01/02/24: "dmy", "mdy" or "ymd"
	Timezone  string   // of times that name none, such as "Europe/Berlin"; empty for this machine's
	Encoding  string   // such as "windows-1252"; empty for UTF-8
	Packages  []string // whose advisories to keep of a zip or a folder; none to go by the remotes
}

// ImportFile is one export, which may be gzipped.
type ImportFile = export.File

// Tally counts the issues that an import or a sync brought, by what they changed.
type Tally = issues.Tally

// Import stores the issues of exports: all of them or, if a file is bad, none.
func (r *Repository) Import(ctx context.Context, request ImportRequest) (_ Tally, err error) {
	c := r.begin(ctx)
	defer c.end(&err)
	options, err := export.ParseOptions(request.Columns, request.DateOrder, request.Timezone, request.Encoding)
	if err != nil {
		return Tally{}, KindUsage.mark(err)
	}
	store, err := c.store()
	if err != nil {
		return Tally{}, err
	}
	syntax, _ := c.syntax()
	options.Repository, options.OnGitLab = c.clone().Repository(), syntax.GitLab != ""
	options.Project = osv.Project{Packages: request.Packages, Remotes: c.clone().Remotes(), Repository: options.Repository}
	var result export.Result
	for _, file := range request.Files {
		if err := result.ReadFile(ctx, file, options); err != nil {
			return Tally{}, fmt.Errorf("%w. Nothing was imported", err)
		}
		for _, note := range result.Notes {
			c.notify("%s: %s.", file.Name, note)
		}
	}
	tally, err := store.Put(ctx, append(result.Issues, result.Advisories...))
	if err == nil {
		c.indexIssues(store)
	}
	tally.Stored = store.Info().Count()
	return tally, err
}
