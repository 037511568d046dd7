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
	"github.com/git-easylink/git-easylink/rank"
)

// Corpus fits models to the projects of a folder. It gathers each project's examples once.
type Corpus struct {
	dir      string
	names    []string
	options  Options
	examples map[string][]rank.Example
}

// NewCorpus lists a folder's projects.
func NewCorpus(dir string, o Options) (*Corpus, error) {
	names, err := corpus.Names(dir)
	return &Corpus{dir, names, o, map[string][]rank.Example{}}, err
}

// Fit learns from every project. That is how the shipped model is made.
func (c *Corpus) Fit(ctx context.Context) (*rank.Model, error) { return c.fit(ctx, c.names, "") }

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
func (c *Corpus) FitFor(ctx context.Context, project, without string) (*rank.Model, error) {
	names := c.OtherFolds(project)
	path, err := c.cachePath(ctx, names, without)
	if err != nil {
		return nil, err
	}
	if model, err := Load(path); err == nil {
		return model, nil
	}
	model, err := c.fit(ctx, names, without)
	if err != nil {
		return nil, err
	}
	return model, Save(path, model)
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
	if c.options.Embedder != nil {
		fmt.Fprintln(sum, c.options.Embedder.ID())
	}
	for _, name := range names {
		state, err := corpus.State(ctx, c.dir, name)
		if err != nil {
			return "", err
		}
		fmt.Fprintln(sum, state)
	}
	cache, err := os.UserCacheDir()
	return filepath.Join(cache, "git-easylink", "bench", "rankers", fmt.Sprintf("%.12x", sum.Sum(nil))), err
}

func (c *Corpus) fit(ctx context.Context, names []string, without string) (*rank.Model, error) {
	var all []rank.Example
	for _, name := range names {
		if c.examples[name] == nil {
			p, err := corpus.Open(ctx, c.dir, name, c.options.Progress)
			if err != nil {
				return nil, err
			}
			set := newTrainingSet(p, c.options)
			examples, err := set.gather(ctx, set.questions(slices.Concat(findKinds, searchKinds), func(corpus.Case) bool { return true }))
			if err = errors.Join(err, p.Close()); err != nil {
				return nil, err
			}
			c.examples[name] = examples
		}
		all = append(all, c.examples[name]...)
	}
	c.options.note("Fitting a ranker to %s of %s.", term.Count(len(all), "example"), term.Count(len(names), "project"))
	return rank.Fit(ctx, all, rank.Fitting{Seed: c.options.Seed, Without: without})
}
