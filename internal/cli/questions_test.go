//go:build unix

package cli

import (
	"bufio"
	"fmt"
	"net/http"
	"net/http/httptest"
	"path/filepath"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
)

func TestStdinAnswersEachLineAsItComesAndSeesWhatIsNew(t *testing.T) {
	t.Parallel()
	r := newRig(t, 3)
	r.run("import", r.export(2, "slow"))
	cmd := r.command("find", "--stdin", "--json", "--method", "vsm")
	questions, _ := cmd.StdinPipe()
	stdout, _ := cmd.StdoutPipe()
	r.must(cmd.Start())
	answers := bufio.NewReader(stdout)
	ask := func(question, pattern string) {
		t.Helper()
		fmt.Fprint(questions, question, "\r\n")
		line, err := answers.ReadString('\n')
		r.must(err)
		r.matches(line, pattern)
	}
	ask("\uFEFFAPP-1", `"recorded":\[\]`)
	r.Commit("APP-1 Speed the timer up")
	ask("APP-1", `"verdict":"recorded"`)
	ask("APP-3", `"kind":"not-found"`)
	ask(strings.Repeat("x", 3*longestQuestion), `a line is over`)
	r.run("import", r.export(3, "slow"))
	r.run("link", "APP-3", "HEAD~1")
	ask("APP-3", `"verdict":"recorded"`)
	r.must(questions.Close())
	if _ = cmd.Wait(); cmd.ProcessState.ExitCode() != exitFailed {
		t.Errorf("two bad questions gave exit status %d", cmd.ProcessState.ExitCode())
	}
}

func TestTheCommandHonoursGitDir(t *testing.T) {
	t.Parallel()
	named, elsewhere := newRig(t, 1), newRig(t, 1)
	named.run("import", named.export(1, "slow"))
	named.Commit("APP-1 Speed the timer up")
	elsewhere.env = []string{"GIT_DIR=" + filepath.Join(named.Dir, ".git"), "GIT_WORK_TREE=" + named.Dir}
	elsewhere.says(`fixes +APP-1`, "why", "HEAD", "--no-guess")
	elsewhere.run("reject", "APP-1", "HEAD")
	named.says(`No issue is on record`, "why", "HEAD", "--no-guess")
}

func FuzzQuestionsAreTheLinesThatAreNotBlank(f *testing.F) {
	f.Add("APP-1\r\n\n  a b \nlast")
	f.Fuzz(func(t *testing.T, input string) {
		var got, want []string
		readQuestions(strings.NewReader(input), func(question string, _ error) bool { got = append(got, question); return true })
		for line := range strings.Lines(input) {
			if line = strings.TrimSpace(strings.TrimPrefix(line, "\uFEFF")); line != "" {
				want = append(want, line)
			}
		}
		if len(input) < longestQuestion && !slices.Equal(got, want) {
			t.Errorf("got %q, want %q", got, want)
		}
	})
}

func TestAGuessDownloadsNothing(t *testing.T) {
	t.Parallel()
	var requests atomic.Int32
	hub := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		requests.Add(1)
		http.NotFound(w, r)
	}))
	defer hub.Close()
	r := newRig(t, 3)
	r.run("import", r.export(3, "slow"))
	r.env = []string{"HF_ENDPOINT=" + hub.URL, "HF_HUB_OFFLINE=", "HF_TOKEN=", "XDG_CACHE_HOME=" + t.TempDir(), "HOME=" + t.TempDir()}
	if r.run("find", "APP-1", "APP-2", "APP-3"); requests.Load() > 0 {
		t.Errorf("it made %d requests", requests.Load())
	}
}
