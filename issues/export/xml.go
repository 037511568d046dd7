package export

import (
	"cmp"
	"encoding/xml"
	"errors"
	"fmt"
	"io"
	"strings"

	"golang.org/x/net/html"
	"golang.org/x/text/runes"
	"golang.org/x/text/transform"

	"github.com/git-easylink/git-easylink/internal/text/limit"
	"github.com/git-easylink/git-easylink/internal/text/term"
	"github.com/git-easylink/git-easylink/issues"
	"github.com/git-easylink/git-easylink/issues/tracker"
)

// item is an issue in Jira's XML, which is RSS.
type item struct {
	Title       string       `xml:"title"`
	Link        string       `xml:"link"`
	Key         string       `xml:"key"`
	Summary     string       `xml:"summary"`
	Description string       `xml:"description"`
	Type        string       `xml:"type"`
	Parent      string       `xml:"parent"`
	Priority    string       `xml:"priority"`
	Status      string       `xml:"status"`
	Category    marked       `xml:"statusCategory"`
	Resolution  marked       `xml:"resolution"`
	Assignee    marked       `xml:"assignee"`
	Reporter    marked       `xml:"reporter"`
	Created     string       `xml:"created"`
	Updated     string       `xml:"updated"`
	Resolved    string       `xml:"resolved"`
	Labels      []string     `xml:"labels>label"`
	FixVersions []string     `xml:"fixVersion"`
	Components  []string     `xml:"component"`
	Versions    []string     `xml:"version"`
	Comments    []xmlComment `xml:"comments>comment"`
	Links       []xmlLinks   `xml:"issuelinks>issuelinktype"`
}

type xmlComment struct {
	Markup  string `xml:",chardata"`
	Author  string `xml:"author,attr"`
	Created string `xml:"created,attr"`
}

type marked struct {
	Text      string `xml:",chardata"`
	Key       string `xml:"key,attr"`
	ID        string `xml:"id,attr"`
	Username  string `xml:"username,attr"`
	AccountID string `xml:"accountid,attr"`
}

// name is "" for Jira's stand-ins, "Unresolved" and "Unassigned", in any language.
func (m marked) name() string {
	if cmp.Or(m.ID, m.Username, m.AccountID) == "-1" || m.Text == "Unassigned" {
		return ""
	}
	return m.Text
}

func (f *file) readXML() error {
	// Jira copies control characters into its XML, which forbids them.
	forbidden := runes.Predicate(func(r rune) bool { return r < ' ' && r != '\t' && r != '\n' && r != '\r' || r == 0xfffe || r == 0xffff })
	quotes := limit.NewCounter(f.text, `"'`, "the quotes in one element") // each pair may be an attribute
	source := xml.NewDecoder(transform.NewReader(quotes, runes.Remove(forbidden)))
	source.Entity = xml.HTMLEntity
	source.CharsetReader = func(_ string, decoded io.Reader) (io.Reader, error) { return decoded, nil }
	err := f.readItems(&boundedXML{source: source, quotes: quotes})
	if syntax := (*xml.SyntaxError)(nil); errors.As(err, &syntax) {
		err = fmt.Errorf("broken or cut-off XML: %s", syntax.Msg)
	}
	if line, _ := source.InputPos(); err != nil {
		return fmt.Errorf("line %d: %w", line, err)
	}
	return nil
}

// boundedXML refuses markup whose elements would take far more memory than their text.
type boundedXML struct {
	source          *xml.Decoder
	quotes          *limit.Counter
	depth, elements int
}

func (b *boundedXML) Token() (xml.Token, error) {
	const deepest, mostElements = 100, 500_000
	token, err := b.source.RawToken()
	b.quotes.Renew()
	switch token.(type) {
	case xml.StartElement:
		b.depth, b.elements = b.depth+1, b.elements+1
	case xml.EndElement:
		b.depth--
	}
	if b.depth > deepest || b.elements > mostElements {
		return nil, fmt.Errorf("one item is %w of %d levels or %d elements", limit.ErrExceeded, deepest, mostElements)
	}
	return token, err
}

func (f *file) readItems(bounded *boundedXML) error {
	decoder, first, total := xml.NewTokenDecoder(bounded), len(f.Issues), 0
	for {
		token, err := decoder.Token()
		if errors.Is(err, io.EOF) {
			break
		}
		if err != nil {
			return err
		}
		switch start, _ := token.(xml.StartElement); strings.ToLower(start.Name.Local) {
		case "html":
			return errors.New("this is a web page, perhaps Jira's login page, and not an export; in Jira choose Export, then XML or CSV")
		case "issue":
			var count struct {
				Total int `xml:"total,attr"`
			}
			err = decoder.DecodeElement(&count, &start)
			total = count.Total
		case "item":
			var found item
			if err = decoder.DecodeElement(&found, &start); err == nil {
				bounded.elements, err = 0, f.takeItem(&found)
			}
		}
		if err != nil {
			return err
		}
	}
	if read := len(f.Issues) - first; total > read {
		f.note("it holds %d of the %s that its search found; import the others too", read, term.Count(total, "issue"))
	}
	return nil
}

func (f *file) takeItem(found *item) error {
	// The title is "[KEY] summary", and is there whichever fields were asked for.
	titleKey, title, _ := strings.Cut(strings.TrimPrefix(strings.TrimSpace(found.Title), "["), "]")
	key, err := parseKey(cmp.Or(found.Key, titleKey))
	if err != nil {
		return err
	}
	comments := tracker.Map(found.Comments, func(c xmlComment) comment { return comment{c.Author, c.Created, plainText(c.Markup, true)} })
	issue := &issues.Issue{
		Key: key, Title: cmp.Or(found.Summary, title), Body: plainText(found.Description, false), URL: found.Link,
		Status: found.Status, Category: found.Category.Key, Resolution: found.Resolution.name(),
		Type: found.Type, Priority: found.Priority, Reporter: found.Reporter.name(), Assignee: found.Assignee.name(),
		Components: found.Components, Labels: found.Labels, FixVersions: found.FixVersions, AffectsVersions: found.Versions,
		Related: relationsIn(found.Links),
	}
	issue.Parent, _ = issues.ParseKey(found.Parent)
	if err := f.dates.readAll(issue, fieldOf(issue), found.Created, found.Updated, found.Resolved); err != nil {
		return err
	}
	return f.addWithComments(issue, comments)
}

// plainText strips Jira's rendered HTML. With targets, a link's address follows its words.
func plainText(markup string, targets bool) string {
	var text strings.Builder
	tokens, target := html.NewTokenizer(strings.NewReader(markup[:min(len(markup), 4*limit.Body)])), ""
	for kind := tokens.Next(); kind != html.ErrorToken; kind = tokens.Next() {
		switch token := tokens.Token(); {
		case kind == html.TextToken:
			text.WriteString(token.Data)
		case token.Data == "a" && targets:
			if kind == html.EndTagToken && target != "" {
				text.WriteString(" (" + target + ")")
			}
			target = ""
			for _, attribute := range token.Attr {
				if attribute.Key == "href" {
					target = attribute.Val
				}
			}
		case strings.Contains(" br p div li tr td th pre blockquote h1 h2 h3 h4 h5 h6 ", " "+token.Data+" "):
			text.WriteByte('\n')
		}
	}
	var lines []string
	for line := range strings.Lines(text.String()) {
		if line = strings.TrimSpace(line); line != "" {
			lines = append(lines, line)
		}
	}
	return strings.Join(lines, "\n")
}
