package embed

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"sync"

	"github.com/edsrzf/mmap-go"

	"github.com/git-easylink/git-easylink/internal/embed/minilm"
	"github.com/git-easylink/git-easylink/internal/storage/disk"
)

var packedName = fmt.Sprintf("packed-v%d.bin", minilm.FormatVersion)

// A packedModel runs our own encoder, on weights that are mapped from the cache when it can hold them.
type packedModel struct {
	id string

	mu      sync.RWMutex // keeps Close from unmapping weights that are in use
	encoder *minilm.Encoder
	mapping mmap.MMap
}

func openMiniLM(ctx context.Context, src source, o Options) (Model, error) {
	model := &packedModel{id: src.id}
	cache, noCache := cacheFolder(src.id)
	path := filepath.Join(cache, packedName)
	if noCache == nil && model.mapFile(path) == nil {
		return model, nil
	}
	var packed []byte
	err := src.withFiles(ctx, o, func(folder string) (err error) {
		if packed, err = minilm.Pack(folder); err != nil {
			return fmt.Errorf("cannot read the model in %s: %w", folder, err)
		}
		return nil
	})
	if err != nil {
		return nil, err
	}
	if noCache == nil {
		// Failing to keep the packed weights only costs the next run some time.
		_ = disk.WriteFile(path, 0o644, packed)
	}
	if model.encoder, err = minilm.Load(packed); err != nil {
		return nil, err
	}
	return model, nil
}

func (m *packedModel) mapFile(path string) error {
	mapping, err := disk.MapFile(path)
	if err != nil {
		return err
	}
	if m.encoder, err = minilm.Load(mapping); err != nil {
		return errors.Join(err, mapping.Unmap())
	}
	m.mapping = mapping
	return nil
}

func (m *packedModel) ID() string { return m.id }

func (m *packedModel) Embed(ctx context.Context, texts []string) ([][]float32, error) {
	m.mu.RLock()
	defer m.mu.RUnlock()
	if m.encoder == nil {
		return nil, errClosed
	}
	return m.encoder.Embed(ctx, texts)
}

func (m *packedModel) Close() error {
	m.mu.Lock()
	defer m.mu.Unlock()
	m.encoder = nil
	if m.mapping == nil {
		return nil
	}
	return m.mapping.Unmap()
}
