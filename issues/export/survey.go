package export

import (
	"fmt"
	"io"
	"maps"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/git-easylink/git-easylink/internal/text/term"
	"github.com/git-easylink/git-easylink/issues"
	"github.com/git-easylink/git-easylink/issues/tracker"
)

// vital are the fields that an audit goes by, and how their columns may be known under a heading that is not.
var vital = []struct {
	field, plural string
	heading       *regexp.Regexp // as fold spells it
	looksRight    func(value string) bool
}{
	{"status", "states", regexp.MustCompile(`status|state$|stage|phase|workflow`), issues.IsKnownStatus},
	{"resolution", "resolutions", regexp.MustCompile(`resolution$|reason|outcome`), func(value string) bool {
		return strings.EqualFold(value, "fixed") || (&issues.Issue{Status: value}).Outcome() == issues.Declined
	}},
	{"versions", "versions", regexp.MustCompile(`version|release$|milestone|iterationpath`), versionNumber.MatchString},
}

// quantity is the heading of numbers that look like versions.
var quantity = regexp.MustCompile(`point|time|estimat|hour|weight|effort|ratio|work|score|rank|amount|cost|budget|price|value`)

// survey keeps the short values of each column, to tell what was not read, and whether the last row is whole.
type survey []map[string]int

func (s *survey) add(row []string) {
	const longest, mostColumns, mostValues = 40, 2000, 200
	for at, cell := range row[:min(len(row), mostColumns)] {
		if at == len(*s) {
			*s = append(*s, map[string]int{})
		}
		if cell = strings.TrimSpace(cell); len(cell) > longest {
			cell = "…"
		}
		if values := (*s)[at]; values[cell] > 0 || len(values) < mostValues {
			values[strings.Clone(cell)]++
		}
	}
}

// values lists what a column holds.
func (s survey) values(at int) []string {
	if at >= len(s) {
		return nil
	}
	return slices.DeleteFunc(slices.Sorted(maps.Keys(s[at])), func(value string) bool { return value == "" })
}

func (t *table) valuesOf(field string) (values []string) {
	for _, at := range t.columns[field] {
		values = append(values, t.survey.values(at)...)
	}
	return values
}

// unread lists the columns that hold something, and are no field's.
func (t *table) unread() (unread []int) {
	placed := map[int]bool{}
	for _, at := range slices.Concat(slices.Collect(maps.Values(t.columns))...) {
		placed[at] = true
	}
	for at := range t.header {
		if !placed[at] && len(t.survey.values(at)) > 0 {
			unread = append(unread, at)
		}
	}
	return unread
}

// remarkOnColumns names the columns that may hold a vital field, and were not read.
func (t *table) remarkOnColumns() {
	unread := t.unread()
	for _, v := range vital {
		if v.field == "resolution" && t.product == linear {
			continue
		}
		isRead := len(t.valuesOf(v.field)) > 0
		likely := slices.DeleteFunc(slices.Clone(unread), func(at int) bool {
			values, heading := t.survey.values(at), fold(t.header[at])
			others := slices.DeleteFunc(slices.Clone(values), v.looksRight)
			byHeading, byValues := v.heading.MatchString(heading), 2*len(others) <= len(values) && (v.field != "versions" || !quantity.MatchString(heading))
			if isRead {
				return !byHeading || !byValues
			}
			return !byHeading && !byValues
		})
		if len(likely) == 0 && !isRead && v.field == "status" {
			likely = unread
		}
		names, read := tracker.Map(likely, func(at int) string { return t.header[at] }), "no "+v.plural+" were read, which an audit needs"
		if isRead {
			read = fmt.Sprintf("the %s were read from %q", v.plural, t.header[t.columns[v.field][0]])
		}
		if len(names) > 0 {
			t.note("%s; if they are under %.200s, import it again with --column %q", read, quoted(names), v.field+"="+names[0])
		}
	}
	if t.columns["category"] == nil && t.columns["resolution"] == nil && t.columns["resolved"] == nil && t.product != linear {
		if unknown := slices.DeleteFunc(t.valuesOf("status"), issues.IsKnownStatus); len(unknown) > 0 {
			t.note("the state %.200s counts as open; if it is not, export the resolution or its date too", quoted(unknown))
		}
	}
}

func quoted(names []string) string { return strings.Join(tracker.Map(names, strconv.Quote), " or ") }

// lastByte remembers how a text has ended.
type lastByte struct {
	io.Reader
	last byte
}

func (r *lastByte) Read(p []byte) (int, error) {
	n, err := r.Reader.Read(p)
	if n > 0 {
		r.last = p[n-1]
	}
	return n, err
}

// checkEnd refuses a table that seems cut off, given its last byte. People do leave out empty cells at
// the end of a row, and the last line break, so it takes more than either.
func (t *table) checkEnd(end byte) error {
	if t.padded && t.shortRow != nil {
		return t.shortRow // its writer leaves out no empty cells
	}
	if t.last.issue == nil {
		return nil
	}
	const advice = "export it again, or if it is whole, end its last row with all of its separators and a line break"
	outcome, isEnded := t.last.issue.Outcome(), end == '\n' || end == '\r'
	mayShip := outcome == issues.Fixed || outcome == issues.Unknown
	if t.last.cells < len(t.header) {
		if !isEnded || t.shortRows == 1 && mayShip && t.lacksVital(t.last.cells) {
			return fmt.Errorf("line %d: the last row has %s and the header %d, so the file seems cut off; %s",
				t.last.line, term.Count(t.last.cells, "cell"), len(t.header), advice)
		}
		return nil
	}
	at := len(t.header) - 1
	if isEnded || end == '"' || !t.lacksVital(at) || at >= len(t.survey) || t.survey[at][t.last.cell] > 1 {
		return nil
	}
	isLonger := func(value string) bool { return value != t.last.cell && strings.HasPrefix(value, t.last.cell) }
	if slices.ContainsFunc(t.survey.values(at), isLonger) && (t.last.cell != "" || mayShip) || strings.HasSuffix(t.last.cell, ".") {
		return fmt.Errorf("line %d: the file stops at %q in the column %q, so it seems cut off; %s", t.last.line, t.last.cell, t.header[at], advice)
	}
	return nil
}

// lacksVital reports whether a row that has only so many cells lacks a vital field.
func (t *table) lacksVital(cells int) bool {
	return slices.ContainsFunc(slices.Concat(t.columns["status"], t.columns["resolution"], t.columns["versions"]),
		func(at int) bool { return at >= cells })
}
