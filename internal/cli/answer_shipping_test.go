package cli

import (
	"strings"
	"testing"
)

func TestALongListOfReleasesIsShortened(t *testing.T) {
	tags := strings.Fields("release-3.4.10 release-3.5.3 release-3.6.0 release-3.7.0 release-3.8.0")
	for allFrom, want := range map[string]string{
		"release-3.6.0":  "in 3.4.10, 3.5.3, and all from 3.6.0",
		"release-3.5.3":  "in 3.4.10 and all from 3.5.3",
		"release-3.4.10": "in all from 3.4.10",
		"release-3.7.0":  "in " + strings.Join(tags, ", "),
		"":               "in " + strings.Join(tags, ", "),
	} {
		if got := releasedIn("in", tags, allFrom); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}
