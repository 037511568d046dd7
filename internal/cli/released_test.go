//go:build unix

package cli

import (
	"encoding/json"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/git-easylink/git-easylink/internal/testkit/llmtest"
	"github.com/git-easylink/git-easylink/internal/testkit/testrepo"
	"github.com/git-easylink/git-easylink/issues"
	"github.com/git-easylink/git-easylink/issues/faketracker"
)

// releasedDir has a folder for each release, which TestRecordARelease made.
const (
	releasedDir           = "testdata/released"
	releasedTrackerIssues = 6
)

// releasedQuestion is a command with JSON output. Every field of a release's answer must keep its type.
type releasedQuestion struct {
	args []string
	same []string // fields that must keep their values too, since no ranking sways them
}

var releasedQuestions = map[string]releasedQuestion{
	"find-decided":   {[]string{"find", "WEB-201"}, []string{"issue", "verdict", "recorded"}},
	"find-automatic": {[]string{"find", "WEB-205", "--method", "vsm"}, []string{"issue", "verdict", "recorded"}},
	"find-guessed":   {[]string{"find", "WEB-202"}, []string{"issue", "method", "recorded"}},
	"find-picked":    {[]string{"find", "WEB-203"}, []string{"issue", "verdict", "recorded"}},
	"find-reverted":  {[]string{"find", "WEB-204"}, []string{"issue"}},
	"find-synced":    {[]string{"find", "APP-1", "--method", "vsm"}, []string{"issue", "recorded"}},
	"find-text":      {[]string{"find", "--text", "the session expires", "--method", "vector"}, []string{"issue", "method"}},
	"find-llm":       {[]string{"find", "WEB-202", "--method", "vsm", "--llm", "--llm-url", "LLM"}, []string{"issue"}},
	"find-dry-run":   {[]string{"find", "WEB-202", "--method", "vsm", "--llm", "--llm-url", "LLM", "--llm-model", "gpt-4o-2024-11-20", "--dry-run"}, nil},
	"why-recorded":   {[]string{"why", "v1.1~4"}, []string{"commit", "subject", "author", "date", "release", "twins", "verdict", "recorded"}},
	"why-guessed":    {[]string{"why", "v1.1~5"}, []string{"commit", "recorded"}},
	"why-range":      {[]string{"why", "v1.0..v1.1"}, nil},
	"why-file":       {[]string{"why", "part203.go"}, []string{"runs"}},
	"contains":       {[]string{"contains", "v1.1", "WEB-201", "WEB-203"}, []string{"issues"}},
	"backports":      {[]string{"backports", "1.0.x"}, nil},
	"notes":          {[]string{"notes", "v1.0..v1.1"}, []string{"contributors"}},
	"audit":          {[]string{"audit", "v1.0..v1.1", "--ignore", "^Release"}, []string{"range", "fix_versions", "fails", "shipped"}},
	"status":         {[]string{"status"}, []string{"tracker", "issues", "decisions"}},
	"status-error":   {[]string{"status", "--model", "no model"}, nil},
	"bench-llm":      {[]string{"bench", "--issues", "3", "--method", "vsm+llm", "--repeat", "2", "--llm-url", "LLM"}, nil},
	"bench":          {[]string{"bench", "--issues", "8", "--method", "vsm", "--method", "time", "--compare", "--delays"}, []string{"protocol", "seed"}},
	"bench-audit":    {[]string{"bench", "--issues", "8", "--protocol", "audit", "--method", "fused", "--ranker", "shipped"}, []string{"protocol"}},
}

func eachRelease(t *testing.T, test func(t *testing.T, sample string)) {
	t.Parallel()
	samples, _ := filepath.Glob(filepath.Join(releasedDir, "*", "history"))
	if len(samples) == 0 {
		t.Fatal("no release has a sample")
	}
	for _, history := range samples {
		sample := filepath.Dir(history)
		t.Run(filepath.Base(sample), func(t *testing.T) { test(t, sample) })
	}
}

// fromRelease lays out the repository that a release left. It lacks the settings, whose tracker is long gone.
func fromRelease(t *testing.T, sample string) rig {
	r := rig{Repo: testrepo.New(t), t: t}
	r.Pipe(r.read(sample, "history"), "fast-import", "--quiet")
	r.Git("reset", "-q", "--hard")
	r.Git("config", "easylink.commitUrl", "https://git.example.org/app/commit/%H")
	r.Write(".easylinks", r.read(sample, "easylinks"))
	r.must(os.CopyFS(r.state(), os.DirFS(filepath.Join(sample, "easylink"))))
	r.Now = r.Now.AddDate(1, 0, 0)
	return r
}

func (r rig) read(path ...string) string {
	r.t.Helper()
	content, err := os.ReadFile(filepath.Join(path...))
	r.must(err)
	return string(content)
}

// withReleasedSettings is for commands that use no network.
func (r rig) withReleasedSettings(sample string) {
	for line := range strings.Lines(r.read(sample, "settings")) {
		key, value, _ := strings.Cut(strings.TrimSpace(line), " ")
		r.Git("config", key, value)
	}
	for name := range testrepo.Files(r.t, filepath.Join(sample, "hooks")) {
		r.must(os.WriteFile(filepath.Join(r.Dir, ".git", "hooks", name), []byte(r.read(sample, "hooks", name)), 0o777))
	}
}

func (r rig) ask(t *testing.T, sample string, question releasedQuestion) string {
	t.Helper()
	args := append(slices.Clone(question.args), "--json")
	if at := slices.Index(args, "LLM"); at >= 0 {
		args[at] = llmtest.New(t.Cleanup).URL
	}
	switch args[0] {
	case "status":
		r.withReleasedSettings(sample)
	case "bench":
		m := team{rig: r}
		m.keepCacheApart()
		r = m.rig
	}
	stdout, stderr, status := r.try(args...)
	if want := map[bool]int{true: 1}[args[0] == "audit"]; status != want || strings.Contains(stderr, "damaged") {
		t.Errorf("%s: exit status %d\n%s", args, status, stderr)
	}
	return stdout
}

// storedIssues lists every issue as JSON, with the fields that an Issue keeps out of its own.
func (r rig) storedIssues() string {
	type whole struct {
		*issues.Issue
		ID, Fetched  string
		LinksFetched bool
	}
	var lines []string
	r.withStore(func(store *issues.Store) {
		for summary, err := range store.All() {
			r.must(err)
			issue, err := store.Get(summary.Key)
			r.must(err)
			line, err := json.Marshal(whole{issue, issue.ID, issue.Fetched.String(), issue.LinksFetched})
			r.must(err)
			lines = append(lines, string(line))
		}
	})
	return "[" + strings.Join(lines, ",\n") + "]\n"
}

func (r rig) decode(text string) (value any) {
	r.t.Helper()
	r.must(json.Unmarshal([]byte(text), &value))
	return value
}

// fieldTypes notes the type of each field below a value. All the elements of a list have one path.
func fieldTypes(types map[string]bool, path string, value any) {
	types[fmt.Sprintf("%s is a %T", path, value)] = true
	switch value := value.(type) {
	case map[string]any:
		for name, field := range value {
			if len(name) == 40 { // a commit's id
				name = "ID"
			}
			fieldTypes(types, path+"."+name, field)
		}
	case []any:
		for _, element := range value {
			fieldTypes(types, path+"[]", element)
		}
	}
}

// holds reports whether got has all of want, and at most more fields.
func holds(got, want any) bool {
	switch want := want.(type) {
	case map[string]any:
		got, ok := got.(map[string]any)
		for name, field := range want {
			ok = ok && holds(got[name], field)
		}
		return ok
	case []any:
		got, ok := got.([]any)
		return ok && slices.EqualFunc(got, want, holds)
	}
	return reflect.DeepEqual(got, want)
}

func TestReleasedJSONKeepsItsFields(t *testing.T) {
	eachRelease(t, func(t *testing.T, sample string) {
		// Fields are pooled by command: which answer shows an optional one depends on the ranking.
		released, today := map[string]bool{}, map[string]bool{}
		for name := range testrepo.Files(t, filepath.Join(sample, "answers")) {
			r, question := fromRelease(t, sample), releasedQuestions[strings.TrimSuffix(name, ".json")]
			want, got := r.decode(r.read(sample, "answers", name)), r.decode(r.ask(t, sample, question))
			fieldTypes(released, question.args[0], want)
			fieldTypes(today, question.args[0], got)
			for _, field := range append([]string{"version"}, question.same...) {
				if want, got := want.(map[string]any)[field], got.(map[string]any)[field]; want == nil || !holds(got, want) {
					t.Errorf("%s: %s was\n%v\nand is\n%v", name, field, want, got)
				}
			}
		}
		for _, field := range slices.Sorted(maps.Keys(released)) {
			if !today[field] {
				t.Errorf("it no longer holds that %s", field)
			}
		}
	})
}

func TestReleasedIssuesOpenWholeAndOutlastAWrite(t *testing.T) {
	eachRelease(t, func(t *testing.T, sample string) {
		r := fromRelease(t, sample)
		want := r.decode(r.read(sample, "issues.json")).([]any)
		if got := r.storedIssues(); !holds(r.decode(got), want) {
			t.Fatalf("the issues are now %s", got)
		}
		r.Write("more.jsonl", `{"key":"ZIP-1","title":"Last of all"}`)
		r.run("import", "more.jsonl")
		if got := r.storedIssues(); !holds(r.decode(got), append(want, map[string]any{"key": "ZIP-1"})) {
			t.Errorf("after an import the issues are %s", got)
		}
	})
}

func TestAReleasedRankerIsRefitted(t *testing.T) {
	eachRelease(t, func(t *testing.T, sample string) {
		m := team{rig: fromRelease(t, sample)}
		m.keepCacheApart()
		find := func() string { return m.run("find", "WEB-202", "-n", "1", "--json") }
		old, untilRefit := m.read(m.state("ranker")), find()
		if m.read(m.state("ranker")) != old {
			t.Error("a query changed the released ranker")
		}
		for _, name := range []string{"shipped", m.state("ranker")} {
			if m.Git("config", "easylink.ranker", name); find() != untilRefit {
				t.Errorf("with easylink.ranker as %s, another ranker answers", name)
			}
		}
		if out, _ := m.command("find", "WEB-202").CombinedOutput(); !strings.Contains(string(out), "train CORPUS --output "+m.state("ranker")) {
			t.Errorf("no note says how to refit a named ranker:\n%s", out)
		}
		m.Git("config", "--unset", "easylink.ranker")
		m.run("index", "--no-vectors")
		if refitted := find(); !strings.Contains(refitted, "Keep the session") || refitted == untilRefit || m.read(m.state("ranker")) == old {
			t.Errorf("the refitted ranker misses the fix, or goes unused:\n%s", refitted)
		}
	})
}

func TestReleasedDecisionsAndHooksCanBeChanged(t *testing.T) {
	eachRelease(t, func(t *testing.T, sample string) {
		r := fromRelease(t, sample)
		r.run("link", "WEB-202", "v1.1~5")
		r.run("unlink", "WEB-202", "v1.1~5")
		if got := r.read(r.Dir, ".easylinks"); got != r.read(sample, "easylinks") {
			t.Errorf(".easylinks is now\n%s", got)
		}
		r.withReleasedSettings(sample)
		r.run("hook", "uninstall")
		for name := range testrepo.Files(t, filepath.Join(sample, "hooks")) {
			if _, err := os.Stat(filepath.Join(r.Dir, ".git", "hooks", name)); err == nil {
				t.Errorf("%s was left", name)
			}
		}
	})
}

// The release published a link that was then taken back, and only its journal remembers it.
func TestWhatAReleasePublishedIsWithdrawn(t *testing.T) {
	eachRelease(t, func(t *testing.T, sample string) {
		r, server := fromRelease(t, sample), faketracker.New(t, faketracker.Cloud, releasedTrackerIssues)
		r.env = server.Env()
		r.run(append([]string{"init"}, server.InitArgs()...)...)
		r.run("link", "APP-1", "v1.0")
		r.run("publish", "--yes", "APP-1")
		r.run("unlink", "APP-1")
		r.must(os.WriteFile(r.state("published"), []byte(r.read(sample, "easylink", "published")), 0o666))
		if out := r.run("publish", "--yes", "APP-1"); !strings.Contains(out, "withdrew 1") || len(server.Issue("APP-1").RemoteLinks) > 0 {
			t.Error(out)
		}
	})
}
