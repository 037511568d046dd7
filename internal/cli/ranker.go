package cli

import (
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"

	"github.com/urfave/cli/v2"

	"github.com/git-easylink/git-easylink/index"
	"github.com/git-easylink/git-easylink/internal/model/embed"
	"github.com/git-easylink/git-easylink/internal/model/train"
	"github.com/git-easylink/git-easylink/internal/storage/disk"
	"github.com/git-easylink/git-easylink/rank"
)

func modelFlag() cli.Flag {
	return &cli.StringFlag{Name: "model", Usage: "embed with the model in `FOLDER`, or OWNER/NAME on the hub (easylink.model)"}
}

func (w *workspace) modelOptions() embed.Options {
	return embed.Options{Name: w.setting("model", "model"), Progress: w.stderr}
}

// embedder opens the embedding model, downloading it the first time.
func (w *workspace) embedder() (index.Embedder, error) {
	model, err := embed.Open(w.ctx, w.modelOptions())
	if err != nil {
		return nil, err
	}
	w.onClose(model.Close)
	return model, nil
}

// ranker opens what a method needs. Fused does without a model that cannot be had.
func (w *workspace) ranker(method rank.Method) (*rank.Ranker, error) {
	history, err := w.history()
	if err != nil {
		return nil, err
	}
	store, err := w.store()
	if err != nil {
		return nil, err
	}
	sources := rank.Sources{History: history, Issues: store}
	switch method {
	case rank.Vector:
		sources.Embedder, err = w.vectorEmbedder()
	case rank.Fused:
		if sources.Model, err = w.rankerModel(); err != nil {
			return nil, err
		}
		if sources.Embedder, err = w.embedder(); err != nil && w.ctx.Err() == nil {
			w.note("Ranking without vectors: %v", err)
			err = nil
		}
	}
	return rank.New(sources), err
}

func (w *workspace) trainedPath() string {
	return filepath.Join(w.repo.StateDir(), "ranker")
}

// rankerModel is the one that git config names, or else this repository's own, or else the shipped one.
func (w *workspace) rankerModel() (*rank.Model, error) {
	if name := w.repo.Config("easylink.ranker"); name != "" {
		return namedModel(name)
	}
	model, err := train.Load(w.trainedPath())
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
