package export

import (
	"regexp"
	"slices"
	"strings"

	"github.com/git-easylink/git-easylink/internal/text/limit"
)

var (
	versionNumber = regexp.MustCompile(`^[vV]?\d+(\.[\w-]+)+$`)
	// What Bugzilla and YouTrack write for no version.
	noVersion = regexp.MustCompile(`(?i)^(-+|unspecified|unscheduled|unknown|no (fix|affected) versions?)$`)
)

// split cuts a cell at any of some separators. It stops past the limit, at which the issue is refused.
func split(cell, separators string) (parts []string) {
	for part := range strings.FieldsFuncSeq(cell, func(r rune) bool { return strings.ContainsRune(separators, r) }) {
		if part = strings.TrimSpace(part); part != "" {
			if parts = append(parts, part); len(parts) > limit.Names {
				break
			}
		}
	}
	return parts
}

// list reads a field with several values. Jira, known by its id column, gives each a cell; people use commas or lines.
func (t *table) list(row []string, field string) []string {
	cells := t.cells(row, field)
	if len(cells) == 1 && (t.columns["id"] == nil || t.product != anyProduct) {
		return append([]string{}, split(cells[0], ",;\r\n")...)
	}
	return cells
}

// versions reads a list of them. Where a tracker gives each a cell, a comma may be part of a name, as in "May, 2024".
func (t *table) versions(row []string, field string) (names []string) {
	cells := t.list(row, field)
	if t.product == gitLab || t.product == linear {
		cells = t.cells(row, field)
	}
	if cells != nil {
		names = []string{}
	}
	for _, cell := range cells {
		for _, line := range split(cell, "\r\n") {
			if len(names) <= limit.Names && !noVersion.MatchString(line) {
				names = append(names, versionsIn(line)...)
			}
		}
	}
	return names
}

func versionsIn(line string) []string {
	if parts := split(line, ",;|/& \t"); len(parts) > 0 && !slices.ContainsFunc(parts, func(part string) bool { return !versionNumber.MatchString(part) }) {
		return parts
	}
	if parts := split(line, ",;|"); len(parts) > 0 && !slices.ContainsFunc(parts, func(part string) bool { return !strings.Contains(part, ".") }) {
		return parts
	}
	return []string{line}
}
