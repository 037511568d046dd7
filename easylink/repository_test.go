package easylink_test

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/git-easylink/git-easylink/easylink"
	"github.com/git-easylink/git-easylink/internal/testkit/testrepo"
	"github.com/git-easylink/git-easylink/issues/faketracker"
	"github.com/git-easylink/git-easylink/rank"
)

func open(t *testing.T, dir string, options easylink.Options) *easylink.Repository {
	repo := must(easylink.Open(t.Context(), dir, options))
	t.Cleanup(func() { _ = repo.Close() })
	return repo
}

// byWords needs no model.
var byWords = easylink.Ranking{Method: rank.VSM}

func TestAnOpenRepositorySeesWhatOthersChange(t *testing.T) {
	t.Parallel()
	r := testrepo.New(t)
	first := r.Commit("Escape quotes")
	kept, other := open(t, r.Dir, easylink.Options{}), open(t, r.Dir, easylink.Options{})
	sees := func(what, want string) {
		t.Helper()
		// Each call has a context of its own, as in a server.
		ctx, cancel := context.WithCancel(t.Context())
		defer cancel()
		a := must(kept.Find(ctx, easylink.FindRequest{Issue: "APP-1", Ranking: byWords}))
		if got := fmt.Sprint(a.Issue.Title, " ", len(a.Recorded)); got != want {
			t.Errorf("after %s: got %q, want %q", what, got, want)
		}
	}
	importIssues(other, `{"key":"APP-1","title":"Old"}`)
	sees("an import", "Old 0")
	importIssues(other, `{"key":"APP-1","title":"New"}`)
	sees("another import", "New 0")
	r.Commit("APP-1 Escape more")
	sees("a commit", "New 1")
	must(other.Link(t.Context(), easylink.LinkRequest{Issue: "APP-1", Commits: []string{first}}))
	sees("a decision", "New 2")
	r.Git("reset", "-q", "--hard", first)
	sees("a reset", "New 1")
	r.Commit("WAS-1 Escape all")
	sees("a commit for another project", "New 1")
	r.Git("config", "easylink.alias", "WAS=APP")
	sees("a setting", "New 2")
	importIssues(kept, fmt.Sprintf(`{"key":"APP-1","title":"Own","links":[{"commit":%q,"fixes":true}]}`, r.Commit("Escape the rest")))
	sees("its own import", "Own 3")
}

func TestAnOpenRepositorySeesThatItIsNoLongerShallow(t *testing.T) {
	t.Parallel()
	r := testrepo.New(t)
	r.Commit("Start")
	r.Commit("Go on")
	clone := r.Clone("--depth=1")
	repo := open(t, clone.Dir, easylink.Options{})
	_, before := repo.Why(t.Context(), easylink.WhyRequest{Subject: "HEAD"})
	clone.Git("fetch", "--unshallow")
	if _, after := repo.Why(t.Context(), easylink.WhyRequest{Subject: "HEAD~"}); before == nil || after != nil {
		t.Errorf("before the fetch: %v; after it: %v", before, after)
	}
}

func TestAnOpenRepositoryGuessesAmongSyncedIssues(t *testing.T) {
	t.Parallel()
	r, server := testrepo.New(t), faketracker.New(t, faketracker.DataCenter, 1)
	r.Commit("Close idle sockets")
	repo := open(t, r.Dir, easylink.Options{})
	must(repo.Init(t.Context(), easylink.InitRequest{Jira: &server.URL, Projects: []string{"APP"}}))
	for _, title := range []string{"Idle sockets stay open", "Idle sockets are never closed"} {
		server.Edit("APP-1", func(issue *faketracker.Issue) { issue.Title, issue.Created = title, r.Now.Add(-time.Hour) })
		must(repo.Sync(t.Context(), easylink.SyncRequest{}))
		if got := must(repo.Why(t.Context(), easylink.WhyRequest{Subject: "HEAD"})).Candidates; len(got) == 0 || got[0].Title != title {
			t.Errorf("got %+v, want %q", got, title)
		}
	}
}

func TestCallsMayRunBesideChanges(t *testing.T) {
	t.Parallel()
	r := testrepo.New(t)
	r.Commit("APP-1 Escape quotes", "csv.go")
	repo := open(t, r.Dir, easylink.Options{})
	importIssues(repo, sampleIssues)
	var group errgroup.Group
	const rounds = 6
	for range 3 {
		group.Go(func() error {
			for seen, round := 0, 0; round < rounds; round++ {
				a, err := repo.Find(t.Context(), easylink.FindRequest{Issue: "APP-1", Ranking: byWords})
				if err != nil || len(a.Recorded) < max(seen, 1) {
					return fmt.Errorf("after %d links: %+v, %w", seen, a, err)
				}
				seen = len(a.Recorded)
				if _, err := repo.Why(t.Context(), easylink.WhyRequest{Subject: "csv.go", NoGuess: true}); err != nil {
					return err
				}
			}
			return nil
		})
	}
	for round := range rounds {
		must(repo.Link(t.Context(), easylink.LinkRequest{Issue: "APP-1", Commits: []string{r.Commit(fmt.Sprint("Step ", round))}}))
		importIssues(repo, fmt.Sprintf(`{"key":"APP-%d","title":"More"}`, round+3))
	}
	if err := group.Wait(); err != nil {
		t.Fatal(err)
	}
}

func TestOldSnapshotsAreReleased(t *testing.T) {
	if runtime.GOOS != "linux" {
		t.Skip("needs /proc")
	}
	t.Parallel()
	r := testrepo.New(t)
	held := func() int {
		count := strings.Count(string(must(os.ReadFile("/proc/self/maps"))), r.Dir+"/")
		for _, descriptor := range must(filepath.Glob("/proc/self/fd/*")) {
			if file, _ := os.Readlink(descriptor); strings.HasPrefix(file, r.Dir+"/") {
				count++
			}
		}
		return count
	}
	repo, other := open(t, r.Dir, easylink.Options{}), open(t, r.Dir, easylink.Options{})
	var counts []int
	for round := range 12 {
		r.Commit(fmt.Sprint("Step ", round))
		importIssues(other, fmt.Sprintf(`{"key":"APP-1","title":"Step %d"}`, round))
		must(other.Refresh(t.Context(), easylink.RefreshRequest{NoVectors: true}))
		must(repo.Find(t.Context(), easylink.FindRequest{Issue: "APP-1"}))
		counts = append(counts, held())
	}
	if slices.Min(counts[8:]) > slices.Max(counts[:4]) {
		t.Errorf("the files held grow: %v", counts)
	}
	must(0, errors.Join(repo.Close(), other.Close()))
	if _, err := repo.Find(t.Context(), easylink.FindRequest{Issue: "APP-1"}); counts[0] == 0 || held() > 0 || err == nil {
		t.Errorf("after Close, %d files are held of %v, and a call gives %v", held(), counts, err)
	}
}

func TestErrorsHaveKinds(t *testing.T) {
	t.Parallel()
	r := testrepo.New(t)
	empty := open(t, testrepo.New(t).Dir, easylink.Options{})
	r.Commit("Start")
	r.Commit("Go on")
	repo, shallow := open(t, r.Dir, easylink.Options{}), open(t, r.Clone("--depth=1").Dir, easylink.Options{})
	ctx := t.Context()
	canceled, cancel := context.WithCancel(ctx)
	cancel()
	errorOf := func(_ any, err error) error { return err }
	for want, all := range map[easylink.ErrorKind][]error{
		easylink.KindUsage: {
			errorOf(repo.Search(ctx, easylink.SearchRequest{})),
			errorOf(repo.Why(ctx, easylink.WhyRequest{Subject: "HEAD", Limit: -1})),
		},
		easylink.KindNotFound: {
			errorOf(repo.Find(ctx, easylink.FindRequest{Issue: "APP-1"})),
			errorOf(repo.Find(ctx, easylink.FindRequest{Issue: "no key"})),
			errorOf(repo.Why(ctx, easylink.WhyRequest{Subject: "file:1"})),
			errorOf(repo.Why(ctx, easylink.WhyRequest{Subject: "a..b"})),
		},
		easylink.KindNotReady: {
			errorOf(easylink.Open(ctx, t.TempDir(), easylink.Options{})),
			errorOf(repo.Sync(ctx, easylink.SyncRequest{})),
			errorOf(repo.Audit(ctx, easylink.AuditRequest{})),
			errorOf(shallow.Why(ctx, easylink.WhyRequest{Subject: "HEAD"})),
			errorOf(empty.Why(ctx, easylink.WhyRequest{Subject: "HEAD"})),
		},
		easylink.KindCanceled: {errorOf(repo.Why(canceled, easylink.WhyRequest{Subject: "HEAD"}))},
	} {
		for _, err := range all {
			if got := easylink.KindOf(err); got != want {
				t.Errorf("%v is of the kind %q, want %q", err, got, want)
			}
		}
	}
}

func TestEventsComeWithTheirCallsContext(t *testing.T) {
	t.Parallel()
	r := testrepo.New(t)
	r.Commit("Start")
	r.Write(easylink.DecisionsFile, "nonsense\n")
	type key struct{}
	var heard sync.Map
	repo := open(t, r.Dir, easylink.Options{Notify: func(ctx context.Context, e easylink.Event) {
		heard.Store(fmt.Sprintf("%v %.12s%s %v", ctx.Value(key{}), e.Note, e.Task, e.Finished), true)
	}})
	for _, name := range []string{"first", "second"} {
		must(repo.Why(context.WithValue(t.Context(), key{}, name), easylink.WhyRequest{Subject: "HEAD"}))
	}
	for event, want := range map[string]bool{
		"first Reading commits true": true, "first .easylinks:1 false": true, "second No issues ar false": true, "second .easylinks:1 false": false,
	} {
		if _, got := heard.Load(event); got != want {
			t.Errorf("%q: heard is %v", event, got)
		}
	}
}
