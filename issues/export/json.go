package export

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"strings"

	"github.com/git-easylink/git-easylink/internal/text/limit"
	"github.com/git-easylink/git-easylink/internal/text/term"
	"github.com/git-easylink/git-easylink/issues"
	"github.com/git-easylink/git-easylink/issues/github"
	"github.com/git-easylink/git-easylink/issues/gitlab"
	"github.com/git-easylink/git-easylink/issues/jira"
	"github.com/git-easylink/git-easylink/issues/tracker"
)

// readJSON reads any run of issues, arrays of them and saved pages, so JSON Lines too.
func (f *file) readJSON() error {
	lines := &lineCounter{r: f.text}
	decoder := json.NewDecoder(lines)
	for depth := 0; ; {
		var raw json.RawMessage
		var err error
		// Arrays are entered rather than loaded, as one may hold a whole tracker.
		if decoder.More() && firstByte(decoder.Buffered()) != '[' {
			if err = decoder.Decode(&raw); err == nil {
				err = f.takeJSON(raw, true)
			}
		} else if depth, err = bracket(decoder, depth); errors.Is(err, io.EOF) {
			return nil
		}
		if syntax := (*json.SyntaxError)(nil); errors.As(err, &syntax) {
			err = fmt.Errorf("broken JSON: %w", err)
		}
		if err != nil {
			return fmt.Errorf("line %d: %w", lines.before(decoder, raw), err)
		}
	}
}

// bracket steps into or out of an array.
func bracket(decoder *json.Decoder, depth int) (int, error) {
	const deepest = 4
	token, err := decoder.Token()
	switch {
	case errors.Is(err, io.EOF) && depth > 0:
		return depth, io.ErrUnexpectedEOF
	case depth > deepest:
		return depth, errors.New("arrays are nested too deep to be a list of issues")
	case token == json.Delim('['):
		return depth + 1, err
	}
	return depth - 1, err
}

// firstByte returns what comes next, past any separator.
func firstByte(r io.Reader) byte {
	for next := make([]byte, 1); ; {
		if n, _ := r.Read(next); n == 0 || !strings.Contains(", \t\r\n", string(next)) {
			return next[0]
		}
	}
}

type lineCounter struct {
	r     io.Reader
	lines int
}

func (c *lineCounter) Read(p []byte) (int, error) {
	n, err := c.r.Read(p)
	c.lines += bytes.Count(p[:n], []byte("\n"))
	return n, err
}

// before returns the line on which the last value began or, if there is none, on which the next breaks or begins.
func (c *lineCounter) before(decoder *json.Decoder, last []byte) int {
	ahead, _ := io.ReadAll(decoder.Buffered())
	if last == nil {
		ahead = bytes.TrimLeft(ahead, ", \t\r\n")
		// The decoder's own offset leaves out what it has read as tokens.
		if broken, ok := errors.AsType[*json.SyntaxError](json.NewDecoder(bytes.NewReader(ahead)).Decode(new(present))); ok {
			ahead = ahead[broken.Offset-1:]
		}
	}
	return 1 + c.lines - bytes.Count(ahead, []byte("\n")) - bytes.Count(last, []byte("\n"))
}

// present notes that a field is there, without a copy of it.
type present bool

func (p *present) UnmarshalJSON(data []byte) error {
	*p = string(data) != "null"
	return nil
}

// takeJSON tells by its fields what an object is.
func (f *file) takeJSON(raw []byte, mayBePage bool) error {
	var shape struct {
		advisoryShape
		Key, Number, IID, Fields, Self, Issues, Items present
		Message                                       loose
		ErrorMessages                                 []string
	}
	if err := limit.Unmarshal(raw, &shape); err != nil {
		return err
	}
	switch {
	case shape.isAdvisory() && !bool(shape.Key || shape.Number || shape.IID):
		return f.takeAdvisories(raw, shape.advisoryShape)
	case f.archive != nil:
		return nil
	case bool(shape.Key && (shape.Fields || shape.Self)):
		return f.take(jira.Decode(raw, f.options.Repository))
	case bool(shape.Key):
		return f.takePlain(raw)
	case bool(shape.Number):
		return f.take(github.Decode(raw))
	case bool(shape.IID):
		return f.take(gitlab.Decode(raw))
	case mayBePage && bool(shape.Issues || shape.Items):
		return f.takePage(raw)
	case shape.Message != "" || len(shape.ErrorMessages) > 0:
		return fmt.Errorf("this is a tracker's error, not an issue: %.200s", string(shape.Message)+strings.Join(shape.ErrorMessages, " "))
	}
	return errors.New(`this issue has neither "key" nor "number"`)
}

func (f *file) takePage(raw []byte) error {
	var page struct {
		Issues, Items []json.RawMessage
		Total         int
	}
	if err := limit.Unmarshal(raw, &page); err != nil {
		return err
	}
	list := append(page.Issues, page.Items...)
	for at, item := range list {
		if err := f.takeJSON(item, false); err != nil {
			return fmt.Errorf("issue %d of the page: %w", at+1, err)
		}
	}
	if page.Total > len(list) && len(f.Notes) == 0 {
		f.note("it is a page of a search that found %s; import the other pages too", term.Count(page.Total, "issue"))
	}
	return nil
}

// take keeps what a tracker's package has decoded: an issue, or nil for a pull request.
func (f *file) take(issue *issues.Issue, err error) error {
	if err != nil {
		return err
	}
	if issue == nil {
		f.pulls++
		f.record.Renew()
		return nil
	}
	return f.add(issue)
}

// loose is text that may be written as a number.
type loose string

func (l *loose) UnmarshalJSON(data []byte) error {
	if data[0] >= '0' && data[0] <= '9' {
		*l = loose(data)
		return nil
	}
	return json.Unmarshal(data, (*string)(l))
}

// takePlain reads our own format, the JSON of issues.Issue, with keys and dates spelled in any way.
func (f *file) takePlain(raw []byte) (err error) {
	var found struct {
		issues.Issue
		Key      loose `json:"key"`
		Parent   loose `json:"parent"`
		Created  loose `json:"created"`
		Updated  loose `json:"updated"`
		Resolved loose `json:"resolved"`

		Comments        optional[[]plainComment]  `json:"comments"`
		Related         optional[[]plainRelation] `json:"related"`
		AffectsVersions optional[[]loose]         `json:"affects_versions"`
	}
	if err := limit.Unmarshal(raw, &found); err != nil {
		return err
	}
	issue := new(found.Issue)
	if issue.Key, err = parseKey(string(found.Key)); err != nil {
		return err
	}
	if strings.TrimSpace(issue.Title+issue.Body) == "" {
		return fmt.Errorf(`%s has neither "title" nor "body"`, issue.Key)
	}
	issue.Parent, _ = issues.ParseKey(string(found.Parent))
	issue.OldKeys = issue.OldKeys[:min(len(issue.OldKeys), limit.List)]
	for at, old := range issue.OldKeys {
		if issue.OldKeys[at], err = parseKey(string(old)); err != nil {
			return err
		}
	}
	var links tracker.Links
	for _, link := range issue.Links {
		link.Commit, link.Source = limit.Text(link.Commit, 64), limit.Text(cmp.Or(link.Source, "an import"), 100)
		links.Add(link)
	}
	issue.Links = links.List
	if err := f.dates.readAll(issue, fieldOf(issue), string(found.Created), string(found.Updated), string(found.Resolved)); err != nil {
		return err
	}
	issue.AffectsVersions = tracker.Map(found.AffectsVersions.value, func(name loose) string { return string(name) })
	issue.Related = tracker.Map(found.Related.value, func(r plainRelation) issues.Relation {
		return issues.Relation{Type: r.Type, Outward: r.Outward, Key: issues.Key(r.Key)}
	})
	return f.addWithComments(issue, tracker.Map(found.Comments.value, func(c plainComment) comment {
		return comment{c.Author.value, string(c.Created.value), c.Body}
	}))
}

type plainComment struct {
	Author  optional[string]
	Created optional[loose]
	Body    string
}

type plainRelation struct {
	Type    string
	Outward bool
	Key     loose
}

// optional is a field that files also use for other things, such as "comments" for a count. Those are passed over.
type optional[T any] struct{ value T }

func (o *optional[T]) UnmarshalJSON(data []byte) error {
	if json.Unmarshal(data, &o.value) != nil {
		*o = optional[T]{}
	}
	return nil
}
