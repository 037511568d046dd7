package export

import (
	"bytes"
	"encoding/csv"
	"errors"
	"fmt"
	"io"
	"maps"
	"regexp"
	"slices"
	"strings"
	"time"

	"golang.org/x/text/runes"
	"golang.org/x/text/transform"

	"github.com/git-easylink/git-easylink/internal/text/limit"
	"github.com/git-easylink/git-easylink/internal/text/term"
	"github.com/git-easylink/git-easylink/issues"
	"github.com/git-easylink/git-easylink/issues/tracker"
)

// table is a CSV file being read.
type table struct {
	*file
	layout
	comma     rune
	above     int // lines above the header
	keysByID  map[string]issues.Key
	parentIDs map[*issues.Issue]string

	shortRow error // the first row with fewer cells than the header
	padded   bool  // some row ends in an empty cell
}

func (f *file) readTable(head []byte) error {
	var text io.Reader = f.text
	// A spreadsheet on a Mac may end its lines with CR alone.
	if end := bytes.IndexAny(head, "\r\n"); end >= 0 && head[end] == '\r' && !bytes.HasPrefix(bytes.TrimLeft(head[end:], "\r"), []byte("\n")) {
		head = bytes.ReplaceAll(head, []byte("\r"), []byte("\n"))
		text = transform.NewReader(text, runes.Map(func(r rune) rune {
			if r == '\r' {
				return '\n'
			}
			return r
		}))
	}
	t := &table{file: f, keysByID: map[string]issues.Key{}, parentIDs: map[*issues.Issue]string{}}
	offset, err := t.findHeader(head)
	if err == nil {
		_, err = f.text.Discard(offset)
	}
	if err == nil {
		err = t.readRows(text)
	}
	for issue, id := range t.parentIDs {
		issue.Parent = t.keysByID[id]
	}
	return err
}

// documentStart finds an export below a comment, a warning, or the headers that 'curl -i' prints.
var documentStart = regexp.MustCompile(`^(\[?\{\s*("|$)|\[\s*$|<\?xml|<rss)`)

// findHeader looks for the first line that, with some separator, names a key and a title.
func (t *table) findHeader(head []byte) (offset int, err error) {
	const mostLines = 50
	var widest []string
	for line := range bytes.Lines(head) {
		if documentStart.Match(line) {
			return 0, fmt.Errorf("line %d starts JSON or XML, with other text above it; remove that text", t.above+1)
		}
		for _, t.comma = range ",;\t|^" {
			reader := t.newReader(bytes.NewReader(line))
			cells, _ := reader.Read()
			if t.layout = readHeader(cells, t.options.Columns); t.isHeader() {
				return offset, t.checkChosen()
			}
			if len(cells) > len(widest) {
				widest = cells
			}
		}
		if offset, t.above = offset+len(line), t.above+1; t.above > mostLines {
			break
		}
	}
	if len(widest) < 2 {
		return 0, errors.New("it is not JSON, Jira's XML, or a table with columns for the key and the title")
	}
	return 0, fmt.Errorf("no header names the columns of the key and the title (found %.200q); say which they are, "+
		"as in --column key=HEADING --column title=HEADING --column created=HEADING", strings.Join(widest, ", "))
}

func (t *table) checkChosen() error {
	for _, field := range slices.Sorted(maps.Keys(t.options.Columns)) {
		if t.columns[field] == nil {
			return fmt.Errorf("no column has the heading %q", t.options.Columns[field])
		}
	}
	return nil
}

func (t *table) newReader(text io.Reader) *csv.Reader {
	reader := csv.NewReader(text)
	reader.Comma, reader.FieldsPerRecord, reader.TrimLeadingSpace = t.comma, -1, t.comma != '\t'
	return reader
}

func (t *table) readRows(text io.Reader) error {
	cells := limit.NewCounter(text, string(t.comma), "the separators in one row")
	reader := t.newReader(cells)
	reader.ReuseRecord = true
	for {
		row, err := reader.Read()
		if broken := (*csv.ParseError)(nil); errors.As(err, &broken) {
			return fmt.Errorf("line %d: a quote is out of place or never closed; a cell with a quote must be in quotes, with its own doubled",
				t.above+broken.StartLine)
		}
		switch {
		case errors.Is(err, io.EOF) && t.padded:
			return t.shortRow // its writer leaves out no empty cells, so it is cut or mangled
		case errors.Is(err, io.EOF):
			return nil
		case err != nil:
			return err
		}
		cells.Renew()
		line, _ := reader.FieldPos(0)
		if err := t.takeRow(row, t.above+line); err != nil {
			return err
		}
	}
}

func blank(cells []string) bool {
	return !slices.ContainsFunc(cells, func(cell string) bool { return strings.TrimSpace(cell) != "" })
}

func isTotal(cell string) bool {
	return len(cell) < 20 && slices.Contains([]string{"total", "totals", "grandtotal", "sum", "summe", "gesamt"}, fold(cell))
}

func (t *table) takeRow(row []string, line int) error {
	if blank(row) {
		return nil
	}
	key, keyErr := parseKey(t.cell(row, "key"))
	if keyErr != nil {
		// The header, or that of another export pasted below.
		if found := readHeader(row, t.options.Columns); found.isHeader() {
			t.layout = found
			return nil
		}
	}
	if len(row) != len(t.header) {
		wrong := fmt.Errorf("line %d: the row has %s and the header %d", line, term.Count(len(row), "cell"), len(t.header))
		if len(row) > len(t.header) && !blank(row[len(t.header):]) {
			return fmt.Errorf("%w; a cell with %q in it must be in quotes", wrong, t.comma)
		}
		for _, needed := range []string{"key", "title", "created"} {
			if at := t.columns[needed]; at != nil && at[0] >= len(row) {
				return wrong
			}
		}
		if len(row) < len(t.header) && t.shortRow == nil {
			t.shortRow = fmt.Errorf("%w; is it cut off?", wrong)
		}
	} else {
		t.padded = t.padded || row[len(row)-1] == ""
	}
	place := func(field string) string {
		return fmt.Sprintf("line %d, column %q", line, t.header[t.columns[field][0]])
	}
	if keyErr != nil {
		return fmt.Errorf("%s: %w", place("key"), keyErr)
	}
	if t.cell(row, "title") == "" && slices.ContainsFunc(row, isTotal) {
		return fmt.Errorf("line %d is a row of totals, in which %s is a sum and no issue; remove it", line, key)
	}
	issue, fields := t.convert(key, row), [...]string{"created", "updated", t.resolvedField(row)}
	t.dates.inUTC = t.product == gitLab
	for at, target := range []*time.Time{&issue.Created, &issue.Updated, &issue.Resolved} {
		if field := fields[at]; t.columns[field] != nil {
			if err := t.dates.read(target, t.cell(row, field), func() string { return place(field) }); err != nil {
				return err
			}
		}
	}
	comments := t.comments(row)
	issue.Links = t.linksIn(comments)
	return t.addWithComments(issue, comments)
}

func (t *table) cells(row []string, field string) (values []string) {
	for _, at := range t.columns[field] {
		if at < len(row) {
			value := strings.TrimSpace(strings.ReplaceAll(row[at], "\x00", ""))
			if t.product != anyProduct {
				value = unescape(value)
			}
			values = append(values, value)
		}
	}
	return values
}

func (t *table) cell(row []string, field string) string {
	for _, value := range t.cells(row, field) {
		if value != "" {
			return value
		}
	}
	return ""
}

// list reads a field with several values. Jira, known by its id column, gives each a cell; people use commas.
func (t *table) list(row []string, field string) []string {
	values := t.cells(row, field)
	if len(values) == 1 && (t.columns["id"] == nil || t.product != anyProduct) {
		return strings.SplitN(strings.ReplaceAll(values[0], ";", ","), ",", limit.List+1)
	}
	return values
}

// comments reads a row's comments. Jira writes each as "date;author;text". It is nil if the table has no column for them.
func (t *table) comments(row []string) []comment {
	return tracker.Map(t.cells(row, "comments"), func(cell string) comment {
		if parts := strings.SplitN(cell, ";", 3); len(parts) == 3 {
			if _, isDate := spell(parts[0]); isDate || t.columns["id"] != nil {
				return comment{created: parts[0], author: parts[1], body: parts[2]}
			}
		}
		if strings.Trim(cell, "0123456789") == "" {
			return comment{} // a count
		}
		return comment{body: cell}
	})
}

func (t *table) convert(key issues.Key, row []string) *issues.Issue {
	cell := func(field string) string { return t.cell(row, field) }
	issue := &issues.Issue{
		Key: key, Title: cell("title"), Body: cell("body"), URL: cell("url"),
		Status: cell("status"), Category: cell("category"), Resolution: cell("resolution"),
		Type: cell("type"), Priority: cell("priority"), Reporter: cell("reporter"), Assignee: cell("assignee"),
		Components: t.list(row, "components"), Labels: t.list(row, "labels"), FixVersions: t.list(row, "versions"),
		AffectsVersions: t.list(row, "affects"), Related: t.related(row),
	}
	switch t.product {
	case gitLab:
		t.asGitLab(issue, row)
	case linear:
		t.asLinear(issue, row)
	case anyProduct:
	}
	if id := cell("id"); id != "" {
		t.keysByID[asID(id)] = issue.Key
	}
	// Jira and GitLab name a parent by its id, which only another row can turn into a key.
	if parent, ok := issues.ParseKey(cell("parent")); ok && (parent.Project() == "") == (key.Project() == "") && t.product != gitLab {
		issue.Parent = parent
	} else if cell("parent") != "" {
		t.parentIDs[issue] = asID(cell("parent"))
	}
	return issue
}

// asID undoes what a spreadsheet may have done to a number.
func asID(cell string) string {
	return formattedNumber.ReplaceAllString(limit.Text(cell, limit.Field), "$1$2$3$4")
}
