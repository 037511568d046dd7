package issues

import (
	"bytes"
	"context"
	"iter"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"sync"

	"github.com/git-easylink/git-easylink/internal/search"
	"github.com/git-easylink/git-easylink/internal/storage/disk"
	"github.com/git-easylink/git-easylink/internal/storage/inverted"
	"github.com/git-easylink/git-easylink/internal/storage/sorted"
)

var wordsFormat = disk.Format{Name: "issue-words", Version: 1, Cache: true}

// wordIndex is the word index of one view, opened when it is first asked for.
type wordIndex struct {
	mu    sync.Mutex
	index *inverted.Index
}

func (w *wordIndex) close() {
	if w.index != nil {
		w.index.Close()
	}
}

// Words returns the index of the issues' words as they are now. It is cheap while the store stays the same.
func (s *Store) Words(ctx context.Context) (*search.Issues, error) {
	v := s.acquire()
	index, err := s.openWords(ctx, v)
	if err != nil {
		v.release()
		return nil, s.explain(err)
	}
	return search.NewIssues(index, v.release), nil
}

func (s *Store) openWords(ctx context.Context, v *view) (*inverted.Index, error) {
	v.words.mu.Lock()
	defer v.words.mu.Unlock()
	if v.words.index != nil {
		return v.words.index, nil
	}
	source, err := s.wordSource(v)
	if err == nil {
		v.words.index, err = inverted.Open(ctx, source)
	}
	return v.words.index, err
}

// InspectWords reports on the stored word index, and changes nothing.
func (s *Store) InspectWords() (inverted.Status, error) {
	v := s.acquire()
	defer v.release()
	source, err := s.wordSource(v)
	if err != nil {
		return inverted.Status{}, err
	}
	return inverted.Inspect(source)
}

// wordSource numbers each issue by the store's layer that it was read from.
func (s *Store) wordSource(v *view) (inverted.Source, error) {
	layers, err := v.Layers()
	return inverted.Source{
		Dir: filepath.Join(filepath.Dir(s.dir), "words", "issues"), Format: wordsFormat, Stamp: []byte(strings.Join(layers, " ")),
		Sync: func(ctx context.Context, u *inverted.Update) ([]byte, error) {
			indexed, same := strings.Fields(string(u.Stamp())), 0
			for same < min(len(layers), len(indexed)) && layers[same] == indexed[same] {
				same++
			}
			count, err := indexLayers(ctx, v.Snapshot, u, same, len(layers))
			// A store that was put back from a backup has issues in old layers that newer ones hid.
			if err == nil && same > 0 && count != v.info.Count() {
				_, err = indexLayers(ctx, v.Snapshot, u, 0, len(layers))
			}
			return nil, err
		},
	}, err
}

// indexLayers reads the layers from first on, indexes the issues whose text is new, and counts all that are indexed.
func indexLayers(ctx context.Context, snapshot *sorted.Snapshot, u *inverted.Update, first, end int) (count int, err error) {
	type stored struct {
		name  []byte // nil for a deleted issue
		layer int
	}
	fresh := map[string]stored{}
	for layer := first; layer < end && err == nil; layer++ {
		err = eachText(ctx, snapshot, layer, func(key string, text *issueText) {
			if fresh[key] = (stored{}); text != nil {
				fresh[key] = stored{search.IssueName(key, text.title, text.body), layer}
			}
		})
	}
	if err != nil {
		return 0, err
	}
	u.Renumber(0, func(name []byte, layer int) (int, bool) {
		now, changed := fresh[string(search.IssueKey(name))]
		keep := !changed && layer < first
		if changed && bytes.Equal(now.name, name) {
			layer, keep = now.layer, true
			delete(fresh, string(search.IssueKey(name)))
		}
		if keep {
			count++
		}
		return layer, keep
	})

	type job struct {
		stored
		title, body string
	}
	var group sync.WaitGroup
	jobs := make(chan job, 256)
	for range min(runtime.GOMAXPROCS(0), 8) {
		group.Go(func() {
			var document search.Document
			for j := range jobs {
				search.ReadIssue(&document, j.title, j.body)
				u.Add(j.name, j.layer, &document)
			}
		})
	}
	for layer := first; layer < end && err == nil && len(fresh) > 0; layer++ {
		err = eachText(ctx, snapshot, layer, func(key string, text *issueText) {
			if now := fresh[key]; now.name != nil && now.layer == layer {
				jobs <- job{now, text.title, string(text.body)}
				count++
			}
		})
	}
	close(jobs)
	group.Wait()
	return count, err
}

type issueText struct {
	title string
	body  []byte // lasts until the next issue
}

// eachText visits the issues of a layer, with no text for a deleted one. A write stores an issue's
// summary and body together, so both are in one layer.
func eachText(ctx context.Context, snapshot *sorted.Snapshot, layer int, visit func(key string, text *issueText)) error {
	nextBody, stop := iter.Pull2(snapshot.Layer(layer, []byte{bodyRecord}, []byte{bodyRecord + 1}))
	defer stop()
	body, bodyErr, more := nextBody()
	for summary, err := range snapshot.Layer(layer, []byte{summaryRecord}, []byte{summaryRecord + 1}) {
		if err != nil {
			return err
		}
		key := summary.Key[1:]
		for more && bodyErr == nil && slices.Compare(body.Key[1:], key) < 0 {
			body, bodyErr, more = nextBody()
		}
		if bodyErr != nil {
			return bodyErr
		}
		if err := ctx.Err(); err != nil {
			return err
		}
		var text *issueText
		if len(summary.Value) > 0 {
			if text = (&issueText{title: decodeSummary(summary.Value).Title}); more && bytes.Equal(body.Key[1:], key) {
				text.body = body.Value
			}
		}
		visit(string(key), text)
	}
	return nil
}
