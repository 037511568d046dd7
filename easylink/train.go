package easylink

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/git-easylink/git-easylink/bench/corpus"
	"github.com/git-easylink/git-easylink/bench/train"
	"github.com/git-easylink/git-easylink/internal/git"
	"github.com/git-easylink/git-easylink/internal/storage/disk"
	"github.com/git-easylink/git-easylink/rank/model"
)

// TrainRequest says what the ranker learns from.
type TrainRequest struct {
	Corpus string // a folder of pairs NAME/ and NAME.jsonl; empty for the repository's own links
	Output string // the file for the ranker of a corpus
	Table  string // a file to export the corpus's dataset to, as CSV
	Seed   uint64
}

// Training is the outcome of Train.
type Training struct {
	// Of a corpus.
	SameAsShipped bool `json:"same_as_shipped"`

	// Of a repository.
	Learned int         `json:"learned"` // issues
	Tested  int         `json:"tested"`  // newer ones
	Before  model.Grade `json:"before"`
	After   model.Grade `json:"after"`
	Kept    bool        `json:"kept"` // it did better, and is in use from now on
}

// Train fits the ranker to the repository that holds dir, or to a corpus, for which dir need be in none.
func Train(ctx context.Context, dir string, options Options, request TrainRequest) (_ *Training, err error) {
	c, err := beginAlone(ctx, dir, options, request.Corpus)
	if err != nil {
		return nil, err
	}
	defer c.end(&err)
	if request.Corpus != "" {
		return c.trainOnCorpus(request)
	}
	return c.trainHere(request.Seed)
}

// ResetRanker drops the ranker that Train kept for this repository, and what TrainLLM measured.
func (r *Repository) ResetRanker(ctx context.Context) (err error) {
	c := r.begin(ctx)
	defer c.end(&err)
	if err := os.RemoveAll(c.worthDir()); err != nil {
		return err
	}
	if err := os.Remove(c.trainedPath()); !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	return nil
}

// beginAlone starts a call on a Repository of its own. Given a corpus, dir serves only for git config.
func beginAlone(ctx context.Context, dir string, options Options, corpus string) (*call, error) {
	r, err := Open(ctx, dir, options)
	if errors.Is(err, git.ErrNoRepository) && corpus != "" {
		r, err = &Repository{git: &git.Repo{}, options: options}, nil
	}
	if err != nil {
		return nil, err
	}
	c := r.begin(ctx)
	c.atEnd(func() { _ = r.Close() })
	return c, nil
}

func (c *call) repositoryName() string {
	return cmp.Or(strings.TrimSuffix(filepath.Base(cmp.Or(c.repo.WorkTree, c.repo.CommonDir)), ".git"), "repository")
}

func (c *call) trainOptions(seed uint64) (train.Options, error) {
	embedder, err := c.storedEmbedder()
	return train.Options{Embedder: embedder, Seed: seed, Progress: c.events()}, err
}

func (c *call) trainOnCorpus(request TrainRequest) (*Training, error) {
	options, err := c.trainOptions(request.Seed)
	if err != nil {
		return nil, err
	}
	projects, err := train.NewCorpus(request.Corpus, options)
	if err != nil {
		return nil, err
	}
	if request.Table != "" {
		if err := disk.Replace(request.Table, 0o666, func(w io.Writer) error { return projects.WriteTable(c.ctx, w) }); err != nil {
			return nil, err
		}
	}
	fitted, err := projects.Fit(c.ctx)
	if err != nil {
		return nil, err
	}
	if err := train.Save(request.Output, fitted); err != nil {
		return nil, err
	}
	ours, _ := fitted.MarshalBinary()
	shipped, _ := model.Shipped().MarshalBinary()
	return &Training{SameAsShipped: bytes.Equal(ours, shipped)}, nil
}

func (c *call) trainHere(seed uint64) (*Training, error) {
	if named := c.repo.Config("easylink.ranker"); named != "" {
		return nil, fmt.Errorf("easylink.ranker chooses %q, so a trained ranker would go unused; unset it first", named)
	}
	inUse, err := c.rankerModel()
	if err != nil {
		return nil, err
	}
	project, err := corpus.FromRepository(c.ctx, c.repo.Location, c.repositoryName(), c.linkSetOf, c.events())
	if err != nil {
		return nil, err
	}
	defer project.Close()
	options, err := c.trainOptions(seed)
	if err != nil {
		return nil, err
	}
	a, err := train.Adjust(c.ctx, project, inUse, options)
	if err != nil {
		return nil, err
	}
	if a.IsBetter() {
		err = train.Save(c.trainedPath(), a.Model)
	} else {
		err = c.retireOutdatedRanker()
	}
	return &Training{Learned: a.Learned, Tested: a.Tested, Before: a.Before, After: a.After, Kept: a.IsBetter()}, err
}

func (c *call) hasOutdatedRanker() bool {
	_, err := train.Load(c.trainedPath())
	return errors.Is(err, disk.ErrOlder)
}

// refitOutdatedRanker trains again if an earlier release trained this repository's ranker. Until then the shipped one answers.
func (c *call) refitOutdatedRanker() error {
	if c.repo.Config("easylink.ranker") != "" || !c.hasOutdatedRanker() {
		return nil
	}
	c.notify("Refitting the ranker that an earlier release trained here.")
	_, err := c.trainHere(1)
	if errors.Is(err, train.ErrTooFew) {
		return c.retireOutdatedRanker()
	}
	return err
}

// retireOutdatedRanker sets aside one whose refit cannot beat the shipped ranker, so that the refit is not tried again.
func (c *call) retireOutdatedRanker() error {
	if !c.hasOutdatedRanker() {
		return nil
	}
	c.notify("The shipped ranker now does as well as training would, so the old one is set aside as %s.old.", c.trainedPath())
	if err := os.Rename(c.trainedPath(), c.trainedPath()+".old"); !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	return nil // another process was first
}
