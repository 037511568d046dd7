package cli

import (
	"github.com/git-easylink/git-easylink/index"
	"github.com/git-easylink/git-easylink/internal/record/links"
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

// linkSet opens what is on record about issues and commits.
func (w *workspace) linkSet() (*links.Set, error) {
	history, err := w.history()
	if err != nil {
		return nil, err
	}
	return w.linkSetOf(history)
}

func (w *workspace) linkSetOf(history *index.History) (*links.Set, error) {
	syntax, err := w.syntax()
	if err != nil {
		return nil, err
	}
	store, err := w.store()
	if err != nil {
		return nil, err
	}
	decided, err := w.decisions(syntax)
	return &links.Set{History: history, Syntax: syntax, Store: store, Decisions: decided}, err
}
