package corpus

import (
	"bytes"
	"context"
	"crypto/sha256"
	"encoding/gob"
	"errors"
	"path/filepath"
	"sync"

	"github.com/git-easylink/git-easylink/index"
	"github.com/git-easylink/git-easylink/internal/storage/disk"
)

var embeddedFormat = disk.Format{Name: "embedded", Version: 1}

// remembering embeds each text once, however many runs ask for it.
type remembering struct {
	index.Embedder
	path string

	mu      sync.Mutex
	vectors map[[sha256.Size]byte][]float32
	grown   bool
}

// Remembering wraps a model so that the project's texts are embedded only in the first run. Close saves them.
func (p *Project) Remembering(model index.Embedder) index.Embedder {
	if model == nil {
		return nil
	}
	if known := p.embedders[model]; known != nil {
		return known
	}
	r := &remembering{Embedder: model, path: filepath.Join(p.dir, "embedded", model.ID())}
	payload, err := embeddedFormat.Read(r.path)
	if err != nil || gob.NewDecoder(bytes.NewReader(payload)).Decode(&r.vectors) != nil {
		r.vectors = map[[sha256.Size]byte][]float32{}
	}
	if !errors.Is(err, disk.ErrNewer) {
		p.cleanups = append(p.cleanups, r.save)
	}
	p.embedders[model] = r
	return r
}

func (r *remembering) Embed(ctx context.Context, texts []string) ([][]float32, error) {
	vectors := make([][]float32, len(texts))
	var lacking []string
	r.mu.Lock()
	for i, text := range texts {
		if vectors[i] = r.vectors[sha256.Sum256([]byte(text))]; vectors[i] == nil {
			lacking = append(lacking, text)
		}
	}
	r.mu.Unlock()
	if len(lacking) == 0 {
		return vectors, nil
	}
	fresh, err := r.Embedder.Embed(ctx, lacking)
	if err != nil {
		return nil, err
	}
	r.mu.Lock()
	defer r.mu.Unlock()
	for i, text := range texts {
		if vectors[i] == nil {
			vectors[i], fresh = fresh[0], fresh[1:]
			r.vectors[sha256.Sum256([]byte(text))], r.grown = vectors[i], true
		}
	}
	return vectors, nil
}

func (r *remembering) save() error {
	if !r.grown {
		return nil
	}
	var payload bytes.Buffer
	if err := gob.NewEncoder(&payload).Encode(r.vectors); err != nil {
		return err
	}
	return embeddedFormat.Write(r.path, payload.Bytes())
}

// HasVectors reports a clone that 'git easylink index' has embedded with a model, which may be nil.
func (p *Project) HasVectors(model index.Embedder) bool {
	return model != nil && index.HasSigns(p.repo, model.ID())
}
