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
		release:    func(model index.Embedder) { _ = model.(embed.Model).Close() },
	})
}

// ranker opens what a method needs. Fused does without a model that cannot be had.
func (c *call) ranker(method rank.Method, servers Servers) (*rank.Ranker, error) {
	history, err := c.history()
	if err != nil {
		return nil, err
	}
	store, err := c.store()
	if err != nil {
		return nil, err
	}
	sources := rank.Sources{History: history, Issues: store}
	switch method {
	case rank.Vector:
		sources.Embedder, err = c.vectorEmbedder(servers)
	case rank.Fused:
		if sources.Model, err = c.rankerModel(); err != nil {
			return nil, err
		}
		if sources.Embedder, err = c.embedder(); err != nil && c.ctx.Err() == nil {
			c.notify("Ranking without vectors: %v", err)
			err = nil
		}
	}
	if err != nil {
		return nil, err
	}
	return c.rankerOf(sources)
}

func (c *call) rankerOf(sources rank.Sources) (*rank.Ranker, error) {
	rankers := &c.owner.rankers
	if sources.Embedder == nil {
		rankers = &c.owner.wordRankers
	}
	return rankers.get(c, source[*rank.Ranker]{
		key:  [...]any{sources.History, sources.Issues, sources.Embedder, sources.Model},
		open: func() (*rank.Ranker, error) { return rank.New(sources), nil },
	})
}

func (c *call) trainedPath() string {
	return filepath.Join(c.repo.StateDir(), "ranker")
}

// rankerModel is the one that git config names, or else this repository's own, or else the shipped one.
func (c *call) rankerModel() (*rank.Model, error) {
	name := c.repo.Config("easylink.ranker")
	return c.owner.models.get(c, source[*rank.Model]{
		key:  [...]string{name, contentOf(cmp.Or(name, c.trainedPath()))},
		open: func() (*rank.Model, error) { return c.loadModel(name) },
	})
}

func (c *call) loadModel(name string) (*rank.Model, error) {
	if name != "" {
		return namedModel(name)
	}
	model, err := train.Load(c.trainedPath())
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return rank.Shipped(), nil
	case errors.Is(err, disk.ErrDamaged):
		return nil, fmt.Errorf("%w; run 'git easylink train --reset', and train again", err)
	}
	return model, err
}

func namedModel(name string) (*rank.Model, error) {
	if name == "shipped" {
		return rank.Shipped(), nil
	}
	model, err := train.Load(name)
	if err != nil {
		return nil, fmt.Errorf("the ranker cannot be read: %w; name a file from 'git easylink train DIR', or \"shipped\"", err)
	}
	return model, nil
}
