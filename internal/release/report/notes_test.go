package report

import (
	"io"
	"slices"
	"strings"
	"testing"

	"golang.org/x/net/html"

	"github.com/git-easylink/git-easylink/internal/release/notes"
	"github.com/git-easylink/git-easylink/internal/text/term"
)

func notesSaying(text string) Notes {
	entry := notes.Entry{Issue: "APP-1", Title: text, URL: "https://tracker.example/APP-1", Commits: []string{shipped}}
	return Notes{&notes.Notes{
		Name: text, Contributors: []string{text}, Commits: saying(text).Commits,
		Sections: []notes.Section{
			{Title: text, Kind: "changes", Issues: []notes.Entry{entry, {Title: text, Commits: []string{bare}}}},
			{Title: "Already released", Kind: "earlier", Issues: []notes.Entry{entry}},
		},
	}}
}

func TestHostileTextStaysTextInNotes(t *testing.T) {
	template := must(ParseTemplate("t", "{{range .sections}}{{range .Issues}}- {{markdown .title}}\n{{end}}{{end}}"))
	for name, format := range map[string]func(Notes) string{
		"markdown": func(n Notes) string { return printed(n.Markdown) },
		"template": func(n Notes) string { return printed(func(w io.Writer) error { return template.Execute(w, n) }) },
	} {
		want, _ := dissect(rendered(format(notesSaying("harmless"))))
		for _, text := range hostile {
			page := rendered(format(notesSaying(text)))
			got, words := dissect(page)
			if !slices.EqualFunc(got, want, func(a, b html.Token) bool { return a.String() == b.String() }) || strings.Contains(page, "@team") {
				t.Errorf("%s: %q changes the markup: %s", name, text, page)
			}
			if !strings.Contains(words, term.Line(text)) || strings.ContainsFunc(words, isControl) {
				t.Errorf("%s: %q does not read as written in %q", name, text, words)
			}
		}
	}
	for _, text := range hostile {
		if got := printed(func(w io.Writer) error { return notesSaying(text).Text(w, term.Style{Width: 80}) }); strings.ContainsFunc(got, isControl) {
			t.Errorf("%q gave %q", text, got)
		}
	}
}
