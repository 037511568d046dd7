package index

import (
	"bytes"
	"context"
	"slices"
	"sync"

	"github.com/git-easylink/git-easylink/internal/search"
	"github.com/git-easylink/git-easylink/internal/storage/disk"
	"github.com/git-easylink/git-easylink/internal/storage/inverted"
)

var wordsFormat = disk.Format{Name: "commit-words", Version: 1, Cache: true}

// wordIndex is opened when it is first asked for, or when the catalogue is saved.
type wordIndex struct {
	mu      sync.Mutex
	commits *search.Commits
}

// Words returns the index of the commits' words, which lasts until the History is closed.
func (h *History) Words(ctx context.Context) (*search.Commits, error) {
	return h.openWords(ctx, nil, nil)
}

// openWords returns the word index. If that is behind, the changed months are brought up to date
// in the same pass, so that one batch is split into terms while git reads the next.
func (h *History) openWords(ctx context.Context, d *draft, changed []*month) (*search.Commits, error) {
	h.words.mu.Lock()
	defer h.words.mu.Unlock()
	if h.words.commits != nil {
		return h.words.commits, nil
	}
	source := h.wordSource()
	source.Sync = func(ctx context.Context, u *inverted.Update) ([]byte, error) {
		var unmoved Pos
		if d != nil && bytes.Equal(u.Stamp(), wordsStamp(d.old)) {
			unmoved = d.unmoved
		}
		authorship, err := h.indexWords(ctx, u, unmoved, changed)
		d, changed = nil, nil
		return authorship, err
	}
	index, err := inverted.Open(ctx, source)
	if err != nil {
		return nil, err
	}
	h.noteWrite(index.WriteErr())
	h.words.commits = search.NewCommits(index)
	return h.words.commits, h.fill(ctx, changed, nil)
}

// wordsStamp has the graph's version, since another may put the same commits in another order.
func wordsStamp(g *graph) []byte { return append([]byte{byte(graphFormat.Version)}, g.fingerprint...) }

func (h *History) wordSource() inverted.Source {
	return inverted.Source{Dir: h.path("words", "commits"), Format: wordsFormat, Stamp: wordsStamp(h.graph), Wait: h.options.Wait}
}

// indexWords adds the commits that the index lacks, and returns the history's authorship.
// A commit's name in the index is its raw id, and its number is its Pos. Those below unmoved are known to be right.
func (h *History) indexWords(ctx context.Context, u *inverted.Update, unmoved Pos, changed []*month) ([]byte, error) {
	authorship := search.NewAuthorshipWriter(h.Len(), search.ReadAuthorship(u.Meta()), int(unmoved))
	indexed, shift := append(slices.Repeat([]bool{true}, int(unmoved)), make([]bool, h.Len()-int(unmoved))...), 0
	u.Renumber(int(unmoved), func(id []byte, was int) (int, bool) {
		// Most commits have moved as far as the one before, which spares a search.
		p := Pos(was + shift)
		if p < 0 || int(p) >= h.Len() || !bytes.Equal(h.graph.id(p), id) {
			if p = h.graph.find(id); p == None {
				return 0, false
			}
		}
		authorship.Move(was, int(p))
		indexed[p], shift = true, int(p)-was
		return int(p), true
	})
	months := slices.DeleteFunc(slices.Clone(h.months), func(m *month) bool {
		return !slices.Contains(indexed[m.start:m.end], false) && !slices.Contains(changed, m)
	})
	err := h.fill(ctx, months, func(m *month, read *records) {
		var document search.Document
		var paths []string
		for p := m.start; p < m.end; p++ {
			if indexed[p] {
				continue
			}
			c := read.commit(int(p - m.start))
			paths = paths[:0]
			for _, file := range c.Files[:min(len(c.Files), search.MaxPaths)] {
				paths = append(paths, file.Path)
			}
			search.ReadCommit(&document, c.Message, paths)
			u.Add(h.graph.id(p), int(p), &document)
			authorship.Set(int(p), c.Authored,
				search.Person{Name: c.Author, Email: c.AuthorEmail}, search.Person{Name: c.Committer, Email: c.CommitterEmail})
		}
	})
	return authorship.Encode(), err
}
