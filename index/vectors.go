package index

import (
	"context"
	"fmt"
	"slices"
	"sync"

	"github.com/git-easylink/git-easylink/internal/disk"
	"github.com/git-easylink/git-easylink/internal/term"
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

	mu   sync.Mutex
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
	lacking, total := map[*month][]Pos{}, 0
	for _, m := range h.months {
		held, err := heldBy(h, v.model.ID(), m)
		if err != nil {
			return 0, err
		}
		for p := m.start; p < m.end; p++ {
			if !h.IsMerge(p) && !held[string(h.graph.id(p))] {
				lacking[m] = append(lacking[m], p)
				total++
			}
		}
	}
	progress := term.NewProgress(h.options.Progress, "Embedding commits", total)
	defer progress.Done()
	for _, m := range slices.Backward(h.months) {
		if len(lacking[m]) == 0 {
			continue
		}
		s, err := openSegment(h, v.model.ID(), m)
		if err == nil {
			err = v.extend(ctx, s, lacking[m], progress)
		}
		if err != nil {
			return 0, err
		}
		if err := h.WriteErr(); err != nil {
			return 0, err
		}
	}
	disk.Sweep(h.path(vectorsDir, v.model.ID()))
	return total, nil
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
	lacking, total := map[*segment][]Pos{}, 0
	for _, p := range commits {
		m := v.history.monthOf(p)
		if v.open[m] == nil {
			if v.open[m], err = openSegment(v.history, v.model.ID(), m); err != nil {
				return nil, err
			}
		}
		s := v.open[m]
		if _, listed := lacking[s]; !listed {
			segments, lacking[s] = append(segments, s), nil
		}
		if !s.held[p-m.start] {
			lacking[s] = append(lacking[s], p)
			total++
		}
	}
	progress := term.NewProgress(v.history.options.Progress, "Embedding commits", total)
	defer progress.Done()
	for _, s := range segments {
		if err := v.extend(ctx, s, lacking[s], progress); err != nil {
			return nil, err
		}
	}
	return segments, nil
}

const (
	embedBatch = 128
	saveEvery  = 16 // batches; a busy month is not lost whole to a kill
)

// extend embeds commits into their segment, and saves as far as it got.
func (v *Vectors) extend(ctx context.Context, s *segment, commits []Pos, progress *term.Progress) error {
	defer s.save()
	batches := 0
	for batch := range slices.Chunk(commits, embedBatch) {
		texts := make([]string, len(batch))
		for i, p := range batch {
			texts[i] = v.history.Commit(p).Message
		}
		if err := v.history.Err(); err != nil {
			return err
		}
		vectors, err := v.model.Embed(ctx, texts)
		if err != nil {
			return fmt.Errorf("embedding commit messages: %w", err)
		}
		for i, p := range batch {
			if err := s.add(ctx, p, vectors[i]); err != nil {
				return err
			}
		}
		progress.Add(len(batch))
		if batches++; batches%saveEvery == 0 {
			s.save()
		}
	}
	return nil
}
