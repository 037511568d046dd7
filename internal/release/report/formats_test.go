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
	"github.com/git-easylink/git-easylink/issues"
)

var update = flag.Bool("update", false, "rewrite the files in testdata")

// The JSON and the CSV are released formats: their files may only gain fields.
func TestEachFormatReadsAsItDid(t *testing.T) {
	d := New(sample(t), sites)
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

func TestAnEmptyAuditHasListsAndSaysSo(t *testing.T) {
	d := New(&audit.Report{Scope: &audit.Scope{Range: "v1..v2"}}, sites)
	if text := string(must(json.Marshal(d))); strings.Contains(text, "null") {
		t.Error(text)
	}
	for _, text := range []string{asText(d, 80, true), asMarkdown(d, true), printed(d.HTML)} {
		if !strings.Contains(text, "No findings.") {
			t.Error(text)
		}
	}
}

func TestTextFitsTheScreen(t *testing.T) {
	r := sample(t)
	for _, words := range []string{"a long title ", "很长的 标题 "} {
		for width := 40; width <= widest; width += 10 {
			for line := range strings.Lines(asText(saying(r, strings.Repeat(words, 20)), width, true)) {
				if runewidth.StringWidth(line) > width {
					t.Errorf("wider than %d: %s", width, line)
				}
			}
		}
	}
}

func TestLongListsAreCutUnlessAllIsAskedFor(t *testing.T) {
	const count, commentLimit = 1000, 65_536
	d := crowded(t, count)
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

func TestLinksLeadOnlyToTheWeb(t *testing.T) {
	r := sample(t)
	for address, want := range map[string]int{
		"javascript:alert(1)": 0, " JavaScript://a.example/%0aalert(1)": 0, "data:text/html,x": 0, "file:///etc/passwd": 0, "//a.example": 0,
		`https://a.example/x) <b>y</b> "z`: 1, "https://a.example/?q=) ![i](https://b.example/i) <img src=x>": 1,
	} {
		d := New(r, Sites{Issue: func(issues.Key) string { return address }, Commit: func(string) string { return address }})
		for _, page := range []string{printed(d.HTML), rendered(asMarkdown(d, true))} {
			targets := map[string]bool{}
			for _, node := range elements(page) {
				if node.Data == "a" && strings.HasPrefix(attribute(node, "href"), "https://a.example/") {
					targets[attribute(node, "href")] = true
				} else if node.Data == "a" || node.Data == "img" {
					t.Errorf("%q made %s %v", address, node.Data, node.Attr)
				}
			}
			if len(targets) != want {
				t.Errorf("%q made links to %v", address, targets)
			}
		}
	}
}
