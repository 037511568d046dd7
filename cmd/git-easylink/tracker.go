package main

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/git-easylink/git-easylink/internal/forge"
	"github.com/git-easylink/git-easylink/issues"
)

// tracking is what a workspace has opened of the issues and their trackers.
type tracking struct {
	store *issues.Store
}

// store opens the stored issues.
func (w *workspace) store() (*issues.Store, error) {
	if w.tracking.store == nil {
		store, err := issues.OpenStore(w.repo.StateDir())
		if err != nil {
			return nil, err
		}
		w.tracking.store = store
		w.onClose(store.Close)
	}
	return w.tracking.store, nil
}

func (w *workspace) remote() forge.Remote {
	return forge.Parse(cmp.Or(w.repo.Config("remote.upstream.url"), w.repo.Config("remote.origin.url")))
}

// syntax says which references are this repository's issues.
func (w *workspace) syntax() (issues.Syntax, error) {
	store, err := w.store()
	if err != nil {
		return issues.Syntax{}, err
	}
	syntax := issues.Syntax{Projects: store.Info().Projects(), Aliases: map[string]string{}, GitHub: w.repo.Config("easylink.github")}
	for _, project := range w.repo.ConfigAll("easylink.project") {
		syntax.Projects = append(syntax.Projects, strings.ToUpper(project))
	}
	slices.Sort(syntax.Projects)
	syntax.Projects = slices.Compact(syntax.Projects)
	for _, alias := range w.repo.ConfigAll("easylink.alias") {
		old, present, _ := strings.Cut(strings.ToUpper(alias), "=")
		syntax.Aliases[old] = present
	}
	if syntax.GitHub == "" && w.remote().Host == "github.com" {
		syntax.GitHub = w.remote().Path
	}
	syntax.Numbers = store.Info().Numbers() || len(syntax.Projects) == 0 && syntax.GitHub != ""
	return syntax, nil
}

// issue returns the issue that the user named.
func (w *workspace) issue(name string) (*issues.Issue, error) {
	syntax, err := w.syntax()
	if err != nil {
		return nil, err
	}
	key, err := syntax.Parse(name)
	if err != nil {
		return nil, err
	}
	issue, err := w.tracking.store.Get(key)
	if errors.Is(err, issues.ErrNotFound) {
		err = fmt.Errorf("%w is stored; run 'git easylink init' to reach a tracker, or 'git easylink import FILE' to read an export", err)
	}
	return issue, err
}

// fetchLinks gives issues the links that their tracker knows.
func (w *workspace) fetchLinks([]*issues.Issue) error { return nil }

// issueURL is an issue's page, or "".
func (w *workspace) issueURL(key issues.Key) string {
	if store, err := w.store(); err == nil {
		if issue, err := store.Get(key); err == nil {
			return issue.URL
		}
	}
	return ""
}

// commitURL is a commit's page on the forge, or "".
func (w *workspace) commitURL(id string) string { return w.remote().CommitURL(id) }
