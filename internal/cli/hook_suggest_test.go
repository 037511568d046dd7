//go:build unix

package cli

import (
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
)

// suggestingRig has only the hook that offers issues, and a staged file that fits APP-1.
func suggestingRig(t *testing.T) rig {
	r := newRig(t, 3)
	r.Write(".git/issues.jsonl", `{"key":"APP-1","title":"SessionTimer fires twice\nFixes APP-2","status":"Open"}
{"key":"APP-2","title":"SessionTimer never fires","status":"Closed"}
{"key":"APP-3","title":"Write a guide","status":"Open"}`)
	r.run("import", ".git/issues.jsonl")
	r.run("hook", "install", "--suggest")
	r.must(os.Remove(filepath.Join(r.Dir, ".git/hooks/post-commit")))
	r.Write("SessionTimer.java", "")
	r.Git("add", ".")
	return r
}

// edit runs git with an editor that types a subject, and returns what the editor was shown.
func (r rig) edit(args ...string) string {
	r.t.Helper()
	shown := filepath.Join(r.t.TempDir(), "shown")
	r.Editor = `type() { cp "$1" '` + shown + `' && { echo Typed; cat '` + shown + `'; } >"$1"; }; type`
	r.Git(args...)
	content, _ := os.ReadFile(shown)
	return string(content)
}

func TestSuggestionsNeverReachTheCommit(t *testing.T) {
	t.Parallel()
	r := suggestingRig(t)
	for line, offered := range map[string]bool{
		"commit":                                 true,
		"commit -v":                              true,
		"commit -e -m Draft":                     true,
		"commit --cleanup=scissors":              true,
		"-c commit.cleanup=scissors commit -v":   true,
		"-c core.commentChar=; commit":           true,
		"-c core.commentChar=auto commit -em #9": true,
		"commit -m Draft":                        false,
		"commit -e -m APP-3":                     false,
		"commit --cleanup=whitespace":            false,
		"commit --cleanup=verbatim":              false,
		"commit --no-status":                     false,
		"-c commit.cleanup=whitespace commit":    false,
		"-c commit.cleanup=verbatim commit":      false,
	} {
		var shown string
		// A busy machine may make the hook give up.
		for try := 0; try == 0 || offered && try < 20 && !strings.Contains(shown, "APP-1"); try++ {
			shown = r.edit(strings.Fields(line)...)
			if message := r.Git("log", "-1", "--format=%B"); strings.Contains(message, "APP-1") || strings.Contains(message, "APP-2") {
				t.Errorf("git %s committed:\n%s", line, message)
			}
			r.Git("reset", "-q", "--soft", "HEAD~")
		}
		if strings.Contains(shown, "   APP-1  SessionTimer fires twice Fixes APP-2\n") != offered || strings.Contains(shown, "never fires") {
			t.Errorf("git %s showed:\n%s", line, shown)
		}
	}
}

func TestSuggestingGivesUpOnAStalledDisk(t *testing.T) {
	t.Parallel()
	r := suggestingRig(t)
	manifest := r.state("issues", "manifest")
	r.must(os.Remove(manifest))
	r.must(syscall.Mkfifo(manifest, 0o666)) // which blocks whoever opens it
	if shown := r.edit("commit"); strings.Contains(shown, "APP-1") || r.Git("log", "-1", "--format=%B") != "Typed" {
		t.Error(shown)
	}
}
