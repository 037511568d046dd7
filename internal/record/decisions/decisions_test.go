package decisions

import (
	"bytes"
	"errors"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"sync"
	"testing"

	"golang.org/x/text/encoding/unicode"

	"github.com/git-easylink/git-easylink/internal/git"
	"github.com/git-easylink/git-easylink/internal/record/finding"
	"github.com/git-easylink/git-easylink/internal/storage/disk"
	"github.com/git-easylink/git-easylink/internal/testkit/testrepo"
	"github.com/git-easylink/git-easylink/issues"
)

var syntax = issues.Syntax{Projects: []string{"APP"}, Aliases: map[string]string{"OLD": "APP"}, Numbers: true}

func parse(t testing.TB, text string) *File {
	t.Helper()
	f, err := Parse([]byte(text), syntax)
	if err != nil {
		t.Fatal(err)
	}
	return f
}

func lines(f *File) (all []string) {
	for _, d := range f.Decisions() {
		all = append(all, d.String())
	}
	return all
}

func TestLinesAsPeopleTypeThem(t *testing.T) {
	for typed, want := range map[string]string{
		"  LINK\tapp-12   3F9C2AB ":                            "link APP-12 3f9c2ab",
		"link 3f9c2ab APP-12":                                  "link APP-12 3f9c2ab",
		"link #12 3f9c2ab #why not #13":                        "link #12 3f9c2ab  # why not #13",
		"link 12 1234567 auto #":                               "link #12 1234567 auto",
		"link OLD-4 3f9c2ab change=FF":                         "link APP-4 3f9c2ab change=00000000000000ff",
		"reject https://jira.example.com/browse/APP-1 3f9c2ab": "reject APP-1 3f9c2ab",
		"waive APP-1 kind=No_Commit kind=reverted":             "waive APP-1 kind=reverted,no-commit",
		"waive\u00a03f9c2ab":                                   "waive 3f9c2ab",
	} {
		if f := parse(t, typed); !slices.Equal(lines(f), []string{want}) {
			t.Errorf("%q gave %q and %v, want %q", typed, lines(f), f.Problems(), want)
		}
	}
}

func TestBadLinesAreNumberedAndKept(t *testing.T) {
	for bad, want := range map[string]string{
		"lnik APP-1 3f9c2ab":               "is no decision",
		"link APP-1":                       "needs an issue and a commit",
		"link APP-1 3f9c":                  "no commit id of 7 digits",
		"link APP-1 3f9c2ab 91be0d4":       "two commits",
		"link APP-1 3f9c2ab because":       `put "# " before a note`,
		"link APP-1 3f9c2ab change=xyz":    "is damaged",
		"link APP-1 3f9c2ab kind=no-issue": "only with waive",
		"waive APP-1 auto":                 "only with link",
		"waive":                            "either an issue or a commit",
		"waive APP-1 3f9c2ab":              "either an issue or a commit",
		"waive APP-1 kind=typo":            "not a kind",
		"<<<<<<< HEAD":                     "conflict marker",
		"caf\xe9":                          "is no decision",
	} {
		text := "waive APP-1\n\n" + bad + "\nwaive APP-3\n"
		f := parse(t, text)
		if got := fmt.Sprint(f.Problems()); !strings.HasPrefix(got, "[.easylinks:3: ") || !strings.Contains(got, want) {
			t.Errorf("%q gave %s, want %q", bad, got, want)
		}
		if len(f.Decisions()) != 2 || string(f.Bytes()) != text {
			t.Errorf("%q: the file became %q", bad, f.Bytes())
		}
	}
}

func TestFilesAsEditorsSaveThem(t *testing.T) {
	const clean = "# easylinks 1\nlink APP-1 3f9c2ab  # café\nwaive APP-2\n"
	wide, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(clean)
	for _, text := range []string{
		"\ufeff" + clean, wide, strings.ReplaceAll(clean, "\n", "\r\n"), strings.ReplaceAll(clean, "\n", "\r"), strings.TrimSpace(clean),
	} {
		if got, want := parse(t, text).Decisions(), parse(t, clean).Decisions(); !reflect.DeepEqual(got, want) {
			t.Errorf("%q gave %v", text, got)
		}
	}
	f := parse(t, "waive APP-1\r\n")
	f.Add(Decision{Verb: Waive, Issue: "APP-2"})
	if got := string(f.Bytes()); got != "waive APP-1\r\nwaive APP-2\r\n" {
		t.Errorf("line endings changed: %q", got)
	}
}

func TestACommentThatTakesNothingBackIsAComment(t *testing.T) {
	f, err := Parse([]byte("# taken back:  # by Ann\n# taken back: nonsense\nwaive APP-1\n"), issues.Syntax{})
	if err != nil || len(f.Decisions()) != 1 || f.Problems() != nil {
		t.Errorf("got %+v and %v", f, err)
	}
}

func TestANewerFormatIsRefused(t *testing.T) {
	if _, err := Parse([]byte("# easylinks 2\n"), syntax); !errors.Is(err, disk.ErrNewer) {
		t.Fatal(err)
	}
}

func TestNewLinesKeepCommentsWithTheirDecisions(t *testing.T) {
	f := parse(t, "# easylinks 1\nwaive APP-2\n# Ask before changing this.\nwaive APP-10\n")
	f.Add(Decision{Verb: Waive, Commit: "3f9c2ab"}, Decision{Verb: Waive, Issue: "APP-9", Note: "two\nlines\x1b"}, Decision{Verb: Waive, Issue: "APP-1"})
	want := "# easylinks 1\nwaive APP-1\nwaive APP-2\nwaive APP-9  # two lines\ufffd\n# Ask before changing this.\nwaive APP-10\nwaive 3f9c2ab\n"
	if got := string(f.Bytes()); got != want {
		t.Errorf("got\n%s", got)
	}
}

func TestTheOrderOfDecidingLeavesNoTrace(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	var list []Decision
	for i := range 60 {
		d := Decision{Verb: Link, Issue: issues.Key(fmt.Sprint("APP-", random.IntN(20))), Commit: fmt.Sprintf("%012x", random.Uint32())}
		if i%5 == 0 {
			d.Verb, d.Issue, d.Kinds = Waive, "", []finding.Kind{finding.NoIssue}
		}
		list = append(list, d)
	}
	together := parse(t, "")
	together.Add(list...)
	for range 20 {
		random.Shuffle(len(list), func(i, j int) { list[i], list[j] = list[j], list[i] })
		var text []byte
		for _, d := range list {
			f := parse(t, string(text))
			f.Add(d)
			text = f.Bytes()
		}
		if !bytes.Equal(text, together.Bytes()) {
			t.Fatalf("one by one:\n%s\ntogether:\n%s", text, together.Bytes())
		}
	}
}

func open(t *testing.T, dir string) *git.Repo {
	t.Helper()
	repo, err := git.Open(t.Context(), dir)
	if err != nil {
		t.Fatal(err)
	}
	return repo
}

func waive(t *testing.T, repo *git.Repo, number int) error {
	return Edit(t.Context(), repo, syntax, func(f *File) error {
		f.Add(Decision{Verb: Waive, Issue: issues.Key(fmt.Sprint("APP-", number))})
		return nil
	})
}

func wantCount(t *testing.T, repo *git.Repo, want int) {
	t.Helper()
	f, err := Read(t.Context(), repo, syntax)
	if err != nil {
		t.Fatal(err)
	}
	if len(f.Decisions()) != want || f.Problems() != nil {
		t.Errorf("want %d decisions in\n%s", want, f.Bytes())
	}
}

func TestWritersAtOnceLoseNothing(t *testing.T) {
	repo := open(t, testrepo.New(t).Dir)
	var writers sync.WaitGroup
	for i := range 10 {
		writers.Go(func() {
			if err := waive(t, repo, i); err != nil {
				t.Error(err)
			}
		})
	}
	writers.Wait()
	wantCount(t, repo, 10)
}

func TestTwoPeoplesDecisionsMerge(t *testing.T) {
	r := testrepo.New(t)
	r.Commit("Start")
	r.Git("branch", "other")
	repo := open(t, r.Dir)
	// First both create the file, and then both add to its end.
	for i, branch := range []string{"other", "main", "other", "main"} {
		r.Git("switch", branch)
		if err := waive(t, repo, i); err != nil {
			t.Fatal(err)
		}
		r.Git("add", Name)
		r.Do("commit", "-m", "Decide")
		if branch == "main" {
			r.Do("merge", "other")
			r.Git("branch", "-f", "other")
			wantCount(t, repo, i+1)
		}
	}
	if status := r.Git("status", "--porcelain"); status != "" {
		t.Errorf("left behind: %s", status)
	}
}

func TestAStrangersFileIsNotFollowedOrLoaded(t *testing.T) {
	outside := filepath.Join(t.TempDir(), "private")
	for want, plant := range map[string]func(path string) error{
		"symbolic link": func(path string) error {
			return errors.Join(os.WriteFile(outside, []byte("mine"), 0o600), os.Symlink(outside, path))
		},
		"is over 32 MB": func(path string) error {
			return errors.Join(os.WriteFile(path, nil, 0o600), os.Truncate(path, maxBytes+1))
		},
		"lines": func(path string) error { return os.WriteFile(path, bytes.Repeat([]byte("\n"), maxLines+1), 0o600) },
	} {
		r := testrepo.New(t)
		if err := plant(filepath.Join(r.Dir, Name)); err != nil {
			t.Fatal(err)
		}
		r.Git("add", Name)
		r.Do("commit", "-m", "Plant")
		_, inTree := Read(t.Context(), open(t, r.Dir), syntax)
		_, inHead := Read(t.Context(), open(t, filepath.Join(r.Dir, ".git")), syntax)
		for _, err := range []error{inTree, inHead, waive(t, open(t, r.Dir), 1)} {
			if err == nil || !strings.Contains(err.Error(), want) {
				t.Errorf("got %v, want %q", err, want)
			}
		}
	}
	if data, _ := os.ReadFile(outside); string(data) != "mine" {
		t.Errorf("the link's target became %q", data)
	}
}

func FuzzParse(f *testing.F) {
	f.Add(preamble + "link APP-1 3f9c2ab change=1f auto  # note\r\nreject #2 1234567\nwaive 7 kind=no-commit\n=======\n")
	f.Fuzz(func(t *testing.T, text string) {
		file, err := Parse([]byte(text), syntax)
		if err != nil {
			return
		}
		for _, d := range file.Decisions() {
			again := parse(t, d.String()).Decisions()
			if len(again) != 1 {
				t.Fatalf("%q cannot be read back", d)
			}
			if d.Note, d.Line = again[0].Note, 1; !reflect.DeepEqual(again[0], d) {
				t.Fatalf("%q was read back as %q", d, again[0])
			}
		}
		file.Add(Decision{Verb: Waive, Issue: "APP-5"})
		if edited := parse(t, string(file.Bytes())); len(edited.lines) != len(file.lines)+1 {
			t.Fatalf("adding a line to %q gave %q", text, file.Bytes())
		}
	})
}

func TestANoteMayFollowANoBreakSpace(t *testing.T) {
	d, err := parseLine("waive\u00a0APP-2\u00a0#\u00a0in the wiki", issues.Syntax{Projects: []string{"APP"}})
	if err != nil || d.Issue != "APP-2" || d.Note != "in the wiki" {
		t.Errorf("got %+v, %v", d, err)
	}
}

func TestADecisionThatWasTakenBackStaysSoThroughAMerge(t *testing.T) {
	r := testrepo.New(t)
	r.Commit("Start")
	repo := open(t, r.Dir)
	decide := func(change func(*File)) {
		t.Helper()
		if err := Edit(t.Context(), repo, issues.Syntax{}, func(f *File) error { change(f); return nil }); err != nil {
			t.Fatal(err)
		}
		r.Git("add", Name)
		r.Do("commit", "-m", "Decide")
	}
	link := func(key issues.Key) func(*File) {
		return func(f *File) { f.Add(Decision{Verb: Link, Issue: key, Commit: "3f9c2ab"}) }
	}
	unlink := func(f *File) { f.Remove(func(d Decision) bool { return d.Issue == "APP-1" }) }
	decide(link("APP-1"))
	// Each time, a colleague adds the next line.
	for i, step := range []struct {
		change func(*File)
		want   int
	}{{unlink, 1}, {link("APP-1"), 3}, {unlink, 3}} {
		r.Git("switch", "-C", "other")
		decide(link(issues.Key(fmt.Sprint("APP-", 9-i))))
		r.Git("switch", "main")
		decide(step.change)
		r.Do("merge", "other")
		wantCount(t, repo, step.want)
	}
}
