package main

import (
	"github.com/urfave/cli/v2"

	"github.com/git-easylink/git-easylink/index"
	"github.com/git-easylink/git-easylink/internal/embed"
	"github.com/git-easylink/git-easylink/internal/links"
	"github.com/git-easylink/git-easylink/rank"
)

// history opens the index, which catches up with git first.
func (w *workspace) history() (*index.History, error) {
	if w.indexed == nil {
		history, err := index.Open(w.ctx, w.repo.Dir, index.Options{Progress: w.stderr})
		if err != nil {
			return nil, err
		}
		w.indexed = history
		w.onClose(func() error {
			if err := unsaved(history); err != nil {
				w.note("The next query will be as slow, since %v.", err)
			}
			return nil
		})
	}
	return w.indexed, nil
}

// book opens what is on record about issues and commits.
func (w *workspace) book() (*links.Book, error) {
	history, err := w.history()
	if err != nil {
		return nil, err
	}
	return w.bookOf(history)
}

func (w *workspace) bookOf(history *index.History) (*links.Book, error) {
	syntax, err := w.syntax()
	if err != nil {
		return nil, err
	}
	store, err := w.store()
	if err != nil {
		return nil, err
	}
	decided, err := w.decisions(syntax)
	return &links.Book{History: history, Syntax: syntax, Store: store, Decisions: decided}, err
}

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
		if sources.Embedder, err = w.embedder(); err != nil && w.ctx.Err() == nil {
			w.note("Ranking without vectors: %v", err)
			err = nil
		}
	}
	return rank.New(sources), err
}
