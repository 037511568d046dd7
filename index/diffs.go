package index

import (
	"bytes"
	"cmp"
	"context"
	"maps"
	"slices"
	"strings"
	"sync"

	"github.com/git-easylink/git-easylink/internal/storage/disk"
	"github.com/git-easylink/git-easylink/internal/text/diff"
	"github.com/git-easylink/git-easylink/internal/text/paths"
)

// Only the diffs that a query has needed are stored, since reading all would take minutes. A query's commits
// lie in any month, so a file holds those whose ids start with one byte: each its id, its length and its summary.
var diffsFormat = disk.Format{Name: "diffs", Version: 2, Cache: true}

const (
	diffsDir         = "diffs"
	mostUnsavedDiffs = 1024
	mostChangedFiles = 200 // more is a bulk change, of which a few files say nothing
)

// unsavedDiffs are written in bulk, and when the History is closed.
type unsavedDiffs struct {
	mu       sync.Mutex
	byCommit map[Pos]*diff.Summary
}

// Diffs returns what some commits changed, reading from git those that are not stored.
func (h *History) Diffs(ctx context.Context, commits []Pos) ([]*diff.Summary, error) {
	summaries := make([]*diff.Summary, len(commits))
	var lacking []Pos
	for i, p := range commits {
		if summaries[i] = h.knownDiff(p); summaries[i] == nil {
			lacking = append(lacking, p)
		}
	}
	if len(lacking) == 0 {
		return summaries, nil
	}
	read, err := h.readDiffs(ctx, lacking)
	if err != nil {
		return nil, err
	}
	for i, p := range commits {
		summaries[i] = cmp.Or(summaries[i], read[p], &diff.Summary{})
	}
	h.diffs.mu.Lock()
	if h.diffs.byCommit == nil {
		h.diffs.byCommit = map[Pos]*diff.Summary{}
	}
	maps.Copy(h.diffs.byCommit, read)
	h.diffs.mu.Unlock()
	h.saveDiffs(mostUnsavedDiffs)
	return summaries, nil
}

func (h *History) knownDiff(p Pos) *diff.Summary {
	h.diffs.mu.Lock()
	summary := h.diffs.byCommit[p]
	h.diffs.mu.Unlock()
	if summary != nil {
		return summary
	}
	payload, _ := diffsFormat.Read(h.diffsPath(p))
	for id, encoded := range h.storedDiffs(payload) {
		if bytes.Equal(id, h.graph.id(p)) {
			return diff.Decode(encoded)
		}
	}
	return nil
}

func (h *History) diffsPath(p Pos) string { return h.path(diffsDir, h.ID(p)[:2]) }

// storedDiffs yields a file's raw commit ids, each with its encoded summary.
func (h *History) storedDiffs(payload []byte) func(func(id, encoded []byte) bool) {
	return func(yield func(id, encoded []byte) bool) {
		for head := h.graph.idSize + 4; len(payload) >= head; {
			end := head + int(column(payload[head-4:]).at(0))
			if end > len(payload) || !yield(payload[:head-4], payload[head:end]) {
				return
			}
			payload = payload[end:]
		}
	}
}

// readDiffs asks one git process for both versions of each commit's most telling files.
func (h *History) readDiffs(ctx context.Context, commits []Pos) (map[Pos]*diff.Summary, error) {
	if h.repo.Blobless() {
		return nil, nil
	}
	type side struct {
		builder *diff.Builder
		File
		after bool
	}
	var sides []side
	var names []string
	builders := map[Pos]*diff.Builder{}
	slices.Sort(commits)
	for _, p := range slices.Backward(commits) { // git packs older files as changes to newer ones
		builders[p] = &diff.Builder{Rewrite: h.options.Rewrite}
		for _, file := range tellingFiles(h.Commit(p)) {
			if parent := h.graph.firstParent(p); !file.Added && parent != None {
				sides, names = append(sides, side{builders[p], file, false}), append(names, h.ID(parent)+":"+file.Path)
			}
			sides, names = append(sides, side{builders[p], file, true}), append(names, h.ID(p)+":"+file.Path)
		}
	}
	var before []byte
	hasBefore := false
	err := h.repo.ReadBlobs(ctx, names, diff.MostBytes, func(at int, content []byte) {
		switch s := sides[at]; {
		case !s.after:
			before, hasBefore = append(before[:0], content...), content != nil
		case content != nil && s.Added:
			s.builder.Add(s.Path, nil, content)
		case content != nil && hasBefore:
			s.builder.Add(s.Path, before, content)
		}
	})
	read := map[Pos]*diff.Summary{}
	for p, builder := range builders {
		read[p] = builder.Summary()
	}
	return read, cmp.Or(err, h.Err())
}

// tellingFiles puts source before tests, and those before the rest. A changelog only quotes the title.
func tellingFiles(c *Commit) (files []File) {
	if c.FileCount > mostChangedFiles {
		return nil
	}
	var byKind [paths.Changelog][]File
	for _, file := range c.Files {
		if kind := paths.KindOf(file.Path); kind < paths.Changelog && !file.Deleted && !strings.ContainsAny(file.Path, "\r\n") {
			byKind[kind] = append(byKind[kind], file)
		}
	}
	files = slices.Concat(byKind[:]...)
	return files[:min(len(files), diff.MostFiles)]
}

// saveDiffs writes the unsaved diffs if they are at least so many, and drops those of commits that are gone.
// It needs no lock: two writers each leave a whole file, and a later query reads again what that lacks.
func (h *History) saveDiffs(least int) {
	h.diffs.mu.Lock()
	defer h.diffs.mu.Unlock()
	if len(h.diffs.byCommit) < least {
		return
	}
	byFile := map[string][]Pos{}
	for _, p := range slices.Sorted(maps.Keys(h.diffs.byCommit)) {
		byFile[h.diffsPath(p)] = append(byFile[h.diffsPath(p)], p)
	}
	for path, commits := range byFile {
		var payload column
		add := func(id, encoded []byte) {
			payload = append(payload, id...)
			payload.add(uint32(len(encoded)))
			payload = append(payload, encoded...)
		}
		stored, err := diffsFormat.Read(path)
		for id, encoded := range h.storedDiffs(stored) {
			if p := h.graph.find(id); p != None && h.diffs.byCommit[p] == nil {
				add(id, encoded)
			}
		}
		for _, p := range commits {
			add(h.graph.id(p), h.diffs.byCommit[p].Encode())
		}
		if err = ifNewer(err); err == nil {
			err = diffsFormat.Write(path, payload)
		}
		h.noteWrite(err)
	}
	disk.Sweep(h.path(diffsDir))
	h.diffs.byCommit = nil
}
