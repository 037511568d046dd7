package bench

import (
	"context"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/git-easylink/git-easylink/bench/corpus"
	"github.com/git-easylink/git-easylink/index"
	"github.com/git-easylink/git-easylink/internal/record/links"
)

// Project is a history and its issues. It is opened only while it is measured.
type Project struct {
	open func(context.Context, io.Writer) (*corpus.Project, error)
	name string
	dir  string // of its corpus, if it has one
}

// Corpus returns the named projects of a folder of pairs NAME/ and NAME.jsonl, or all of them.
func Corpus(dir string, names ...string) (projects []Project, err error) {
	present, err := corpus.Names(dir)
	if err != nil {
		return nil, err
	}
	if len(names) == 0 {
		names = present
	}
	for i, name := range names {
		switch {
		case !slices.Contains(present, name):
			return nil, fmt.Errorf("%s has no project %q; it has %s", dir, name, strings.Join(present, ", "))
		case name == meanProject:
			return nil, fmt.Errorf("%q stands for the average in the results; rename that project in %s", name, dir)
		case !slices.Contains(names[:i], name):
			projects = append(projects, Project{func(ctx context.Context, progress io.Writer) (*corpus.Project, error) {
				return corpus.Open(ctx, dir, name, progress)
			}, name, dir})
		}
	}
	return projects, nil
}

// Repository is the repository that holds dir, measured on the links that it records. It serves the command alone.
func Repository(dir, name string, linkSetOf func(*index.History) (*links.Set, error)) Project {
	if name == meanProject {
		name += ".git"
	}
	return Project{name: name, open: func(ctx context.Context, progress io.Writer) (*corpus.Project, error) {
		return corpus.FromRepository(ctx, dir, name, linkSetOf, progress)
	}}
}
