package export

import (
	"bytes"
	"cmp"
	"encoding/csv"
	"errors"
	"fmt"
	"io"
	"maps"
	"regexp"
	"slices"
	"strings"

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

	shortRow  error // the first row with fewer cells than the header
	shortRows int
	padded    bool // some row ends in an empty cell
	survey    survey
	last      lastRow
}

// lastRow is the latest that was read.
type lastRow struct {
	issue       *issues.Issue
	line, cells int
	cell        string // its last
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
	end := &lastByte{Reader: text}
	cells := limit.NewCounter(end, string(t.comma), "the separators in one row")
	reader := t.newReader(cells)
	reader.ReuseRecord = true
	for {
		row, err := reader.Read()
		if broken := (*csv.ParseError)(nil); errors.As(err, &broken) {
			return fmt.Errorf("line %d: a quote is out of place or never closed; a cell with a quote must be in quotes, with its own doubled",
				t.above+broken.StartLine)
		}
		switch {
		case errors.Is(err, io.EOF):
			t.remarkOnColumns()
			return t.checkEnd(end.last)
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
			if !slices.Equal(found.header, t.header) {
				t.remarkOnColumns()
				t.survey = nil
			}
			t.layout, t.last = found, lastRow{}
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
				return fmt.Errorf("%w; is it cut off?", wrong)
			}
		}
		if len(row) < len(t.header) {
			t.shortRow, t.shortRows = cmp.Or(t.shortRow, fmt.Errorf("%w; is it cut off?", wrong)), t.shortRows+1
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
	if t.mayBeID && key.Project() == "" {
		return fmt.Errorf("%s: %d may be Jira's own id, which no commit cites; export the key too, or if it is the key, add --column %q",
			place("key"), key.Number(), "key="+t.header[t.columns["key"][0]])
	}
	if t.cell(row, "title") == "" && slices.ContainsFunc(row, isTotal) {
		return fmt.Errorf("line %d is a row of totals, in which %s is a sum and no issue; remove it", line, key)
	}
	issue, fields := t.convert(key, row), [...]string{"created", "updated", t.resolvedField(row)}
	t.dates.inUTC = t.product == gitLab
	err := t.dates.readAll(issue, func(at int) string { return place(fields[at]) }, t.cell(row, fields[0]), t.cell(row, fields[1]), t.cell(row, fields[2]))
	if err != nil {
		return err
	}
	t.survey.add(row)
	t.last = lastRow{issue, line, len(row), strings.TrimSpace(row[len(row)-1])}
	comments := t.comments(row)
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
		Components: t.list(row, "components"), Labels: t.list(row, "labels"), FixVersions: t.versions(row, "versions"),
		AffectsVersions: t.versions(row, "affects"), Related: t.related(row),
	}
	switch t.product {
	case gitLab:
		t.asGitLab(issue)
	case linear:
		t.asLinear(issue, row)
	case azure:
		t.asAzure(issue)
	case anyProduct, bugzilla:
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
