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
	entry := notes.Entry{Issue: "APP-1", Title: text, URL: "https://tracker.example/APP-1", Commits: []string{shipped}, Breaking: []string{text}}
	return Notes{All: true, Notes: &notes.Notes{
		Name: text, Contributors: []string{text}, Commits: saying(text).Commits,
		Sections: []notes.Section{
			{Title: text, Kind: "changes", Issues: []notes.Entry{entry, {Title: text, Commits: []string{bare}, Breaking: []string{text}}}},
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
		for _, text := range append(hostile, "`<b>`", "``<b>`", "\\`<b>`", "`a``<b>`", "https://a.example`<b>`", "[a](b) [a][a] [x] a_b_c _a_b_", "[a]: b") {
			page := rendered(format(notesSaying(text)))
			got, words := dissect(strings.NewReplacer("<code>", "", "</code>", "").Replace(page))
			if !slices.EqualFunc(got, want, func(a, b html.Token) bool { return a.String() == b.String() }) || strings.Contains(page, "@team") {
				t.Errorf("%s: %q changes the markup: %s", name, text, page)
			}
			if !strings.Contains(strings.ReplaceAll(words, "`", ""), strings.ReplaceAll(term.Line(text), "`", "")) || strings.ContainsFunc(words, isControl) {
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

func TestATitleIsPublishedAsItWasWritten(t *testing.T) {
	for title, want := range map[string]string{
		"accept `max_size` and max_age here":                  "accept `max_size` and max_age here",
		"[R] Fix a typo":                                      "[R] Fix a typo",
		"Move to https://a.example/x_y?z=1, or me@a.example.": "Move to `https://a.example/x_y?z=1`, or `me@a.example`.",
		"Honour `@Override`, as @team asked":                  "Honour `@Override`, as @&#8203;team asked",
	} {
		if got := markdownTitle(title); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}
