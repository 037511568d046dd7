package tracker_test

import (
	"errors"
	"fmt"
	"maps"
	"net/http"
	"net/http/httptest"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/git-easylink/git-easylink/internal/text/limit"
	"github.com/git-easylink/git-easylink/issues"
	"github.com/git-easylink/git-easylink/issues/faketracker"
	"github.com/git-easylink/git-easylink/issues/login"
	"github.com/git-easylink/git-easylink/issues/tracker"
)

// Each fault strikes each request of a first and of a later sync, once or for good.
func TestFaultAtEveryRequest(t *testing.T) {
	onEach(t, andGitea(all), 12, func(t *testing.T, r *rig) {
		r.pagesOf(5)
		r.Discuss(func(number int) int {
			return map[int]int{1: map[bool]int{true: 21, false: 1}[r.Kind.IsJira()], 2: 1}[number]
		})
		trials := 0
		for _, name := range slices.Sorted(maps.Keys(faketracker.Faults)) {
			fault := faketracker.Faults[name]
			for _, later := range []bool{false, true} {
				for _, lasting := range []bool{false, true} {
					if r.Kind != faketracker.Gitea {
						for at := 1; r.syncWithFault(name, fault, at, later, lasting); at++ {
							trials++
						}
					} else if later != lasting { // the real server has time for a sample
						r.syncWithFault(name, fault, 1+trials%11, later, lasting)
						trials++
					}
				}
			}
		}
		t.Logf("%d trials", trials)
	})
}

// syncWithFault reports whether the sync got as far as the fault.
func (r *rig) syncWithFault(name string, fault faketracker.Fault, at int, later, lasting bool) bool {
	trial := fmt.Sprintf("%s at request %d (later sync: %v, lasting: %v)", name, at, later, lasting)
	if later {
		for number := 1; number <= map[bool]int{false: 7, true: 1}[r.Kind == faketracker.Gitea]; number++ {
			r.Advance(time.Hour - time.Second)
			r.retitle(number, trial)
		}
	} else {
		r.emptyStore()
	}
	before := r.store.Info().Count()
	r.Inject(func(request int) faketracker.Fault {
		if request == at || lasting && request > at {
			return fault
		}
		return nil
	})
	_, err := r.sync()
	reached := len(r.Requests()) >= at
	switch {
	case err == nil:
		err = r.Compare(r.store)
	case !lasting && strings.Contains("no-answer cut server-error bad-gateway throttled", name):
		err = fmt.Errorf("it was not tried again: %w", err)
	case !strings.Contains(err.Error(), strings.TrimPrefix(r.Site(), "http://")) || strings.Contains(err.Error(), "\n"):
		err = fmt.Errorf("the error is not one line with the request: %w", err)
	case r.store.Info().Count() < before || !later && r.store.Info().Whole(r.projects[0]):
		err = fmt.Errorf("the store is left as %+v", r.store.Info())
	default:
		err = nil
	}
	if err != nil {
		r.t.Fatalf("%s: %v", trial, err)
	}
	r.Inject(nil)
	r.mustSync()
	return reached
}

func TestLosingAccessIsNeverAnEmptySuccess(t *testing.T) {
	onEach(t, andGitea(all), 5, func(t *testing.T, r *rig) {
		r.mustSync()
		r.Set(func(o *faketracker.Options) { o.Token = "a newer one" })
		_, err := r.sync()
		wantError(t, err, "the token from THE_VARIABLE is wrong or has expired")
		r.account = login.Account{}
		_, err = r.sync()
		wantError(t, err, "that the public may", "TOKEN")
		if err := r.Compare(r.store); err != nil {
			t.Error(err)
		}
	})
}

func TestPublicTrackerNeedsNoTokenUntilItTurnsPrivate(t *testing.T) {
	onEach(t, all, 5, func(t *testing.T, r *rig) {
		r.account = login.Account{}
		r.Set(func(o *faketracker.Options) { o.Private = false })
		r.mustSync()
		r.Requests()
		if r.mustSync(); len(r.Requests()) > 5 {
			t.Error("a sync with no change took more than five requests")
		}
		r.Set(func(o *faketracker.Options) { o.Private = true })
		_, err := r.sync()
		wantError(t, err, "that the public may")
	})
}

func TestProjectHiddenFromTheAccountLater(t *testing.T) {
	onEach(t, jiras, 1, func(t *testing.T, r *rig) {
		r.Edit("WEB-1", func(*faketracker.Issue) {})
		r.projects = []string{"APP", "WEB"}
		r.mustSync()
		r.Requests()
		if r.mustSync(); len(r.Requests()) > 7 {
			t.Error("a sync with no change took more than seven requests")
		}
		r.Delete("WEB-1")
		_, err := r.sync()
		wantError(t, err, "WEB")
	})
}

func TestWrongProject(t *testing.T) {
	onEach(t, andGitea(all), 5, func(t *testing.T, r *rig) {
		r.repository = "acme/NOPE"
		if r.Kind.IsJira() {
			r.projects = []string{"APP", "NOPE"}
		}
		_, err := r.sync()
		wantError(t, err, " no ", "NOPE")
	})
}

func TestPagingLoopIsAnError(t *testing.T) {
	onEach(t, andGitea(all), 12, func(t *testing.T, r *rig) {
		r.pagesOf(5)
		// Whatever page is asked for, the first comes.
		r.failFrom(1, func(w http.ResponseWriter, request *http.Request, proper http.HandlerFunc) {
			query := request.URL.Query()
			for _, name := range []string{"nextPageToken", "startAt", "after", "page", "since", "updated_after"} {
				query.Del(name)
			}
			query.Set("jql", regexp.MustCompile(` AND updated >= \d+`).ReplaceAllString(query.Get("jql"), ""))
			request.URL.RawQuery = query.Encode()
			proper(w, request)
		})
		if _, err := r.sync(); !errors.Is(err, tracker.ErrLoop) || len(r.Requests()) > 50 {
			t.Fatalf("got %v", err)
		}
		r.Inject(nil)
		r.mustSync()
	})
}

func TestFreshTokensThatLeadNowhereAreALoop(t *testing.T) {
	r := newRig(t, faketracker.Cloud, 1)
	r.Inject(func(request int) faketracker.Fault {
		if request <= 3 {
			return nil
		}
		return faketracker.Status(http.StatusOK, fmt.Sprintf(`{"issues":[],"nextPageToken":"%d"}`, request))
	})
	if _, err := r.sync(); !errors.Is(err, tracker.ErrLoop) {
		t.Fatalf("got %v", err)
	}
}

func TestAnswersThatAreNoListOfIssues(t *testing.T) {
	onEach(t, andGitea(all), 5, func(t *testing.T, r *rig) {
		r.mustSync()
		for _, body := range []string{`{}`, `null`, `"ok"`, `[null]`, `[{}]`, `{"issues":[null]}`, `{"issues":[{"key":"APP-1"}]}`, `{"issues":[{"key":"../x","fields":{}}]}`} {
			r.Inject(nil)
			r.failFrom(1, faketracker.Status(http.StatusOK, body))
			if _, err := r.sync(); err == nil {
				t.Errorf("%s is taken for a success", body)
			}
		}
		if err := r.Compare(r.store); err != nil {
			t.Error(err)
		}
	})
}

func TestEndlessAnswerIsRefused(t *testing.T) {
	r := newRig(t, faketracker.GitHub, 1)
	r.failFrom(1, faketracker.Endless)
	if _, err := r.sync(); !errors.Is(err, limit.ErrExceeded) || len(r.Requests()) != 1 {
		t.Fatalf("got %v", err)
	}
}

func TestDeeplyNestedRichTextIsRefused(t *testing.T) {
	r := newRig(t, faketracker.Cloud, 1)
	r.mustSync()
	deep := strings.Repeat(`{"content":[`, 100_000) + strings.Repeat("]}", 100_000)
	r.failFrom(1, faketracker.Status(http.StatusOK, `{"issues":[{"key":"APP-1","fields":{"description":`+deep+`}}]}`))
	_, err := r.sync()
	wantError(t, err, "nested past the limit")
}

func TestHugeIssueIsCut(t *testing.T) {
	r := newRig(t, faketracker.Cloud, 1)
	r.Edit("APP-1", func(i *faketracker.Issue) { i.Body = strings.Repeat("log line. ", 5<<20) })
	must(r.sync())
	if size := len(must(r.store.Get("APP-1")).Body); size != limit.Body {
		t.Errorf("%d bytes are kept", size)
	}
}

func TestTokenStaysOnItsHost(t *testing.T) {
	onEach(t, andGitea(all), 3, func(t *testing.T, r *rig) {
		other := httptest.NewServer(http.HandlerFunc(func(_ http.ResponseWriter, request *http.Request) {
			t.Errorf("the other host was asked for %s", request.URL)
		}))
		defer other.Close()
		var faults []faketracker.Fault
		for _, status := range []int{301, 302, 303, 307, 308} {
			faults = append(faults, faketracker.Status(status, "", "Location", other.URL+"/login"))
		}
		for _, fault := range faults {
			for first := 2; first <= 3; first++ {
				r.emptyStore()
				r.failFrom(first, fault)
				_, err := r.sync()
				wantError(t, err, "another site")
			}
		}
	})
}

func TestTokenIsNotShownWhenTheServerRepeatsIt(t *testing.T) {
	onEach(t, andGitea(all), 1, func(t *testing.T, r *rig) {
		r.failFrom(2, func(w http.ResponseWriter, request *http.Request, proper http.HandlerFunc) {
			body := fmt.Sprintf(`{"message":"bad %s or %s\u001b[2J"}`, request.Header.Get("Authorization"), faketracker.Token)
			faketracker.Status(http.StatusBadRequest, body)(w, request, proper)
		})
		_, err := r.sync()
		wantError(t, err, " [token] or [token]\uFFFD[2J")
	})
}

func TestMissingIssue(t *testing.T) {
	onEach(t, andGitea(all), 5, func(t *testing.T, r *rig) {
		if _, err := r.client().Issue(t.Context(), r.Key(99)); !errors.Is(err, issues.ErrNotFound) {
			t.Errorf("got %v", err)
		}
		// Cloud hides the issue from an expired token, which must not pass for its absence.
		r.account.Secret = "expired"
		if _, err := r.client().Issue(t.Context(), r.Key(1)); err == nil || errors.Is(err, issues.ErrNotFound) {
			t.Errorf("with an expired token: got %v", err)
		}
	})
}

func TestCloudTokenIsNotSentToDataCenter(t *testing.T) {
	r := newRig(t, faketracker.DataCenter, 1)
	r.account.Secret = "ATATT-made-up"
	_, err := r.sync()
	if wantError(t, err, "is for Jira Cloud"); len(r.Requests()) != 1 {
		t.Error("more was asked than the kind of server")
	}
}

func TestScopedTokenNeedNotReadItsAccount(t *testing.T) {
	r := newRig(t, faketracker.Cloud, 3)
	r.Set(func(o *faketracker.Options) { o.Scoped = true })
	r.mustSync()
	r.mustPublish(wanting("a"))
	if _, err := r.client().Issue(t.Context(), "APP-99"); !errors.Is(err, issues.ErrNotFound) {
		t.Errorf("got %v", err)
	}
	r.failFrom(1, faketracker.Status(http.StatusUnauthorized, `{"code":401,"message":"Unauthorized; scope does not match"}`))
	_, err := r.sync()
	wantError(t, err, "lacks a scope", "read:jira-work")
	r.Inject(nil)
	r.account.Secret = "expired"
	_, err = r.sync()
	wantError(t, err, "wrong or has expired")
}

func TestClientsNeedNoAccount(t *testing.T) {
	onEach(t, andGitea(all), 3, func(t *testing.T, r *rig) {
		r.Set(func(o *faketracker.Options) { o.Private = false })
		r.account = login.Account{}
		r.mustSync()
	})
}
