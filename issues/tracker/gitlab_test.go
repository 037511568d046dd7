package tracker_test

import (
	"errors"
	"net/http"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/git-easylink/git-easylink/issues"
	"github.com/git-easylink/git-easylink/issues/faketracker"
	"github.com/git-easylink/git-easylink/issues/login"
	"github.com/git-easylink/git-easylink/issues/tracker"
)

func TestGitLabsMergeRequests(t *testing.T) {
	r := newRig(t, faketracker.GitLab, 1)
	r.pagesOf(1)
	for _, c := range []struct {
		mr            faketracker.MergeRequest
		comment, want string
	}{
		{mr: faketracker.MergeRequest{Closes: true, Merge: "merge"}, want: "fix merge#7"},
		{mr: faketracker.MergeRequest{Closes: true, Squash: "squash"}, want: "fix squash#7"},
		{mr: faketracker.MergeRequest{Closes: true, Squash: "squash", Merge: "merge"}, want: "fix squash#7, fix merge#7"},
		{mr: faketracker.MergeRequest{Closes: true, Commits: []string{"first", "head"}}, want: "fix first#7, fix head#7"},
		{mr: faketracker.MergeRequest{Closes: true, State: "opened"}},
		{mr: faketracker.MergeRequest{Closes: true, State: "closed"}, comment: "Fixed by !7"},
		{mr: faketracker.MergeRequest{Closes: true, Merge: "merge", Foreign: true}},
		{mr: faketracker.MergeRequest{Closes: true, Merge: "merge", Branch: "1-x-stable"}, want: "mention merge#7"},
		{mr: faketracker.MergeRequest{}, want: "mention head#7"},
		{mr: faketracker.MergeRequest{Merge: "merge"}, comment: "Fixed by !7 and !8", want: "fix merge#7"},
		{mr: faketracker.MergeRequest{Merge: "merge"}, comment: "Fixed by other/project!7", want: "mention merge#7"},
	} {
		c.mr.Number, c.mr.Head = 7, "head"
		r.Edit("#1", func(i *faketracker.Issue) {
			i.MergeRequests, i.Comments = []faketracker.MergeRequest{c.mr}, []faketracker.Comment{{Body: c.comment}}
		})
		r.wantLinks(1, c.want)
	}
	r.Edit("#1", func(i *faketracker.Issue) { i.Events = []faketracker.Event{{Name: "closed", Pull: 7}} })
	r.wantLinks(1, "fix merge#7")
}

func TestGitLabsClosingCommits(t *testing.T) {
	onEach(t, gitLabs, 1, func(_ *testing.T, r *rig) {
		r.Edit("#1", func(i *faketracker.Issue) {
			i.Events = []faketracker.Event{{Name: "closed", Commit: "aaaaaa1"}, {Name: "reopened"},
				{Name: "closed", Commit: "cccccc3"}, {Name: "referenced", Commit: "bbbbbb2"}}
		})
		r.wantLinks(1, "mention aaaaaa1, fix cccccc3, mention bbbbbb2")
	})
}

func TestGitLabsOutcomesAndRelations(t *testing.T) {
	r := newRig(t, faketracker.GitLab, 7)
	related := append(tracker.DuplicateOf("#3"), issues.Relation{Type: "Blocks", Key: "#6"}, issues.Relation{Type: "Relates", Outward: true, Key: "#7"})
	r.Edit("#1", func(i *faketracker.Issue) { i.Related = related })
	r.Edit("#2", func(i *faketracker.Issue) { i.Resolution = "moved" })
	r.Edit("#4", func(i *faketracker.Issue) { i.Labels = []string{"closed::Won't fix"} })
	r.Edit("#5", func(i *faketracker.Issue) { i.Labels = []string{"duplicate keys"} })
	must(r.sync())
	for key, want := range map[issues.Key]issues.Outcome{"#1": issues.Declined, "#2": issues.Declined, "#3": issues.Open, "#4": issues.Declined, "#5": issues.Fixed} {
		if got := must(r.store.Get(key)); got.Outcome() != want {
			t.Errorf("got %+v", got)
		}
	}
	r.wantOriginal(1, "#3")
	must(r.store.Save(t.Context(), issues.Pull{Issues: []*issues.Issue{must(r.client().Issue(t.Context(), "#1"))}}))
	r.retitle(1, "Changed")
	if must(r.sync()); !slices.Equal(must(r.store.Get("#1")).Related, related) {
		t.Errorf("got %+v", must(r.store.Get("#1")).Related)
	}
}

func TestGitLabWithNoTokenAndThenWithOne(t *testing.T) {
	r := newRig(t, faketracker.GitLab, 5)
	r.Set(func(o *faketracker.Options) { o.Private = false })
	r.Discuss(usualDiscussion)
	r.Edit("#1", func(i *faketracker.Issue) {
		i.MergeRequests = []faketracker.MergeRequest{{Number: 7, Closes: true, Merge: "merge"}}
	})
	r.Edit("#2", func(i *faketracker.Issue) { i.Resolution, i.Related = "duplicate", tracker.DuplicateOf("#3") })
	r.Edit("#4", func(i *faketracker.Issue) { i.Confidential = true })
	r.Advance(time.Hour)
	account := r.account
	// What git's helper has may be no token.
	r.account = login.Account{Secret: "a password", Source: login.Helper}
	if tally := must(r.sync()); tally.Added != 4 || r.store.Info().Lacks("#4") {
		t.Errorf("got %+v and %+v", tally, r.store.Info())
	}
	if tally := must(r.sync()); tally != (issues.Tally{Same: 4}) { // the public is not shown the milestones
		t.Errorf("the next sync had %+v", tally)
	}
	r.wantLinks(1, "fix merge#7")
	if _, err := r.client().Issue(t.Context(), "#4"); !errors.Is(err, issues.ErrNotFound) {
		t.Errorf("a confidential issue gives %v", err)
	}
	wantError(t, r.publish(wanting("a")), "needs a token", "GITLAB_TOKEN")
	r.account = account
	r.mustSync()
	r.account = login.Account{}
	_, err := r.sync()
	if wantError(t, err, "#4", "GITLAB_TOKEN", "sync --full"); r.Compare(r.store) != nil || r.store.Info().Whole("") {
		t.Errorf("what the public cannot see was lost, or passes for current: %+v", r.store.Info())
	}
	if tally := must(tracker.Sync(t.Context(), r.client(), r.store, tracker.SyncOptions{Projects: r.projects, Full: true})); tally.Removed != 1 {
		t.Errorf("got %+v", tally)
	}
}

func TestPublishingOnGitLab(t *testing.T) {
	r, wanted := newRig(t, faketracker.SelfManaged, 3), wanting("a")
	r.Edit("#1", func(i *faketracker.Issue) { i.Status = "open" })
	wanted.Commits[0].Subject = "Mend it\n/close"
	if got := r.mustPublish(wanted); got.Status != "open" {
		t.Errorf("a quick action ran: %+v", got)
	}
	r.Edit("#1", func(i *faketracker.Issue) { i.Comments[0].Author = faketracker.Member })
	if got := r.mustPublish(wanting("ab")).Comments; len(got) != 1 || !strings.Contains(got[0].Body, "bbbb") {
		t.Errorf("beside a colleague's comment: got %+v", got)
	}
}

func TestGitLabsCanceledStatusesAreNoFixes(t *testing.T) {
	r := newRig(t, faketracker.GitLab, 4)
	r.Edit("#1", func(i *faketracker.Issue) { i.CanceledAs = "Won't do" })
	r.Edit("#2", func(i *faketracker.Issue) { i.CanceledAs = "Parked" })
	r.failAt("/graphql", faketracker.Status(http.StatusOK, `{"errors":[{"message":"Timeout"}]}`))
	_, err := r.sync()
	wantError(t, err, "lacks the statuses")
	r.Inject(nil)
	must(r.sync())
	for key, want := range map[issues.Key]issues.Outcome{"#1": issues.Declined, "#2": issues.Declined, "#4": issues.Fixed} {
		if got := must(r.store.Get(key)); got.Outcome() != want || must(r.client().Issue(t.Context(), key)).Outcome() != want {
			t.Errorf("got %+v", got)
		}
	}
}
