package easylink

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"
	"time"

	"github.com/git-easylink/git-easylink/bench/train"
	"github.com/git-easylink/git-easylink/index"
	"github.com/git-easylink/git-easylink/internal/embed"
	"github.com/git-easylink/git-easylink/internal/storage/disk"
	"github.com/git-easylink/git-easylink/rank"
	"github.com/git-easylink/git-easylink/rank/model"
)

func (c *call) modelOptions() embed.Options {
	return embed.Options{Name: c.setting(c.owner.options.Model, "model"), Progress: c.events()}
}

// embedder opens the embedding model, downloading it the first time.
func (c *call) embedder() (index.Embedder, error) {
	return c.embedderFor(c.modelOptions(), time.Minute)
}

func (c *call) embedderFor(options embed.Options, retryAfter time.Duration) (index.Embedder, error) {
	return c.owner.embedders.get(c, source[index.Embedder]{
		key:        options.Name,
		retryAfter: retryAfter,
		open:       func() (index.Embedder, error) { return embed.Open(c.ctx, options) },
		release:    func(opened index.Embedder) { _ = opened.(embed.Model).Close() },
	})
}

// storedEmbedder opens the embedding model only if it is on this machine, and is nil otherwise. The fused method downloads nothing.
func (c *call) storedEmbedder() (index.Embedder, error) {
	options := c.modelOptions()
	options.Offline = true
	embedder, err := c.embedderFor(options, 0)
	if errors.Is(err, embed.ErrNotDownloaded) {
		return nil, nil
	}
	return embedder, err
}

// ranker opens what a method needs. Fused needs the embedding model only where the commits' vectors are stored, and can do without.
func (c *call) ranker(method rank.Method, servers Servers) (_ *rank.Ranker, err error) {
	var sources rank.Sources
	if sources.History, err = c.history(); err != nil {
		return nil, err
	}
	if sources.Issues, err = c.store(); err != nil {
		return nil, err
	}
	switch method {
	case rank.Vector:
		sources.Embedder, err = c.vectorEmbedder(servers)
	case rank.Fused:
		if sources.Model, err = c.rankerModel(); err != nil || !index.HasSigns(c.repo, embed.ID(c.modelOptions())) {
			break
		}
		if sources.Embedder, err = c.storedEmbedder(); err != nil && c.ctx.Err() == nil {
			c.notify("Ranking without vectors: %v", err)
			sources.Embedder, err = nil, nil
		}
	}
	if err != nil {
		return nil, err
	}
	return c.owner.rankers.get(c, source[*rank.Ranker]{
		key:  sources,
		open: func() (*rank.Ranker, error) { return rank.New(sources), nil },
	})
}

func (c *call) trainedPath() string {
	return filepath.Join(c.repo.StateDir(), "ranker")
}

// rankerModel is the one that git config names, or else this repository's own, or else the shipped one.
func (c *call) rankerModel() (*model.Model, error) {
	name := c.repo.Config("easylink.ranker")
	return c.owner.models.get(c, source[*model.Model]{
		key:  [...]string{name, contentOf(cmp.Or(name, c.trainedPath()))},
		open: func() (*model.Model, error) { return c.loadModel(name) },
	})
}

// loadModel lets the shipped model stand in for one that an earlier release fitted.
func (c *call) loadModel(name string) (*model.Model, error) {
	if name != "" {
		named, err := namedModel(name)
		if errors.Is(err, disk.ErrOlder) {
			c.notify("The shipped ranker answers, since an earlier release fitted %s. To refit it, run 'git easylink train CORPUS --output %[1]s'.", name)
			return model.Shipped(), nil
		}
		return named, err
	}
	own, err := train.Load(c.trainedPath())
	switch {
	case errors.Is(err, fs.ErrNotExist), errors.Is(err, disk.ErrOlder):
		return model.Shipped(), nil
	case errors.Is(err, disk.ErrDamaged):
		return nil, fmt.Errorf("%w; run 'git easylink train --reset', and train again", err)
	}
	return own, err
}

func namedModel(name string) (*model.Model, error) {
	if name == "shipped" {
		return model.Shipped(), nil
	}
	named, err := train.Load(name)
	if err != nil {
		return nil, fmt.Errorf("the ranker cannot be read: %w; name a file from 'git easylink train DIR', or \"shipped\"", err)
	}
	return named, nil
}
