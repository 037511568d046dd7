package tracker_test

import (
	"errors"
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/git-easylink/git-easylink/issues/faketracker"
	"github.com/git-easylink/git-easylink/issues/tracker"
)

// None of these changes an issue's date on the real server.
func TestGiteasQuietChanges(t *testing.T) {
	r := newRig(t, faketracker.Gitea, 7)
	r.pagesOf(3)
	r.comment(1, "", "A remark")
	r.comment(2, "", "Fixed in 3f9c2ab")
	r.Advance(time.Hour)
	if tally := r.mustSync(); tally.Added != 7 || !r.store.Info().Whole("") {
		t.Fatalf("got %+v and %+v", tally, r.store.Info())
	}
	r.Requests()
	r.mustSync()
	t.Logf("with nothing new: %q", r.Requests())
	r.Edit("#1", func(i *faketracker.Issue) { i.Comments[0].Body = "Fixed in 4a0d3bc" })
	r.Edit("#2", func(i *faketracker.Issue) { i.Comments = nil })
	if r.mustSync(); spellLinks(must(r.store.Get("#1")).Links) != "fix 4a0d3bc" || must(r.store.Get("#2")).Links != nil {
		t.Errorf("got %+v and %+v", must(r.store.Get("#1")), must(r.store.Get("#2")))
	}
	r.Delete("#3")
	if tally := r.mustSync(); tally.Removed != 1 {
		t.Errorf("got %+v", tally)
	}
}

func TestGiteasListThatComesShortIsNotCalledWhole(t *testing.T) {
	r := newRig(t, faketracker.Gitea, 5)
	r.pagesOf(2)
	r.failFrom(1, func(w http.ResponseWriter, request *http.Request, proper http.HandlerFunc) {
		if request.FormValue("page") == "3" && strings.HasSuffix(request.URL.Path, "/issues") {
			request.URL.RawQuery = strings.Replace(request.URL.RawQuery, "page=3", "page=9", 1)
		}
		proper(w, request)
	})
	if _, err := r.sync(); !errors.Is(err, tracker.ErrIncomplete) || r.store.Info().Whole("") {
		t.Errorf("got %v and %+v", err, r.store.Info())
	}
}
