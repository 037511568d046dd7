package notes

import (
	"cmp"
	"fmt"
	"testing"

	"github.com/git-easylink/git-easylink/internal/text/cite"
)

var titles = map[string]string{
	"Merge pull request #5 from dev/x\n\nfeat(api): add paging":          "feat | api: add paging",
	"Auto merge of #5 - dev:x, r=ann\n\nFix a leak\n\nr? @ann":           "fix | Fix a leak",
	"Merge #5\n\n5: fix: close sockets r=ann a=dev\n\nCo-authored-by: A": "fix | close sockets",
	"Merge #5 'Add paging'":                                                 "feat | Add paging",
	"Merge acme/app#5: pool: Fix a leak":                                    "fix | pool: Fix a leak",
	"Merged PR 5: Speed up the pool":                                        "perf | Speed up the pool",
	"Merge pull request 'Add paging' (#5) from x into main":                 "feat | Add paging",
	"Merge branch 'x' into 'main'\n\nResolve \"Sockets leak\"\n\nCloses #1": " | Sockets leak",
	"[3.x] APP-1: :bug: close sockets (#5) (#6)":                            "fix | close sockets",
	"feat(APP-1): add paging (fixes #3)":                                    "feat | add paging",
	"[BUGFIX] Close sockets #5":                                             "BUGFIX | Close sockets",
	"APP-1. [R] Fix a typo (ann via bob)":                                   "chore | [R] Fix a typo",
	"build(deps): bump lib from 1.1 to 1.2":                                 "deps | bump lib from 1.1 to 1.2",
	"UTF-8 names are cut (ISO-8859)":                                        " | UTF-8 names are cut (ISO-8859)",
	"Fixes #12 (#13)\n\n* Close idle sockets":                               " | Close idle sockets",
	"1234\n\nSigned-off-by: A":                                              " | ",
	"Merge pull request #5 from dev/x\n\nIssue 12":                          " | ",
}

func TestATitleIsWhatItsAuthorWrote(t *testing.T) {
	for message, want := range titles {
		read := readTitle(cite.Title(message))
		if got := fmt.Sprint(cmp.Or(read.kind, kindByWording(read.text)), " | ", read); got != want {
			t.Errorf("%q: got %q, want %q", message, got, want)
		}
	}
}

func FuzzTitle(f *testing.F) {
	for message := range titles {
		f.Add(message + "\n\nBREAKING CHANGE: a\nb")
	}
	f.Fuzz(func(t *testing.T, message string) {
		breakingNotes(message)
		if subject := cite.Title(message); subject != "" && readTitle(subject).text == "" {
			t.Errorf("%q has lost its words", subject)
		}
	})
}
