// Package easylink recovers the links between issues and commits. It is the engine of git easylink.
//
// [Open] a repository, give it issues with [Repository.Import] or [Repository.Sync], and ask:
// [Repository.Find] for the commits that fixed an issue, [Repository.Why] for the issue that a commit
// was for, [Repository.Search] for a symptom and [Repository.Audit] for a release. A guess becomes a
// record through [Repository.Link].
//
// Results are plain structs whose JSON is what the command prints. Nothing is printed here: notes and
// progress go to [Options.Notify], and [KindOf] tells errors apart.
package easylink

import (
	"cmp"
	"context"
	"slices"
	"sync"
	"sync/atomic"

	"github.com/git-easylink/git-easylink/index"
	"github.com/git-easylink/git-easylink/internal/embed"
	"github.com/git-easylink/git-easylink/internal/git"
	"github.com/git-easylink/git-easylink/internal/record/links"
	"github.com/git-easylink/git-easylink/internal/release/catalog"
	"github.com/git-easylink/git-easylink/issues"
	"github.com/git-easylink/git-easylink/rank"
	"github.com/git-easylink/git-easylink/rank/model"
)

// DefaultModel is the embedding model that is used unless another is named.
const DefaultModel = embed.DefaultName

// Options adjust Open. The zero value follows git config, and reports nothing.
type Options struct {
	// Model is the embedding model: a folder, or OWNER/NAME on the hub. Empty follows easylink.model.
	Model string
	// Notify receives notes and progress, with the context of the call that they belong to.
	// It may be called from several goroutines at once, and must not call the Repository.
	Notify func(context.Context, Event)
}

// Repository is an open git repository with its stored issues. It is safe for concurrent use. Each call
// sees the commits, issues, decisions and settings as they are when it starts, whoever changed them.
type Repository struct {
	git     *git.Repo
	options Options

	// What one call has opened, for the next.
	histories cache[*index.History]
	stores    cache[*issues.Store]
	linkSets  cache[*links.Set]
	catalogs  cache[*catalog.Catalog]
	embedders cache[index.Embedder]
	models    cache[*model.Model]
	rankers   cache[*rank.Ranker]

	siblings sync.Map // by folder, each a *Repository

	begun    atomic.Bool
	calls    atomic.Int64             // that used a history
	badLines atomic.Pointer[[]string] // of .easylinks, as last reported
}

// Open opens the repository that holds dir, whatever GIT_DIR says. An empty dir stands for the one that git
// would use, by the process's folder and environment, which must then stay as they are. Nothing is read
// from the history, written or downloaded until a call needs it.
func Open(ctx context.Context, dir string, options Options) (*Repository, error) {
	repo, err := git.Open(ctx, dir)
	if err != nil {
		return nil, err
	}
	return &Repository{git: repo, options: options}, nil
}

// Close releases the files and the model, once the calls under way are done with them.
func (r *Repository) Close() error {
	for _, sibling := range r.siblings.Range {
		_ = sibling.(*Repository).Close()
	}
	r.rankers.close()
	r.linkSets.close()
	r.catalogs.close()
	r.models.close()
	r.embedders.close()
	r.stores.close()
	r.histories.close()
	return nil
}

// call is one call of a Repository's method, and holds what that has opened until it ends.
type call struct {
	ctx   context.Context
	owner *Repository
	repo  *git.Repo // with the settings as they are now

	openHistory  *index.History
	openRecords  []*links.Set
	openSiblings []sibling
	siblingCalls []*call
	openStore    *issues.Store
	commitURLs   func(id string) string
	badLines     []string
	cleanups     []func()
	team         map[string][]string // the TeamFile
	toldOfTeam   sync.Once
}

func (r *Repository) begin(ctx context.Context) *call {
	repo := r.git.Reread()
	if !r.begun.Swap(true) && repo.Shallow == r.git.Shallow {
		repo = r.git // the command line shares the first reading of git config
	}
	return &call{ctx: ctx, owner: r, repo: repo}
}

// atEnd puts something off until the call ends.
func (c *call) atEnd(cleanup func()) { c.cleanups = append(c.cleanups, cleanup) }

// end releases what the call opened. The history and the record are read too often to return errors,
// so a failure behind either becomes the call's here, where no command can forget it.
func (c *call) end(err *error) {
	if c.openHistory != nil && *err == nil {
		*err = c.openHistory.Err()
	}
	for _, record := range c.openRecords {
		*err = cmp.Or(*err, record.Err())
	}
	for _, inner := range c.siblingCalls {
		inner.end(err)
	}
	for _, cleanup := range slices.Backward(c.cleanups) {
		cleanup()
	}
}

// setting returns a value that the caller gave, or else that of easylink.KEY in git config.
func (c *call) setting(given, key string) string {
	if given != "" {
		return given
	}
	return c.repo.Config("easylink." + key)
}
