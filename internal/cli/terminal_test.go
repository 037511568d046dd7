//go:build unix

package cli

import (
	"context"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/creack/pty"

	"github.com/git-easylink/git-easylink/internal/testkit/testrepo"
)

// user runs programs in a repository, with an empty home and a terminal of 50 columns.
type user struct {
	*testrepo.Repo
	t    *testing.T
	home *testrepo.Repo // for its folder
}

func newUser(t *testing.T) user {
	u := user{testrepo.New(t), t, testrepo.New(t)}
	u.Commit("Refresh the token whenever the user is active in any of the open tabs")
	return u
}

func (u user) command(script string) *exec.Cmd {
	ctx, cancel := context.WithTimeout(u.t.Context(), time.Minute)
	u.t.Cleanup(cancel)
	cmd := exec.CommandContext(ctx, "sh", "-c", script)
	cmd.Dir = u.Dir
	cmd.Env = []string{"PATH=" + os.Getenv("PATH"), "HOME=" + u.home.Dir, "TERM=xterm", "GIT_CONFIG_NOSYSTEM=1"}
	return cmd
}

// atTerminal runs a script, types the keys, and returns all that the terminal was sent.
func (u user) atTerminal(script, keys string) string {
	u.t.Helper()
	cmd := u.command(script)
	terminal, err := pty.StartWithSize(cmd, &pty.Winsize{Rows: 24, Cols: 50})
	if err != nil {
		u.t.Fatal(err)
	}
	defer terminal.Close()
	_, _ = terminal.WriteString(keys)
	screen, _ := io.ReadAll(terminal) // Linux ends it with an error
	if err := cmd.Wait(); err != nil {
		u.t.Fatalf("%s: %v\n%s", script, err, screen)
	}
	return string(screen)
}

const findToken = " find --method vsm --text token "

func TestColourAndPagerFollowGit(t *testing.T) {
	u := newUser(t)
	u.Git("config", "core.pager", `echo "[core $LESS $COLUMNS]"; cat`)
	const own, core = `'echo [own]; cat'`, "[core FRX 50]"
	for _, c := range []struct {
		before, after, pager string
		colour               bool
	}{
		{"git easylink", "", core, true},
		{"git-easylink", "--json", core, false},
		{"LESS=S git easylink", "", "[core S 50]", true},
		{"GIT_PAGER=" + own + " git easylink", "", "[own]", true},
		{"PAGER=" + own + " git easylink", "", core, true},
		{"GIT_PAGER= git easylink", "", "", true},
		{"GIT_PAGER=no-such-pager git easylink", "", "", true},
		{"git -P easylink", "", "", true},
		{"git easylink --no-pager", "", "", true},
		{"git easylink", "-P", "", true},
		{"git -p easylink", "", core, true},
		{"git -c pager.easylink=false easylink", "", "", true},
		{"git -c pager.easylink=" + own + " easylink", "", "[own]", true},
		{"GIT_CONFIG_COUNT=1 GIT_CONFIG_KEY_0=pager.easylink GIT_CONFIG_VALUE_0=" + own + " git-easylink", "", "[own]", true},
		{"GIT_CONFIG_COUNT=1 GIT_CONFIG_KEY_0=pager.easylink GIT_CONFIG_VALUE_0=no git-easylink", "", "", true},
		{"git easylink", "| cat", "", false},
		{"git easylink", "--color | cat", "", true},
		{"git easylink", "--color --no-color", core, false},
		{"git easylink", "--no-color --color=auto", core, true},
		{"NO_COLOR=1 git easylink", "", core, false},
		{"TERM=dumb git easylink", "", core, false},
		{"git -c color.ui=false easylink", "", core, false},
		{"git -c color.ui=false -c color.easylink=auto easylink", "", core, true},
		{"git -c color.easylink=never easylink", "--color", core, true},
		{"git -c color.pager=false easylink", "", core, false},
		{"git -c color.pager=false easylink", "-P", "", true},
	} {
		script := c.before + findToken + c.after
		screen := u.atTerminal(script, "")
		pagers := strings.Count(screen, "[core") + strings.Count(screen, "[own]")
		if !strings.Contains(screen, "Refresh") || !strings.HasPrefix(screen, c.pager) || pagers != min(1, len(c.pager)) ||
			strings.Contains(screen, "\x1b[") != c.colour {
			t.Errorf("%s: want the pager %q and colour %v, got %q", script, c.pager, c.colour, screen)
		}
	}
}

func TestLinesFitTheTerminalBehindAPager(t *testing.T) {
	u := newUser(t)
	for script, whole := range map[string]bool{"git easylink": false, "git -p easylink": false, "COLUMNS=200 git easylink": true} {
		screen := u.atTerminal("PAGER='cat -' "+script+findToken, "")
		if !strings.Contains(screen, "Refresh") || strings.Contains(screen, "open tabs") != whole {
			t.Errorf("%s: %q", script, screen)
		}
	}
}

func TestInterruptsAreForThePager(t *testing.T) {
	pager := `GIT_PAGER='kill -INT $PPID; sleep 0.2; kill -INT $PPID; sleep 0.2; cat' `
	if screen := newUser(t).atTerminal(pager+"git-easylink"+findToken, ""); !strings.Contains(screen, "Refresh") {
		t.Errorf("%q", screen)
	}
}

func TestAClosedPipeEndsQuietly(t *testing.T) {
	reader, writer, err := os.Pipe()
	if err != nil {
		t.Fatal(err)
	}
	defer writer.Close()
	_ = reader.Close()
	var stderr strings.Builder
	cmd := newUser(t).command("git easylink" + findToken + "; exit $?")
	cmd.Stdout, cmd.Stderr = writer, &stderr
	if err := cmd.Run(); cmd.ProcessState.ExitCode() != 128+int(syscall.SIGPIPE) || stderr.Len() > 0 {
		t.Errorf("%v: %s", err, &stderr)
	}
}

func TestShellsComplete(t *testing.T) {
	const bashCompletion = "/usr/share/bash-completion/bash_completion"
	for _, c := range []struct{ shell, needs, startUp, lines string }{
		{"bash", bashCompletion, ".bashrc", ". " + bashCompletion + `; eval "$(git easylink completion bash)"`},
		{"zsh", "/", ".zshrc", `bindkey -e; autoload compinit; compinit -u; eval "$(git easylink completion zsh)"`},
		{"fish", "/", ".config/fish/config.fish", "git easylink completion fish | source"},
	} {
		t.Run(c.shell, func(t *testing.T) {
			t.Parallel()
			_, lacksShell := exec.LookPath(c.shell)
			if _, err := os.Stat(c.needs); err != nil || lacksShell != nil {
				t.Skip("needs the shell and its completion of git")
			}
			u := newUser(t)
			u.Git("tag", "v1.2.0")
			u.Git("branch", "odd$(name)")
			u.Write("export.jsonl", `{"key":"APP-812","title":"Session: expires"}`)
			u.home.Write(c.startUp, c.lines)
			// Without this folder fish reads every man page in the background.
			u.home.Write(".local/share/fish/generated_completions/none", "")
			var keys, want string
			for _, line := range [][2]string{
				{"git easylink fin\t--meth\tvs\tapp-8\t", "git easylink find --method vsm app-812"},
				{"git-easylink find --method=ve\t", "git-easylink find --method=vector"},
				{"git -C . easylink why v1\t--no-p\t", "git -C . easylink why v1.2.0 --no-pager"},
				{"git easylink why od\t", "git easylink why odd$(name)"},
				{"git easylink import exp\t", "git easylink import export.jsonl"},
			} {
				const startOfLine = "\x01"
				keys, want = keys+line[0]+" >>typed"+startOfLine+"echo \n", want+line[1]+"\n"
			}
			screen := u.atTerminal("git easylink import export.jsonl && "+c.shell+" -i", keys+"exit\n")
			if got, _ := os.ReadFile(filepath.Join(u.Dir, "typed")); string(got) != want {
				t.Errorf("got\n%swant\n%sscreen: %q", got, want, screen)
			}
		})
	}
}

func TestGitFindsTheInstalledManual(t *testing.T) {
	if _, err := exec.LookPath("man"); err != nil {
		t.Skip("needs man")
	}
	for _, folder := range []string{"go/bin", "tools"} {
		script := `dir=$HOME/` + folder + `; mkdir -p "$dir" && cp "$(command -v git-easylink)" "$dir" && PATH=$dir:$PATH &&
			git easylink manual --install && git easylink --help`
		out, err := newUser(t).command(script).CombinedOutput()
		if err != nil || !strings.Contains(string(out), "GIT-EASYLINK(1)") || !strings.Contains(string(out), "git easylink why HEAD~3") {
			t.Errorf("in %s: %v\n%s", folder, err, out)
		}
	}
}
