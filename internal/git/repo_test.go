package git

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/git-easylink/git-easylink/internal/testkit/testrepo"
)

func TestMain(m *testing.M) {
	testrepo.Isolate()
	os.Exit(m.Run())
}

func open(t *testing.T, dir string) *Repo {
	t.Helper()
	repo, err := Open(t.Context(), dir)
	if err != nil {
		t.Fatal(err)
	}
	return repo
}

func TestOpenFindsTheFolders(t *testing.T) {
	r := testrepo.New(t)
	r.Commit("Start", "a/b/file")
	link := filepath.Join(t.TempDir(), "link")
	if err := os.Symlink(filepath.Join(r.Dir, "a", "b"), link); err != nil {
		t.Fatal(err)
	}
	linked, bare := r.Worktree("--detach"), r.Clone("--bare")
	top := func(r *testrepo.Repo) string { return r.Git("rev-parse", "--show-toplevel") }
	for dir, want := range map[string][2]string{
		link:       {top(r), top(r) + "/.git"},
		linked.Dir: {top(linked), top(r) + "/.git"},
		bare.Dir:   {"", bare.Git("rev-parse", "--absolute-git-dir")},
	} {
		if repo := open(t, dir); [2]string{repo.WorkTree, repo.CommonDir} != want {
			t.Errorf("%s: got %+v, want %v", dir, repo, want)
		}
	}
}

func TestConfigReadsAsGitDoes(t *testing.T) {
	r := testrepo.New(t)
	r.Write(".git/extra", "[EasyLink]\nProject = A\nproject = \"B\\nC\"\nbare\ntwo = 2\noff = No\n[easylink \"Host\"]\nKey = v\n")
	r.Git("config", "include.path", "extra")
	repo := open(t, r.Dir)
	if got := repo.ConfigAll("easylink.PROJECT"); !slices.Equal(got, []string{"A", "B\nC"}) || repo.Config("easylink.project") != "B\nC" {
		t.Errorf("got %q", got)
	}
	if repo.Config("EASYLINK.Host.key") != "v" || repo.Config("easylink.host.key") != "" {
		t.Error("a subsection lost its case")
	}
	for key, want := range map[string]bool{"bare": true, "two": true, "off": false, "absent": false} {
		if repo.ConfigBool("easylink."+key) != want {
			t.Errorf("%s is not %v", key, want)
		}
	}
	for _, values := range [][]string{{"x", "-y"}, {"z"}, nil, nil} {
		if err := repo.SetConfig(t.Context(), "easylink.alias", values...); err != nil {
			t.Fatal(err)
		}
		if got := open(t, r.Dir).ConfigAll("easylink.alias"); !slices.Equal(got, values) || !slices.Equal(repo.ConfigAll("easylink.alias"), values) {
			t.Errorf("got %q, want %q", got, values)
		}
	}
}

func TestResolveAndBlame(t *testing.T) {
	r := testrepo.New(t)
	first := r.Commit("Start here", "-file")
	r.Git("tag", "-a", "-m", "Release", "v1")
	r.Commit("Go on")
	r.Write("-file", "1\nnot committed\n")
	repo := open(t, r.Dir)
	for revision, want := range map[string]string{"v1": first, ":/Start here": first, "HEAD~": first, "--all": "", "HEAD^{tree}": "", "^HEAD": "", "": ""} {
		if got, err := repo.Resolve(t.Context(), revision); got != want || (err == nil) != (want != "") {
			t.Errorf("%q: got %q, %v", revision, got, err)
		}
	}
	want := []Line{{1, "1", first, "-file", 1}, {2, "not committed", "", "-file", 2}}
	if got, err := repo.Blame(t.Context(), BlameOptions{Path: "-file"}); err != nil || !slices.Equal(got, want) {
		t.Errorf("got %v, %v", got, err)
	}
	if _, err := repo.Blame(t.Context(), BlameOptions{Path: "-file", Spans: []Span{{3, 3}}}); err == nil {
		t.Error("a line past the end was traced")
	}
}

func FuzzParseBlame(f *testing.F) {
	f.Add([]byte("3f9c 1 2 1\nsummary a\nfilename b\n\ttext\n0000 2 3\n\t\n"))
	f.Fuzz(func(t *testing.T, out []byte) {
		if lines := parseBlame(out); len(lines) > strings.Count(string(out), "\n\t") {
			t.Errorf("%q gave more lines than it has: %v", out, lines)
		}
	})
}

func TestALogEndsEarlyOrSaysWhy(t *testing.T) {
	r := testrepo.New(t)
	lost := r.Commit("Start")
	r.Commit("Middle")
	tips := []string{r.Commit("End")}
	repo := open(t, r.Dir)
	last := func(ctx context.Context) (failure error) {
		for _, failure = range repo.Walk(ctx, tips, nil) {
		}
		return failure
	}
	for c, err := range repo.Walk(t.Context(), tips, []string{strings.Repeat("1", 40)}) {
		if err != nil || c.Message != "End" {
			t.Errorf("got %+v, %v", c, err)
		}
		break
	}
	cancelled, cancel := context.WithCancel(t.Context())
	cancel()
	if err := last(cancelled); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}
	if err := os.Remove(filepath.Join(repo.CommonDir, "objects", lost[:2], lost[2:])); err != nil {
		t.Fatal(err)
	}
	if err := last(t.Context()); err == nil || !strings.Contains(err.Error(), lost) {
		t.Errorf("got %v", err)
	}
}

func TestARereadRepositoryIsAsItIsNow(t *testing.T) {
	origin := testrepo.New(t)
	origin.Commit("Start")
	origin.Commit("Go on")
	clone := origin.Clone("--depth=1")
	known := open(t, clone.Dir)
	clone.Git("fetch", "-q", "--unshallow")
	ctx := WithRepo(t.Context(), known.Reread())
	if again, err := Open(ctx, known.Location); err != nil || !known.Shallow || again.Shallow || again.Config("remote.origin.url") == "" {
		t.Errorf("got %+v, %v", again, err)
	}
	if other, err := Open(ctx, origin.Dir); err != nil || other.GitDir == known.GitDir {
		t.Errorf("another folder gives %+v, %v", other, err)
	}
}

func TestMovesAreFollowedAsBlameWould(t *testing.T) {
	r := testrepo.New(t)
	block := func(name string) (text string) {
		for i := range 4 {
			text += fmt.Sprintf("call(%s_number_%d, with, arguments)\n", name, i)
		}
		return text
	}
	commit := func(files ...string) {
		for pair := range slices.Chunk(files, 2) {
			r.Write(pair[0], pair[1])
		}
		r.Git("add", "-A")
		r.Do("commit", "-m", "Change")
	}
	commit("sub/é one", block("own"), "source", block("first"), "other", "stays\n")
	commit("source", block("first")+block("second"))
	commit("source", block("second"), "other", "stays\n"+block("first"))
	commit("source", "", "other", "stays\n", "sub/é one", block("second")+block("own")+block("first"))
	r.Git("mv", "sub/é one", "sub/two")
	commit("sub/two", "new\n"+block("second")+block("own")+block("first"))
	for dir, path := range map[string]string{filepath.Join(r.Dir, "sub"): "two", r.Clone("--bare").Dir: "sub/two"} {
		repo := open(t, dir)
		options := BlameOptions{Path: path, Origin: true}
		got, err := repo.Blame(t.Context(), options)
		plain := slices.Clone(got)
		want, wantErr := repo.blame(t.Context(), options, "-C")
		err = errors.Join(err, wantErr, repo.FollowMoves(t.Context(), got, func(string) bool { return true }))
		same := func(a, b Line) bool { return a.Commit == b.Commit }
		if err != nil || !slices.EqualFunc(got, want, same) || slices.EqualFunc(got, plain, same) {
			t.Errorf("got %v, %v\nwant %v", got, err, want)
		}
	}
}
