//go:build unix

package cli

import (
	"encoding/json"
	"flag"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/git-easylink/git-easylink/internal/testkit/llmtest"
	"github.com/git-easylink/git-easylink/internal/testkit/testrepo"
	"github.com/git-easylink/git-easylink/issues/faketracker"
)

var (
	releaseName   = flag.String("release", "", "record a sample under this name in testdata/released")
	releaseFolder = flag.String("release-bin", "", "the folder that holds that release's git-easylink")
)

// TestRecordARelease has a released program set up a made-up repository, and keeps all that it stored and answered.
// It is run once for a release, and the sample is never changed afterwards:
//
//	go test ./internal/cli -run RecordARelease -release NAME -release-bin FOLDER
func TestRecordARelease(t *testing.T) {
	if *releaseName == "" {
		t.Skip("skipped: no -release is named")
	}
	released := []string{"env", "PATH=" + *releaseFolder + string(filepath.ListSeparator) + os.Getenv("PATH")}
	r, sample := rig{Repo: testrepo.New(t), t: t, through: released}, filepath.Join(releasedDir, *releaseName)
	r.must(os.Mkdir(sample, 0o777))
	keep := func(name, content string) {
		r.must(os.MkdirAll(filepath.Dir(filepath.Join(sample, name)), 0o777))
		r.must(os.WriteFile(filepath.Join(sample, name), []byte(content), 0o666))
	}
	r.useEverything(t)

	keep("history", r.Git("fast-export", "--all")+"\n")
	keep("settings", r.Git("config", "--get-regexp", "^easylink")+"\n")
	r.must(os.CopyFS(filepath.Join(sample, "easylink"), os.DirFS(r.state())))
	keep("easylinks", r.read(r.Dir, ".easylinks"))
	hooks, _ := filepath.Glob(filepath.Join(r.Dir, ".git", "hooks", "*"))
	for _, path := range hooks {
		if script, _ := os.ReadFile(path); filepath.Ext(path) != ".sample" {
			keep(filepath.Join("hooks", filepath.Base(path)), string(script))
		}
	}
	keep("issues.json", r.storedIssues())

	for name, question := range releasedQuestions {
		asked := fromRelease(t, sample)
		asked.through = released
		keep(filepath.Join("answers", name+".json"), strings.ReplaceAll(asked.ask(t, sample, question), asked.Dir, "/repo"))
	}
}

// useEverything runs each command that stores something.
func (r rig) useEverything(t *testing.T) {
	export := r.inventProject()
	r.run("import", export)
	r.run("link", "WEB-201", ":/Stop the wallet", "-m", "found by bisecting")
	r.run("reject", "WEB-202", ":/Tidy the build")
	r.run("waive", "WEB-207")
	r.run("waive", r.Git("rev-parse", ":/Reindent"), "-m", "only white space")
	r.Write(".easylinks", r.read(r.Dir, ".easylinks")+"link WEB-205 "+r.Git("rev-parse", ":/Round the totals")[:12]+" auto\n")
	if out := r.run("train"); !strings.Contains(out, "Kept") {
		t.Fatal(out)
	}
	r.run("find", "WEB-202", "--method", "vsm", "--llm", "--llm-url", llmtest.New(t.Cleanup).URL)

	server := faketracker.New(t, faketracker.Cloud, releasedTrackerIssues)
	r.env = server.Env()
	r.Git("config", "easylink.commitUrl", "https://git.example.org/app/commit/%H")
	r.run(append([]string{"init"}, server.InitArgs()...)...)
	r.run("sync")
	r.run("link", "APP-1", "v1.0")
	r.run("publish", "--yes", "APP-1")
	r.run("unlink", "APP-1")

	r.run("index")
	r.run("hook", "install")
	r.run("hook", "run")
	r.settle(isWhole)
}

// inventProject makes a history with two releases, and returns an export of its issues. The team resolves an issue
// two days after its fix, just as a chore lands, which gives train something to learn.
func (r rig) inventProject() (export string) {
	const routine = 60
	parts := strings.Fields("parser scheduler cache login socket printer archive keyboard invoice calendar")
	faults := []string{"leaks memory", "deadlocks", "ignores timeouts", "loses data", "is slow", "rejects unicode", "crashes", "overflows"}
	random := rand.New(rand.NewPCG(1, 1))
	var lines strings.Builder
	issue := func(number int, title, version string, resolved time.Time) {
		r.must(json.NewEncoder(&lines).Encode(map[string]any{
			"key": fmt.Sprint("WEB-", number), "title": title, "body": "Seen in the café.\n" + title + ".", "type": "Bug", "priority": "Major",
			"status": "Closed", "resolution": "Fixed", "reporter": "B User", "assignee": r.Author, "parent": "WEB-100",
			"components": []string{"core"}, "labels": []string{"bug"}, "fix_versions": []string{version},
			"url":     fmt.Sprint("https://issues.example.org/browse/WEB-", number),
			"created": resolved.AddDate(0, 0, -3-random.IntN(30)), "resolved": resolved,
		}))
	}
	for i := range routine {
		part := parts[random.IntN(len(parts))]
		title := "The " + part + " " + faults[random.IntN(len(faults))]
		r.Commit(fmt.Sprint("WEB-", 100+i, " ", []string{title, "Rework the " + part, "Apply the patch", "Apply the patch"}[i%4]), "core.go")
		r.Now = r.Now.Add(47 * time.Hour)
		r.Commit("Apply the patch", "core.go")
		issue(100+i, title, "1.0", r.Now.Add(time.Minute))
		r.Now = r.Now.Add(47 * time.Hour)
	}
	r.Commit("WEB-206 Sort the menu", "menu.go")
	issue(206, "The menu is unsorted", "1.1", r.Now)
	r.Git("tag", "v1.0")
	fix := func(number int, title, message string) string {
		r.Now = r.Now.AddDate(0, 0, 3)
		id := r.Commit(message, fmt.Sprint("part", number, ".go"))
		issue(number, title, "1.1", r.Now.Add(48*time.Hour+time.Minute))
		return id
	}
	fix(201, "The wallet flickers", "Stop the wallet from flickering")
	r.Commit("APP-11 Problem 1 in the café", "cafe.go")
	r.Commit("Reindent", "core.go")
	fix(205, "Totals are a cent off", "Round the totals")
	fix(202, "Session expires while the tab is active", "Keep the session from expiring while the tab is active")
	picked := fix(203, "Uploads stall behind a proxy", "WEB-203 Flush uploads behind a proxy")
	r.Do("revert", "--no-edit", fix(204, "Fonts look thin", "WEB-204 Thicken the fonts"))
	issue(207, "The wiki is out of date", "1.1", r.Now)
	r.Commit("Tidy the build", "Makefile")
	r.Commit("Release 1.1", "CHANGELOG.md")
	r.Git("tag", "v1.1")
	r.Git("switch", "-qc", "1.0.x", "v1.0")
	r.Do("cherry-pick", "-x", picked)
	r.Git("switch", "-q", "main")

	export = filepath.Join(r.t.TempDir(), "issues.jsonl")
	r.must(os.WriteFile(export, []byte(lines.String()), 0o666))
	return export
}
