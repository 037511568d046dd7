//go:build unix

package hooks

import (
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/git-easylink/git-easylink/internal/testkit/testrepo"
)

func TestMain(m *testing.M) {
	testrepo.Isolate()
	os.Exit(m.Run())
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func put(t *testing.T, path, content string, mode fs.FileMode) {
	t.Helper()
	must(t, os.MkdirAll(filepath.Dir(path), 0o777))
	must(t, os.WriteFile(path, []byte(content), mode))
	must(t, os.Chmod(path, mode))
}

func eventually(t *testing.T, what string, holds func() bool) {
	t.Helper()
	for deadline := time.Now().Add(time.Minute); !holds(); time.Sleep(10 * time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatal("timed out waiting until ", what)
		}
	}
}

// listen puts a loud and failing git-easylink on PATH, and returns a check of how it has been called since the last check.
func listen(t *testing.T) (expect func(calls ...string)) {
	dir := t.TempDir()
	log := filepath.Join(dir, "log")
	put(t, filepath.Join(dir, "git-easylink"), fmt.Sprintf("#!/bin/sh\ncat; echo \"$*\" >>%q; echo noise; echo noise >&2; exit 1\n", log), 0o755)
	t.Setenv("PATH", dir+":"+os.Getenv("PATH"))
	return func(calls ...string) {
		t.Helper()
		var got []byte
		eventually(t, fmt.Sprint("the hooks call ", calls), func() bool {
			time.Sleep(30 * time.Millisecond)
			got, _ = os.ReadFile(log)
			return strings.Count(string(got), "\n") >= len(calls)
		})
		if strings.TrimSpace(string(got)) != strings.Join(calls, "\n") {
			t.Errorf("the hooks called %q, want %q", got, calls)
		}
		_ = os.Remove(log)
	}
}

func install(t *testing.T, dir string, suggest bool) (Setup, string) {
	t.Helper()
	setup, advice, err := Install(t.Context(), dir, suggest)
	must(t, err)
	return setup, advice
}

func uninstall(t *testing.T, dir string) Setup {
	t.Helper()
	setup, _, err := Uninstall(t.Context(), dir)
	must(t, err)
	return setup
}

// contents is testrepo.Files without the times.
func contents(t *testing.T, dir string) map[string]string {
	files := testrepo.Files(t, dir)
	for name, facts := range files {
		target, _ := os.Readlink(filepath.Join(dir, name))
		files[name] = fmt.Sprint(slices.Delete(strings.Fields(facts), 1, 2), target)
	}
	return files
}

func TestEachGitCommandAsksForOneUpdate(t *testing.T) {
	expect := listen(t)
	main := testrepo.New(t)
	main.Commit("Start")
	install(t, main.Dir, false)
	for i, r := range []*testrepo.Repo{main, main.Worktree("--detach")} {
		side := fmt.Sprint("side", i)
		base := r.Git("rev-parse", "HEAD")
		r.Git("switch", "-qc", side)
		if out := r.Git("commit", "-q", "--allow-empty", "-m", "Quiet"); out != "" {
			t.Errorf("the hook printed %q", out)
		}
		expect("hook run")
		r.Do("commit", "--amend", "--allow-empty", "-m", "Amended")
		expect("hook run")
		r.Commit("Second")
		r.Git("switch", "-q", "--detach", base)
		moved := r.Commit("Move on")
		expect("hook run", "hook run")
		r.Do("merge", "--no-edit", side)
		expect("hook run")
		r.Do("rebase", "--exec", "git commit --amend --allow-empty --no-edit", moved, side)
		expect("hook run")
	}
}

func TestWithoutTheProgramCommitsAreQuiet(t *testing.T) {
	r := testrepo.New(t)
	install(t, r.Dir, true)
	editors := t.TempDir()
	put(t, filepath.Join(editors, "true"), "#!/bin/sh\n", 0o755)
	t.Setenv("PATH", editors+":"+r.Git("--exec-path"))
	r.Write("file", "")
	r.Git("add", "file")
	if out := r.Git("commit", "-q", "--edit", "-m", "Start"); out != "" {
		t.Errorf("the hooks printed %q", out)
	}
}

func TestOtherHooksKeepRunningAndComeBackWhole(t *testing.T) {
	const report = `printf '%s %s ' "$1" "$(wc -w | tr -d ' ')" >ran; exit 0`
	for name, c := range map[string]struct {
		content string
		mode    fs.FileMode
		link    string
		ran     string
	}{
		"shell":          {content: "#!/bin/sh -eu\n" + report, mode: 0o750, ran: "rebase 2 "},
		"uses its name":  {content: "#!/usr/bin/env bash\n[ $(basename $0) = post-rewrite ] && " + report + "\n", mode: 0o775, ran: "rebase 2 "},
		"other language": {content: "#!/usr/bin/env -S sh -c 'exec sh $0 $1'\n" + report, mode: 0o755, ran: "rebase 2 "},
		"no first line":  {content: report, mode: 0o700, ran: "rebase 2 "},
		"link":           {content: "#!/bin/sh\n" + report, mode: 0o755, link: "../../tracked", ran: "rebase 2 "},
		"dangling link":  {content: report, mode: 0o755, link: "nowhere"},
		"switched off":   {content: "#!/bin/sh\n" + report, mode: 0o644},
		"bare":           {content: "#!/bin/sh\n", mode: 0o755},
		"empty":          {mode: 0o755},
	} {
		t.Run(name, func(t *testing.T) {
			expect := listen(t)
			r := testrepo.New(t)
			r.Commit("Start")
			r.Commit("Second")
			hook := filepath.Join(r.Dir, ".git/hooks/post-rewrite")
			if c.link != "" {
				put(t, filepath.Join(r.Dir, "tracked"), c.content, c.mode)
				must(t, os.Symlink(c.link, hook))
			} else {
				put(t, hook, c.content, c.mode)
			}
			before := contents(t, filepath.Dir(hook))
			if setup, advice := install(t, r.Dir, true); !setup.Updates || !setup.Suggests || advice != "" {
				t.Fatalf("got %+v and %q", setup, advice)
			}
			installed := testrepo.Files(t, r.Dir)
			if install(t, r.Dir, true); !maps.Equal(installed, testrepo.Files(t, r.Dir)) {
				t.Error("a second install changed something")
			}
			r.Do("rebase", "--force-rebase", "HEAD~")
			expect("hook run")
			if ran, _ := os.ReadFile(filepath.Join(r.Dir, "ran")); string(ran) != c.ran {
				t.Errorf("the other hook wrote %q, want %q", ran, c.ran)
			}
			if setup := uninstall(t, r.Dir); len(setup.Callers) > 0 || !maps.Equal(before, contents(t, filepath.Dir(hook))) {
				t.Errorf("got %+v and %v, want %v", setup, contents(t, filepath.Dir(hook)), before)
			}
		})
	}
}

func TestAHookThatMayNeedItsNameIsLeftAlone(t *testing.T) {
	r := testrepo.New(t)
	hook := filepath.Join(r.Dir, ".git/hooks/post-merge")
	put(t, hook, "#!/usr/bin/env ruby\nrun File.basename($0)\n", 0o755)
	before := testrepo.Files(t, filepath.Dir(hook))["post-merge"]
	setup, advice := install(t, r.Dir, false)
	if setup.Updates || !strings.Contains(advice, hook) || !strings.Contains(advice, runCommand) ||
		testrepo.Files(t, filepath.Dir(hook))["post-merge"] != before {
		t.Errorf("got %+v and %q", setup, advice)
	}
}

func TestUninstallKeepsWhatWasAddedSince(t *testing.T) {
	r := testrepo.New(t)
	install(t, r.Dir, false)
	hook := filepath.Join(r.Dir, ".git/hooks/post-commit")
	content, _ := os.ReadFile(hook)
	put(t, hook, string(content)+"make tags\n", 0o755)
	uninstall(t, r.Dir)
	if content, _ = os.ReadFile(hook); !strings.HasSuffix(string(content), "\nmake tags\n") || strings.Contains(string(content), runCommand) {
		t.Errorf("left %q", content)
	}
}

func TestAHookSetAsideIsNeverOverwritten(t *testing.T) {
	r := testrepo.New(t)
	hook := filepath.Join(r.Dir, ".git/hooks/post-commit")
	put(t, hook, "#!/usr/bin/perl\n", 0o755)
	install(t, r.Dir, false)
	put(t, hook, "#!/usr/bin/python3\n", 0o755)
	before := testrepo.Files(t, r.Dir)
	if _, _, err := Install(t.Context(), r.Dir, false); err == nil || !maps.Equal(before, testrepo.Files(t, r.Dir)) {
		t.Errorf("got %v", err)
	}
}

func TestHooksPath(t *testing.T) {
	expect := listen(t)
	r := testrepo.New(t)
	r.Commit("Start", "sub/file")
	for path, call := range map[string]string{".githooks": "hook run", t.TempDir(): "hook run --if-used"} {
		r.Git("config", "core.hooksPath", path)
		if setup, _ := install(t, filepath.Join(r.Dir, "sub"), false); setup.Shared != filepath.IsAbs(path) || setup.Tracked == setup.Shared {
			t.Errorf("got %+v", setup)
		}
		r.Commit("Next")
		expect(call)
	}
	r.Git("config", "core.hooksPath", os.DevNull)
	if _, _, err := Install(t.Context(), r.Dir, false); err == nil || !strings.Contains(err.Error(), "core.hooksPath") {
		t.Errorf("got %v", err)
	}
	if setup, err := Inspect(t.Context(), r.Dir); setup.Updates || err != nil {
		t.Errorf("got %+v, %v", setup, err)
	}
}

func TestManagersGetAdviceAndNoChange(t *testing.T) {
	for manager, prepare := range map[string]func(*testrepo.Repo){
		"husky": func(r *testrepo.Repo) { r.Git("config", "core.hooksPath", ".husky/_") },
		"lefthook": func(r *testrepo.Repo) {
			r.Write("lefthook.yml", "")
			r.Write(".git/hooks/pre-push", "#!/bin/sh\n[ \"$LEFTHOOK\" = 0 ] && exit\n")
		},
	} {
		r := testrepo.New(t)
		prepare(r)
		before := testrepo.Files(t, r.Dir)
		setup, advice := install(t, r.Dir, true)
		if setup.Manager != manager || setup.Updates || !maps.Equal(before, testrepo.Files(t, r.Dir)) {
			t.Errorf("got %+v, or something changed", setup)
		}
		for _, step := range strings.Split(advice, "\nAdd to ")[1:] {
			where, lines, _ := strings.Cut(step, ":\n")
			path, _, _ := strings.Cut(where, ", ")
			put(t, path, lines, 0o644)
		}
		if setup, advice = install(t, r.Dir, true); !setup.Updates || !setup.Suggests || advice != "" {
			t.Errorf("with the lines added, got %+v and %q", setup, advice)
		}
		if setup = uninstall(t, r.Dir); len(setup.Callers) == 0 {
			t.Errorf("%s: uninstall names no file to edit", manager)
		}
	}
}

func TestPreCommitKeepsItsOwnScript(t *testing.T) {
	r := testrepo.New(t)
	hook := filepath.Join(r.Dir, ".git/hooks/post-commit")
	put(t, hook, "#!/usr/bin/env bash\n# File generated by pre-commit: https://pre-commit.com\n", 0o755)
	before := contents(t, filepath.Dir(hook))
	if setup, _ := install(t, r.Dir, false); !setup.Updates || setup.Callers[0] != filepath.Join(setup.Dir, "post-commit.legacy") {
		t.Errorf("got %+v", setup)
	}
	if uninstall(t, r.Dir); !maps.Equal(before, contents(t, filepath.Dir(hook))) {
		t.Errorf("left %v", contents(t, filepath.Dir(hook)))
	}
}
