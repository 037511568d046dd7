package tracker_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/git-easylink/git-easylink/issues"
	"github.com/git-easylink/git-easylink/issues/faketracker"
	"github.com/git-easylink/git-easylink/issues/tracker"
)

func spellLinks(links []issues.Link) string {
	var words []string
	for _, link := range links {
		word := map[bool]string{true: "fix ", false: "mention "}[link.Fixes] + link.Commit
		if link.Source == issues.FromTentativeComment {
			word = "tentative " + link.Commit
		}
		if link.Pull != 0 {
			word += fmt.Sprint("#", link.Pull)
		}
		words = append(words, word)
	}
	return strings.Join(words, ", ")
}

func TestCommentsNameFixesAndMentions(t *testing.T) {
	for comment, want := range map[string]string{
		"Fixed in 3f9c2ab.":                                                                  "fix 3f9c2ab",
		"Committed to trunk as 3f9c2ab, thanks!":                                             "fix 3f9c2ab",
		"3f9c2ab fixes this":                                                                 "fix 3f9c2ab",
		"Fixed by https://git.example.org/app/commit/3f9c2ab":                                "fix 3f9c2ab",
		"Fixed in [main|https://git.example.org/?p=a.git;h=1234567]":                         "fix 1234567",
		"Resolved via https://github.com/acme/app/pull/5":                                    "fix #5",
		"Resolved via https://github.com/other/repo/pull/5":                                  "",
		"Introduced in 91be0d4. Fixed in 3f9c2ab.":                                           "mention 91be0d4, fix 3f9c2ab",
		"This wasn't fixed by 3f9c2ab":                                                       "mention 3f9c2ab",
		"Was it fixed in 3f9c2ab?":                                                           "mention 3f9c2ab",
		"Still fails at 3f9c2ab":                                                             "mention 3f9c2ab",
		"Fixed in 20240321, the text was defaced":                                            "",
		"Job 3f9c2ab0-91be-40d4-8000-3f9c2ab091be, Timer@3f9c2ab":                            "",
		"Fixed by #12, closed by PR #13 and #14":                                             "fix #12, fix #13, fix #14",
		"Resolved by:\n- #12\n- #13\n\nSee #14":                                              "fix #12, fix #13",
		"Fixed by [#12](https://github.com/other/lib/pull/12), or fixed by other/lib#13":     "",
		"Closed in favour of #12. Closed as a duplicate of #13":                              "",
		"This should be fixed by #12":                                                        "tentative #12",
		"It may have been fixed by #12":                                                      "",
		"Partially fixed in 3f9c2ab":                                                         "mention 3f9c2ab",
		"I thought this was fixed in 3f9c2ab, but it still happens":                          "mention 3f9c2ab",
		"It was fixed in 3f9c2ab, but is back in 2.0":                                        "mention 3f9c2ab",
		"#450 was fixed in 3f9c2ab":                                                          "mention 3f9c2ab",
		"This is like #450, which was fixed in 3f9c2ab":                                      "mention 3f9c2ab",
		"A duplicate of #450, which was fixed in 3f9c2ab":                                    "fix 3f9c2ab",
		"~~Fixed by #12~~ Fixed by #13. Edit: no, it is not fixed.":                          "",
		"A similar crash was fixed in 3f9c2ab":                                               "mention 3f9c2ab",
		"> Fixed in 3f9c2ab\n\nWas it?":                                                      "mention 3f9c2ab",
		"Fixed in 3f9c2ab || not fixed by 3f9c2ab, reopening":                                "mention 3f9c2ab",
		"Fixed in 3f9c2ab and 91be0d4 || 91be0d4 was reverted":                               "fix 3f9c2ab, mention 91be0d4",
		"Fixed by #12 || That didn't fix it. || Fixed by #13":                                "mention #12, fix #13",
		"Fixed by PR 12 || Also resolved in pull request 13. || Fixed in PR 1.2":             "fix #12, fix #13",
		"fixed now (#12) || Fixed, see #13 || Fixed #14":                                     "fix #12, fix #13",
		"Fixed in 3f9c2ab. Actually no, reopening.":                                          "mention 3f9c2ab",
		"Fixed in 3f9c2ab for Linux, Windows is still broken":                                "tentative 3f9c2ab",
		"Fixed in 3f9c2ab. Please reopen if it still happens.":                               "fix 3f9c2ab",
		"Fixed #450 in 3f9c2ab || The regression landed in 91be0d4":                          "mention 3f9c2ab, mention 91be0d4",
		"Tests were done with 3f9c2ab || This needs to be fixed in #12":                      "mention 3f9c2ab",
		"Fixed by #12 || Nope, not fixed. || Fixed by #13 || Had to revert this":             "mention #12, mention #13",
		"Fixed by #12 || Please reopen, this is not fixed":                                   "mention #12",
		"Fixed by #12 || The fix was incomplete || Fixed by #13 || That commit doesn't help": "mention #12, mention #13",
		"Fixed by #12 || Reopening, as it crashes on Windows.":                               "mention #12",
		"Fixed by #12 || It still happens for me":                                            "tentative #12",
		"Fixed by #12 || Please reopen if it still happens. Is it not fixed?":                "fix #12",
	} {
		links := tracker.Links{Repository: faketracker.Repository}
		for text := range strings.SplitSeq(comment, " || ") {
			links.Comment(text)
		}
		if spellLinks(links.List) != want {
			t.Errorf("%q gives %q, want %q", comment, spellLinks(links.List), want)
		}
	}
}

func TestTheCommentThatStatesAFix(t *testing.T) {
	issue := &issues.Issue{Comments: []issues.Comment{{Body: "Fixed by #5"}, {Body: "Reopening"}, {Body: "Should be fixed by #6"}}}
	issue.Links = tracker.Links{}.In(issue.Comments)
	for status, want := range map[string]int{"open": -1, "closed": 2} {
		if issue.Status = status; tracker.StatingComment(issue) != want {
			t.Errorf("%s: got %d, want %d", status, tracker.StatingComment(issue), want)
		}
	}
}

func (r *rig) wantLinks(number int, want string) {
	r.t.Helper()
	client := r.client()
	issue := must(client.Issue(r.t.Context(), r.Key(number)))
	if got := spellLinks(must(client.Links(r.t.Context(), issue))); got != want {
		r.t.Errorf("got %q, want %q", got, want)
	}
}

func TestJirasRemoteLinksAndLateComments(t *testing.T) {
	onEach(t, jiras, 1, func(_ *testing.T, r *rig) {
		r.Set(func(o *faketracker.Options) { o.RichText = r.Kind == faketracker.Cloud })
		r.Edit(r.Key(1), func(i *faketracker.Issue) {
			i.RemoteLinks = make([]faketracker.RemoteLink, 2)
			i.RemoteLinks[0].Relationship, i.RemoteLinks[0].Object.URL = "fixed by", "https://git.example.org/commit/aaaaaa1"
			i.RemoteLinks[1].Object.Title, i.RemoteLinks[1].Object.URL = "Fix the build", "https://git.example.org/commit/bbbbbb2"
			i.Comments = append(slices.Repeat([]faketracker.Comment{{Body: "Me too"}}, 150), faketracker.Comment{Body: "Fixed in cccccc3"})
		})
		r.wantLinks(1, "fix aaaaaa1, mention bbbbbb2, fix cccccc3")
	})
}

func TestGitHubsTimeline(t *testing.T) {
	onEach(t, gitHubs, 6, func(_ *testing.T, r *rig) {
		r.pagesOf(2)
		r.Edit(r.Key(1), func(i *faketracker.Issue) {
			i.Events = []faketracker.Event{{Name: "closed", Commit: "aaaaaa1"}, {Name: "reopened"},
				{Name: "referenced", Commit: "bbbbbb2"}, {Name: "referenced", Commit: "cccccc3"}, {Name: "closed", Commit: "cccccc3"}}
		})
		r.wantLinks(1, "mention aaaaaa1, mention bbbbbb2, fix cccccc3")

		r.Edit(r.Key(4), func(i *faketracker.Issue) { i.Pull = &faketracker.Pull{Merged: true, Commit: "dddddd4", Commits: 1} })
		r.Edit(r.Key(2), func(i *faketracker.Issue) { i.Events = []faketracker.Event{{Name: "connected", Pull: 4}} })
		r.wantLinks(2, "fix dddddd4#4")
		r.Edit(r.Key(5), func(i *faketracker.Issue) { i.Events = []faketracker.Event{{Name: "cross-referenced", Pull: 4}} })
		r.wantLinks(5, "mention #4")
	})
}

func FuzzComment(f *testing.F) {
	f.Add("Fixed in 3f9c2ab, see https://github.com/acme/app/pull/5 and [x|https://example.org/commit/1234567]")
	f.Add("> Fixed by PR 12\n```\n91be0d4\n```\nfixed now (#13). Edit: no || Reopening, 3f9c2ab was reverted")
	f.Fuzz(func(t *testing.T, comment string) {
		links := tracker.Links{Repository: faketracker.Repository}
		for text := range strings.SplitSeq(comment, " || ") {
			links.Comment(text)
		}
		for _, link := range links.List {
			if !strings.Contains(comment, link.Commit) || link.Pull == 0 && len(link.Commit) < 7 {
				t.Errorf("got %+v", link)
			}
		}
	})
}
