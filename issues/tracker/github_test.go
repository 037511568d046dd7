package tracker_test

import (
	"errors"
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/git-easylink/git-easylink/issues"
	"github.com/git-easylink/git-easylink/issues/faketracker"
	"github.com/git-easylink/git-easylink/issues/login"
	"github.com/git-easylink/git-easylink/issues/tracker"
)

// mergePull has the pull request #4 merged into a branch, and ties it to the issue #1 by an event.
func (r *rig) mergePull(event, branch string) {
	r.Edit("#4", func(i *faketracker.Issue) {
		i.Pull, i.Body = &faketracker.Pull{Merged: true, Commit: "dddddd4", Commits: 1, Branch: branch}, "Fixes #1"
	})
	r.Edit("#1", func(i *faketracker.Issue) { i.Events = []faketracker.Event{{Name: event, Pull: 4}} })
}

func (r *rig) failAt(suffix string, fault faketracker.Fault) {
	r.failFrom(1, func(w http.ResponseWriter, request *http.Request, proper http.HandlerFunc) {
		if strings.HasSuffix(request.URL.Path, suffix) {
			fault(w, request, proper)
		} else {
			proper(w, request)
		}
	})
}

func TestFailureOfGraphQLIsNeverStoredAsAnAnswer(t *testing.T) {
	r := newRig(t, faketracker.GitHub, 4)
	r.mergePull("connected", "")
	r.comment(1, "b-user", "See 3f9c2ab")
	stored := must(r.client().Issue(t.Context(), "#1"))
	for name, fault := range map[string]faketracker.Fault{
		"rate limit": faketracker.GraphQLError("RATE_LIMIT"), "its other name": faketracker.GraphQLError("RATE_LIMITED"),
		"forbidden": faketracker.GraphQLError("FORBIDDEN"), "no type": faketracker.GraphQLError(""),
		"no data": faketracker.Status(http.StatusOK, "{}"), "refused": faketracker.Status(http.StatusForbidden, "{}"),
	} {
		r.failAt("/graphql", fault)
		issue, err := tracker.WithLinks(t.Context(), r.client(), stored, false)
		if !errors.Is(err, tracker.ErrPartial) || issue.LinksFetched || spellLinks(issue.Links) != "mention 3f9c2ab" {
			t.Fatalf("%s: got %v and %+v", name, err, issue)
		}
		r.Inject(nil)
		if issue = must(tracker.WithLinks(t.Context(), r.client(), issue, false)); !tracker.HasFix(issue.Links) || !issue.LinksFetched {
			t.Errorf("after %s: got %+v", name, issue)
		}
	}
}

func TestRateLimitOfGraphQLIsWaitedOut(t *testing.T) {
	r := newRig(t, faketracker.GitHub, 4)
	r.mergePull("connected", "")
	r.Set(func(o *faketracker.Options) { o.Quota = 2 })
	r.wantLinks(1, "fix dddddd4#4")
}

func TestOlderGraphQLStillNamesTheCloser(t *testing.T) {
	r := newRig(t, faketracker.Enterprise, 4)
	r.Set(func(o *faketracker.Options) { o.OldSchema = true })
	r.mergePull("closed", "")
	r.wantLinks(1, "fix dddddd4#4")
}

func TestLinksFetchedWithNoTokenAreAskedForAgainWithOne(t *testing.T) {
	r := newRig(t, faketracker.GitHub, 4)
	r.Set(func(o *faketracker.Options) { o.Private = false })
	r.mergePull("connected", "")
	account := r.account
	r.account = login.Account{}
	issue := must(tracker.WithLinks(t.Context(), r.client(), &issues.Issue{Key: "#1"}, true))
	if issue.Links != nil || !tracker.HasAllLinks(r.client(), issue) {
		t.Errorf("with no token: got %+v", issue)
	}
	r.account = account
	if issue = must(tracker.WithLinks(t.Context(), r.client(), issue, true)); !tracker.HasFix(issue.Links) {
		t.Errorf("with one: got %+v", issue)
	}
}

func TestOnlyAMergeIntoTheDefaultBranchCloses(t *testing.T) {
	r := newRig(t, faketracker.GitHub, 4)
	for _, event := range []string{"cross-referenced", "connected"} {
		for branch, want := range map[string]string{"main": "fix", "release-1.x": "mention", "master": "mention"} {
			r.mergePull(event, branch)
			r.wantLinks(1, want+" dddddd4#4")
		}
	}
	// The default branch had that name then.
	r.mergePull("cross-referenced", "master")
	merged := r.Issue("#4").Updated
	r.Edit("#1", func(i *faketracker.Issue) { i.Resolved = merged.Add(time.Second) })
	r.wantLinks(1, "fix dddddd4#4")
	// A person's word holds on any branch.
	r.mergePull("cross-referenced", "release-1.x")
	r.comment(1, faketracker.Member, "Fixed by "+r.Site()+"/acme/app/pull/4")
	r.wantLinks(1, "fix dddddd4#4")
}

func TestEachVersionOfTheAPI(t *testing.T) {
	versions := []string{faketracker.FirstVersion, faketracker.LaterVersion, "a future one"}
	for ended := range len(versions) + 1 {
		r := newRig(t, faketracker.GitHub, 4)
		r.mergePull("cross-referenced", "")
		r.Set(func(o *faketracker.Options) { o.Retired = versions[:ended] })
		if _, err := r.client().Issue(t.Context(), "#1"); ended == len(versions) {
			if wantError(t, err, "upgrade git easylink"); errors.Is(err, issues.ErrNotFound) {
				t.Error("the issue passes for deleted")
			}
			continue
		}
		r.mustSync()
		r.wantLinks(1, "fix dddddd4#4")
		r.Edit("#2", func(i *faketracker.Issue) { i.Status = "deleted" })
		if _, err := r.client().Issue(t.Context(), "#2"); !errors.Is(err, issues.ErrNotFound) {
			t.Errorf("with %d versions ended, a deleted issue gives %v", ended, err)
		}
	}
}

func TestCommentsDoNotUseUpThePublicsRequests(t *testing.T) {
	r := newRig(t, faketracker.GitHub, 300)
	r.Discuss(usualDiscussion)
	r.Set(func(o *faketracker.Options) { o.Private, o.Quota = false, 16 })
	account := r.account
	r.account = login.Account{}
	if tally := must(r.sync()); tally.Added != 300 || r.throttled > 0 || !r.store.Info().Syncs[""].LacksComments {
		t.Errorf("got %+v after %d waits, with %+v", tally, r.throttled, r.store.Info())
	}
	r.account = account
	r.mustSync()

	r.emptyStore()
	r.Advance(time.Hour)
	r.Set(func(o *faketracker.Options) { o.Quota = 60 })
	r.account = login.Account{}
	r.mustSync() // there is room for all
}

func TestAnIssuesCommentsTakeNoRequestOfTheirOwn(t *testing.T) {
	r := newRig(t, faketracker.GitHub, 3)
	r.comment(3, "b-user", "See 3f9c2ab")
	issue := must(tracker.WithLinks(t.Context(), r.client(), &issues.Issue{Key: "#3"}, true))
	if requests := r.Requests(); len(requests) != 2 || len(issue.Comments) != 1 || issue.Comments[0].Author != "b-user" || len(issue.Links) != 1 {
		t.Errorf("got %+v in %q", issue, requests)
	}
}
