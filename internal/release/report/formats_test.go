package report

import (
	"encoding/json"
	"flag"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/mattn/go-runewidth"

	"github.com/git-easylink/git-easylink/internal/release/audit"
)

var update = flag.Bool("update", false, "rewrite the files in testdata")

// The JSON and the CSV are released formats: their files may only gain fields.
func TestEachFormatReadsAsItDid(t *testing.T) {
	d := sample()
	for name, got := range map[string]string{
		"audit.txt": asText(d, 100, true), "audit.md": asMarkdown(d, false), "audit.csv": printed(d.CSV),
		"audit.json": string(must(json.MarshalIndent(d, "", "  "))) + "\n",
	} {
		path := filepath.Join("testdata", name)
		if *update {
			must(0, os.WriteFile(path, []byte(got), 0o666))
		}
		if want := string(must(os.ReadFile(path))); got != want {
			t.Errorf("%s is now\n%s", name, got)
		}
	}
}

func TestOnlyAWholeCheckSaysNoFindings(t *testing.T) {
	d := Audit{&audit.Report{Range: "v1..v2"}}
	for _, unchecked := range [][]audit.Unchecked{nil, sample().Unchecked} {
		d.Unchecked = unchecked
		for _, text := range []string{asText(d, 80, true), asMarkdown(d, true), printed(d.HTML)} {
			if strings.Contains(text, "No findings") != (unchecked == nil) || strings.Contains(text, "Check it out.") == (unchecked == nil) {
				t.Error(text)
			}
		}
	}
}

func TestTextFitsTheScreen(t *testing.T) {
	for _, words := range []string{"a long title ", "很长的 标题 "} {
		for width := 40; width <= widest; width += 10 {
			for line := range strings.Lines(asText(saying(strings.Repeat(words, 20)), width, true)) {
				if runewidth.StringWidth(line) > width {
					t.Errorf("wider than %d: %s", width, line)
				}
			}
		}
	}
}

func TestLongListsAreCutUnlessAllIsAskedFor(t *testing.T) {
	const count, commentLimit = 1000, 65_536
	d := crowded(count)
	for _, c := range []struct{ cut, whole string }{{asText(d, 80, false), asText(d, 80, true)}, {asMarkdown(d, false), asMarkdown(d, true)}} {
		if len(c.cut) > commentLimit || strings.Count(c.cut, "more; ") != 2 || !strings.Contains(c.cut, "APP-1100") {
			t.Errorf("%d bytes, in which each kind should begin and be cut:\n%.2000s", len(c.cut), c.cut)
		}
		if strings.Contains(c.whole, "more; ") || !strings.Contains(c.whole, "APP-2099") {
			t.Error("the whole report is cut")
		}
	}
	if d.Range = ""; !strings.Contains(asText(d, 80, false), "APP-1099") {
		t.Error("the list of every unlinked issue is cut")
	}
}

func TestAnAddressStaysOneLink(t *testing.T) {
	for _, address := range []string{`https://a.example/x) <b>y</b> "z`, "https://a.example/?q=) ![i](https://b.example/i) <img src=x>"} {
		d := sample()
		d.Findings[0].URL = address
		for _, page := range []string{printed(d.HTML), rendered(asMarkdown(d, true))} {
			for _, node := range elements(page) {
				if node.Data == "img" || strings.HasPrefix(attribute(node, "href"), "https://b.example") {
					t.Errorf("%q made %s %v", address, node.Data, node.Attr)
				}
			}
		}
	}
}
