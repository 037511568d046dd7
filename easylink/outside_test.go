package easylink_test

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/git-easylink/git-easylink/internal/testkit/testrepo"
	"github.com/git-easylink/git-easylink/issues/faketracker"
)

func TestAnotherModuleCanDoItAll(t *testing.T) {
	t.Parallel()
	const ours = "github.com/git-easylink/git-easylink"
	module := t.TempDir()
	read := func(name string) string { return string(must(os.ReadFile(name))) }
	requirements := strings.Replace(read("../go.mod"), ours, "example.org/outside", 1) +
		fmt.Sprintf("require %s v0.0.0\nreplace %[1]s => %q\n", ours, must(filepath.Abs("..")))
	for name, content := range map[string]string{"go.mod": requirements, "go.sum": read("../go.sum"), "main.go": read("testdata/outside/main.go")} {
		if err := os.WriteFile(filepath.Join(module, name), []byte(content), 0o666); err != nil {
			t.Fatal(err)
		}
	}
	r, server := testrepo.New(t), faketracker.New(t, faketracker.DataCenter, 3)
	r.Commit("APP-1 Start")
	r.Git("tag", "v1.0")
	r.Commit("Keep the session until it expires")
	r.Git("tag", "v1.1")
	for number := 1; number <= 3; number++ {
		server.Edit(server.Key(number), func(issue *faketracker.Issue) { issue.FixVersions = nil })
	}
	cmd := exec.CommandContext(t.Context(), "go", "run", ".", r.Dir, server.URL)
	var stderr strings.Builder
	// GIT_DIR is what a program that runs in another repository's hook inherits.
	cmd.Dir, cmd.Stderr, cmd.Env = module, &stderr, slices.Concat(os.Environ(), server.Env(), []string{"GOWORK=off", "GIT_DIR=" + filepath.Join(testrepo.New(t).Dir, ".git")})
	out, err := cmd.Output()
	const want = `imported 1
synced 3
why fixes APP-1
audit no-commit no-issue
found Keep the session until it expires
link OLD-1
audit
`
	if string(out) != want || stderr.Len() > 0 {
		t.Errorf("%v\n%s%s", err, out, &stderr)
	}
}
