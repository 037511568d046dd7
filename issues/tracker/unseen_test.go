package tracker_test

import (
	"bytes"
	"errors"
	"net/http"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/git-easylink/git-easylink/issues"
	"github.com/git-easylink/git-easylink/issues/faketracker"
	"github.com/git-easylink/git-easylink/issues/tracker"
)

func TestRenamedMergedAndDeletedNamesReachTheStore(t *testing.T) {
	onEach(t, andGitea(all), 12, func(t *testing.T, r *rig) {
		r.Discuss(usualDiscussion)
		r.Advance(time.Hour)
		r.mustSync()
		renamings := [][]string{{"1.1", "2.0"}, {"1.2", "3.0", "1.0", "1.2"}, {"2.0", "3.0"}, {"3.0", ""}}
		if r.Kind == faketracker.Gitea { // which cannot merge two
			renamings = slices.Delete(renamings, 2, 3)
		}
		if !r.Kind.IsJira() {
			renamings = append(renamings, []string{"bug", "defect"}, []string{"defect", ""})
		}
		for _, names := range renamings {
			for pair := range slices.Chunk(names, 2) {
				r.Rename(pair[0], pair[1])
			}
			if r.mustSync().Changed == 0 || r.mustSync() != (issues.Tally{}) {
				t.Errorf("renaming %q changed nothing, or is pulled for twice", names)
			}
		}
	})
}

func TestARenamingOutlastsAnInterruptedSync(t *testing.T) {
	onEach(t, all, 12, func(_ *testing.T, r *rig) {
		r.pagesOf(4)
		r.mustSync()
		for at, name := 1, "1.1"; at < 10; at++ {
			r.Rename(name, name+"1")
			name += "1"
			r.failFrom(at, faketracker.Faults["login-page"])
			_, _ = r.sync()
			r.Inject(nil)
			r.mustSync()
		}
	})
}

func TestDeletedHiddenAndRevealedIssues(t *testing.T) {
	onEach(t, all, 8, func(t *testing.T, r *rig) {
		hide := func(hidden bool) { r.Quietly(r.Key(2), func(i *faketracker.Issue) { i.Hidden = hidden }) }
		r.retitle(20, "Too new to be counted")
		r.mustSync()
		for at, change := range []func(){
			func() { r.Delete(r.Key(1)) }, func() { r.Delete(r.Key(20)) }, func() { hide(true) }, func() { hide(false) },
			func() { r.Delete(r.Key(3)); r.retitle(21, "In its place") },
		} {
			change()
			if tally := r.mustSync(); tally.Added+tally.Removed == 0 {
				t.Errorf("change %d gave %+v", at, tally)
			}
		}
	})
}

func TestAnIssueMovedToAProjectThatIsNotSynced(t *testing.T) {
	onEach(t, jiras, 3, func(t *testing.T, r *rig) {
		r.mustSync()
		r.Edit("APP-1", func(i *faketracker.Issue) { i.Key, i.OldKeys, i.FixVersions = "WEB-2", []issues.Key{"APP-1"}, nil })
		if r.mustSync(); r.store.Info().Counts["APP"] != 2 || r.mustSync() != (issues.Tally{}) {
			t.Errorf("got %+v", r.store.Info())
		}
	})
}

func TestWithoutItsListsATrackerIsPulledWhole(t *testing.T) {
	for _, path := range []string{"/milestones", "/search/issues"} {
		r := newRig(t, faketracker.GitHub, 8)
		r.failAt(path, faketracker.Status(http.StatusNotFound, "{}"))
		r.mustSync()
		r.Rename("1.1", "2.0")
		r.mustSync()
		r.Delete("#1")
		r.mustSync()
	}
}

func TestAServerThatIgnoresTheOrderIsRefused(t *testing.T) {
	onEach(t, all, 100, func(t *testing.T, r *rig) {
		r.pagesOf(30)
		r.failFrom(1, func(w http.ResponseWriter, request *http.Request, proper http.HandlerFunc) {
			query := request.URL.Query()
			for _, name := range []string{"sort", "direction", "order_by"} {
				query.Del(name)
			}
			query.Set("jql", strings.TrimSuffix(query.Get("jql"), " ORDER BY updated ASC, key ASC"))
			request.URL.RawQuery = query.Encode()
			proper(w, request)
		})
		if _, err := r.sync(); !errors.Is(err, tracker.ErrOrder) || r.store.Info().Whole(r.projects[0]) {
			t.Fatalf("got %v with %+v", err, r.store.Info())
		}
		r.Inject(nil)
		r.mustSync()
	})
}

func TestAListThatEndsEarlyIsNotCalledWhole(t *testing.T) {
	onEach(t, all, 100, func(t *testing.T, r *rig) {
		r.pagesOf(35)
		r.failFrom(1, faketracker.Rewrite(func(header http.Header, body []byte) []byte {
			header.Del("Link")
			if bytes.Contains(body, []byte(`"fields"`)) {
				return regexp.MustCompile(`"nextPageToken":"[^"]*"|"total":100`).ReplaceAll(body, []byte(`"isLast":true`))
			}
			return body
		}))
		if _, err := r.sync(); !errors.Is(err, tracker.ErrIncomplete) || r.store.Info().Whole(r.projects[0]) {
			t.Fatalf("got %v with %+v", err, r.store.Info())
		}
		r.Inject(nil)
		r.mustSync()
	})
}

func TestAServerReachedByASecondName(t *testing.T) {
	onEach(t, slices.Concat(gitHubs, gitLabs), 12, func(_ *testing.T, r *rig) {
		r.Set(func(o *faketracker.Options) { o.PageCap, o.OtherName = 2, true })
		r.Discuss(usualDiscussion)
		r.mustSync()
	})
}

func TestADeletedCommentTakesItsLinkAlong(t *testing.T) {
	onEach(t, andGitea(all), 3, func(t *testing.T, r *rig) {
		r.comment(1, "b-user", "Fixed in 3f9c2ab")
		r.mustSync()
		r.Advance(time.Hour)
		r.Edit(r.Key(1), func(i *faketracker.Issue) { i.Comments = nil })
		if r.mustSync(); must(r.store.Get(r.Key(1))).Links != nil {
			t.Errorf("got %+v", must(r.store.Get(r.Key(1))))
		}
	})
}
