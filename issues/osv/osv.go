// Package osv reads security advisories in the Open Source Vulnerability format, https://ossf.github.io/osv-schema.
package osv

import (
	"cmp"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/git-easylink/git-easylink/internal/text/limit"
	"github.com/git-easylink/git-easylink/issues"
	"github.com/git-easylink/git-easylink/issues/tracker"
)

// Record is what we use of an advisory.
type Record struct {
	ID                             string
	Aliases                        []string
	Modified, Published, Withdrawn string
	Summary, Details               string
	Affected                       []affected
	References                     []reference
}

type reference struct{ Type, URL string }

// Decode reads a record in JSON.
func Decode(data []byte) (*Record, error) {
	record := &Record{}
	err := limit.Unmarshal(data, record)
	return record, record.named(err)
}

// named says which record an error is about.
func (r *Record) named(err error) error {
	if err == nil || r.ID == "" {
		return err
	}
	return fmt.Errorf("%.60q: %w", r.ID, err)
}

// Issue returns the advisory as it bears on a project.
func (r *Record) Issue(project Project) (*issues.Issue, error) {
	issue := &issues.Issue{Title: r.Summary, Body: r.Details, Type: "Advisory"}
	if err := cmp.Or(r.readIDs(issue), r.readDates(issue)); err != nil {
		return nil, r.named(err)
	}
	if issue.Title == "" {
		issue.Title = firstSentence(r.Details)
	}
	ours := project.entriesOf(r)
	var functions []string
	for _, entry := range ours {
		fixed, lastAffected := entry.versions()
		issue.FixVersions, issue.AffectsVersions = append(issue.FixVersions, fixed...), append(issue.AffectsVersions, lastAffected...)
		issue.Components, functions = append(issue.Components, entry.Package.Name), append(functions, entry.functions()...)
	}
	issue.FixVersions, issue.AffectsVersions, issue.Components = distinct(issue.FixVersions), distinct(issue.AffectsVersions), distinct(issue.Components)
	if len(functions) > 0 {
		issue.Body += "\n\nAffected functions: " + strings.Join(distinct(functions), ", ")
	}
	if issue.Links = r.links(project, ours); len(issue.FixVersions) > 0 || slices.ContainsFunc(issue.Links, isStatedFix) {
		issue.Status = issues.AdvisoryFixed
	}
	if r.Withdrawn != "" {
		issue.Status, issue.Links, issue.FixVersions = issues.AdvisoryWithdrawn, nil, nil
	}
	issue.URL = "https://osv.dev/vulnerability/" + strings.TrimSpace(r.ID)
	return tracker.Tidy(issue), nil
}

// readIDs passes over an alias that could be taken for an issue's key.
func (r *Record) readIDs(issue *issues.Issue) error {
	if strings.TrimSpace(r.ID) == "" {
		return errors.New(`the advisory has no "id"`)
	}
	var ok bool
	if issue.Key, ok = issues.ParseAdvisory(r.ID); !ok {
		return errors.New(`that is no advisory's id, such as CVE-2023-32681; start one of your own with "x_"`)
	}
	for _, alias := range r.Aliases[:min(len(r.Aliases), limit.List)] {
		if key, ok := issues.ParseAdvisory(alias); ok && !slices.Contains(issue.Keys(), key) {
			issue.OldKeys = append(issue.OldKeys, key)
		}
	}
	return nil
}

func (r *Record) readDates(issue *issues.Issue) (err error) {
	read := func(field, text string) time.Time {
		for _, layout := range []string{time.RFC3339, "2006-01-02T15:04:05Z0700", "2006-01-02 15:04:05Z07:00", "2006-01-02T15:04:05", time.DateTime, time.DateOnly} {
			// Some databases write the year 1 or 1970 for a date that they lack.
			if at, failure := time.Parse(layout, strings.TrimSpace(text)); failure == nil && at.Year() > 1970 {
				return at
			} else if failure == nil || text == "" {
				return time.Time{}
			}
		}
		err = fmt.Errorf("%q is %.40q, and should be a time such as 2024-01-31T12:00:00Z", field, text)
		return time.Time{}
	}
	issue.Updated, issue.Created = read("modified", r.Modified), read("published", r.Published)
	return err
}

// introduction says what the product is, as in "Shop is a web store. ", and nothing of the fault.
var introduction = regexp.MustCompile(`^((\S+ ){1,3}is (an?|the) [^.]{1,200}\. +)+`)

// firstSentence stands in for a summary, which many databases leave out.
func firstSentence(details string) string {
	const longest = 160
	for line := range strings.Lines(details) {
		if line = strings.TrimSpace(line); line != "" && line[0] != '#' {
			if about := introduction.FindString(line); !strings.Contains(about, "There is") && !strings.Contains(about, "vulnerab") {
				line = line[len(about):]
			}
			if line, _, _ = strings.Cut(line, ". "); len(line) > longest {
				return line[:max(strings.LastIndexByte(line[:longest], ' '), longest/2)] + " …"
			}
			return line
		}
	}
	return ""
}

// distinct sorts a list, so that a record's order of events makes no difference.
func distinct(list []string) []string {
	slices.Sort(list)
	return slices.Compact(list)
}
