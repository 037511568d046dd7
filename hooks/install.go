package hooks

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/git-easylink/git-easylink/internal/git"
)

// Setup is which of our hooks a repository runs.
type Setup struct {
	Dir     string // where git looks for hooks
	Shared  bool   // other repositories may look there too
	Tracked bool   // it is in the work tree
	Manager string // "husky" or "lefthook", if one of them writes Dir

	Updates  bool     // all the hooks that keep the index current
	Suggests bool     // the hook that offers issues
	Callers  []string // the files that call any of them
}

// place is a repository's hooks folder.
type place struct {
	repo *git.Repo
	dir  string
}

func locate(ctx context.Context, dir string) (place, error) {
	repo, err := git.Open(ctx, dir)
	if err != nil {
		return place{}, err
	}
	p := place{repo: repo}
	p.dir, err = repo.HooksDir(ctx)
	return p, err
}

func (p place) switchedOff() bool {
	info, err := os.Stat(p.dir)
	return err == nil && !info.IsDir()
}

func (p place) within(dir string) bool {
	path, err := filepath.Rel(dir, p.dir)
	return dir != "" && err == nil && filepath.IsLocal(path)
}

func (p place) shared() bool { return !p.within(p.repo.CommonDir) && !p.within(p.repo.WorkTree) }

// Inspect reports on the repository that holds dir, and changes nothing.
func Inspect(ctx context.Context, dir string) (Setup, error) {
	p, err := locate(ctx, dir)
	if err != nil {
		return Setup{}, err
	}
	return p.setup(), nil
}

func (p place) setup() Setup {
	s := Setup{Dir: p.dir, Shared: p.shared(), Tracked: p.within(p.repo.WorkTree) && !p.within(p.repo.CommonDir), Updates: true}
	m := p.manager()
	if m != nil {
		s.Manager = m.name()
	}
	for _, hook := range allHooks {
		caller := p.caller(hook, m)
		if caller != "" && !slices.Contains(s.Callers, caller) {
			s.Callers = append(s.Callers, caller)
		}
		if hook == PrepareMessage {
			s.Suggests = caller != ""
		} else if caller == "" {
			s.Updates = false
		}
	}
	return s
}

// caller returns the file through which a hook reaches us, or "".
func (p place) caller(hook string, m manager) string {
	f, _ := activeFile(p.dir, hook)
	switch {
	case f.callsUs():
		return f.path
	case m != nil:
		return m.caller(hook)
	case strings.HasSuffix(f.path, preCommitSuffix):
		return ifHolds(filepath.Join(p.repo.WorkTree, preCommitSettings), "id: easylink-"+hook)
	}
	return ""
}

// Install sets up the hooks of the repository that holds dir. Hooks that are there keep running.
// Where a line has to be added by hand, advice says which and where.
func Install(ctx context.Context, dir string, suggest bool) (setup Setup, advice string, err error) {
	p, err := locate(ctx, dir)
	if err != nil {
		return Setup{}, "", err
	}
	if p.switchedOff() {
		return Setup{}, "", fmt.Errorf("hooks are switched off, as %s is no folder; run 'git config --unset core.hooksPath' and try again", p.dir)
	}
	wanted := slices.DeleteFunc(slices.Clone(allHooks), func(hook string) bool { return hook == PrepareMessage && !suggest })
	if m := p.manager(); m != nil {
		if wanted = slices.DeleteFunc(wanted, func(hook string) bool { return p.caller(hook, m) != "" }); len(wanted) > 0 {
			advice = m.advice(wanted)
		}
		return p.setup(), advice, nil
	}
	// Hooks in a shared folder act only where this exists.
	if err := os.MkdirAll(p.repo.StateDir(), 0o777); err != nil {
		return Setup{}, "", err
	}
	for _, hook := range wanted {
		f, err := activeFile(p.dir, hook)
		if caller := p.caller(hook, nil); err == nil && (caller == "" || caller == f.path) {
			err = f.add(line(hook, p.shared()))
		}
		if errors.Is(err, errLeftAlone) {
			advice += fmt.Sprintf("\n%s was left alone, as it may depend on its name. Have it run this shell line:\n%s\n", f.path, line(hook, p.shared()))
		} else if err != nil {
			return Setup{}, "", fmt.Errorf("installing the %s hook: %w", hook, err)
		}
	}
	return p.setup(), advice, nil
}

// Uninstall puts back what Install found, and reports whether there was anything to undo.
// The setup's Callers are the files in which a line was added by hand.
func Uninstall(ctx context.Context, dir string) (setup Setup, removed bool, err error) {
	p, err := locate(ctx, dir)
	if err != nil || p.switchedOff() {
		return Setup{}, false, err
	}
	for _, hook := range allHooks {
		for _, suffix := range []string{"", preCommitSuffix, lefthookSuffix} {
			f, err := readFile(hook, filepath.Join(p.dir, hook+suffix))
			if err == nil {
				removed, err = removed || f.hasLine(), f.remove()
			}
			if err != nil {
				return Setup{}, removed, fmt.Errorf("removing the %s hook: %w", hook, err)
			}
		}
	}
	return p.setup(), removed, nil
}
