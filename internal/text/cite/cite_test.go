package cite

import (
	"cmp"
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

func spell(names []Name) string {
	var words []string
	for _, n := range names {
		words = append(words, n.Repository+strings.ReplaceAll(n.String(), `"`, "'"))
	}
	return strings.Join(words, " ")
}

var reverts = map[string]string{
	"x\n\nThis reverts commit 0123ABC, reversing\nchanges made to 4567def.":                     "0123abc",
	"x\n\nThis reverts\ncommit 0123abc (Fix, 2024-03-01).\nTHIS REVERTS COMMIT 4567def.":        "0123abc 4567def",
	"x\n\nThis reverts commit 0123 and reverts commit deadbeefx":                                "",
	"x\n\nThis reverts commits 0123abc and 4567def. 89abcde stays.":                             "0123abc 4567def",
	"x\n\nThis reverts commits 0123abc (\"Fix 7777777\"), 4567def,\nand 89abcde.":               "0123abc 4567def 89abcde",
	"x\n\nReverts these commits:\n\n- 0123abc Add a form\n- 4567def Use it (#4)\n\nSee 89abcde": "0123abc 4567def",
	"x\n\nThis reverts commit 0123abc\nFixes #4":                                                "0123abc",
	"x\n\nThis reverts commit 0123abc to fix #4":                                                "0123abc",
	"x\n\nBacked out changeset 0123abc for failures":                                            "0123abc",
	"x\n\nReverts https://github.com/a/b/commit/0123abc.":                                       "0123abc",
	"x\n\nReverts our/repo#5":                                                                   "our/repo#5",
	"x\n\nThis reverts merge request !5":                                                        "#5",
	"x\n\nThis undoes the changes made in #5 and #6":                                            "#5 #6",
	"x\n\nThis does not revert commit 0123abc":                                                  "",
	"x\n\nThis partially reverts commit 0123abc":                                                "",
	"x\n\nIt was reverted in #5. We should revert #6 too.":                                      "",
	"Revert r1380932: it broke the build":                                                       "r1380932 'r1380932 it broke the build'",
	"DERBY-1 - backing out revision 636829, it fails":                                           "r636829 'revision 636829 it fails'",
	"Revert the fix (#7)":                                                                       "'the fix'",
	"revert: fix: cache prices (APP-1)":                                                         "'fix cache prices'",
	"revert(api)!: no cache\n\nRefs: 0123abc, 4567def":                                          "0123abc 4567def 'no cache'",
	"fix: cache\n\nRefs: 0123abc":                                                               "",
	`[APP-1] Revert "Cache prices (#5)" (#6)`:                                                   "'cache prices' #5",
	`Revert "Revert #5"`:                                                                        "'revert'",
	"Merge pull request #13 from dev/revert-12-close-sockets":                                   "#12",
	"Merge branch 'revert-0123abcd' into 'main'":                                                "0123abcd",
	"x\n\nNo need to revert 0123abc. This avoids having to revert #12.":                         "",
	"x\n\nReverting #12 would break the API":                                                    "",
	"Close the pool instead of reverting 0123abc":                                               "",
	"x\n\nWe may later have to revert #5, and it is now safe to revert #6":                      "",
	"x\n\nThe build broke, so we had to revert 0123abc":                                         "0123abc",
	"x\n\nIt does not work, revert 0123abc":                                                     "0123abc",
	"Allow a rollback of 1234 rows":                                                             "",
}

var copies = map[string]string{
	"x\n\n(cherry picked from commit 0123abc)\n(cherry-picked from 4567def)": "0123abc 4567def",
	"Backport of #12":                                                                "#12",
	"Backport #12, #13 and #14 to 3.x (#15)":                                         "#12 #13 #14",
	"[3.x] Close idle sockets (backport #12) (#15)":                                  "#12",
	"Close idle sockets (#12) (#15)":                                                 "#12",
	"[3.12] gh-1: Close idle sockets (GH-12) (GH-15)":                                "#12",
	"Close idle sockets (#12)":                                                       "",
	`Revert "Close idle sockets (backport #12)" (#15)`:                               "",
	"Merge pull request #15 from dev/backport-12-to-3.x":                             "#12",
	"Merge pull request #15 from dev/backport-3.2":                                   "",
	"Merge pull request #15 from acme/mergify/bp/3.x/pr-12":                          "#12",
	"x\n\nBackport-of: https://github.com/a/b/pull/12":                               "a/b#12",
	"x\n\nGithub-Pull: #12\nRebased-From: 0123abc":                                   "#12 0123abc",
	"x\n\n[ Upstream commit 0123abc ]":                                               "0123abc",
	"x\n\nWe should backport #12, but do not cherry-pick 0123abc":                    "",
	"x\n\nChange-Id: I12\n\ny\n\nChange-Id: I34":                                     "I12 I34",
	"merge changesets 11275, 11279 from trunk\n\ngit-svn-id: https://x/b@11300 uuid": "r11275 r11279",
	"merge #12 from trunk\n\ngit-svn-id: https://x/b@11300 uuid":                     "",
}

func TestWhatAMessageRevertsAndCopies(t *testing.T) {
	for message, want := range reverts {
		if got := spell(Reverted(message)); got != want {
			t.Errorf("%q reverts %q, want %q", message, got, want)
		}
	}
	for message, want := range copies {
		if got := spell(Copied(message)); got != want {
			t.Errorf("%q copies %q, want %q", message, got, want)
		}
	}
}

func TestWhatAMessageFollowsUp(t *testing.T) {
	for message, want := range map[string]string{
		"x\n\nFixes: 0123abc0de12 (\"Close idle sockets\")": "0123abc0de12",
		"Follow-up to #12": "#12",
		"x\n\nThis mends a leak that was introduced in commit 0123abc.": "0123abc",
		"Use the pool introduced in #12":                                "",
	} {
		if got := spell(FollowedUp(message)); got != want {
			t.Errorf("%q follows up %q, want %q", message, got, want)
		}
	}
}

func TestASecondAttemptSaysSo(t *testing.T) {
	for message, want := range map[string]bool{
		"APP-1 Really close idle sockets": true, "Fix APP-1 again": true, "APP-1 Close idle sockets, take 2": true,
		"APP-1 Close idle sockets\n\nThe previous fix did not work under load.": true,
		"APP-1 Add a test": false, "APP-1 Try again after a timeout": false, "APP-1 Tidy up\n\nThe first commit has the details.": false,
	} {
		if SaysEarlierFailed(message) != want {
			t.Errorf("%q: want %v", message, want)
		}
	}
}

func TestACommitsOwnNumbers(t *testing.T) {
	for message, want := range map[string][2]int{
		"Fix (#12) (#15)":                                           {15, 0},
		"Merge pull request #6 from dev/nil":                        {6, 0},
		"Merged in nil (pull request #6)":                           {6, 0},
		"Merge branch 'nil' into 'main'\n\nSee merge request g/p!6": {6, 0},
		"Fix #6": {},
		"Fix\n\ngit-svn-id: https://me@x/trunk@1380932 13f79535-47bb": {0, 1380932},
	} {
		if got := [2]int{Pull(message), Revision(message)}; got != want {
			t.Errorf("%q: pull request and revision %v", message, got)
		}
	}
}

func TestUnwrap(t *testing.T) {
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
	for _, messages := range []map[string]string{reverts, copies} {
		for message := range messages {
			f.Add(message)
		}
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
		ids := PickedFrom(text)
		for _, name := range slices.Concat(Reverted(text), Copied(text)) {
			ids = append(ids, cmp.Or(name.ID, "0123abc"))
		}
		SpeaksOfReverting(text)
		FollowedUp(text)
		for _, id := range ids {
			if !IsID(id) {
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

func TestRollbackAsAFeatureIsNoWordOfReverting(t *testing.T) {
	for subject, want := range map[string]bool{
		"Update the storage to support rollback": false, "Fix undo in the editor": false,
		"Rollback price cache": true, "Emergency rollback of the cache": true, "Fix CI: undo the cache": true, "Had to revert caching": true,
	} {
		if SpeaksOfReverting(subject) != want {
			t.Errorf("%q: want %v", subject, want)
		}
	}
}
