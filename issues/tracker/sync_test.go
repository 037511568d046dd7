package tracker_test

import (
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"
	"time"

	"github.com/git-easylink/git-easylink/issues"
	"github.com/git-easylink/git-easylink/issues/faketracker"
	"github.com/git-easylink/git-easylink/issues/tracker"
)

func TestFiveThousandIssuesArriveWhole(t *testing.T) {
	onEach(t, all, 5000, func(t *testing.T, r *rig) {
		r.Set(func(o *faketracker.Options) { o.Quota = 20 })
		if tally := r.mustSync(); tally.Added != 5000 || tally.Changed != 0 || r.throttled == 0 || !r.store.Info().Whole(r.projects[0]) {
			t.Errorf("first sync: %+v after %d waits, with %+v", tally, r.throttled, r.store.Info())
		}
		first := len(r.Requests())
		r.Advance(time.Hour)
		if tally, requests := r.mustSync(), r.Requests(); tally != (issues.Tally{}) || len(requests) > 5 {
			t.Errorf("with no change: %+v in %q", tally, requests)
		} else {
			t.Logf("%d requests, then %d", first, len(requests))
		}
		r.retitle(7, "Changed")
		r.retitle(9001, "New")
		if tally := r.mustSync(); tally != (issues.Tally{Added: 1, Changed: 1}) {
			t.Errorf("after two edits: %+v", tally)
		}
	})
}

func TestGitLabsRateLimitWithoutRetryAfter(t *testing.T) {
	r := newRig(t, faketracker.SelfManaged, 10)
	r.pagesOf(2)
	r.Set(func(o *faketracker.Options) { o.Quota = 5 })
	if r.mustSync(); r.throttled == 0 || r.throttled > 3 {
		t.Errorf("waited %d times", r.throttled)
	}
}

func TestSyncRightAfterABulkEditIsCheapOnceSearchHasCaughtUp(t *testing.T) {
	onEach(t, all, 0, func(t *testing.T, r *rig) {
		r.pagesOf(5)
		for number := 1; number <= 30; number++ {
			r.retitle(number, "Bulk")
		}
		r.Advance(10 * time.Minute)
		r.mustSync()
		r.Requests()
		if r.mustSync(); len(r.Requests()) > 5 {
			t.Error("the edited issues were pulled again")
		}
	})
}

// The server reads a date in a query at UTC-4, and its clock is not ours.
func TestEditAnHourAfterASyncIsFetched(t *testing.T) {
	for _, skew := range []time.Duration{0, -30 * time.Hour, 30 * time.Hour} {
		onEach(t, all, 3, func(t *testing.T, r *rig) {
			r.Advance(skew)
			r.retitle(1, "Before")
			r.mustSync()
			r.Advance(time.Hour)
			r.retitle(2, "After")
			r.mustSync()
		})
	}
}

func TestEitherSearchWorksOnEitherJira(t *testing.T) {
	onEach(t, jiras, 250, func(t *testing.T, r *rig) {
		r.Set(func(o *faketracker.Options) { o.OtherSearch, o.RichText = true, true })
		r.Edit("APP-1", func(i *faketracker.Issue) { i.Body = "" })
		r.mustSync()
	})
}

func TestChangeThatSearchShowsLateIsNotSkipped(t *testing.T) {
	onEach(t, jiras, 5, func(t *testing.T, r *rig) {
		r.mustSync()
		r.Set(func(o *faketracker.Options) { o.Lag = time.Minute })
		r.retitle(2, "Late")
		r.retitle(6, "New and late")
		if tally := must(r.sync()); tally.Added+tally.Removed != 0 {
			t.Fatalf("the search did not lag, or an issue was lost to that: %+v", tally)
		}
		r.Advance(2 * time.Minute)
		r.mustSync()
	})
}

func TestMoreTiesThanAPageHolds(t *testing.T) {
	onEach(t, all, 0, func(t *testing.T, r *rig) {
		r.pagesOf(5)
		for number := 1; number <= 150; number++ {
			r.Edit(r.Key(number), func(i *faketracker.Issue) { i.Updated = time.Date(2024, 1, 1+number/70, 0, 0, 0, 0, time.UTC) })
		}
		r.mustSync()
	})
}

func TestShallowSearchWindow(t *testing.T) {
	onEach(t, all, 100, func(t *testing.T, r *rig) {
		r.Set(func(o *faketracker.Options) { o.PageCap, o.Window = 10, 30 })
		r.mustSync()
	})
}

func TestPagesOfOnlyPullRequests(t *testing.T) {
	onEach(t, gitHubs, 2, func(t *testing.T, r *rig) {
		r.pagesOf(3)
		for number := 3; number <= 60; number++ {
			r.Advance(time.Second)
			r.Edit(r.Key(number), func(i *faketracker.Issue) { i.Pull = &faketracker.Pull{} })
		}
		r.retitle(61, "The last")
		r.mustSync()
		if info := r.store.Info(); info.Lacks("#60") || !info.Lacks("#62") {
			t.Errorf("the numbers in use are not known: %+v", info)
		}
	})
}

func TestExpiredPageTokenStartsAgain(t *testing.T) {
	r := newRig(t, faketracker.Cloud, 300)
	r.Inject(func(request int) faketracker.Fault {
		if request == 6 {
			r.Advance(8 * 24 * time.Hour)
		}
		return nil
	})
	r.mustSync()
}

// Edits move issues to the end of the order, so that offsets slip under a sync.
func TestEditsDuringASyncLoseNothing(t *testing.T) {
	onEach(t, all, 60, func(t *testing.T, r *rig) {
		r.Discuss(func(number int) int { return number % 7 / 5 })
		for seed := range uint64(12) {
			random := rand.New(rand.NewPCG(seed, 0))
			r.emptyStore()
			r.pagesOf(2 + random.IntN(10))
			r.Advance(time.Hour)
			r.Inject(func(request int) faketracker.Fault {
				for r.Advance(time.Duration(random.IntN(100)) * time.Second); request < 30 && random.IntN(2) == 0; {
					if number, text := 1+random.IntN(90), fmt.Sprint("Edit ", seed, request); random.IntN(3) > 0 {
						r.retitle(number, text)
					} else {
						r.comment(number, "c-reader", text)
					}
				}
				return nil
			})
			if _, err := r.sync(); err != nil {
				t.Fatalf("seed %d: %v", seed, err)
			}
			r.Inject(nil)
			r.mustSync()
		}
	})
}

func TestInterruptedSyncGoesOnWhereItStopped(t *testing.T) {
	onEach(t, all, 200, func(t *testing.T, r *rig) {
		r.pagesOf(10)
		ctx, interrupt := context.WithCancel(t.Context())
		defer interrupt()
		r.Inject(func(request int) faketracker.Fault {
			if request == 18 {
				interrupt()
			}
			return nil
		})
		tally, err := tracker.Sync(ctx, r.client(), r.store, tracker.SyncOptions{Projects: r.projects})
		if !errors.Is(err, context.Canceled) || tally.Added < 50 || r.store.Info().Whole(r.projects[0]) {
			t.Fatalf("got %+v and %v, with %+v", tally, err, r.store.Info())
		}
		r.Inject(nil)
		if second := r.mustSync(); second.Added != 200-tally.Added || second.Same > 10 {
			t.Errorf("after %+v the next sync had %+v", tally, second)
		}
	})
}

func TestFullSyncDropsOnlyWhatTheTrackerLacks(t *testing.T) {
	onEach(t, all, 6, func(t *testing.T, r *rig) {
		r.mustSync()
		must(r.store.Put(t.Context(), []*issues.Issue{{Key: r.Key(99), Title: "Imported"}}))
		r.Delete(r.Key(2))
		r.Set(func(o *faketracker.Options) { o.Lag = time.Minute })
		r.retitle(3, "Missing from the search")
		tally := must(tracker.Sync(t.Context(), r.client(), r.store, tracker.SyncOptions{Projects: r.projects, Full: true}))
		if _, err := r.store.Get(r.Key(2)); tally.Removed != 1 || tally.Changed != 1 || !errors.Is(err, issues.ErrNotFound) {
			t.Errorf("got %+v and %v", tally, err)
		}
	})
}

func TestMovedIssueKeepsItsOldKey(t *testing.T) {
	onEach(t, jiras, 3, func(t *testing.T, r *rig) {
		r.retitle(1, "To move")
		r.Edit("WEB-1", func(*faketracker.Issue) {})
		r.projects = []string{"APP", "WEB"}
		r.mustSync()
		r.Advance(time.Hour)
		r.Edit("APP-1", func(i *faketracker.Issue) { i.Key, i.OldKeys = "WEB-2", []issues.Key{"APP-1"} })
		r.mustSync()
		for _, issue := range []*issues.Issue{must(r.store.Get("APP-1")), must(r.client().Issue(t.Context(), "APP-1"))} {
			if issue.Key != "WEB-2" || !slices.Equal(issue.OldKeys, []issues.Key{"APP-1"}) {
				t.Errorf("APP-1 gives %+v", issue)
			}
		}
	})
}

func TestProjectAddedLaterIsPulledWhole(t *testing.T) {
	onEach(t, jiras, 3, func(t *testing.T, r *rig) {
		r.Edit("WEB-1", func(i *faketracker.Issue) { i.Updated = time.Date(2001, 1, 1, 0, 0, 0, 0, time.UTC) })
		must(r.sync())
		r.projects = []string{"APP", "WEB"}
		r.mustSync()
	})
}

func TestRenamedRepository(t *testing.T) {
	onEach(t, slices.Concat(gitHubs, gitLabs), 150, func(t *testing.T, r *rig) {
		r.repository = faketracker.FormerRepository
		r.mustSync()
	})
}

func TestOddDatesDoNotHideLaterChanges(t *testing.T) {
	onEach(t, all, 3, func(t *testing.T, r *rig) {
		r.pagesOf(2)
		for number, at := range []time.Time{time.Unix(0, 0).UTC(), time.Date(2099, 1, 1, 0, 0, 0, 0, time.UTC)} {
			r.Edit(r.Key(10+number), func(i *faketracker.Issue) { i.Created, i.Updated = at, at })
		}
		r.mustSync()
		r.Advance(time.Hour)
		r.retitle(1, "Changed")
		r.retitle(11, "Changed, and so dated back")
		r.mustSync()
	})
}
