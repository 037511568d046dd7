// Package export reads issues from the files that trackers and spreadsheets write.
package export

import (
	"bufio"
	"bytes"
	"cmp"
	"compress/gzip"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"regexp"
	"strings"
	"time"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
	"golang.org/x/text/unicode/norm"

	"github.com/git-easylink/git-easylink/internal/text/limit"
	"github.com/git-easylink/git-easylink/internal/text/term"
	"github.com/git-easylink/git-easylink/issues"
	"github.com/git-easylink/git-easylink/issues/osv"
	"github.com/git-easylink/git-easylink/issues/tracker"
)

// The limits of one import, over all of its files.
const (
	maxFile         = 1 << 30   // bytes in one file, unpacked
	maxKept         = 200 << 20 // bytes of text kept
	maxKeptComments = 200 << 20 // bytes of comments kept besides
	maxIssues       = 250_000
)

// Result is what some files hold.
type Result struct {
	Issues, Advisories []*issues.Issue
	Notes              []string // what the user should know of the last file

	kept, keptComments int
}

// Read reads an export of any kind that the package knows, gzipped or not.
func Read(r io.Reader, options Options) (*Result, error) {
	result := &Result{}
	return result, result.Read(r, options)
}

// File is an export that the user has named.
type File struct {
	Name   string
	Reader io.Reader // nil to open Name
}

// ReadFile adds the issues of a file. Its errors name the file.
func (r *Result) ReadFile(ctx context.Context, named File, options Options) error {
	if named.Reader == nil {
		opened, err := os.Open(named.Name)
		if missing, ok := errors.AsType[*fs.PathError](err); ok {
			return fmt.Errorf("%s: %w", named.Name, missing.Err)
		}
		defer opened.Close()
		named.Reader = opened
	}
	// A read from a pipe cannot be interrupted, so the call leaves it behind.
	done := make(chan error, 1)
	go func() { done <- r.Read(named.Reader, options) }()
	select {
	case <-ctx.Done():
		return ctx.Err()
	case err := <-done:
		if err != nil {
			return fmt.Errorf("%s: %w", named.Name, err)
		}
		return nil
	}
}

// file is one export being read.
type file struct {
	*Result
	options Options
	text    *bufio.Reader
	record  *limit.Reader // renewed at each record
	dates   dateReader
	archive *archive // nil but in a zip or a folder

	pulls, withoutComments int
}

// Read adds the issues of another file.
func (r *Result) Read(source io.Reader, options Options) error {
	r.Notes = nil
	f := &file{Result: r, options: options, dates: dateReader{order: options.DateOrder, zone: cmp.Or(options.Zone, time.Local), isGuess: options.Zone == nil}}
	first, advisories := len(r.Issues), len(r.Advisories)
	err := f.read(source)
	switch {
	case errors.Is(err, encoding.ErrInvalidUTF8):
		return errors.New("the text is not UTF-8; save it as UTF-8, or name its encoding, as in --encoding windows-1252")
	case errors.Is(err, io.ErrUnexpectedEOF):
		return fmt.Errorf("%w: the file is cut off, so export it again", err)
	case err != nil:
		return err
	case len(r.Issues) == first && f.pulls == 0 && len(r.Advisories) == advisories && f.archive == nil:
		return errors.New("it holds no issues")
	}
	if err := f.dates.settle(); err != nil {
		return err
	}
	f.linkComments(r.Issues[first:])
	f.remark(r.Issues[first:])
	return nil
}

const headSize = 256 << 10

func (f *file) read(source io.Reader) (err error) {
	if opened, ok := source.(*os.File); ok && isFolder(opened) {
		return f.readFolder(opened.Name())
	}
	raw := bufio.NewReader(source)
	if hasMagic(raw, "\x1f\x8b") {
		if source, err = gzip.NewReader(raw); err != nil {
			return err
		}
		raw = bufio.NewReader(source)
	}
	if source = raw; hasMagic(raw, "PK\x03\x04") && f.archive == nil {
		return f.readZip(raw)
	} else if hasMagic(raw, "PK\x03\x04") || hasMagic(raw, "\xd0\xcf\x11\xe0") {
		return errWorkbook
	}
	decoder := unicode.BOMOverride(cmp.Or(f.options.Encoding, encoding.Nop).NewDecoder())
	source = transform.NewReader(limit.NewReader(source, "the file", maxFile), transform.Chain(decoder, encoding.UTF8Validator))
	f.record = limit.NewReader(source, "one record", limit.Record)
	if f.text == nil {
		f.text = bufio.NewReaderSize(nil, headSize)
	}
	f.text.Reset(f.record)
	head, err := f.text.Peek(headSize)
	if err != nil && !errors.Is(err, io.EOF) {
		return err
	}
	switch start := bytes.TrimLeft(head, " \t\r\n"); {
	case len(start) == 0:
		return errors.New("it is empty")
	case bytes.HasPrefix(start, []byte("```")):
		return errors.New("it is wrapped in a Markdown fence; remove the lines with ```")
	case osv.IsYAML(head):
		return f.readYAML()
	case start[0] == '<' && f.archive == nil:
		return f.readXML()
	case start[0] == '{' || start[0] == '[' && bytes.IndexAny(bytes.TrimSpace(start[1:]), "{[]") == 0:
		return f.readJSON()
	case f.archive != nil:
		return nil
	}
	return f.readTable(head)
}

func hasMagic(r *bufio.Reader, magic string) bool {
	head, _ := r.Peek(len(magic))
	return string(head) == magic
}

// add keeps an issue.
func (f *file) add(issue *issues.Issue) error {
	f.record.Renew()
	f.budgetComments(tracker.Tidy(issue))
	f.Issues = append(f.Issues, issue)
	return f.budget(issue)
}

func (f *file) isOverBudget() bool {
	return f.kept > maxKept || len(f.Issues)+len(f.Advisories) > maxIssues
}

// budget counts an issue against the limits.
func (f *file) budget(issue *issues.Issue) error {
	// While it is stored, all but the body takes about twice the memory that the body does.
	const perEntry = 50
	summary := len(issue.Title + issue.Status + issue.Resolution + issue.Type + issue.Priority + issue.Reporter + issue.Assignee + issue.URL)
	for _, list := range [][]string{issue.Components, issue.Labels, issue.FixVersions, issue.AffectsVersions} {
		if len(list) > limit.Names {
			return fmt.Errorf("%s is %w of %s, labels or components", issue.Key, limit.ErrExceeded, term.Count(limit.Names, "version"))
		}
		summary += len(strings.Join(list, "")) + perEntry*len(list)/3
	}
	if f.kept += len(issue.Body) + 2*summary + 4*perEntry*(len(issue.Links)+len(issue.OldKeys)+len(issue.Related)); f.isOverBudget() {
		return fmt.Errorf("one import takes at most %s and %d MB of their text; import it in parts", term.Count(maxIssues, "issue"), maxKept>>20)
	}
	return nil
}

func (f *file) note(format string, args ...any) {
	f.Notes = append(f.Notes, fmt.Sprintf(format, args...))
}

// remark says what the file lacks, and what that costs.
func (f *file) remark(read []*issues.Issue) {
	var untitled, undated, unresolved, foreign int
	for _, issue := range read {
		if issue.Title == "" {
			untitled++
		}
		if number := fmt.Sprint(issue.Key.Number()); (strings.HasSuffix(issue.URL, "/issues/"+number) || strings.HasSuffix(issue.URL, "/work_items/"+number)) &&
			!strings.Contains(strings.ToLower(issue.URL), strings.ToLower(f.options.Repository)+"/") {
			foreign++
		}
		if issue.Created.IsZero() && issue.Resolved.IsZero() {
			undated++
		} else if issue.Resolved.IsZero() && issue.Outcome() == issues.Fixed {
			unresolved++
		}
	}
	if f.pulls > 0 {
		f.note("left out %s", term.Count(f.pulls, "pull request"))
	}
	if f.withoutComments > 0 {
		f.note("left out the comments of %s, as one import keeps at most %d MB of comments; import it in parts to keep them",
			term.Count(f.withoutComments, "issue"), maxKeptComments>>20)
	}
	if foreign > 0 {
		f.note("it has %s of another repository than %s, and numbers in commit messages will be taken for those",
			term.Count(foreign, "issue"), f.options.Repository)
	}
	if untitled > 0 {
		f.note("no title for %s", term.Count(untitled, "issue"))
	}
	if undated > 0 {
		f.note("no dates for %s: guesses then rest on text alone and are right less often, and 'why' cannot offer these issues; "+
			"export the dates of creation and resolution too, or in a table name their columns, as in --column created=HEADING", term.Count(undated, "issue"))
	}
	if unresolved > 0 {
		f.note("no date of resolution for %s: it is the best sign of which commit was the fix, so export it too", term.Count(unresolved, "fixed issue"))
	}
	if f.dates.zoneless && f.options.Zone == nil {
		f.note("its times name no zone, so guesses trust them only to the day; for better ones, import it again with --timezone")
	}
}

// formattedNumber is a whole number as a spreadsheet may show it: 1,204 or 1 204 or 1204.0.
var formattedNumber = regexp.MustCompile(`^(\d{1,3})(?:[,.'\pZ](\d{3}))?(?:[,.'\pZ](\d{3}))?$|^(\d+)[.,]00?$`)

func parseKey(text string) (issues.Key, error) {
	text = strings.TrimSpace(norm.NFKC.String(limit.Text(text, limit.Field)))
	key, err := issues.Syntax{}.Parse(formattedNumber.ReplaceAllString(text, "$1$2$3$4"))
	switch {
	case key.IsAdvisory():
		return "", fmt.Errorf("%.60q is an advisory; import its record in the OSV format", text)
	case err == nil:
		return key, nil
	case text == "":
		return "", errors.New("the key is missing; fill it in, or remove what is no issue, such as a row of totals")
	case strings.Contains(text, "E+"):
		return "", fmt.Errorf("%.60q may have lost digits; format the column as whole numbers, and save it again", text)
	}
	return "", fmt.Errorf("%.60q is not a key such as APP-12 or #12", text)
}
