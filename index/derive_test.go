package index

import (
	"bytes"
	"flag"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/git-easylink/git-easylink/internal/testkit/testrepo"
)

func TestTwins(t *testing.T) {
	r := testrepo.New(t)
	r.Commit("Start")
	for _, branch := range []string{"stable", "older", "oldest"} {
		r.Git("branch", branch)
	}
	r.Git("switch", "-q", "stable")
	early := r.Commit("APP-1 Fix")
	r.Git("switch", "-q", "main")
	onMain := r.Do("cherry-pick", early)
	r.Git("switch", "-q", "older")
	r.Do("cherry-pick", "-n", onMain)
	reworded := r.Do("commit", "-m", "[1.x] The fix\n\n(cherry picked from commit "+onMain+")")
	absent := "\n\n(cherry picked from commit " + strings.Repeat("ab", 20) + ")"
	first := r.Commit("From a fork" + absent)
	r.Git("switch", "-q", "oldest")
	second := r.Commit("From a fork, too" + absent)
	namesake := r.Commit("APP-1 Fix")

	h := open(t, r.Dir)
	wantIDs(t, h, h.Twins(h.Lookup(early)), onMain, early, reworded)
	wantIDs(t, h, h.Twins(h.Lookup(second)), first, second)
	wantIDs(t, h, h.Twins(h.Lookup(namesake)), namesake)
}

func TestCommitsOfOneSecondAndSubjectAreNotTwins(t *testing.T) {
	r := testrepo.New(t)
	r.Commit("Start")
	r.Git("switch", "-qc", "topic")
	var made []string
	for _, file := range []string{"a", "b", "c"} {
		r.Write(file, file)
		r.Git("add", file)
		r.Git("commit", "-m", "Update")
		made = append(made, r.Git("rev-parse", "HEAD"))
	}
	r.Git("switch", "-qc", "rebased")
	r.Git("switch", "-q", "main")
	r.Git("branch", "stable")
	r.Commit("Move on")
	r.Do("rebase", "main", "rebased")
	copies := strings.Fields(r.Git("rev-list", "--reverse", "main..rebased"))
	r.Git("switch", "-q", "stable")
	picked := r.Do("cherry-pick", "-x", made[2])

	h := open(t, r.Dir)
	wantIDs(t, h, h.Twins(h.Lookup(made[0])), made[0], copies[0])
	wantIDs(t, h, h.Twins(h.Lookup(made[1])), made[1], copies[1])
	wantIDs(t, h, h.Twins(h.Lookup(made[2])), made[2], copies[2], picked)
}

func TestAFixAppliedAgainIsNoTwinOfTheRevertedOne(t *testing.T) {
	r := testrepo.New(t)
	r.Commit("Start")
	fix := r.Commit("APP-1 Fix")
	revert := r.Do("revert", "--no-edit", fix)
	r.Git("tag", "v1")
	again := r.Do("cherry-pick", fix)
	r.Git("tag", "v2")
	h := open(t, r.Dir)
	wantIDs(t, h, h.Reverting(h.Lookup(fix)), revert)
	if release := h.Release(h.Lookup(again)); release != "v2" {
		t.Errorf("first released in %q", release)
	}
}

func TestLandings(t *testing.T) {
	r := testrepo.New(t)
	r.Commit("Start")
	r.Git("switch", "-qc", "inner")
	deep := r.Commit("Deep")
	r.Git("switch", "-qc", "topic", "main")
	own := r.Commit("Own")
	inner := r.Do("merge", "--no-edit", "inner")
	r.Git("switch", "-q", "main")
	direct := r.Commit("Direct")
	r.Git("switch", "-q", "topic")
	caughtUp := r.Do("merge", "--no-edit", "main")
	r.Git("switch", "-q", "main")
	outer := r.Do("merge", "--no-ff", "--no-edit", "topic")

	h := open(t, r.Dir)
	for commit, merge := range map[string]Pos{deep: h.Lookup(inner), own: h.Lookup(outer), inner: h.Lookup(outer), direct: None, outer: None} {
		if got := h.LandedBy(h.Lookup(commit)); got != merge {
			t.Errorf("%s was landed by %d, want %d", h.Commit(h.Lookup(commit)).Message, got, merge)
		}
	}
	wantIDs(t, h, h.Brought(h.Lookup(outer), 2), deep, own)
	wantIDs(t, h, h.Brought(h.Lookup(outer), 1))
	wantIDs(t, h, h.Brought(h.Lookup(caughtUp), 10))
}

func TestFirstRelease(t *testing.T) {
	r := testrepo.New(t)
	start := r.Commit("Start")
	r.Git("tag", "nightly")
	r.Git("tag", "v1.0.0-rc1")
	r.Git("tag", "-a", "-m", "Release", "inner")
	r.Git("tag", "-a", "-m", "A tag of a tag", "v1.0.0", "inner")
	r.Git("tag", "v0.1", "HEAD^{tree}")
	fix := r.Commit("APP-1 Fix")
	feature := r.Commit("Feature")
	r.Git("switch", "-q", "--detach", start)
	r.Do("cherry-pick", fix)
	r.Git("tag", "v1.0.1")
	r.Git("switch", "-q", "main")
	r.Commit("Prepare")
	r.Git("tag", "v1.1.0")
	candidate := r.Commit("Next")
	r.Git("tag", "v2.0.0-rc1")
	unreleased := r.Commit("Latest")

	h := open(t, r.Dir)
	for id, want := range map[string]string{start: "v1.0.0", fix: "v1.0.1", feature: "v1.1.0", candidate: "v2.0.0-rc1", unreleased: ""} {
		if got := h.Release(h.Lookup(id)); got != want {
			t.Errorf("%s was first released in %q, want %q", h.Commit(h.Lookup(id)).Message, got, want)
		}
	}
}

func TestDefaultBranch(t *testing.T) {
	origin := testrepo.New(t)
	origin.Commit("Start")
	origin.Git("branch", "next")
	stale := origin.Commit("Only on a main that is not the default")
	origin.Git("switch", "-q", "next")
	origin.Commit("Pushed")
	clone := origin.Clone()
	local := clone.Commit("Not pushed")
	if h := open(t, clone.Dir); !h.OnDefault(h.Lookup(local)) || h.OnDefault(h.Lookup(stale)) {
		t.Errorf("origin's HEAD was not followed:\n%s", describe(t, h))
	}
	origin.Git("branch", "-m", "main", "archive")
	if h := open(t, origin.Dir); h.OnDefault(h.Lookup(stale)) {
		t.Errorf("with no usual name, HEAD was not followed:\n%s", describe(t, h))
	}
}

var seeds = flag.Int("seeds", 2, "how many random histories to try")

func TestUpdatedAnswersAsRebuilt(t *testing.T) {
	for seed := range *seeds {
		t.Run(fmt.Sprint("seed ", seed), func(t *testing.T) {
			t.Parallel()
			random := rand.New(rand.NewPCG(uint64(seed), 8))
			origin := sample(t)
			r, model := origin.Clone(), &noise{name: "a"}
			for range 50 {
				t.Log(meddle(random, r, origin))
				if random.IntN(3) == 0 {
					continue
				}
				h, fresh := open(t, r.Dir), open(t, r.Dir, Options{Dir: t.TempDir()})
				same(t, describe(t, h)+describeWords(t, h), describe(t, fresh)+describeWords(t, fresh))
				if !bytes.Equal(joinSections(h.graph.sections()...), joinSections(fresh.graph.sections()...)) {
					t.Fatal("the graphs differ")
				}
				if !slices.Equal(similarities(t, h, model, "fix"), similarities(t, fresh, model, "fix")) {
					t.Fatal("the vectors differ")
				}
				reachable := strings.Fields(r.Git("rev-list", "--branches", "--remotes", "--tags", "HEAD"))
				same(t, fmt.Sprint(slices.Sorted(slices.Values(ids(h, everyCommit(h))))), fmt.Sprint(slices.Sorted(slices.Values(reachable))))
			}
		})
	}
}

// meddle does one thing that people do to a repository, and says what. The clock may stand still or run backwards.
func meddle(random *rand.Rand, r, origin *testrepo.Repo) []string {
	pick := func(choices ...string) string { return choices[random.IntN(len(choices))] }
	r.Now = r.Now.AddDate(0, 0, []int{0, 0, 0, 1, 20, -15}[random.IntN(6)])
	branch, message := pick("main", "a", "b", "c"), fmt.Sprintf("APP-%d Fix", random.IntN(3))
	commit := pick(strings.Fields(r.Git("rev-list", "--all"))...)
	commands := [][]string{
		{"commit", "-m", message}, {"commit", "-m", message}, {"commit", "-m", message}, {"commit", "--amend", "-m", message},
		{"rebase", branch}, {"rebase", "origin/main"}, {"reset", "--hard", commit}, {"merge", "--no-ff", "--no-edit", commit},
		{"merge", "--no-edit", branch}, {"switch", "-C", branch}, {"switch", branch}, {"switch", "--detach", commit},
		{"branch", "-D", branch}, {"cherry-pick", commit}, {"cherry-pick", "-x", commit}, {"revert", "--no-edit", commit},
		{"tag", "-f", pick("v1.0", "v1.1", "v2.0-rc1"), commit}, {"tag", "-d", "v1.0"}, {"fetch", "--prune"}, {"gc", "--prune=now"},
	}
	command := commands[random.IntN(len(commands))]
	switch command[0] {
	case "commit":
		r.Write(fmt.Sprint("file", random.Int()), message)
		r.Git("add", ".")
	case "fetch":
		origin.Git("checkout", "-qB", branch, pick("main", "v1.0", "stable"))
		origin.Commit(message)
		_, _ = origin.Try("branch", "-D", pick("a", "b", "c"))
	case "gc":
		r.Git("reflog", "expire", "--expire=now", "--all")
	}
	if _, err := r.Try(command...); err != nil {
		_, _ = r.Try(command[0], "--abort")
	}
	return command
}
