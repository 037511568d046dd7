package index

import (
	"bytes"
	"context"
	"encoding/hex"
	"fmt"
	"slices"
	"sort"
	"sync"
	"sync/atomic"
	"time"

	"github.com/git-easylink/git-easylink/internal/git"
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

func (m *month) len() int { return int(m.end - m.start) }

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

func (h *History) load(m *month) error {
	read, err := h.readMonths(context.Background(), []*month{m})
	if err == nil {
		m.records, m.decoded = read[0], make([]atomic.Pointer[Commit], m.len())
	}
	return err
}

// readMonths returns each month's records. A file names the commits that it holds;
// if they are not the graph's, those lacking come from git and the file is replaced.
func (h *History) readMonths(ctx context.Context, months []*month) ([]*records, error) {
	read, commits := make([]*records, len(months)), map[string]*Commit{}
	var lacking []string
	for i, m := range months {
		payload, err := commitsFormat.Read(h.path(commitsDir, m.name))
		if err := ifNewer(err); err != nil {
			return nil, err
		}
		stored := decodeRecords(payload)
		if bytes.Equal(stored.ids, h.graph.idsOf(m.start, m.end)) {
			read[i] = stored
			continue
		}
		for row, id := range slices.Collect(slices.Chunk(stored.ids, h.graph.idSize)) {
			commits[hex.EncodeToString(id)] = stored.commit(row)
		}
		for p := m.start; p < m.end; p++ {
			if id := h.ID(p); commits[id] == nil {
				lacking = append(lacking, id)
			}
		}
	}
	if len(lacking) > 0 {
		slices.Reverse(lacking) // git packs older trees as changes to newer ones
		for commit, err := range h.repo.Show(ctx, lacking) {
			if err != nil {
				return nil, err
			}
			commits[commit.ID] = h.catalogued(commit)
		}
	}
	for i, m := range months {
		if read[i] == nil {
			var err error
			if read[i], err = h.writeMonth(m, commits); err != nil {
				return nil, err
			}
		}
		h.graph.sketchFiles(m, read[i])
	}
	return read, nil
}

func (h *History) writeMonth(m *month, commits map[string]*Commit) (*records, error) {
	var builder recordsBuilder
	for p := m.start; p < m.end; p++ {
		commit := commits[h.ID(p)]
		if commit == nil {
			return nil, fmt.Errorf("git no longer shows commit %s; run the command again", h.ID(p))
		}
		builder.add(commit)
	}
	payload := builder.encode(h.graph.idsOf(m.start, m.end))
	if !h.options.ReadOnly {
		h.noteWrite(commitsFormat.Write(h.path(commitsDir, m.name), payload))
	}
	return decodeRecords(payload), nil
}

func (h *History) catalogued(c *git.Commit) *Commit {
	commit := &Commit{
		Message: h.rewrite(c.Message), Author: c.Author, AuthorEmail: c.AuthorEmail,
		Committer: c.Committer, CommitterEmail: c.CommitterEmail, Authored: c.Authored, FileCount: c.FileCount,
		effect: c.Effect,
	}
	for _, file := range c.Files {
		commit.Files = append(commit.Files, File{Path: file.Path, Added: file.Status == 'A', Deleted: file.Status == 'D'})
	}
	return commit
}
