package words

import "testing"

func FuzzPhrasesLieInTheirText(f *testing.F) {
	f.Add("Got Xid 52 with err é\n\nSee https://example.org/a\nSigned-off-by: A Dev <a@example.org>")
	f.Fuzz(func(t *testing.T, text string) {
		EachPhrase(text, func(_ Term, start, end int) {
			if start < 0 || start >= end || end > len(text) {
				t.Errorf("a phrase runs from %d to %d", start, end)
			}
		})
		if prose := Prose(text); len(prose) > len(text)+1 {
			t.Errorf("the prose is %q", prose)
		}
	})
}
