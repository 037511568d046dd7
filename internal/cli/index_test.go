//go:build unix

package cli

import (
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"syscall"
	"testing"

	"github.com/git-easylink/git-easylink/internal/testkit/testrepo"
)

const fixedIssue = `{"key":"APP-1","title":"The timer is slow","status":"Closed","resolution":"Fixed","fix_versions":["1.1"],"created":"2024-03-01T00:00:00Z"}`

func (r rig) importLines(lines ...string) []string {
	path := filepath.Join(r.t.TempDir(), "issues.jsonl")
	r.must(os.WriteFile(path, []byte(strings.Join(lines, "\n")+"\n"), 0o666))
	return []string{"import", path}
}

func TestCommandsWorkInEveryKindOfClone(t *testing.T) {
	t.Parallel()
	for _, format := range []string{"sha1", "sha256"} {
		origin := testrepo.New(t, "--object-format="+format)
		origin.Commit("Start", "src/timer.go")
		origin.Git("tag", "v1.0")
		cited, linked := origin.Commit("APP-1 Speed the timer up", "src/timer.go"), origin.Commit("Tune the timer", "src/timer.go")
		origin.Write(".easylinks", "link APP-1 "+linked+"\n")
		origin.Git("add", ".")
		origin.Do("commit", "-m", "APP-1 Record a link")
		origin.Git("tag", "v1.1")
		below := origin.Clone()
		below.Dir = filepath.Join(below.Dir, "src")
		for name, repo := range map[string]*testrepo.Repo{
			"subdirectory": below, "worktree": origin.Worktree("--detach"),
			"bare": origin.Clone("--bare"), "blobless": origin.Clone("--filter=blob:none"), "treeless": origin.Clone("--filter=tree:0"),
		} {
			r := rig{Repo: repo, t: t}
			r.run(r.importLines(fixedIssue)...)
			for line, want := range map[string]string{
				"find APP-1": linked, "find --text tune": linked, "why " + cited: "APP-1", "audit v1.0..v1.1": linked,
			} {
				if got := r.run(append(strings.Fields(line), "--json")...); !strings.Contains(got, want) {
					t.Errorf("%s, %s: %s gave %s", format, name, line, got)
				}
			}
			if s := r.status(); !s.Index.Current || s.Index.Commits != 4 || s.Decisions.Links != 1 {
				t.Errorf("%s, %s: the status is %+v", format, name, s)
			}
		}
	}
}

func TestMistakesAndRepeatsWriteNothing(t *testing.T) {
	t.Parallel()
	r, want := usedRig(t, 6)
	before := testrepo.Files(t, r.Dir)
	r.refuses("APP-99", "find", "APP-99")
	r.refuses("names no commit", "why", "nowhere")
	r.refuses("line 2", r.importLines(fixedIssue, `{"key":"APP-2","title":`, fixedIssue)...)
	r.run("index")
	r.answersAre(want)
	if !maps.Equal(before, testrepo.Files(t, r.Dir)) {
		t.Error("something was written")
	}
}

func TestOutsizedInputsFitInAGigabyte(t *testing.T) {
	t.Parallel()
	r := newRig(t, 3)
	r.Git("tag", "v1.0")
	var stream strings.Builder
	commit := func(unix int64, message string) {
		fmt.Fprintf(&stream, "commit refs/heads/big\ncommitter A <a@example.org> %d +0000\ndata %d\n%s\n", unix, len(message), message)
	}
	stream.WriteString("reset refs/heads/big\nfrom main\nblob\nmark :1\ndata 0\n")
	commit(0, "A timer from 1970")
	commit(4102444799, "A timer from 2099")
	commit(r.Now.Unix(), strings.Repeat("timer APP-2 ", 10<<20/12))
	commit(r.Now.Unix(), "Vendor the timer")
	for i := range 200_000 {
		fmt.Fprintf(&stream, "M 100644 :1 timer/%03d/%03d\n", i/500, i%500)
	}
	r.Pipe(stream.String(), "fast-import", "--quiet")
	r.Git("tag", "v1.1", "big")
	for _, args := range [][]string{
		r.importLines(strings.Replace(fixedIssue, "{", `{"body":"`+strings.Repeat("The timer fails. ", 50<<20/17)+`",`, 1),
			`{"key":"APP-2","title":"An old timer","created":"1970-01-01T00:00:00Z","resolved":"2099-12-31T00:00:00Z"}`),
		{"index"}, {"find", "APP-1"}, {"find", "APP-2"}, {"why", "big"}, {"why", "big~1"}, {"why", "big~2"}, {"why", "big~3"},
		{"audit", "v1.0..v1.1", "--fail-on", "none"},
	} {
		cmd := r.command(args...)
		out, err := cmd.CombinedOutput()
		// An upper bound: on Linux a child starts with the peak of its parent.
		peak := int64(cmd.ProcessState.SysUsage().(*syscall.Rusage).Maxrss) //nolint:unconvert // 32 bits on some systems
		if runtime.GOOS != "darwin" {
			peak <<= 10
		}
		if err != nil || peak > 1<<30 || len(out) > 100<<10 {
			t.Errorf("%s: %v, in %d MB, with %d bytes of output:\n%.1000s", args, err, peak>>20, len(out), out)
		}
	}
}
