//go:build unix

package cli

import (
	"bytes"
	"flag"
	"fmt"
	"maps"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/rogpeppe/go-internal/diff"

	"github.com/git-easylink/git-easylink/easylink"
	"github.com/git-easylink/git-easylink/internal/testkit/testrepo"
	"github.com/git-easylink/git-easylink/issues"
	"github.com/git-easylink/git-easylink/issues/faketracker"
)

var kills = flag.Int("kills", 12, "four times how often each test kills its command")

// answers asks questions that between them read every kind of stored file. The first makes any vectors that are lacking.
// The others name a model that has none, since their answers change once index has run.
func (r rig) answers() (text string, failure string) {
	questions := [][]string{{"find", "--text", "the timer", "--method", "vector", "-n", "1000"}, {"find", "--text", "the session"}, {"find", "APP-1"}, {"why", "HEAD"}}
	if r.Git("tag", "--list", "v1.1") != "" { // a release's sample
		questions = append(questions[:2], []string{"find", "WEB-202", "WEB-203", "WEB-204", "APP-1"}, []string{"why", "v1.1~5"})
	}
	for i, question := range questions {
		if question = append(question, "--json"); i > 0 {
			question = append(question, "--model", "no/vectors")
		}
		stdout, stderr, status := r.try(question...)
		if text += stdout; status != exitOK {
			return text, fmt.Sprintf("exit status %d: %s", status, stderr)
		}
	}
	return text, ""
}

func (r rig) answersAre(want string) {
	r.t.Helper()
	if got, failure := r.answers(); got != want || failure != "" {
		r.t.Fatalf("%s%s", diff.Diff("want", []byte(want), "got", []byte(got)), failure)
	}
}

// usedRig has issues, a decision and a whole index. It returns its answers too.
func usedRig(t *testing.T, commits int) (rig, string) {
	r := newRig(t, commits)
	r.run("import", r.export(3, "slow"))
	r.run("link", "APP-1", "HEAD~2")
	r.run("index")
	want, failure := r.answers()
	if failure != "" || !strings.Contains(want, ".easylinks") {
		t.Fatal(want, failure)
	}
	return r, want
}

// isKept tells the stored files that cannot be made again, by their paths in the state folder.
func isKept(name string) bool {
	first, _, _ := strings.Cut(name, "/")
	return slices.Contains([]string{"issues", "ranker", "published"}, first)
}

// dropIndex removes all that can be made again.
func (r rig) dropIndex() {
	entries, _ := os.ReadDir(r.state())
	for _, entry := range entries {
		if !isKept(entry.Name()) {
			r.must(os.RemoveAll(r.state(entry.Name())))
		}
	}
}

func (r rig) withStore(use func(*issues.Store)) {
	r.t.Helper()
	store, err := issues.OpenStore(r.state())
	r.must(err)
	defer store.Close()
	use(store)
}

// titles counts the stored issues by title.
func (r rig) titles() map[string]int {
	r.t.Helper()
	titles := map[string]int{}
	r.withStore(func(store *issues.Store) {
		for issue, err := range store.All() {
			r.must(err)
			titles[issue.Title]++
		}
	})
	return titles
}

func (r rig) withTracker(t *testing.T, count int) (rig, *faketracker.Server) {
	server := faketracker.New(t, faketracker.Cloud, count)
	server.Set(func(o *faketracker.Options) { o.PageCap = 20 })
	r.env = server.Env()
	r.run(append([]string{"init"}, server.InitArgs()...)...)
	return r, server
}

// killAtRandom runs rounds until its share of them has ended in a kill. A round prepares a command, and returns a check for afterwards.
func (r rig) killAtRandom(round func(n int) (args []string, check func(finished bool))) {
	random := rand.New(rand.NewPCG(8, 0))
	limit := time.Minute // the first round runs to its end, to learn how long that takes
	for n, killed := 0, 0; killed < *kills/4 && !r.t.Failed(); n++ {
		args, check := round(n)
		cmd, start := r.command(args...), time.Now()
		r.must(cmd.Start())
		if n > 0 {
			// Starting the program takes the first part of a short run, and writes nothing.
			defer time.AfterFunc(time.Duration((0.3+0.7*random.Float64())*float64(limit)), func() { _ = cmd.Process.Kill() }).Stop()
		}
		err := cmd.Wait()
		switch {
		case err == nil:
			limit = time.Since(start)
		case cmd.ProcessState.Exited():
			r.t.Fatalf("%s: %v", args, err)
		default:
			killed, limit = killed+1, limit*11/10
		}
		check(err == nil)
	}
}

func TestKillingIndex(t *testing.T) {
	t.Parallel()
	r, want := usedRig(t, 100)
	r.killAtRandom(func(int) ([]string, func(bool)) {
		r.dropIndex()
		return []string{"index"}, func(bool) { r.answersAre(want) }
	})
}

func TestGuessesUseTheStoredVectorsOrDoWithout(t *testing.T) {
	t.Parallel()
	r, _ := usedRig(t, 30)
	search := func(more ...string) string {
		return r.run(append([]string{"find", "--text", "the clock", "--json"}, more...)...)
	}
	with, without := search(), search("--model", "no/vectors")
	signs, _ := filepath.Glob(r.state("vectors", "*", "all.signs"))
	if with == without || len(signs) != 1 {
		t.Fatalf("with the vectors in %v, the answer is the same:\n%s", signs, with)
	}
	r.must(os.Truncate(signs[0], 100))
	if search() != without {
		t.Error("damaged vectors were used")
	}
	if r.run("index"); search() != with {
		t.Error("index did not mend them")
	}
	r.Commit("Wind the clock")
	if !strings.Contains(search(), "Wind the clock") {
		t.Error("a commit with no vector is not found")
	}
}

func TestKillingImport(t *testing.T) {
	t.Parallel()
	r, stored := newRig(t, 3), map[string]int{}
	r.killAtRandom(func(n int) ([]string, func(bool)) {
		count, word := 500+n, fmt.Sprint("wrong ", n)
		return []string{"import", r.export(count, word)}, func(finished bool) {
			got := r.titles()
			if all := map[string]int{"The timer is " + word: count}; !maps.Equal(got, all) && (finished || !maps.Equal(got, stored)) {
				t.Errorf("the store went from %v to %v", stored, got)
			}
			stored = got
		}
	})
}

func TestKillingSync(t *testing.T) {
	t.Parallel()
	r, server := newRig(t, 3).withTracker(t, 200)
	r.killAtRandom(func(n int) ([]string, func(bool)) {
		had := 200
		if n%2 == 0 {
			had = 0
			r.must(os.RemoveAll(r.state("issues")))
		}
		server.Advance(time.Hour)
		for number := 1; number <= 200; number += 1 + n%3 {
			server.Edit(server.Key(number), func(issue *faketracker.Issue) { issue.Title = fmt.Sprint("Edit ", n) })
		}
		return []string{"sync"}, func(bool) {
			if s := r.status().Issues; s.Count < had || s.Whole && s.Count != 200 || s.Error != "" {
				t.Errorf("had %d issues, and now %+v", had, s)
			}
			r.run("sync")
			r.withStore(func(store *issues.Store) { r.must(server.Compare(store)) })
		}
	})
}

func TestKillingLink(t *testing.T) {
	t.Parallel()
	r, links := newRig(t, 10), 0
	r.run("index", "--no-vectors")
	r.killAtRandom(func(n int) ([]string, func(bool)) {
		before, _ := os.ReadFile(filepath.Join(r.Dir, ".easylinks"))
		return []string{"link", fmt.Sprint("APP-", n+1), "HEAD", "HEAD~"}, func(finished bool) {
			after, _ := os.ReadFile(filepath.Join(r.Dir, ".easylinks"))
			s := r.status().Decisions
			if !bytes.HasPrefix(after, before) || len(s.BadLines) > 0 || s.Links != links+2 && (finished || s.Links != links) {
				t.Errorf("went from\n%s\nto\n%s", before, after)
			}
			links = s.Links
		}
	})
	r.run("link", "APP-1", "HEAD~2")
	if untracked := r.Git("ls-files", "--others"); untracked != ".easylinks" {
		t.Errorf("the work tree has %q", untracked)
	}
}

// A limit on the size of a file fails a write halfway, as a full disk does.
func TestAFullDiskLosesNothing(t *testing.T) {
	t.Parallel()
	r, want := usedRig(t, 30)
	decided, _ := os.ReadFile(filepath.Join(r.Dir, ".easylinks"))
	r.Write(".easylinks", string(decided)+strings.Repeat("# A long comment.\n", 100))
	synced, server := newRig(t, 3).withTracker(t, 50)
	synced.run("sync")
	titles := synced.titles()
	server.Edit(server.Key(1), func(issue *faketracker.Issue) { issue.Title = "Changed" })
	for _, blocks := range []string{"0", "1"} {
		full := []string{"sh", "-c", `ulimit -f "$0" && exec "$@"`, blocks}
		r.dropIndex()
		r.through, synced.through = full, full
		r.refuses("the index cannot be saved", "index")
		r.refuses("too large", "import", r.export(50, "lost"))
		r.refuses("too large", "link", "APP-1", "HEAD")
		synced.refuses("too large", "sync")
		r.answersAre(want)
		r.through = nil
		r.answersAre(want)
		for name := range testrepo.Files(t, r.Dir) {
			if strings.HasSuffix(name, ".part") {
				t.Errorf("%s was left", name)
			}
		}
		if !maps.Equal(titles, synced.titles()) {
			t.Errorf("the synced issues are now %v", synced.titles())
		}
	}
}

func TestAReadOnlyGitFolderStillAnswers(t *testing.T) {
	t.Parallel()
	r, want := usedRig(t, 30)
	bound := r
	if os.Getuid() == 0 {
		// Modes stop root only without this capability.
		bound.through = []string{"setpriv", "--bounding-set=-dac_override", "--inh-caps=-dac_override"}
		if err := exec.Command(bound.through[0], append(bound.through[1:], "true")...).Run(); err != nil {
			t.Skip("skipped: running as root, and setpriv fails: ", err)
		}
	}
	chmod := func(mode string) { r.must(exec.Command("chmod", "-R", mode, filepath.Join(r.Dir, ".git")).Run()) }
	defer chmod("u+w")
	for _, prepare := range []func(){func() {}, func() { r.Git("branch", "new", "HEAD~") }, r.dropIndex} {
		chmod("u+w")
		prepare()
		chmod("a-w")
		before := testrepo.Files(t, r.Dir)
		bound.answersAre(want)
		bound.run("status")
		if !maps.Equal(before, testrepo.Files(t, r.Dir)) {
			t.Fatal("the folder was not read-only")
		}
	}
	bound.refuses("the index cannot be saved", "index")
}

func TestFindsSyncsAndCommitsAtOnce(t *testing.T) {
	t.Parallel()
	r, server := newRig(t, 60).withTracker(t, 100)
	r.run("sync")
	r.run("hook", "install")
	linked := r
	linked.Repo = r.Worktree("--detach")
	var group sync.WaitGroup
	repeat := func(times int, step func(n int)) {
		group.Go(func() {
			for n := range times {
				step(n)
			}
		})
	}
	for _, tree := range []rig{r, linked} {
		for _, question := range [][]string{{"APP-1"}, {"APP-2", "--method", "vsm"}, {"--text", "timer"}, {"--text", "cache", "--method", "vector"}} {
			repeat(3, func(int) { tree.run(append([]string{"find", "--json"}, question...)...) })
		}
		repeat(3, func(n int) {
			server.Edit(server.Key(n+1), func(issue *faketracker.Issue) { issue.Title += " again" })
			tree.run("sync")
		})
		repeat(6, func(n int) {
			tree.Commit(fmt.Sprint("APP-1 Step ", n, " in ", filepath.Base(tree.Dir)))
			tree.Do("commit", "--amend", "--no-edit")
		})
	}
	group.Wait()
	if s := r.settle(func(easylink.Status) bool { return true }); s.Hook.LastRun.State != easylink.RunDone {
		t.Errorf("the worker's last run is %+v", s.Hook.LastRun)
	}
	r.withStore(func(store *issues.Store) { r.must(server.Compare(store)) })
	want, _ := r.answers()
	r.dropIndex()
	r.answersAre(want)
}
