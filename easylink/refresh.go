package easylink

import (
	"cmp"
	"context"
	"errors"
	"fmt"

	"github.com/git-easylink/git-easylink/index"
	"github.com/git-easylink/git-easylink/internal/embed"
	"github.com/git-easylink/git-easylink/issues"
)

// RefreshRequest says how much of the index to bring up to date.
type RefreshRequest struct {
	NoVectors bool // only the catalogue of commits and the word indexes, which need no model
	Offline   bool // make no vectors, rather than download the model
	Verify    bool // also check every file, and mend what is damaged
}

// Refreshed is the state of the index after Refresh.
type Refreshed struct {
	Commits  int  `json:"commits"`
	Vectors  bool `json:"vectors"`  // every commit has its vector
	Embedded int  `json:"embedded"` // vectors that are new
}

// Refresh does ahead of time the indexing that other calls would do as they go. Cut short, it resumes.
func (r *Repository) Refresh(ctx context.Context, request RefreshRequest) (result Refreshed, err error) {
	c := r.begin(ctx)
	defer c.end(&err)
	options := c.modelOptions()
	options.Offline = request.Offline
	if !request.NoVectors && !request.Offline {
		// A repository that cannot be indexed costs no download, and a failed download changes nothing.
		if _, err := index.Inspect(ctx, c.repo.Location, embed.ID(options)); err != nil {
			return result, err
		}
		if _, err := c.embedderFor(options, 0); err != nil {
			return result, err
		}
	}
	history, err := index.Open(ctx, c.repo.Location, index.Options{Progress: c.events(), Wait: true})
	if err != nil {
		return result, err
	}
	defer history.Close()
	if result.Commits = history.Len(); request.Verify {
		err = history.Verify(ctx)
	}
	if err == nil {
		_, err = history.Words(ctx)
	}
	if err == nil {
		err = c.refreshIssueWords(request.Verify)
	}
	if err = cmp.Or(err, unsaved(history)); err == nil {
		err = c.refitOutdatedRanker()
	}
	if err != nil || request.NoVectors {
		return result, err
	}
	model, err := c.embedderFor(options, 0)
	if errors.Is(err, embed.ErrNotDownloaded) {
		return result, nil
	} else if err != nil {
		return result, err
	}
	result.Embedded, err = history.Vectors(model).Update(ctx)
	result.Vectors = err == nil
	return result, cmp.Or(unsaved(history), err)
}

// refreshIssueWords passes over issues that cannot be read, so that the commits are indexed all the same.
func (c *call) refreshIssueWords(verify bool) error {
	store, err := c.store()
	if err != nil {
		c.notify("The issues are not indexed: %v", err)
		return nil
	}
	words, err := store.Words(c.ctx)
	if err != nil {
		return err
	}
	defer words.Close()
	if verify {
		err = words.Verify(c.ctx)
	}
	return cmp.Or(err, unsaved(words))
}

// indexIssues spares the next query the words of what was just stored. A failure is left for that query to report.
func (c *call) indexIssues(store *issues.Store) {
	if words, err := store.Words(c.ctx); err == nil {
		words.Close()
	}
}

// unsaved explains a write to an index that failed.
func unsaved(index interface{ WriteErr() error }) error {
	if err := index.WriteErr(); err != nil {
		return fmt.Errorf("the index cannot be saved: %w; make room there or allow writing, then run 'git easylink index'", err)
	}
	return nil
}
