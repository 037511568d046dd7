// Command releasecheck holds what contains answers for every fixed issue against git apply --check. It doubts a yes if
// a commit of the fix still applies to the release, and any other answer if all of them apply in reverse.
// It prints each doubt, and then the counts. The clone needs its issues.
//
//	go run ./internal/tools/releasecheck CLONE RELEASE
package main

import (
	"bytes"
	"context"
	"fmt"
	"log"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"github.com/git-easylink/git-easylink/easylink"
	"github.com/git-easylink/git-easylink/internal/release"
	"github.com/git-easylink/git-easylink/internal/text/paths"
	"github.com/git-easylink/git-easylink/issues"
)

func main() {
	if len(os.Args) != 3 {
		log.Fatal("usage: releasecheck CLONE RELEASE")
	}
	if err := run(context.Background(), os.Args[1], os.Args[2]); err != nil {
		log.Fatal(err)
	}
}

func run(ctx context.Context, dir, revision string) error {
	result, err := answers(ctx, dir, revision)
	if err != nil {
		return err
	}
	scratch, err := os.MkdirTemp("", "releasecheck")
	if err != nil {
		return err
	}
	defer os.RemoveAll(scratch)
	t := tree{dir, filepath.Join(scratch, "index")}
	if _, err := t.git(nil, "read-tree", result.Commit); err != nil {
		return err
	}
	counts := map[string]int{}
	for _, fix := range result.Issues {
		outcome := string(fix.State)
		if doubt := t.doubt(fix); doubt != "" {
			outcome += ", doubted"
			fmt.Println(fix.Issue, fix.State, doubt)
		}
		counts[outcome]++
	}
	for _, outcome := range slices.Sorted(maps.Keys(counts)) {
		fmt.Printf("%5d %s\n", counts[outcome], outcome)
	}
	return nil
}

func answers(ctx context.Context, dir, revision string) (*easylink.Containment, error) {
	engine, err := easylink.Open(ctx, dir, easylink.Options{})
	if err != nil {
		return nil, err
	}
	defer engine.Close()
	request := easylink.ContainsRequest{Revision: revision}
	for issue, err := range engine.Issues(ctx) {
		if err != nil {
			return nil, err
		}
		if issue.Outcome() == issues.Fixed {
			request.Issues = append(request.Issues, string(issue.Key))
		}
	}
	return engine.Contains(ctx, request)
}

// tree is a release's files, in an index of their own.
type tree struct{ dir, index string }

func (t tree) git(input []byte, args ...string) ([]byte, error) {
	cmd := exec.Command("git", args...)
	cmd.Dir, cmd.Stdin, cmd.Env = t.dir, bytes.NewReader(input), append(os.Environ(), "GIT_INDEX_FILE="+t.index)
	return cmd.Output()
}

func (t tree) doubt(fix release.ContainedFix) string {
	if fix.State == release.Present {
		for _, id := range fix.Commits {
			if patch := t.patch(id); t.applies(patch) && !t.applies(patch, "--reverse") {
				return id[:10] + " still applies"
			}
		}
		return ""
	}
	all := slices.Concat(fix.Missing, fix.Commits)
	if len(all) == 0 || slices.ContainsFunc(all, func(id string) bool { return !t.applies(t.patch(id), "--reverse") }) {
		return ""
	}
	return all[0][:10] + " applies in reverse"
}

// patch is what a commit does to the source files that it edits. It is empty if there are none.
func (t tree) patch(id string) []byte {
	names, _ := t.git(nil, "diff-tree", "-r", "-z", "--name-only", "--no-commit-id", "--diff-filter=M", id)
	files := slices.DeleteFunc(strings.Split(string(names), "\x00"), func(file string) bool { return file == "" || paths.KindOf(file) != paths.Source })
	if len(files) == 0 {
		return nil
	}
	patch, _ := t.git(nil, append([]string{"--literal-pathspecs", "diff-tree", "-p", "--no-commit-id", id, "--"}, files...)...)
	return patch
}

func (t tree) applies(patch []byte, options ...string) bool {
	if len(patch) == 0 {
		return false
	}
	_, err := t.git(patch, append([]string{"apply", "--check", "--cached"}, options...)...)
	return err == nil
}
