package index

import (
	"context"
	"fmt"
	"runtime"
	"slices"
	"sync"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/git-easylink/git-easylink/internal/text/term"
)

// Embedder turns texts into unit vectors.
type Embedder interface {
	ID() string // names the vector space; safe as a folder name
	Embed(ctx context.Context, texts []string) ([][]float32, error)
}

// Vectors are the embedded commit messages of a History, for one model.
// They are safe for concurrent use.
type Vectors struct {
	history *History
	model   Embedder

	mu   sync.RWMutex
	open map[*month]*segment
}

// Vectors returns the history's vectors for a model. Nothing is read until it is needed.
func (h *History) Vectors(model Embedder) *Vectors {
	return &Vectors{history: h, model: model, open: map[*month]*segment{}}
}

// Update embeds every message that lacks a vector, the newest first. What is done
// is saved as it goes, so an interrupted update resumes. It returns how many it embedded.
func (v *Vectors) Update(ctx context.Context) (int, error) {
	h := v.history
	var months []*month
	lacking, total := map[*month][]Pos{}, 0
	for _, m := range h.months {
		commits, err := h.unembedded(v.model.ID(), m)
		if err != nil {
			return 0, err
		}
		if len(commits) > 0 {
			months, lacking[m], total = append(months, m), commits, total+len(commits)
		}
	}
	progress := term.NewProgress(h.options.Progress, "Embedding commits", total)
	defer progress.Done()
	for _, batch := range batches(months) {
		// Neither messages nor segments are kept, so memory does not grow with the history.
		read, err := h.readMonths(ctx, batch)
		if err != nil {
			return 0, err
		}
		segments, err := v.openSegments(batch)
		if err != nil {
			return 0, err
		}
		var jobs []job
		for i, m := range batch {
			for _, p := range lacking[m] {
				jobs = append(jobs, job{segments[i], p, read[i].commit(int(p - m.start)).Message})
			}
		}
		slices.Reverse(jobs)
		if err := v.embed(ctx, jobs, progress); err != nil {
			return 0, err
		}
		if err := h.WriteErr(); err != nil {
			return 0, err
		}
	}
	h.tidy(vectorsFormat, h.path(vectorsDir, v.model.ID()))
	return total, v.saveSigns(ctx)
}

// Similarities returns the cosine of a text with each commit's message, embedding those that lack a vector.
func (v *Vectors) Similarities(ctx context.Context, text string, commits []Pos) ([]float32, error) {
	segments, err := v.cover(ctx, commits)
	if err != nil {
		return nil, err
	}
	query, err := v.model.Embed(ctx, []string{text})
	if err != nil {
		return nil, err
	}
	v.mu.RLock()
	defer v.mu.RUnlock()
	cosines := make(map[Pos]float32, len(commits))
	for _, s := range segments {
		if err := s.search(ctx, query[0], cosines); err != nil {
			return nil, err
		}
	}
	similarities := make([]float32, len(commits))
	for i, p := range commits {
		similarities[i] = cosines[p]
	}
	return similarities, nil
}

// cover opens the segments that hold commits, and adds the vectors that they lack.
func (v *Vectors) cover(ctx context.Context, commits []Pos) (segments []*segment, err error) {
	v.mu.Lock()
	defer v.mu.Unlock()
	h := v.history
	commits = slices.Compact(slices.Sorted(slices.Values(commits)))
	var months []*month
	for _, p := range commits {
		if len(months) == 0 || p >= months[len(months)-1].end {
			months = append(months, h.monthOf(p))
		}
	}
	opened, err := v.openSegments(slices.DeleteFunc(slices.Clone(months), func(m *month) bool { return v.open[m] != nil }))
	if err != nil {
		return nil, err
	}
	for _, s := range opened {
		v.open[s.month] = s
	}
	for _, m := range months {
		segments = append(segments, v.open[m])
	}
	var jobs []job
	for _, p := range commits {
		if s := v.open[h.monthOf(p)]; !s.held[p-s.month.start] {
			jobs = append(jobs, job{s, p, h.Commit(p).Message})
		}
	}
	if err := h.Err(); err != nil {
		return nil, err
	}
	progress := term.NewProgress(h.options.Progress, "Embedding commits", len(jobs))
	defer progress.Done()
	return segments, v.embed(ctx, jobs, progress)
}

func (v *Vectors) openSegments(months []*month) ([]*segment, error) {
	segments := make([]*segment, len(months))
	var group errgroup.Group
	group.SetLimit(runtime.GOMAXPROCS(0))
	for i, m := range months {
		group.Go(func() (err error) {
			segments[i], err = v.history.openSegment(v.model.ID(), m)
			return err
		})
	}
	return segments, group.Wait()
}

// job is a message that waits for its vector.
type job struct {
	segment *segment
	commit  Pos
	message string
}

const (
	embedBatch = 128
	saveEvery  = 3 * time.Second // the most work, and one batch, that a kill loses
)

// embed adds vectors to their segments, and saves as far as it got.
func (v *Vectors) embed(ctx context.Context, jobs []job, progress *term.Progress) error {
	saved := time.Now()
	save := func() {
		for _, j := range jobs {
			j.segment.save()
		}
		saved = time.Now()
	}
	defer save()
	for batch := range slices.Chunk(jobs, embedBatch) {
		texts := make([]string, len(batch))
		for i, j := range batch {
			texts[i] = j.message
		}
		vectors, err := v.model.Embed(ctx, texts)
		if err != nil {
			return fmt.Errorf("embedding commit messages: %w", err)
		}
		for i, j := range batch {
			if err := j.segment.add(ctx, j.commit, shortened(vectors[i])); err != nil {
				return err
			}
		}
		progress.Add(len(batch))
		if time.Since(saved) > saveEvery {
			save()
		}
	}
	return nil
}
