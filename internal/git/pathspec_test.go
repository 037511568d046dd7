package git

import (
	"flag"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/git-easylink/git-easylink/internal/testkit/testrepo"
)

var pathspecs = flag.Int("pathspecs", 150, "how many pathspecs to compare with git")

func TestPathspecsPickWhatGitLogPicks(t *testing.T) {
	r := testrepo.New(t)
	files := []string{"a.c", "README.md", "src/a.c", "src/ab.go", "src/net/Pool.go", "src/net/deep/a.c", "src/[x]/a.c", "srcs/b.c", "docs/é.md"}
	for _, file := range files {
		r.Commit(file, file)
	}
	magics := []string{"", "", "", ":/", ":!", ":^/", ":(top)", ":(glob)", ":(literal)", ":(icase)", ":(glob,exclude)", ":(top,icase,glob)"}
	names := strings.Fields(`. src src/ net net/ NET *.c *.GO a.c a?.go [a-b].c [!a].c [[:upper:]]* */a.c ** **/a.c src/** src/**/*.go
		net/* n* s*/net src/[x] \[x\]/* docs/é.md *.md src*  src/a`)
	random := rand.New(rand.NewPCG(1, 1))
	pick := func(from []string) string { return from[random.IntN(len(from))] }
	cases := [][]string{{"src", "../docs"}, {"src", ".."}, {"src/net", "./../*.go"}, {"src/[x]", "*.c"}, {"src", ":/"}, {"src", filepath.Join(r.Dir, "docs")}}
	for len(cases) < *pathspecs {
		cases = append(cases, []string{pick([]string{".", "src"}), pick(magics) + pick(names), pick(magics) + pick(names)}[:2+random.IntN(2)])
	}
	repos := map[string]*Repo{}
	for _, c := range cases {
		dir, specs := filepath.Join(r.Dir, c[0]), c[1:]
		if repos[dir] == nil {
			repos[dir] = open(t, dir)
		}
		pathspec, err := repos[dir].Pathspec(specs)
		if err != nil {
			t.Fatal(err)
		}
		got := slices.DeleteFunc(slices.Clone(files), func(file string) bool { return !pathspec.Matches(file) })
		if want := strings.Fields(r.Git(append([]string{"-C", dir, "log", "--reverse", "--format=%s", "--"}, specs...)...)); !slices.Equal(got, want) {
			t.Errorf("%q in %s picks %v, and git %v", specs, c[0], got, want)
		}
	}
}

func TestBadPathspecsSayWhy(t *testing.T) {
	repo := open(t, testrepo.New(t).Dir)
	for spec, want := range map[string]string{
		"": "empty", "../x": "outside", os.TempDir(): "outside", ":(top": "closing", ":(attr:x)a": "use top", ":(glob,literal)a": "both", "[z-a]": "brackets",
	} {
		if _, err := repo.Pathspec([]string{spec}); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: got %v, want %q", spec, err, want)
		}
	}
}

func FuzzPathspec(f *testing.F) {
	f.Add(":(glob,icase)../**/[!a-c]*.\\go", "src/x.go")
	top := f.TempDir()
	f.Fuzz(func(t *testing.T, spec, file string) {
		repo := &Repo{WorkTree: top, Dir: filepath.Join(top, "src")}
		if pattern, err := repo.parsePathspec(spec); err == nil {
			if pattern.matches(file); !pattern.matches(pattern.name) {
				t.Errorf("%q does not pick its own name, %q", spec, pattern.name)
			}
		}
	})
}
