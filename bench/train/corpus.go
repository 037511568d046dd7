package train

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"

	"github.com/git-easylink/git-easylink/bench/corpus"
	"github.com/git-easylink/git-easylink/internal/text/term"
	"github.com/git-easylink/git-easylink/rank/model"
)

// Corpus fits models to the projects of a folder.
type Corpus struct {
	dir      string
	names    []string
	options  Options
	examples map[string][]model.Example
}

// NewCorpus lists a folder's projects.
func NewCorpus(dir string, o Options) (*Corpus, error) {
	names, err := corpus.Names(dir)
	return &Corpus{dir, names, o, map[string][]model.Example{}}, err
}

// Fit learns from every project. That is how the shipped model is made.
func (c *Corpus) Fit(ctx context.Context) (*model.Model, error) { return c.fit(ctx, c.names, "") }

const folds = 4

// OtherFolds lists the projects outside a project's fold.
func (c *Corpus) OtherFolds(project string) (names []string) {
	fold := slices.Index(c.names, project) % folds
	for i, name := range c.names {
		if i%folds != fold {
			names = append(names, name)
		}
	}
	return names
}

// FitFor learns from the projects outside a project's fold, less one group of signals or none. The model is kept for the next run.
func (c *Corpus) FitFor(ctx context.Context, project, without string) (*model.Model, error) {
	names := c.OtherFolds(project)
	path, err := c.cachePath(ctx, names, without)
	if err != nil {
		return nil, err
	}
	if known, err := Load(path); err == nil {
		return known, nil
	}
	fitted, err := c.fit(ctx, names, without)
	if err != nil {
		return nil, err
	}
	return fitted, Save(path, fitted)
}

// cachePath depends on all that a model does, this program included.
func (c *Corpus) cachePath(ctx context.Context, names []string, without string) (string, error) {
	self, err := os.Executable()
	if err != nil {
		return "", err
	}
	program, err := os.ReadFile(self)
	if err != nil {
		return "", err
	}
	sum := sha256.New()
	fmt.Fprintln(sum, sha256.Sum256(program), c.options.Seed, without)
	for _, name := range names {
		_, state, err := corpus.Cache(ctx, c.dir, name, c.options.Embedder)
		if err != nil {
			return "", err
		}
		fmt.Fprintln(sum, state)
	}
	cache, err := os.UserCacheDir()
	return filepath.Join(cache, "git-easylink", "bench", "rankers", fmt.Sprintf("%.12x", sum.Sum(nil))), err
}

func (c *Corpus) fit(ctx context.Context, names []string, without string) (*model.Model, error) {
	var all []model.Example
	for _, name := range names {
		examples, err := c.Examples(ctx, name)
		if err != nil {
			return nil, err
		}
		all = append(all, examples...)
	}
	c.options.note("Fitting a ranker to %s of %s.", term.Count(len(all), "example"), term.Count(len(names), "project"))
	return model.Fit(ctx, all, model.Fitting{Seed: c.options.Seed, Without: without})
}

// open reads a project, with the labels in NAME.tsv if it has any.
func (c *Corpus) open(ctx context.Context, name string) (*project, error) {
	p, err := corpus.Open(ctx, c.dir, name, c.options.Progress)
	if err != nil {
		return nil, err
	}
	labels, err := p.OwnLabels(c.dir)
	if err != nil {
		return nil, errors.Join(err, p.Close())
	}
	return newProject(p, labels, c.options), nil
}
