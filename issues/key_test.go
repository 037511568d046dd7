package issues

import (
	"fmt"
	"strings"
	"testing"
	"time"
)

var (
	onJira   = Syntax{Projects: []string{"APP"}, Aliases: map[string]string{"OLD": "APP"}, GitHub: "acme/app"}
	onGitHub = Syntax{Numbers: true, GitHub: "acme/app"}
	onGitLab = Syntax{Numbers: true, GitLab: "group/sub/proj"}
	several  = Syntax{Projects: []string{"MY_APP2", "APP2", "A11Y"}}
)

func TestParse(t *testing.T) {
	for _, c := range []struct {
		syntax     Syntax
		text, want string
	}{
		{onJira, "APP-12", "APP-12"},
		{onJira, " app-012\n", "APP-12"},
		{onJira, "12", "APP-12"},
		{onJira, "#12", "APP-12"},
		{onJira, "old-4", "APP-4"},
		{onJira, "https://example.org/jira/browse/APP-12?focusedCommentId=3", "APP-12"},
		{onJira, "https://example.org/jira/software/projects/APP/boards/1?selectedIssue=APP-12", "APP-12"},
		{onJira, "https://example.org/projects/APP/issues/APP-12", "APP-12"},
		{onGitHub, "12", "#12"},
		{onGitHub, "GH-12", "#12"},
		{onGitHub, "Acme/App#12", "#12"},
		{onGitHub, "https://github.com/acme/app/issues/12#issuecomment-99", "#12"},
		{onGitHub, "https://github.com/other/repo/issues/12", "is an issue of other/repo"},
		{onGitLab, "group/sub/proj#12", "#12"},
		{onGitLab, "https://example.org/gitlab/group/sub/proj/-/issues/12#note_5", "#12"},
		{onGitLab, "https://example.org/group/sub/proj/-/work_items/12", "#12"},
		{onGitLab, "https://example.org/other/sub/proj/issues/12", "is an issue of other/sub/proj"},
		{onGitLab, "https://example.org/group/sub/proj/-/merge_requests/12", "is a merge request"},
		{onGitLab, "!12", "is a merge request"},
		{several, "12", "could be in any of"},
		{onJira, "APP-", "is not an issue"},
		{onJira, "APP-12345678901234567890", "is not an issue"},
	} {
		key, err := c.syntax.Parse(c.text)
		if err == nil && string(key) != c.want || err != nil && !strings.Contains(err.Error(), " "+c.want) {
			t.Errorf("%q: got %q and %v, want %s", c.text, key, err, c.want)
		}
	}
}

func TestCitations(t *testing.T) {
	roles := map[Citation]string{{}: "mentions ", {Fixes: true}: "fixes ", {Fixes: true, Part: true}: "part of ", {Cause: true}: "blames "}
	for _, c := range []struct {
		syntax        Syntax
		message, want string
	}{
		{onJira, "APP-7 use UTF-8 and SHA-256", "fixes APP-7"},
		{onJira, "Refresh rates for 2022-02", ""},
		{onGitHub, "Refresh rates for 2022-02", ""},
		{several, "MY_APP2-44 A11Y-3", "fixes MY_APP2-44, fixes A11Y-3"},
		{onJira, "Merge branch 'feature/app-12-login'", "fixes APP-12"},
		{onJira, "Merge branch 'login_APP-12'", "fixes APP-12"},
		{onJira, "Fix APP-1 and APP-22", "fixes APP-1, fixes APP-22"},
		{onJira, "APP-2 Add retry\n\nFollows https://jira.example.com/browse/APP-1", "fixes APP-2, mentions APP-1"},
		{onJira, "Add retry\n\npatch by A; reviewed by B for APP-2", "fixes APP-2"},
		{onJira, "OLD-4 Fix", "fixes APP-4"},
		{Syntax{Projects: []string{"APP"}}, "OLD-4 Fix", ""},
		{onJira, "APP-3 Revert the search library to 7.10.2", "fixes APP-3"},
		{onJira, "APP-3 Fix crash (#5)\n\nFixes #3", "fixes APP-3"},
		{onJira, "Fix a crash introduced by APP-1, APP-2", "blames APP-1, blames APP-2"},
		{onJira, "Avoid pop() in case of trouble if we fix APP-1", "mentions APP-1"},
		{onJira, "Skip the test until we implement APP-1", "mentions APP-1"},
		{onJira, "Upgrade to app-2.4 and WEBAPP-3", ""},
		{onGitHub, "Fix crash (#5)\n\nFixes #3", "mentions #5, fixes #3"},
		{onGitHub, "Fixes other/repo#3", ""},
		{onGitHub, "Fixes #1, #2", "fixes #1, fixes #2"},
		{onGitHub, "Closes #1, #2 and #3", "fixes #1, fixes #2, fixes #3"},
		{onGitHub, "x\n\nCloses #1, other/repo#7,\n#2, and #3 is next", "fixes #1, fixes #2, mentions #3"},
		{onGitHub, "x\n\nFixes:\n- #1 the crash\n- #2\n\nSee:\n- #3\n- #4", "fixes #1, fixes #2, mentions #3, mentions #4"},
		{onGitHub, "Fix #1 (#2)", "fixes #1, mentions #2"},
		{onGitHub, "A quick fix\n\n#3 has more", "mentions #3"},
		{onGitHub, "gh-1: Close idle sockets (GH-5)", "fixes #1, mentions #5"},
		{onGitHub, "[3.x] #1 Close idle sockets", "fixes #1"},
		{onGitHub, "This does not fix #3.", "mentions #3"},
		{onGitHub, "x\n\nIt doesn’t yet\nclose #3 or #4, but fixes #5", "mentions #3, mentions #4, fixes #5"},
		{onGitHub, "x\n\nA later commit will fix #3. This should fix #4", "mentions #3, fixes #4"},
		{onGitHub, "Do not retry, fixes #3", "fixes #3"},
		{onGitHub, "Do not leak fixes #3", "fixes #3"},
		{onJira, "Tidy up; does not fix APP-3", "mentions APP-3"},
		{onJira, "Tidy up\n\nThis is not a fix for APP-3. APP-4 is still open.", "mentions APP-3, mentions APP-4"},
		{onJira, "APP-3 is not closed on exit", "fixes APP-3"},
		{onJira, "APP-1 x\n\nFixes:\n* APP-2\n* APP-3", "fixes APP-1, fixes APP-2, fixes APP-3"},
		{onJira, "Tidy up\n\n> APP-3 broke it\nhttps://ci.example.org/job/APP-4", "mentions APP-3, mentions APP-4"},
		{onJira, "`APP-3` Tidy up", "fixes APP-3"},
		{onJira, "Squashed commit of the following:\n\n    APP-3 Tidy up", "fixes APP-3"},
		{onGitHub, "x\n\n> Fixes #3\n\n```\nFixes #4\n```\nFixes #5", "mentions #3, mentions #4, fixes #5"},
		{onGitHub, "Explain `Fixes #3` and \"closes #4\"\n\n<!-- Fixes #5 -->\nFixes `#6`", "mentions #3, mentions #4, mentions #5, fixes #6"},
		{onGitHub, "Bump lib from 1.1 to 1.2\n\nRelease notes:\n\n- Fixes #3\n\n- Closes #4\n\nFixes #5", "mentions #3, mentions #4, fixes #5"},
		{onGitHub, "Use the new lib\n\nUpstream changelog:\nFixed #3", "mentions #3"},
		{onGitHub, "Bump lib\n\n<details>\n<li>Fix #3</li>\n</details>\nFixes #5", "mentions #3, fixes #5"},
		{onGitHub, "Close sockets\n\nChanges:\n- Fixes #3", "fixes #3"},
		{onGitHub, "Fixes libfoo#3, upstream #4 and [#5](https://github.com/other/repo/issues/5). Fixes issue#7", "fixes #7"},
		{onGitHub, "Fixes [#5](https://github.com/acme/app/issues/5)", "fixes #5"},
		{onGitLab, "Closes group/sub/proj#3, https://example.org/group/sub/proj/-/issues/4 and sub/proj#5", "fixes #3, fixes #4"},
		{onGitLab, "Implementing issues #3 #4. Fixes !12", "fixes #3, fixes #4"},
		{onGitLab, "Implements #3", "fixes #3"},
		{onGitHub, "Fix for #3 and #4", "fixes #3, fixes #4"},
		{onGitHub, "Tune\n\nBugfix for issue #3", "fixes #3"},
		{onGitHub, "Test the fix for #3\n\nIt goes with the\nfix for #4", "mentions #3, mentions #4"},
		{onGitHub, "Implements #3", "mentions #3"},
		{onGitHub, "CLOSES: GH-10 and resolves acme/app#11", "fixes #10, fixes #11"},
		{onGitHub, "Fixes https://github.com/acme/app/issues/3, as in https://github.com/acme/app/pull/4", "fixes #3"},
		{onGitHub, "Use the colour #123abc and &#39;", ""},

		{onJira, "APP-1\nAPP-2\n\nClose idle sockets", "fixes APP-1, fixes APP-2"},
		{onJira, "https://example.org/browse/APP-1\r\nhttps://example.org/browse/APP-2\r\n\r\nClose idle sockets", "fixes APP-1, fixes APP-2"},
		{onJira, "[APP-1] Close idle sockets\n[APP-2] Retry\n\nAPP-3 has more", "fixes APP-1, fixes APP-2, mentions APP-3"},
		{onJira, "Widen the menu\n\nThe rest is tracked in APP-1", "mentions APP-1"},
		{onJira, "Widen the menu\n\nThe timer is another matter, and APP-1 covers it. We ran into APP-2 on the way.", "mentions APP-1, mentions APP-2"},
		{onJira, "Widen the menu\n\nKnown issues:\n- APP-1 the timer\n- APP-2", "mentions APP-1, mentions APP-2"},
		{onJira, "Widen the menu\n\nRelated-to: APP-1\nJira: APP-2", "mentions APP-1, fixes APP-2"},
		{onJira, "Widen the menu\n\nRefs: APP-1", "fixes APP-1"},
		{onJira, "Widen the menu (see APP-1)", "mentions APP-1"},
		{onJira, "Wait for the pool when starting (APP-1)", "fixes APP-1"},
		{onJira, "Add a TODO for APP-1", "mentions APP-1"},
		{onJira, "Lay the groundwork for APP-1", "mentions APP-1"},
		{onJira, "Mention APP-1 in the guide", "mentions APP-1"},
		{onJira, "Skip the flaky test because of APP-1", "mentions APP-1"},
		{onJira, "Add logging to help debug APP-1", "mentions APP-1"},
		{onGitHub, "chore(release): 1.2.0 [skip ci]\n\n### Bug Fixes\n\n* close sockets, closes #3\n\nCloses #4", "mentions #3, fixes #4"},
		{onJira, "Add TODO(APP-1)", "mentions APP-1"},
		{onJira, "Widen the menu (APP-1 to follow)\n\nA proper fix for APP-2 needs a new API.", "mentions APP-1, mentions APP-2"},
		{onJira, "Widen the menu\n\nThis is the fix for APP-1.\n\nTask-number: APP-2", "fixes APP-1, fixes APP-2"},
		{onGitHub, "x\n\nI doubt this fixes #1. The next commit fixes #2. Retry if it does not\nFixes #3", "mentions #1, mentions #2, fixes #3"},
		{onJira, "Apply the patch from APP-1", "fixes APP-1"},
		{onJira, "APP-2 Update the test for the changes of APP-1", "fixes APP-2, mentions APP-1"},
		{onJira, "APP-2 Backport APP-1 to 3.6", "fixes APP-2, fixes APP-1"},
		{onJira, "Raise the timeout, which might fix APP-1", "mentions APP-1"},
		{onGitHub, "Raise the timeout\n\nMaybe fixes #1. Fixes #2? We will fix #3 later", "mentions #1, mentions #2, mentions #3"},
		{onJira, "APP-1540. APP-1411 breaks backwards compatibility", "fixes APP-1540, blames APP-1411"},
		{onJira, "APP-2 Close the file\n\nThe fix for APP-1 caused a leak.", "fixes APP-2, blames APP-1"},
		{onJira, "Use the pool introduced in APP-1", "mentions APP-1"},
		{onGitHub, "Fix a regression from #3\n\nFixes #4", "blames #3, fixes #4"},
		{onJira, "Mend the build\n\nFixes: 3f9c2ab0de12 (\"APP-1 Close idle\nsockets\")", "mentions APP-1"},
		{onJira, "Tidy up after 3f9c2ab (APP-1 Close idle sockets, 2024-03-01)", "mentions APP-1"},
		{onJira, "Add a test for 'APP-1 Close idle sockets'", "mentions APP-1"},
		{onJira, `Merge "APP-1 Close idle sockets"`, "fixes APP-1"},
		{onJira, "Partially fix APP-1, and fix APP-2", "part of APP-1, fixes APP-2"},
		{onJira, "APP-1 (partial) Close idle sockets", "part of APP-1"},
		{onJira, "APP-1 Close idle sockets (1/2)", "part of APP-1"},
		{onJira, "APP-1 Close idle sockets (2/2)", "fixes APP-1"},
		{onJira, "APP-1 Close idle sockets\n\nThis does not fully fix APP-1.", "part of APP-1"},
		{onJira, "APP-1 Close idle sockets\n\nThis is only a partial fix.", "part of APP-1"},
		{onJira, "APP-1 Fix partial updates in phase 1 of the commit protocol", "fixes APP-1"},
		{onJira, "Work around APP-1", "part of APP-1"},
		{onGitHub, "Close sockets\n\nFixes #1 (partially)\nPartly fixes #2\nFixes part of #3", "part of #1, part of #2, mentions #3"},
		{onJira, "Odds (#5)\n\n* APP-1 Close sockets\n\n* APP-12 Retry\n\n* Revert \"APP-1 Close sockets\"", "mentions APP-1, fixes APP-12"},
		{onJira, "APP-1 Close sockets (#5)\n\n* APP-1 Close sockets\n* Revert APP-1\n* Tidy", "mentions APP-1"},
		{onJira, "Odds (#5)\n\n* APP-1 Close\n* Revert \"APP-1 Close\"\n* Reapply \"APP-1 Close\"", "fixes APP-1"},
		{onGitHub, "Squashed commit of the following:\n\ncommit 1111111\nAuthor: A\n\n    Revert \"Close sockets\"\n\n" +
			"commit 2222222\nAuthor: A\n\n    Close sockets\n\n    Fixes #1\n\ncommit 3333333\nAuthor: A\n\n    Fix #2", "mentions #1, fixes #2"},
		{onGitHub, "Widen\n\nTo fix #1 we need a new pool. In order to fix #2, we would have to wait. To fix #3, close them.", "mentions #1, mentions #2, fixes #3"},
		{onGitHub, "Widen\n\nTo fix #1 we need a new pool, so add one.\n\nFixes #1", "fixes #1"},
		{onGitHub, "Widen\n\nOne way to fix #1 is a pool. 3f9c2ab fixed #2 but left a typo.", "mentions #1, mentions #2"},
		{onGitHub, "[Fixes #12][1], fixes #13\n\n[1]: https://github.com/other/lib/issues/12", "fixes #13"},
		{onJira, "Widen\n\nFixing APP-1 requires a new pool.\n\nAPP-2 describes the leak.\n\nSockets are out of scope here (APP-3).", "mentions APP-1, mentions APP-2, mentions APP-3"},
		{onJira, "Add a FIXME (APP-1)", "mentions APP-1"},
		{onJira, "APP-2 Fix the APP-1 regression", "fixes APP-2, blames APP-1"},
		{onJira, "APP-1 Log more\n\nThis does not fix the issue yet.", "part of APP-1"},
		{onGitHub, "[Fixes #12](https://github.com/other/lib/issues/12), fixes [#13 the leak](https://github.com/other/lib/pull/13)", ""},
		{Syntax{Numbers: true}, `Fixes [#12](https://github.com/other/lib/issues/12) and <a href="https://example.org/other/lib/issues/13">#13</a>`, ""},
	} {
		var got []string
		for _, cited := range c.syntax.Citations(c.message) {
			got = append(got, fmt.Sprint(roles[Citation{Fixes: cited.Fixes, Part: cited.Part, Cause: cited.Cause}], cited.Key))
		}
		if got := strings.Join(got, ", "); got != c.want {
			t.Errorf("%q: got %q, want %q", c.message, got, c.want)
		}
	}
}

func FuzzParse(f *testing.F) {
	for _, seed := range []string{"app-012", "#12", "OLD-4", "acme/app#3", "https://example.org/browse/APP-5?x=1"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		key, err := onJira.Parse(text)
		if err != nil {
			return
		}
		if again, ok := ParseKey(string(key)); !ok || again != key || makeKey(key.Project(), key.Number()) != key {
			t.Errorf("%q gives %q, which reads back as %q", text, key, again)
		}
	})
}

func FuzzCitations(f *testing.F) {
	f.Add("APP-1, old-2 and login_APP-3\n\nFixes acme/app#4, see https://example.org/browse/APP-5")
	f.Fuzz(func(t *testing.T, message string) {
		syntax, seen := onJira, map[Key]bool{}
		syntax.Numbers = true
		for _, cited := range syntax.Citations(message) {
			if key, err := syntax.Parse(string(cited.Key)); err != nil || key != cited.Key || seen[key] || key.Project() == "OLD" {
				t.Errorf("%q is repeated or is no present key: %v", cited.Key, err)
			}
			seen[cited.Key] = true
		}
	})
}

func TestOutcome(t *testing.T) {
	for want, list := range map[Outcome][]Issue{
		Unknown: {{}},
		Open: {{Status: "Reopened", Resolution: "Fixed"}, {Status: "Patch Available"}, {Status: "Not Started"}, {Status: "On Hold"},
			{Status: "Waiting for feedback"}, {Status: "Closed", Category: "indeterminate"}, {Status: "Backlog", Resolution: "Unresolved"}},
		Fixed: {{Status: "CLOSED"}, {Status: "Ｄｏｎｅ."}, {Status: "closed", Resolution: "completed"}, {Status: "Erledigt", Category: "done"},
			{Status: "Shipped", Resolution: "Implemented"}, {Resolved: time.Unix(1, 0)}},
		Declined: {{Status: "Closed", Resolution: "Won’t Fix"}, {Status: "closed", Resolution: "not_planned"}, {Status: "Cancelled"},
			{Status: "Resolved", Resolution: "Incomplete"}, {Category: "done", Resolution: "Duplikat"}, {Status: "Won't Do", Category: "done"}},
	} {
		for _, issue := range list {
			if got := issue.Outcome(); got != want {
				t.Errorf("%q %q %q: got %d, want %d", issue.Status, issue.Category, issue.Resolution, got, want)
			}
		}
	}
}
