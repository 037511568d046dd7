package tracker_test

import (
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/git-easylink/git-easylink/internal/text/limit"
	"github.com/git-easylink/git-easylink/issues"
	"github.com/git-easylink/git-easylink/issues/faketracker"
	"github.com/git-easylink/git-easylink/issues/tracker"
)

// usualDiscussion gives every issue comments: one to five, and one issue in fifty has 30.
func usualDiscussion(number int) int {
	if number%50 == 1 {
		return 30
	}
	return 1 + number%5
}

func (r *rig) comment(number int, author, body string) {
	r.Edit(r.Key(number), func(i *faketracker.Issue) {
		i.Comments = append(i.Comments, faketracker.Comment{Author: author, Body: body})
	})
}

// docs/trackers.md has the figures that this logs.
func TestRequestsForAThousandIssuesWithComments(t *testing.T) {
	onEach(t, slices.Concat(jiras, forges), 1000, func(t *testing.T, r *rig) {
		r.Discuss(usualDiscussion)
		count := func() int {
			r.Advance(time.Hour)
			r.mustSync()
			return len(r.Requests())
		}
		first, unchanged := count(), count()
		for number := 1; number <= 20; number++ {
			r.comment(4*number+2, "c-reader", "Me too")
		}
		commented := count()
		for number := 1; number <= 200; number++ {
			r.Advance(time.Second)
			r.retitle(4*number+3, "Bulk")
		}
		retitled := count()
		t.Logf("first %d, nothing new %d, 20 new comments %d, 200 new titles %d", first, unchanged, commented, retitled)
		if perIssue := r.Kind.IsGitLab(); unchanged > 5 || first > 1040 || !perIssue && (first > 80 || commented > 8 || retitled > 18) {
			t.Error("too many requests")
		}
	})
}

func TestCommentsAreAddedEditedAndDeleted(t *testing.T) {
	onEach(t, all, 20, func(_ *testing.T, r *rig) {
		r.Discuss(func(number int) int { return map[bool]int{true: 130, false: 3}[number == 1] })
		r.mustSync()
		for _, change := range []func(*faketracker.Issue){
			func(i *faketracker.Issue) { i.Comments[1].Body = "Edited" },
			func(i *faketracker.Issue) {
				i.Comments = append(i.Comments[1:], faketracker.Comment{Author: "b-user", Body: "In its place"})
			},
			func(i *faketracker.Issue) { i.Comments = i.Comments[1:] },
			func(i *faketracker.Issue) { i.Comments = nil },
		} {
			r.Advance(time.Hour)
			for _, number := range []int{1, 2, 3, 5, 6, 7} {
				r.Edit(r.Key(number), change)
			}
			r.mustSync()
		}
	})
}

func TestGitHubWithoutItsListOfComments(t *testing.T) {
	r := newRig(t, faketracker.GitHub, 20)
	r.Discuss(usualDiscussion)
	r.Set(func(o *faketracker.Options) { o.NoFeed = true })
	r.mustSync()
}

func TestCommentsOnPullRequestsDoNotSlowASync(t *testing.T) {
	r := newRig(t, faketracker.GitHub, 6)
	r.Discuss(func(number int) int { return map[bool]int{true: 5000, false: 1}[number == 4] })
	if r.mustSync(); len(r.Requests()) > 11 {
		t.Error("they were read")
	}
}

// A kill leaves the store as it is on disk at that moment, so a copy made at each request stands for one.
func TestKillAtEveryRequest(t *testing.T) {
	onEach(t, andGitea(all), 12, func(t *testing.T, r *rig) {
		r.pagesOf(4)
		r.Discuss(usualDiscussion)
		var copies []string
		r.Inject(func(int) faketracker.Fault {
			copies = append(copies, t.TempDir())
			if err := os.CopyFS(copies[len(copies)-1], os.DirFS(r.dir)); err != nil {
				t.Error(err)
			}
			return nil
		})
		must(tracker.Sync(t.Context(), r.client(), r.store, tracker.SyncOptions{Projects: r.projects, SaveEvery: 1}))
		r.Inject(nil)
		kept := 0
		for _, dir := range copies {
			r.openStore(dir)
			kept = r.store.Info().Count()
			if whole, tally := r.store.Info().Whole(r.projects[0]), r.mustSync(); whole || tally.Added != 12-kept || tally.Changed != 0 {
				t.Errorf("with %d issues kept (whole: %v), the next sync had %+v", kept, whole, tally)
			}
		}
		if kept < 6 {
			t.Errorf("only %d issues were kept by the last request", kept)
		}
	})
}

func TestStoreOfTheFirstReleaseGainsDiscussionsOnce(t *testing.T) {
	onEach(t, all, 8, func(t *testing.T, r *rig) {
		r.mustSync()
		links, state := []issues.Link{{Commit: "3f9c2ab", Fixes: true, Source: "a link"}}, r.store.Info().Syncs[r.projects[0]]
		linked := must(r.store.Get(r.Key(1)))
		linked.Links, linked.LinksFetched, state.Listed = links, true, time.Time{}
		must(r.store.Save(t.Context(), issues.Pull{Issues: []*issues.Issue{linked}, Syncs: map[string]issues.Sync{r.projects[0]: state}}))
		r.Discuss(usualDiscussion)
		if tally, got := r.mustSync(), must(r.store.Get(r.Key(1))); tally.Changed != 8 || !slices.Equal(got.Links, links) || tracker.HasAllLinks(r.client(), got) {
			t.Errorf("got %+v and %+v", tally, got)
		}
		if tally := r.mustSync(); tally != (issues.Tally{}) {
			t.Errorf("the next sync had %+v", tally)
		}
	})
}

func TestOurOwnCommentsAreNoEvidence(t *testing.T) {
	onEach(t, andGitea(forges), 1, func(t *testing.T, r *rig) {
		wanted := wanting("a")
		wanted.Commits[0].ID = strings.Repeat("a1", 20)
		body := r.mustPublish(wanted).Comments[0].Body
		r.mustSync()
		if got := must(r.store.Get(r.Key(1))); got.Comments != nil || got.Links != nil {
			t.Errorf("got %+v", got)
		}
		r.wantLinks(1, "")
		// As another tracker's importer shows it.
		_, shown, _ := strings.Cut(strings.NewReplacer("<sub>", "", "</sub>", "").Replace(body), "\n")
		if comments := []issues.Comment{{Body: shown}}; len(tracker.Tidy(&issues.Issue{Comments: comments}).Comments) > 0 || (tracker.Links{}).In(comments) != nil {
			t.Errorf("%q counts", shown)
		}
	})
}

func TestLongDiscussionLosesItsMiddle(t *testing.T) {
	for count, size := range map[int]int{5000: 10, 100: 1 << 20} {
		issue := &issues.Issue{}
		for n := range count {
			issue.Comments = append(issue.Comments, issues.Comment{Author: fmt.Sprint(n), Body: strings.Repeat("x", size)})
			issue.Related = append(issue.Related, issues.Relation{Key: tracker.Numbered(n)})
		}
		kept := tracker.Tidy(issue).Comments
		if want := min(limit.Comments, limit.Body/len(kept[0].Body)); len(kept) != want || kept[0].Author != "0" ||
			kept[want-1].Author != fmt.Sprint(count-1) || len(kept[0].Body) > limit.Comment || len(issue.Related) > limit.List {
			t.Errorf("of %d comments, %d are kept", count, len(kept))
		}
	}
}

func TestJirasRelationsAndAffectedVersions(t *testing.T) {
	onEach(t, jiras, 2, func(_ *testing.T, r *rig) {
		r.Edit("APP-1", func(i *faketracker.Issue) {
			i.AffectsVersions = []string{"0.9", "1.0"}
			i.Related = []issues.Relation{{Type: "Duplicate", Outward: true, Key: "APP-2"}, {Type: "Blocks", Key: "LIB-7"}}
		})
		r.mustSync()
		r.Edit("APP-1", func(i *faketracker.Issue) { i.AffectsVersions, i.Related = nil, nil })
		r.mustSync()
	})
}

func TestRelationsGoByThePhraseAndThenTheName(t *testing.T) {
	for given, want := range map[string]string{
		"Duplicate|duplicates|out":          "duplicate out",
		"Duplikat||in":                      "duplicate in",
		"Cloners|is cloned by|out":          "clone in",
		"Cloners|is a clone of|in":          "clone out",
		"Problem/Incident|is caused by|in":  "cause in",
		"Regression|breaks|out":             "cause out",
		"Root|is caused by|out":             "cause in",
		"Caused by||out":                    "cause in",
		"Same|has duplicate|out":            "duplicate in",
		"Blocks|is blocked by|in":           "other in",
		"Work breakdown|contains|out":       "other out",
		"Defect|created|out":                "cause out",
		"Gantt: finish-start|has to be|out": "other out",
	} {
		parts := strings.Split(given, "|")
		relation := tracker.NewRelation(parts[0], parts[1], parts[2] == "out", "APP-2")
		if got := fmt.Sprint(relation.Kind(), " ", map[bool]string{true: "out", false: "in"}[relation.Outward]); got != want {
			t.Errorf("%s gives %s, want %s", given, got, want)
		}
	}
}

func (r *rig) wantOriginal(number int, want issues.Key) {
	r.t.Helper()
	var wanted []issues.Relation
	if want != "" {
		wanted = tracker.DuplicateOf(want)
	}
	if got := must(r.store.Get(r.Key(number))).Related; !slices.Equal(got, wanted) {
		r.t.Errorf("issue %d has %+v, want %q", number, got, want)
	}
}

func TestGitHubsDuplicates(t *testing.T) {
	older := newRig(t, faketracker.Enterprise, 3)
	older.Set(func(o *faketracker.Options) { o.OldSchema = true })
	r := newRig(t, faketracker.GitHub, 12)
	for _, r := range []*rig{older, r} {
		r.Edit("#1", func(i *faketracker.Issue) { i.Resolution, i.Related = "duplicate", tracker.DuplicateOf("#3") })
	}
	older.mustSync()
	r.comment(2, faketracker.Member, "Thanks.\nDuplicate of #3.")
	r.comment(5, "a-stranger", "Duplicate of #3")
	r.comment(6, faketracker.Member, "Duplicate of #3") // and still open
	r.comment(7, faketracker.Member, "Duplicate of other/repo#3\nThis is not a duplicate of #3")
	r.comment(10, "b-user", "Closing as a duplicate of "+r.Site()+"/acme/app/issues/3")
	for range 2 { // the second time with the stored comments
		must(r.sync())
		for number, want := range map[int]issues.Key{1: "#3", 2: "#3", 5: "", 6: "", 7: "", 10: "#3"} {
			r.wantOriginal(number, want)
		}
		r.Advance(time.Hour)
		must(r.sync())
		for _, number := range []int{1, 2, 5, 6, 7, 10} {
			r.retitle(number, "Changed")
		}
	}
}
