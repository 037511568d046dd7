package hooks

import (
	"bytes"
	"cmp"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
)

// What managers add to the name of a hook that they displace.
const (
	preCommitSuffix = ".legacy"
	lefthookSuffix  = ".old"
)

const preCommitSettings = ".pre-commit-config.yaml"

// manager is a tool that writes the hooks folder itself, so that our lines belong in its settings.
type manager interface {
	name() string
	caller(hook string) string // the settings file that has our line, or ""
	advice(hooks []string) string
}

// manager returns nil if there is none.
func (p place) manager() manager {
	if parent := filepath.Dir(p.dir); filepath.Base(p.dir) == "_" && filepath.Base(parent) == ".husky" {
		return husky(parent)
	}
	if settings := p.lefthookSettings(); settings != "" {
		return lefthook(settings)
	}
	return nil
}

// ifHolds returns path if the file has text, and otherwise "".
func ifHolds(path, text string) string {
	if content, _ := os.ReadFile(path); bytes.Contains(content, []byte(text)) {
		return path
	}
	return ""
}

// husky is the folder of the scripts that husky 9 runs.
type husky string

func (husky) name() string { return "husky" }

func (h husky) caller(hook string) string { return ifHolds(filepath.Join(string(h), hook), runCommand) }

func (h husky) advice(hooks []string) (text string) {
	for _, hook := range hooks {
		text += fmt.Sprintf("\nAdd to %s:\n%s\n", filepath.Join(string(h), hook), line(hook, false))
	}
	return text
}

// lefthook is lefthook's settings file.
type lefthook string

func (lefthook) name() string { return "lefthook" }

func (l lefthook) caller(hook string) string {
	personal := strings.TrimSuffix(string(l), filepath.Ext(string(l))) + "-local" + filepath.Ext(string(l))
	return cmp.Or(ifHolds(string(l), runCommand+" "+hook), ifHolds(personal, runCommand+" "+hook))
}

func (l lefthook) advice(hooks []string) string {
	text := fmt.Sprintf("\nAdd to %s, and run 'lefthook install':\n", l)
	for _, hook := range hooks {
		text += fmt.Sprintf("%s:\n  commands:\n    easylink:\n      run: %s %s {0} >/dev/null 2>&1 || true\n", hook, runCommand, hook)
	}
	return text
}

// lefthookSettings returns lefthook's file, if lefthook has written a hook.
// A checked-in file alone does not mean that this user runs it.
func (p place) lefthookSettings() string {
	if p.repo.WorkTree == "" {
		return ""
	}
	entries, _ := os.ReadDir(p.dir)
	for _, entry := range entries {
		if filepath.Ext(entry.Name()) != "" || ifHolds(filepath.Join(p.dir, entry.Name()), "LEFTHOOK") == "" {
			continue
		}
		for _, pattern := range []string{"lefthook.*", ".lefthook.*", ".config/lefthook.*"} {
			if names, _ := fs.Glob(os.DirFS(p.repo.WorkTree), pattern); len(names) > 0 {
				return filepath.Join(p.repo.WorkTree, names[0])
			}
		}
	}
	return ""
}
