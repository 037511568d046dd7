package index

import (
	"bytes"
	"fmt"
	"os"
	"runtime"
	"slices"
	"sort"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/git-easylink/git-easylink/internal/disk"
	"github.com/git-easylink/git-easylink/internal/git"
	"github.com/git-easylink/git-easylink/internal/term"
)

const commitsDir = "commits"

// month is the commits of one calendar month, so that a query opens only what its dates touch.
type month struct {
	name       string // 2024-03
	start, end Pos

	once    sync.Once
	records *records
	decoded []atomic.Pointer[Commit]
}

func splitMonths(h *History) (months []*month) {
	for start := Pos(0); int(start) < h.Len(); start = months[len(months)-1].end {
		at := time.Unix(h.Time(start), 0).UTC()
		next := time.Date(at.Year(), at.Month()+1, 1, 0, 0, 0, 0, time.UTC)
		months = append(months, &month{name: at.Format("2006-01"), start: start, end: h.Since(next.Unix())})
	}
	return months
}

func (h *History) monthOf(p Pos) *month {
	return h.months[sort.Search(len(h.months), func(i int) bool { return h.months[i].end > p })]
}

func (m *month) commit(i int) *Commit {
	if m.records == nil {
		return &Commit{}
	}
	if m.decoded[i].Load() == nil {
		m.decoded[i].CompareAndSwap(nil, m.records.commit(i))
	}
	return m.decoded[i].Load()
}

func (h *History) load(m *month) (err error) {
	m.decoded = make([]atomic.Pointer[Commit], m.end-m.start)
	m.records, err = h.readMonth(m)
	return err
}

// readMonth returns a month's records. The file names the commits that it holds;
// if they are not the graph's, those lacking come from git and the file is replaced.
func (h *History) readMonth(m *month) (*records, error) {
	path := h.path(commitsDir, m.name)
	payload, err := readCache(commitsFormat, path)
	if err != nil {
		return nil, err
	}
	ids, stored := h.graph.idsOf(m.start, m.end), decodeRecords(payload)
	if stored != nil && bytes.Equal(stored.ids, ids) {
		return stored, nil
	}
	commits := map[string]*Commit{}
	if stored != nil {
		for i, id := range slices.Collect(slices.Chunk(stored.ids, len(h.graph.id(0)))) {
			commits[string(id)] = stored.commit(i)
		}
	}
	var lacking []string
	for p := m.start; p < m.end; p++ {
		if commits[string(h.graph.id(p))] == nil {
			lacking = append(lacking, h.ID(p))
		}
	}
	if len(lacking) > 0 {
		for commit, err := range h.repo.Show(h.ctx, lacking) {
			if err != nil {
				return nil, err
			}
			commits[raw(commit.ID)] = h.catalogued(commit)
		}
	}
	var builder recordsBuilder
	for p := m.start; p < m.end; p++ {
		commit := commits[string(h.graph.id(p))]
		if commit == nil {
			return nil, fmt.Errorf("git no longer shows commit %s; run the command again", h.ID(p))
		}
		builder.add(commit)
	}
	payload = builder.encode(ids)
	h.noteWrite(commitsFormat.Write(path, payload))
	return decodeRecords(payload), nil
}

func (h *History) catalogued(c *git.Commit) *Commit {
	commit := &Commit{
		Message: h.rewrite(c.Message), Author: c.Author, AuthorEmail: c.AuthorEmail,
		Committer: c.Committer, CommitterEmail: c.CommitterEmail, Authored: c.Authored, FileCount: c.FileCount,
	}
	for _, file := range c.Files {
		commit.Files = append(commit.Files, File{Path: file.Path, Added: file.Status == 'A', Deleted: file.Status == 'D'})
	}
	return commit
}

func changedMonths(h *History, before *graph) []*month {
	if before == nil {
		return h.months
	}
	old := map[string][]byte{}
	for _, m := range splitMonths(&History{graph: before}) {
		old[m.name] = before.idsOf(m.start, m.end)
	}
	return slices.DeleteFunc(slices.Clone(h.months), func(m *month) bool {
		return bytes.Equal(old[m.name], h.graph.idsOf(m.start, m.end))
	})
}

// Verify checks every file of the catalogue, and mends those that are missing or damaged.
func (h *History) Verify() error { return h.fill(h.months) }

// fill brings months up to date on disk without keeping them in memory.
func (h *History) fill(months []*month) error {
	total := 0
	for _, m := range months {
		total += int(m.end - m.start)
	}
	progress := term.NewProgress(h.options.Progress, "Reading commits", total)
	defer progress.Done()
	var group errgroup.Group
	group.SetLimit(min(runtime.GOMAXPROCS(0), 8))
	for _, m := range months {
		group.Go(func() error {
			if h.WriteErr() != nil {
				return nil
			}
			_, err := h.readMonth(m)
			progress.Add(int(m.end - m.start))
			return err
		})
	}
	return group.Wait()
}

// tidy removes the months that have no commits any more, and what killed writers left.
func (h *History) tidy() {
	live := map[string]bool{}
	for _, m := range h.months {
		live[m.name] = true
	}
	disk.Sweep(h.path())
	disk.Sweep(h.path(commitsDir))
	entries, _ := os.ReadDir(h.path(commitsDir))
	for _, entry := range entries {
		if !live[entry.Name()] && !strings.Contains(entry.Name(), ".") {
			_ = os.Remove(h.path(commitsDir, entry.Name()))
		}
	}
}
