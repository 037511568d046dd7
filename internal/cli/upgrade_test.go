//go:build unix

package cli

import (
	"bytes"
	"encoding/json"
	"fmt"
	"maps"
	"math"
	"os"
	"path"
	"regexp"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/git-easylink/git-easylink/easylink"
	"github.com/git-easylink/git-easylink/internal/storage/disk"
	"github.com/git-easylink/git-easylink/internal/testkit/testrepo"
	"github.com/git-easylink/git-easylink/issues"
	"github.com/git-easylink/git-easylink/issues/faketracker"
)

// These tests start from what a release stored, and name no file, so they cover each new format and each migration.

// storedFiles is the content of the state folder, by path.
type storedFiles map[string]string

func (r rig) stored() storedFiles {
	files := storedFiles{}
	for name := range testrepo.Files(r.t, r.state()) {
		if content := r.read(r.state(name)); content != "" { // else a lock
			files[name] = content
		}
	}
	return files
}

// restore makes the state folder hold some files, and of the changes those that are not empty.
func (r rig) restore(files, changes storedFiles) {
	r.must(os.RemoveAll(r.state()))
	files = maps.Clone(files)
	maps.Copy(files, changes)
	for name, content := range files {
		if content != "" {
			r.Write(path.Join(".git", "easylink", name), content)
		}
	}
}

// oneOfEachKind names, of the files whose paths differ only in a month, a serial or a hash, the last.
func (files storedFiles) oneOfEachKind() []string {
	varying, kinds := regexp.MustCompile(`\b[0-9a-f]{2,}\b`), map[string]string{}
	for _, name := range slices.Sorted(maps.Keys(files)) {
		kinds[varying.ReplaceAllString(name, "")] = name
	}
	return slices.Sorted(maps.Values(kinds))
}

// toUpgrade is fromRelease without its vectors. Processors round them differently, so another's would not answer exactly as rebuilt ones.
// The shipped ranker answers, or else the answers would change with the refit.
func toUpgrade(t *testing.T, sample string) rig {
	r := fromRelease(t, sample)
	r.must(os.RemoveAll(r.state("vectors")))
	r.Git("config", "easylink.ranker", "shipped")
	return r
}

// upgrade has today's program write every kind of file, and returns its answers.
func (r rig) upgrade() string {
	r.t.Helper()
	r.run("index")
	want, failure := r.answers()
	if failure != "" {
		r.t.Fatal(failure)
	}
	return want
}

// trained replaces the release's ranker with one of today's format.
func (r rig) trained() rig {
	r.t.Helper()
	r.Git("config", "--unset", "easylink.ranker")
	m := team{rig: r}
	m.keepCacheApart()
	if out := m.run("train"); !strings.Contains(out, "Kept") {
		r.t.Fatal(out)
	}
	return m.rig
}

// withReleasedTracker serves the tracker that the release synced, now with a change, and with old comments that it never pulled.
func (r rig) withReleasedTracker(t *testing.T) (rig, *faketracker.Server) {
	server := faketracker.New(t, faketracker.Cloud, releasedTrackerIssues)
	server.Set(func(o *faketracker.Options) { o.PageCap = 2 })
	server.Discuss(func(number int) int { return number % 3 })
	server.Edit("APP-2", func(issue *faketracker.Issue) { issue.Title = "Changed since" })
	// The tracker's port has changed, and a sync from another address would start afresh.
	manifest, format := r.state("issues", "manifest"), disk.Format{Name: "issues", Version: 1}
	payload, err := format.Read(manifest)
	r.must(err)
	r.must(format.Write(manifest, regexp.MustCompile(`http://127\.0\.0\.1:\d+`).ReplaceAll(payload, []byte(server.URL))))
	for key, value := range map[string]string{"jira": server.URL, "jiraKind": "cloud", "project": faketracker.Project} {
		r.Git("config", "easylink."+key, value)
	}
	r.env = server.Env()
	return r, server
}

// hasReleasedIssues checks that no issue is lost, and that the imported ones are as they were.
func (r rig) hasReleasedIssues(sample string) {
	r.t.Helper()
	stored := map[any]any{}
	for _, issue := range r.decode(r.storedIssues()).([]any) {
		stored[issue.(map[string]any)["key"]] = issue
	}
	for _, want := range r.decode(r.read(sample, "issues.json")).([]any) {
		key := want.(map[string]any)["key"].(string)
		if stored[key] == nil || !strings.HasPrefix(key, faketracker.Project) && !holds(stored[key], want) {
			r.t.Fatalf("%s is now %v", key, stored[key])
		}
	}
}

func (r rig) hasNoParts() {
	r.t.Helper()
	for name := range testrepo.Files(r.t, r.Dir) {
		if strings.HasSuffix(name, ".part") {
			r.t.Errorf("%s was left", name)
		}
	}
}

func TestAnUpgradedIndexAnswersAsARebuiltOne(t *testing.T) {
	eachRelease(t, func(t *testing.T, sample string) {
		r := toUpgrade(t, sample)
		upgraded := r.upgrade()
		r.dropIndex()
		r.answersAre(upgraded)
	})
}

func TestReleasedVectorsAreKeptAndScoreAsNewOnes(t *testing.T) {
	eachRelease(t, func(t *testing.T, sample string) {
		scores := func(r rig) map[string]float64 {
			var found easylink.Answer
			r.run("index")
			r.must(json.Unmarshal([]byte(r.run("find", "--text", "the timer", "--method", "vector", "-n", "1000", "--json")), &found))
			byCommit := map[string]float64{}
			for _, candidate := range found.Candidates {
				byCommit[candidate.Commit] = *candidate.Score
			}
			return byCommit
		}
		r := fromRelease(t, sample)
		r.Git("config", "easylink.ranker", "shipped")
		released := testrepo.Files(t, r.state("vectors"))
		kept, rebuilt := scores(r), scores(toUpgrade(t, sample))
		if len(kept) == 0 || !maps.EqualFunc(kept, rebuilt, func(a, b float64) bool { return math.Abs(a-b) < 0.02 }) {
			t.Errorf("got %v, want about %v", kept, rebuilt)
		}
		now := testrepo.Files(t, r.state("vectors"))
		for name, content := range released {
			if now[name] != content {
				t.Errorf("%s was made again", name)
			}
		}
	})
}

func TestKillingAnUpgrade(t *testing.T) {
	eachRelease(t, func(t *testing.T, sample string) {
		r := toUpgrade(t, sample)
		released, want := r.stored(), r.upgrade()
		r.killAtRandom(func(n int) ([]string, func(bool)) {
			r.restore(released, nil)
			return [][]string{{"index"}, {"find", "WEB-202", "WEB-203"}, {"find", "--text", "the session"}}[n%3], func(bool) { r.answersAre(want) }
		})
	})
}

func TestAReleasedRankerIsReplacedWholeOrNotAtAll(t *testing.T) {
	eachRelease(t, func(t *testing.T, sample string) {
		r := toUpgrade(t, sample)
		r.env = append(r.env, "TMPDIR="+t.TempDir()) // a killed training leaves its folder there
		r.upgrade()
		before := r.stored()
		r = r.trained()
		want, ranker := r.upgrade(), r.read(r.state("ranker"))

		r.killAtRandom(func(int) ([]string, func(bool)) {
			r.restore(before, nil)
			return []string{"train"}, func(finished bool) {
				if got := r.read(r.state("ranker")); got != ranker && (finished || got != before["ranker"]) {
					t.Errorf("the ranker is neither the old nor the new: %.100s", got)
				}
			}
		})

		r.restore(before, nil)
		full := r
		full.through = []string{"sh", "-c", `ulimit -f "$0" && exec "$@"`, fmt.Sprint(len(ranker) / 1024)} // room for all else
		if full.refuses(r.state("ranker")+": file too large", "train"); r.read(r.state("ranker")) != before["ranker"] {
			t.Error("a full disk changed the ranker")
		}
		r.hasNoParts()

		var group sync.WaitGroup
		for _, args := range [][]string{{"train"}, {"train"}, {"find", "WEB-202", "WEB-203"}, {"find", "--text", "the session"}} {
			group.Go(func() { r.run(args...) })
		}
		group.Wait()
		r.answersAre(want)
	})
}

func TestKillingTheFirstSyncAfterAnUpgrade(t *testing.T) {
	eachRelease(t, func(t *testing.T, sample string) {
		r, server := toUpgrade(t, sample).withReleasedTracker(t)
		released := r.stored()
		r.killAtRandom(func(int) ([]string, func(bool)) {
			r.restore(released, nil)
			return []string{"sync"}, func(bool) {
				r.hasReleasedIssues(sample)
				r.run("sync")
				r.hasReleasedIssues(sample)
				r.withStore(func(store *issues.Store) {
					for number := 1; number <= releasedTrackerIssues; number++ {
						got, err := store.Get(server.Key(number))
						r.must(err)
						if want := server.Issue(got.Key); got.Title != want.Title || len(got.Comments) != len(want.Comments) {
							t.Errorf("got %+v, want %+v", got, want)
						}
					}
				})
			}
		})
	})
}

// A kill at a random time seldom falls between two renames, and a power cut may lose any write of a derived file.
// So this makes those states directly: an update of which one file is missing.
func TestAnUpdateAfterAnUpgradeMayLoseAnyDerivedFile(t *testing.T) {
	eachRelease(t, func(t *testing.T, sample string) {
		r := toUpgrade(t, sample)
		r.upgrade()
		before := r.stored()
		r.Do("commit", "--amend", "-m", "Keep the session while a tab is active, too")
		r.Now = r.Now.AddDate(-1, 0, 0).Add(-time.Hour)
		r.Commit("WEB-203 Flush the timer")
		r.Write("more.jsonl", `{"key":"WEB-300","title":"The session expires in an active tab","resolution":"Fixed"}`)
		r.run("import", "more.jsonl")
		want, changed := r.upgrade(), r.stored()
		after := maps.Clone(changed)
		maps.DeleteFunc(changed, func(name, content string) bool { return isKept(name) || before[name] == content })
		for _, name := range changed.oneOfEachKind() {
			r.restore(after, storedFiles{name: before[name]})
			if got, failure := r.answers(); got != want || failure != "" {
				t.Errorf("with the old %s: got\n%s%s", name, got, failure)
			}
		}
	})
}

func TestAFullDiskDuringAnUpgrade(t *testing.T) {
	eachRelease(t, func(t *testing.T, sample string) {
		r := toUpgrade(t, sample)
		released, want := r.stored(), r.upgrade()
		synced, _ := toUpgrade(t, sample).withReleasedTracker(t)
		// No file can be written, or only the small ones.
		for _, blocks := range []string{"0", "1", "8"} {
			r.restore(released, nil)
			r.through = []string{"sh", "-c", `ulimit -f "$0" && exec "$@"`, blocks}
			r.refuses("cannot be saved", "index")
			r.refuses("too large", "import", r.export(50, "lost"))
			r.answersAre(want)
			if synced.through = r.through; blocks != "8" {
				synced.refuses("too large", "sync")
				synced.hasReleasedIssues(sample)
			}
			r.through = nil
			r.answersAre(want)
			r.hasReleasedIssues(sample)
			r.hasNoParts()
		}
	})
}

func TestDamageAfterAnUpgradeIsMendedOrNamed(t *testing.T) {
	eachRelease(t, func(t *testing.T, sample string) {
		r := toUpgrade(t, sample).trained()
		want, sound := r.upgrade(), r.stored()
		for _, name := range sound.oneOfEachKind() {
			flipped := []byte(sound[name])
			flipped[len(flipped)/2] ^= 0x10
			for damage, content := range map[string]string{"cut": sound[name][:len(flipped)-1], "flipped": string(flipped)} {
				r.restore(sound, storedFiles{name: content})
				got, failure := r.answers()
				named := isKept(name) && strings.HasPrefix(failure, "exit status 2") && strings.Contains(got+failure, r.state(name))
				if !named && (got != want || failure != "") {
					t.Errorf("%s %s: got\n%s%s", name, damage, got, failure)
				}
				if isKept(name) && r.read(r.state(name)) != content {
					t.Errorf("%s %s: it was written over", name, damage)
				}
				if strings.HasPrefix(name, "issues/") && !strings.Contains(r.status().Issues.Error, name) {
					t.Errorf("%s %s: status says %+v", name, damage, r.status().Issues)
				}
			}
		}
		r.restore(sound, storedFiles{"issues/manifest": ""})
		r.hasReleasedIssues(sample)
		r.answersAre(want)
	})
}

var storedHeader = regexp.MustCompile(`^easylink (\S+) (\d+)`)

func TestNewerDataAfterAnUpgradeIsLeftUntouched(t *testing.T) {
	eachRelease(t, func(t *testing.T, sample string) {
		r := toUpgrade(t, sample)
		want, sound := r.upgrade(), r.stored()
		for _, name := range sound.oneOfEachKind() {
			newer := storedHeader.ReplaceAllString(sound[name], "easylink $1 99")
			if newer == sound[name] { // its manifest has its version
				continue
			}
			r.restore(sound, storedFiles{name: newer})
			words := r.state(name) + " was written by a newer git easylink"
			if got, failure := r.answers(); (got != want || failure != "") && !strings.Contains(got+failure, words) {
				t.Errorf("%s: got\n%s%s", name, got, failure)
			}
			if r.try("index"); strings.HasPrefix(name, "issues/") {
				r.refuses(words, "import", r.export(1, "lost"))
			}
			if after, _ := os.ReadFile(r.state(name)); !bytes.Equal(after, []byte(newer)) {
				t.Errorf("%s was written over", name)
			}
		}
	})
}

func TestManyUpgradeAtOnce(t *testing.T) {
	eachRelease(t, func(t *testing.T, sample string) {
		r, _ := toUpgrade(t, sample).withReleasedTracker(t)
		var group sync.WaitGroup
		for n := range 2 {
			export := fmt.Sprint("more", n, ".jsonl")
			r.Write(export, fmt.Sprintf(`{"key":"ZIP-%d","title":"The session ends"}`, n+1))
			for _, args := range [][]string{
				{"index"}, {"sync"}, {"import", export}, {"find", "WEB-202", "WEB-203"}, {"find", "--text", "the cache"},
				{"find", "--text", "the session"},
				{"why", "v1.1~5"}, {"link", fmt.Sprint("WEB-10", n), "v1.1"},
			} {
				group.Go(func() { r.run(args...) })
			}
		}
		group.Wait()
		r.hasReleasedIssues(sample)
		r.hasNoParts()
		if titles, decided := r.titles(), r.status().Decisions; titles["The session ends"] != 2 || titles["Changed since"] != 1 || decided.Links != 4 {
			t.Errorf("a write is lost: %v, %+v", titles, decided)
		}
		want := r.upgrade()
		r.dropIndex()
		r.answersAre(want)
	})
}

func TestEachFormatAfterAnUpgradeIsDocumented(t *testing.T) {
	eachRelease(t, func(t *testing.T, sample string) {
		r := toUpgrade(t, sample).trained()
		r.upgrade()
		page := r.read("../../docs/formats.md")
		// The other tests cover only the files that upgrade writes, and these are written only when a question needs them.
		for _, name := range []string{"diffs", "comparisons", "words"} {
			if _, err := os.Stat(r.state(name)); err != nil {
				t.Error(err)
			}
		}
		for name, content := range r.stored() {
			if header := storedHeader.FindStringSubmatch(content); header != nil && !strings.Contains(page, fmt.Sprintf("`%s` %s", header[1], header[2])) {
				t.Errorf("docs/formats.md lacks the format of %s: %s", name, header[0])
			}
		}
	})
}
