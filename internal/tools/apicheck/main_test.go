package main

import (
	"strings"
	"testing"
)

func TestOnlyAMovedInternalTypeIsExcused(t *testing.T) {
	for change, want := range map[string]int{
		"changed from func() M/internal/login.Account to func() M/internal/tracker/login.Account": 0,
		"changed from func(*M/internal/links.Book) int to func(*M/internal/record/links.Set) int": 0,
		"changed from func(M/internal/links.Book) int to func(M/internal/links.Set, bool) int":    1,
		"changed from func(*M/internal/links.Book) int to func(M/internal/links.Set) int":         1,
		"changed from M/internal/web.Policy to int":                                               1,
		"changed from M/issues.Key to M/issues.Name":                                              1,
		"removed": 1,
	} {
		if got := breaks("- ./bench.Run: " + strings.ReplaceAll(change, "M/", module+"/") + "\n"); len(got) != want {
			t.Errorf("%s: got %q", change, got)
		}
	}
}
