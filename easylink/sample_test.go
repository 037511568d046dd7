package easylink_test

import (
	"context"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/git-easylink/git-easylink/easylink"
	"github.com/git-easylink/git-easylink/internal/testkit/testrepo"
)

func TestMain(m *testing.M) {
	testrepo.Isolate()
	for _, name := range []string{"JIRA_USER", "JIRA_API_TOKEN", "JIRA_PASSWORD"} {
		must(0, os.Unsetenv(name))
	}
	m.Run()
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

const sampleIssues = `{"key":"APP-1","title":"Quotes break the CSV export","resolution":"Fixed","fix_versions":["1.0"]}
{"key":"APP-2","title":"The session expires while the tab is active","resolution":"Fixed","fix_versions":["1.1"]}`

// sampleClone makes the repository of the examples, with the issues in issues.jsonl.
func sampleClone() (dir string, remove func()) {
	dir = must(os.MkdirTemp("", "easylink-example"))
	git := func(args ...string) {
		must(exec.Command("git", append([]string{"-C", dir, "-c", "user.name=A Dev", "-c", "user.email=dev@example.org"}, args...)...).Output())
	}
	write := func(name, content string) { must(0, os.WriteFile(filepath.Join(dir, name), []byte(content), 0o666)) }
	git("init", "-b", "main")
	for _, c := range [][3]string{{"csv.go", "APP-1 Escape quotes in CSV", "v1.0"}, {"session.go", "Keep the session while the tab is active", "v1.1"}} {
		write(c[0], "// "+c[0]+"\n")
		git("add", c[0])
		git("commit", "-m", c[1])
		git("tag", c[2])
	}
	write("issues.jsonl", sampleIssues)
	return dir, func() { _ = os.RemoveAll(dir) }
}

// sampleRepository opens a sampleClone, and imports its issues.
func sampleRepository() (repo *easylink.Repository, done func()) {
	dir, remove := sampleClone()
	repo = must(easylink.Open(context.Background(), dir, easylink.Options{}))
	importIssues(repo, sampleIssues)
	return repo, func() { _ = repo.Close(); remove() }
}

func importIssues(repo *easylink.Repository, lines string) {
	must(repo.Import(context.Background(), easylink.ImportRequest{Files: []easylink.ImportFile{{Name: "lines", Reader: strings.NewReader(lines)}}}))
}
