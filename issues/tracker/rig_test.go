package tracker_test

import (
	"net/url"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/git-easylink/git-easylink/internal/web"
	"github.com/git-easylink/git-easylink/issues"
	"github.com/git-easylink/git-easylink/issues/faketracker"
	"github.com/git-easylink/git-easylink/issues/gitea"
	"github.com/git-easylink/git-easylink/issues/github"
	"github.com/git-easylink/git-easylink/issues/gitlab"
	"github.com/git-easylink/git-easylink/issues/jira"
	"github.com/git-easylink/git-easylink/issues/login"
	"github.com/git-easylink/git-easylink/issues/tracker"
)

// rig is a private tracker and a store. Each client is new, as in a new process, and waits on the server's clock.
type rig struct {
	*faketracker.Server
	t          *testing.T
	store      *issues.Store
	dir        string // the store's
	account    login.Account
	projects   []string
	repository string
	throttled  int
}

func newRig(t *testing.T, kind faketracker.Kind, count int) *rig {
	r := &rig{Server: faketracker.New(t, kind, count), t: t, projects: []string{""},
		account: login.Account{User: faketracker.User, Secret: faketracker.Token, Source: "THE_VARIABLE"}}
	if kind.IsJira() {
		r.projects = []string{faketracker.Project}
	}
	r.repository = r.Repository
	r.Set(func(o *faketracker.Options) { o.Private = true })
	r.emptyStore()
	return r
}

func onEach(t *testing.T, kinds []faketracker.Kind, count int, test func(*testing.T, *rig)) {
	for _, kind := range kinds {
		t.Run(string(kind), func(t *testing.T) {
			t.Parallel()
			test(t, newRig(t, kind, count))
		})
	}
}

var (
	all     = append(slices.Clone(faketracker.Kinds), faketracker.SelfManaged)
	jiras   = []faketracker.Kind{faketracker.Cloud, faketracker.DataCenter}
	gitHubs = []faketracker.Kind{faketracker.GitHub, faketracker.Enterprise}
	gitLabs = []faketracker.Kind{faketracker.GitLab, faketracker.SelfManaged}
	forges  = []faketracker.Kind{faketracker.GitHub, faketracker.GitLab}
)

// andGitea adds the real server, for a test that needs few issues and sets no dates.
func andGitea(kinds []faketracker.Kind) []faketracker.Kind {
	return append(slices.Clone(kinds), faketracker.Gitea)
}

func TestMain(m *testing.M) {
	defer faketracker.StopGitea()
	m.Run()
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func (r *rig) emptyStore() {
	r.openStore(r.t.TempDir())
}

func (r *rig) openStore(dir string) {
	store := must(issues.OpenStore(dir))
	r.t.Cleanup(func() { _ = store.Close() })
	r.store, r.dir = store, dir
}

func (r *rig) client() tracker.Tracker {
	policy := web.Policy{Retries: 2, Patience: time.Hour, OnWait: func(wait time.Duration, rateLimit bool) time.Duration {
		if r.Advance(wait); rateLimit {
			r.throttled++
		}
		return 0
	}}
	if r.Kind.IsJira() {
		kind := "" // asked of the server at first, and later known, as after init
		if r.store.Info().Count() > 0 {
			kind = string(r.Kind)
		}
		return must(jira.New(jira.Config{Site: r.URL, Kind: kind, Repository: r.repository, Policy: policy,
			Account: func(*url.URL) login.Account { return r.account }}))
	}
	if r.Kind.IsGitLab() {
		return must(gitlab.New(gitlab.Config{Project: r.repository, API: r.URL, Policy: policy, Store: r.store,
			Account: func(*url.URL) login.Account { return r.account }}))
	}
	if r.Kind == faketracker.Gitea {
		return must(gitea.New(gitea.Config{Repository: r.repository, API: r.URL, Policy: policy, Store: r.store,
			Account: func(*url.URL) login.Account { return r.account }}))
	}
	return must(github.New(github.Config{Repository: r.repository, API: r.URL, Policy: policy, Store: r.store,
		Account: func(_, _ *url.URL) login.Account { return r.account }}))
}

func (r *rig) sync() (issues.Tally, error) {
	return tracker.Sync(r.t.Context(), r.client(), r.store, tracker.SyncOptions{Projects: r.projects})
}

// mustSync syncs, and checks that the store then has just the tracker's issues.
func (r *rig) mustSync() issues.Tally {
	r.t.Helper()
	tally, err := r.sync()
	if err == nil {
		err = r.Compare(r.store)
	}
	if err != nil {
		r.t.Fatal(err)
	}
	return tally
}

func (r *rig) pagesOf(size int) { r.Set(func(o *faketracker.Options) { o.PageCap = size }) }

func (r *rig) retitle(number int, title string) {
	r.Edit(r.Key(number), func(i *faketracker.Issue) { i.Title = title })
}

// failFrom gives a fault to a request and to all later ones.
func (r *rig) failFrom(first int, fault faketracker.Fault) {
	r.Inject(func(request int) faketracker.Fault {
		if request >= first {
			return fault
		}
		return nil
	})
}

func wantError(t *testing.T, err error, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if err == nil || !strings.Contains(err.Error(), part) {
			t.Fatalf("got the error %v, want one with %q", err, part)
		}
	}
}
