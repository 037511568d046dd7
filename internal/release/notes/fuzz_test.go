package notes

import (
	"slices"
	"testing"
)

func FuzzHeading(f *testing.F) {
	f.Add(" Bug fixes: bug, Kind/Fix,,")
	f.Fuzz(func(t *testing.T, text string) {
		if h, err := ParseHeading(text); err == nil && (h.Title == "" || len(h.Names) == 0 || slices.Contains(h.Names, "")) {
			t.Errorf("got %+v", h)
		}
	})
}
