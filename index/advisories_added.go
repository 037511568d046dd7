package index

import (
	"cmp"
	"context"
	"maps"
	"path"
	"slices"
	"strings"
	"sync"

	"github.com/git-easylink/git-easylink/internal/git"
	"github.com/git-easylink/git-easylink/internal/text/changelog"
	"github.com/git-easylink/git-easylink/internal/text/cite"
	"github.com/git-easylink/git-easylink/internal/text/paths"
)

// additions remembers which commits put which ids into the files that have been read.
type additions struct {
	mu      sync.Mutex
	filesOf map[string][]string // by id: the files that have it now; under "", all change logs that there ever were
	read    map[string]bool     // files
	net     map[string]map[placedLine]int
}

type placedLine struct {
	commit Pos
	path   string
}

// What is read for one advisory.
const (
	mostFilesWithID   = 100
	mostCommitsRead   = 20_000
	mostAdditions     = 20
	mostChangelogSize = 4 << 20
)

// addingAdvisory lists, oldest first, the commits that added one of some ids to a change log, or to a file that the default
// branch still has it in. It reads the history of those files, which takes a second or two the first time.
func (h *History) addingAdvisory(ctx context.Context, ids []string) (found []Naming, err error) {
	if h.repo.Blobless() {
		return nil, nil
	}
	a := &h.additions
	a.mu.Lock()
	defer a.mu.Unlock()
	if a.filesOf == nil {
		if a.filesOf, err = h.filesWithAdvisories(ctx); err != nil {
			return nil, err
		}
		a.read, a.net = map[string]bool{}, map[string]map[placedLine]int{}
	}
	for _, id := range append([]string{""}, ids...) {
		if err := h.readAdditions(ctx, a.filesOf[id]); err != nil {
			a.filesOf = nil
			return nil, err
		}
	}
	for _, id := range ids {
		isRead := func(file string) bool {
			return slices.Contains(a.filesOf[""], file) || slices.Contains(a.filesOf[id], file)
		}
		inAll := map[Pos]int{}
		for place, count := range a.net[id] {
			if isRead(place.path) {
				inAll[place.commit] += count
			}
		}
		for place, count := range a.net[id] {
			if count > 0 && inAll[place.commit] > 0 && isRead(place.path) && !h.movesFile(place) {
				found = append(found, Naming{Commit: place.commit, Path: place.path})
			}
		}
	}
	slices.SortFunc(found, compareNamings)
	found = slices.Compact(found)
	found = found[:min(len(found), mostAdditions)]
	return found, h.readEntries(ctx, found, ids)
}

func (h *History) filesWithAdvisories(ctx context.Context) (map[string][]string, error) {
	var mu sync.Mutex
	changelogs := map[string]bool{}
	_, err := h.Changing(ctx, func(file string) bool {
		if paths.KindOf(file) == paths.Changelog {
			mu.Lock()
			changelogs[file] = true
			mu.Unlock()
		}
		return false
	})
	// A monorepo has hundreds, and those nearest the top are the project's own.
	all := slices.SortedFunc(maps.Keys(changelogs), func(a, b string) int { return cmp.Or(strings.Count(a, "/")-strings.Count(b, "/"), cmp.Compare(a, b)) })
	filesOf := map[string][]string{"": all[:min(len(all), mostFilesWithID)]}
	if err != nil {
		return nil, err
	}
	return filesOf, h.repo.Grep(ctx, h.refs.defaults[0], cite.AdvisoryPattern(), func(file, match string) {
		if id := cite.AdvisoryID(match); len(filesOf[id]) < mostFilesWithID && !slices.Contains(filesOf[id], file) && paths.KindOf(file) != paths.Generated {
			filesOf[id] = append(filesOf[id], file)
		}
	})
}

func (h *History) readAdditions(ctx context.Context, files []string) error {
	a, unread := &h.additions, map[string]bool{}
	for _, file := range files {
		if !a.read[file] {
			unread[file], a.read[file] = true, true
		}
	}
	if len(unread) == 0 {
		return nil
	}
	changing, err := h.Changing(ctx, func(file string) bool { return unread[file] })
	if err != nil {
		return err
	}
	var commits []string
	for p := Pos(h.Len() - 1); p >= 0 && len(commits) < mostCommitsRead; p-- {
		if changing.Has(p) {
			commits = append(commits, h.ID(p))
		}
	}
	return h.repo.ChangedLines(ctx, commits, slices.Collect(maps.Keys(unread)), func(line git.ChangedLine) {
		for found := range cite.Advisories(line.Text) {
			if a.net[found.ID] == nil {
				a.net[found.ID] = map[placedLine]int{}
			}
			if place := (placedLine{h.Lookup(line.Commit), line.Path}); line.Added {
				a.net[found.ID][place]++
			} else {
				a.net[found.ID][place]--
			}
		}
	})
}

// movesFile spots an id that came with a renamed file.
func (h *History) movesFile(place placedLine) bool {
	c := h.Commit(place.commit)
	stem := func(file string) string { return strings.TrimSuffix(path.Base(file), path.Ext(file)) }
	return c.FileCount > mostChangedFiles || slices.Contains(c.Files, File{Path: place.path, Added: true}) &&
		slices.ContainsFunc(c.Files, func(f File) bool { return f.Deleted && stem(f.Path) == stem(place.path) })
}

func (h *History) readEntries(ctx context.Context, found []Naming, ids []string) error {
	var names []string
	for _, a := range found {
		names = append(names, h.ID(a.Commit)+":"+a.Path)
	}
	return h.repo.ReadBlobs(ctx, names, mostChangelogSize, func(at int, content []byte) {
		lines := strings.Split(string(content), "\n")
		line := slices.IndexFunc(lines, func(line string) bool {
			return slices.ContainsFunc(ids, func(id string) bool { return hasAdvisory(line, id) })
		})
		if line < 0 {
			return
		}
		if found[at].Entry = changelog.Entry(lines, line); paths.IsReleaseNote(found[at].Path) {
			found[at].Version = changelog.Version(lines, line)
		}
	})
}
