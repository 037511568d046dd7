package testrepo

import (
	"crypto/sha256"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"testing"
)

// Files describes each file below dir, by its path from there, so that any write makes a difference.
// An absent folder has none.
func Files(t testing.TB, dir string) map[string]string {
	t.Helper()
	files := map[string]string{}
	_ = fs.WalkDir(os.DirFS(dir), ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return nil
		}
		info, err := entry.Info()
		if err != nil {
			t.Fatal(err)
		}
		content, _ := os.ReadFile(filepath.Join(dir, name)) // a link may dangle
		files[name] = fmt.Sprintf("%v %v %.8x", info.Mode(), info.ModTime().UnixNano(), sha256.Sum256(content))
		return nil
	})
	return files
}

// Clone clones r as from a server, with options for git clone.
func (r *Repo) Clone(options ...string) *Repo {
	r.t.Helper()
	clone := *r
	clone.Dir, clone.files = r.t.TempDir(), r.files+1000
	r.Git("config", "uploadpack.allowFilter", "true")
	r.Git(append(append([]string{"clone", "-q", "--no-local"}, options...), ".", clone.Dir)...)
	return &clone
}

// Worktree adds a linked worktree, with options for git worktree add.
func (r *Repo) Worktree(options ...string) *Repo {
	r.t.Helper()
	linked := *r
	r.files += 1000
	linked.Dir, linked.files = r.t.TempDir(), r.files*1000
	r.Git(append(append([]string{"worktree", "add", "-q"}, options...), linked.Dir)...)
	return &linked
}

// Pipe runs git with input, and fails the test if git does.
func (r *Repo) Pipe(input string, args ...string) string {
	r.t.Helper()
	r.input = input
	defer func() { r.input = "" }()
	return r.Git(args...)
}

// Isolate keeps the user's git config from the rest of a test binary. Call it in TestMain.
func Isolate() {
	_ = os.Setenv("GIT_CONFIG_GLOBAL", os.DevNull)
	_ = os.Setenv("GIT_CONFIG_NOSYSTEM", "1")
}
