package report

import (
	"encoding/csv"
	"encoding/json"
	"io"
	"slices"
	"strings"
	"testing"
	"unicode"

	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/extension"
	markdownHTML "github.com/yuin/goldmark/renderer/html"
	"golang.org/x/net/html"

	"github.com/git-easylink/git-easylink/internal/release/audit"
	"github.com/git-easylink/git-easylink/internal/text/term"
)

var hostile = []string{
	`<script>document.title = "taken"</script>`,
	`"><img src=x onerror="document.title='taken'">`,
	"</title></style></details></sub><!--",
	"[click](https://a.example) ![i](https://a.example/i.png) <https://a.example>",
	"https://a.example www.a.example ftp://a.example me@a.example @team #12",
	"**b** _i_ ~~s~~ `c` ``` | cell | $x$ \\* &lt; &#64; \\",
	"one\n\n# Heading\r\n- item\n\n    code",
	"- item", "+ item", "1. item", "7) item", "> quote", "# heading", "---", "===", "[ ] task", "[^1]: note",
	"\x1b[2J\x1b]8;;https://a.example\x07link\x9b31m\b\x00", "right\u202eto left\u2028",
	"=1+1", "+1", "-1", "@SUM(A1)", "\t=1", "\r=1", "＝1", `a;=1;"+1`, `a","=1`,
	"{{.Policy}} %s %!d", "bad \xff bytes",
}

// rendered is Markdown as a forge shows it, HTML allowed.
func rendered(markdown string) string {
	forge := goldmark.New(goldmark.WithExtensions(extension.GFM, extension.Footnote), goldmark.WithRendererOptions(markdownHTML.WithUnsafe()))
	return printed(func(w io.Writer) error { return forge.Convert([]byte(markdown), w) })
}

func elements(page string) (all []*html.Node) {
	for node := range must(html.Parse(strings.NewReader(page))).Descendants() {
		if node.Type == html.ElementNode {
			all = append(all, node)
		}
	}
	return all
}

func attribute(node *html.Node, name string) string {
	if at := slices.IndexFunc(node.Attr, func(a html.Attribute) bool { return a.Key == name }); at >= 0 {
		return node.Attr[at].Val
	}
	return ""
}

// dissect parts a page into its markup and its words.
func dissect(page string) (markup []html.Token, words string) {
	for _, node := range elements(page) {
		markup = append(markup, html.Token{Type: html.StartTagToken, Data: node.Data, Attr: node.Attr})
		for child := range node.ChildNodes() {
			if child.Type == html.TextNode {
				words += child.Data
			}
		}
	}
	return markup, strings.ReplaceAll(words, "\u200b", "")
}

func isControl(r rune) bool {
	return r != '\n' && (unicode.IsControl(r) || unicode.Is(unicode.Bidi_Control, r) || r == '\u2028')
}

func TestHostileTextChangesNoMarkup(t *testing.T) {
	const harmless = "harmless"
	for name, format := range map[string]func(Audit) string{
		"html":     func(d Audit) string { return printed(d.HTML) },
		"markdown": func(d Audit) string { return rendered(asMarkdown(d, true)) },
	} {
		want, _ := dissect(format(saying(harmless)))
		for _, text := range hostile {
			got, words := dissect(format(saying(text)))
			if !slices.EqualFunc(got, want, func(a, b html.Token) bool { return a.String() == b.String() }) {
				t.Errorf("%s: %q changes the markup", name, text)
			}
			if !strings.Contains(words, term.Line(text)) || strings.ContainsFunc(words, isControl) {
				t.Errorf("%s: %q does not read as written in %q", name, text, words)
			}
		}
	}
}

// A forge finds these in the rendered text.
func TestMarkdownSummonsNobody(t *testing.T) {
	page := rendered(asMarkdown(saying("@team #12 GH-13 other/repo#14"), true))
	for _, autolinked := range []string{"@team", "#12", "GH-13", "#14"} {
		if strings.Contains(page, autolinked) {
			t.Errorf("%s is left whole", autolinked)
		}
	}
}

func TestHostileTextDoesNotDriveTheTerminal(t *testing.T) {
	for _, text := range hostile {
		if got := asText(saying(text), widest, true); strings.ContainsFunc(got, isControl) || !strings.Contains(got, term.Line(text)) {
			t.Errorf("%q gave %q", text, got)
		}
	}
}

func TestHostileTextIsNoFormula(t *testing.T) {
	for _, text := range hostile {
		rows := must(csv.NewReader(strings.NewReader(printed(saying(text).CSV))).ReadAll())
		title := rows[1][slices.Index(csvHeader, "title")]
		if len(rows) != 1+len(sample().Findings)+len(sample().Unchecked) || strings.ReplaceAll(title, "'", "") != strings.ReplaceAll(term.Line(text), "'", "") {
			t.Errorf("%q gave %q", text, rows)
		}
		for cell := range strings.SplitSeq(strings.Join(slices.Concat(rows...), ";"), ";") {
			if strings.IndexAny(strings.TrimLeft(cell, `" `), "=+-@＝") == 0 || strings.ContainsFunc(cell, isControl) {
				t.Errorf("%q gave the cell %q", text, cell)
			}
		}
	}
}

func TestJSONKeepsTextWhole(t *testing.T) {
	for _, text := range hostile {
		var read struct{ Findings []audit.IssueInfo }
		must(0, json.Unmarshal(must(json.Marshal(saying(text))), &read))
		if got := read.Findings[0].Title; got != strings.ToValidUTF8(text, "\ufffd") {
			t.Errorf("%q came back as %q", text, got)
		}
	}
}
