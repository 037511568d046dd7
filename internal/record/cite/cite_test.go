package cite

import (
	"fmt"
	"slices"
	"strings"
	"testing"
)

// Each reference is spelled as the text that it covers, and then what was read from it.
var scans = map[string]string{
	"APP-7 use UTF-8":                                 "APP-7=APP-7 UTF-8=UTF-8",
	"Refresh rates for 2022-02":                       "",
	"MY_APP2-44 A11Y-3":                               "MY_APP2-44=MY_APP2-44 A11Y-3=A11Y-3",
	"Merge branch 'feature/app-12-login'":             "app-12=APP-12",
	"_APP-1_ [APP-2]APP-3,APP-4b":                     "APP-1=APP-1 APP-2=APP-2 APP-3=APP-3 APP-4=APP-4",
	"修正APP-5を":                                        "APP-5=APP-5",
	"Fix crash (#5). Fixes #3.":                       "#5=#5 #3=#3",
	"g/sub/p#3 (!12) g/p!13 wow!14":                   "g/sub/p#3=g/sub/p#3 !12=pull:#12 g/p!13=pull:g/p#13",
	"https://host:8443/g/sub/p/-/work_items/3":        "https://host:8443/g/sub/p/-/work_items/3=g/sub/p#3",
	"https://host/g/sub/p/-/merge_requests/3":         "https://host/g/sub/p/-/merge_requests/3=pull:g/sub/p#3",
	"Fixes other/repo#3":                              "other/repo#3=other/repo#3",
	"#12ab34 &#39; app-2.4 APP-1234567890 APP-12fix":  "",
	"see <https://jira.example.com/browse/APP-1>":     "https://jira.example.com/browse/APP-1=APP-1",
	"https://github.com/a/b/issues/4#issuecomment-99": "https://github.com/a/b/issues/4=a/b#4 https://github.com/a/b/issues/4#issuecomment-99=ISSUECOMMENT-99",
	"https://github.com/a/b/pull/6/files and a/7":     "https://github.com/a/b/pull/6=pull:a/b#6",
}

func TestScan(t *testing.T) {
	for text, want := range scans {
		var got []string
		for ref := range Scan(text) {
			read := fmt.Sprintf("%s#%d", ref.Repository, ref.Number)
			if ref.Project != "" {
				read = fmt.Sprintf("%s-%d", ref.Project, ref.Number)
			} else if ref.Pull {
				read = "pull:" + read
			}
			got = append(got, text[ref.Start:ref.End]+"="+read)
		}
		if strings.Join(got, " ") != want {
			t.Errorf("%q: got %q, want %q", text, got, want)
		}
	}
}

func TestRevertsAndPicks(t *testing.T) {
	for message, want := range map[string][]string{
		"This reverts commit 0123ABC, reversing\nchanges made to 4567def.":              {"0123abc"},
		"This reverts\ncommit 0123abc (Fix, 2024-03-01).\nTHIS REVERTS COMMIT 4567def.": {"0123abc", "4567def"},
		"(cherry picked from commit 0123abc)\n(cherry-picked from 4567def)":             {"0123abc", "4567def"},
		"This reverts commit 0123 and reverts commit deadbeefx":                         nil,
	} {
		if got := append(Reverted(message), PickedFrom(message)...); !slices.Equal(got, want) {
			t.Errorf("%q: got %q", message, got)
		}
	}
	for subject, want := range map[string]string{
		`Revert the library`:               `Revert the library 0`,
		`Revert "APP-1 Say "hello"" (#7)`:  `APP-1 Say "hello" 1`,
		`Revert "Revert "APP-1""`:          `APP-1 2`,
		`Revert "Reapply "APP-1 cut short`: `APP-1 cut short 3`,
	} {
		if original, undone := Unwrap(subject); fmt.Sprint(original, " ", undone) != want {
			t.Errorf("%q: got %q, %d", subject, original, undone)
		}
	}
}

func FuzzMessage(f *testing.F) {
	for text := range scans {
		f.Add(text)
	}
	f.Add("Revert \"Reapply \"x\"\"\n\nThis reverts commit 0123abc.\n(cherry picked from commit 4567def)")
	f.Fuzz(func(t *testing.T, text string) {
		end := 0
		for ref := range Scan(text) {
			if ref.Start < 0 || ref.Start >= ref.End || ref.End <= end || !strings.HasSuffix(text[:ref.End], fmt.Sprint(ref.Number)) ||
				!strings.Contains(strings.ToUpper(text[ref.Start:ref.End]), ref.Project) {
				t.Errorf("got %+v", ref)
			}
			end = ref.End
		}
		// The index cuts and decodes these without a check.
		for _, id := range append(Reverted(text), PickedFrom(text)...) {
			if len(id) < 7 || strings.Trim(id, "0123456789abcdef") != "" {
				t.Errorf("got the id %q", id)
			}
		}
		if original, _ := Unwrap(Subject(text)); !strings.Contains(text, original) {
			t.Errorf("got the subject %q", original)
		}
	})
}

func TestAHeadlinePassesOverBareReferences(t *testing.T) {
	for message, want := range map[string]string{
		"APP-12 Mend the timer\n\nIt was late.":                            "APP-12 Mend the timer",
		"https://example.org/jira/browse/APP-12\n\n Mend the timer\nnow":   "Mend the timer",
		"[APP-12, APP-13] #4\nMend the timer":                              "Mend the timer",
		"1.2.0\n\nWhat is new":                                             "1.2.0",
		"APP-12\n\n(cherry picked from commit 3f9c2ab)\ngit-svn-id: x@1 y": "APP-12",
		"": "",
	} {
		if got := Headline(message); got != want {
			t.Errorf("%q: %q, want %q", message, got, want)
		}
	}
}
