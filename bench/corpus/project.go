// Package corpus poses questions whose answers are known, without giving the answers away.
// Training and the benchmark both draw on it.
package corpus

import (
	"cmp"
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"sync"
	"time"

	"github.com/git-easylink/git-easylink/index"
	"github.com/git-easylink/git-easylink/internal/git"
	"github.com/git-easylink/git-easylink/internal/record/links"
	"github.com/git-easylink/git-easylink/issues"
	"github.com/git-easylink/git-easylink/rank/evidence"
)

// Project is a history with every reference to an issue removed, and issues whose fixes are known.
// Its indexes are in the user's cache folder, so the repository's own is left as it was.
type Project struct {
	Name     string
	History  *index.History
	GitHub   bool   // closing an issue is the merge of its fix, so the time of resolution gives the answer away
	Cases    []Case // the issues with a known fix, oldest first
	Declined []Case // the issues closed as duplicate, won't fix or the like, with no fix

	repo      *git.Repo
	dir       string // in the cache
	all       []Case
	byKey     map[issues.Key]int // into all
	onHead    index.CommitSet
	linkSet   *links.Set // reads the messages as they were written
	fixes     map[issues.Key][]index.Pos
	fixedBy   map[index.Pos][]issues.Key // by change
	citedBy   sync.Map                   // a commit to its keys
	stores    map[bool]*issues.Store     // by whether they tell how issues were resolved
	embedders map[index.Embedder]index.Embedder
	cleanups  []func() error
}

// Case is an issue and its true commits.
type Case struct {
	Issue    *issues.Issue // without its comments, its links and the references in its text
	Written  *issues.Issue // with them
	Original issues.Key    // another stored issue with the same fix, where that is how the fix is known
	Fixes    []index.Pos   // non-merge commits of HEAD, oldest first; a label may name any
	Stated   bool          // a comment named them, which Written has lost
	Sure     bool          // so says their label
	AsOf     time.Time     // the time to which Written has been wound back; zero for none
}

// source is where a project comes from.
type source struct {
	name, repository string
	progress         io.Writer
	linkSet          func(*index.History) (*links.Set, error)
	// cases lists every issue, with the commits that fixed it, if any.
	cases func(*links.Set) ([]Case, error)
}

func open(ctx context.Context, s source) (*Project, error) {
	repo, err := git.Open(ctx, s.repository)
	if err != nil {
		return nil, err
	}
	cache, err := cacheOf(repo)
	if err != nil {
		return nil, err
	}
	p := &Project{Name: s.name, repo: repo, dir: cache, stores: map[bool]*issues.Store{}, embedders: map[index.Embedder]index.Embedder{}}
	written, err := index.Open(ctx, repo.Dir, index.Options{Dir: filepath.Join(p.dir, "written"), Progress: s.progress})
	if err != nil {
		return nil, err
	}
	p.cleanups = append(p.cleanups, written.Close)
	if p.linkSet, err = s.linkSet(written); err != nil {
		return nil, err
	}
	scrub := newScrubber(p.linkSet.Syntax)
	p.History, err = index.Open(ctx, repo.Dir, index.Options{
		Dir: filepath.Join(p.dir, "scrubbed-"+digest(scrub.String())), Rewrite: scrub.message, Progress: s.progress,
	})
	if err != nil {
		return nil, err
	}
	p.cleanups = append(p.cleanups, p.History.Close)
	head, err := repo.Resolve(ctx, "HEAD")
	if err != nil {
		return nil, err
	}
	if written.Len() != p.History.Len() || p.History.Lookup(head) == index.None {
		return nil, errors.New("the history changed while it was being read; run the command again")
	}
	p.onHead = p.History.Ancestry(p.History.Lookup(head))
	all, err := s.cases(p.linkSet)
	if err != nil {
		return nil, errors.Join(err, p.Close())
	}
	p.take(all, scrub)
	return p, nil
}

func digest(text string) string { return fmt.Sprintf("%.8x", sha256.Sum256([]byte(text))) }

// take sorts the issues into cases, in an order that does not depend on their keys.
func (p *Project) take(all []Case, scrub scrubber) {
	p.fixes, p.fixedBy = map[issues.Key][]index.Pos{}, map[index.Pos][]issues.Key{}
	for i := range all {
		all[i].Issue, all[i].Written = scrub.issue(all[i].Issue), all[i].Issue
	}
	slices.SortStableFunc(all, func(a, b Case) int {
		return cmp.Or(a.Issue.Created.Compare(b.Issue.Created), cmp.Compare(a.Issue.Title, b.Issue.Title))
	})
	numbered := 0
	p.byKey = map[issues.Key]int{}
	for _, c := range all {
		c.Fixes = p.onHeadOnly(c.Fixes)
		p.byKey[c.Issue.Key], p.all = len(p.all), append(p.all, c)
		p.fixes[c.Issue.Key] = c.Fixes
		for _, fix := range c.Fixes {
			p.fixedBy[p.History.Change(fix)] = append(p.fixedBy[p.History.Change(fix)], c.Issue.Key)
		}
		switch {
		case c.Issue.Created.IsZero():
		case len(c.Fixes) > 0:
			p.Cases = append(p.Cases, c)
		case c.Issue.Outcome() == issues.Declined:
			p.Declined = append(p.Declined, c)
		}
		if c.Issue.Key.Project() == "" {
			numbered++
		}
	}
	p.GitHub = 2*numbered > len(all)
}

func (p *Project) onHeadOnly(fixes []index.Pos) []index.Pos {
	fixes = slices.DeleteFunc(fixes, func(fix index.Pos) bool { return fix == index.None || !p.onHead.Has(fix) || p.History.IsMerge(fix) })
	slices.Sort(fixes)
	return slices.Compact(fixes)
}

// store has the issues as Case.Seen gives them.
func (p *Project) store(ctx context.Context, resolved bool) (_ *issues.Store, err error) {
	if p.stores[resolved] == nil {
		list := make([]*issues.Issue, len(p.all))
		for i, c := range p.all {
			list[i] = c.Seen(resolved)
		}
		p.stores[resolved], err = p.newStore(ctx, list)
	}
	return p.stores[resolved], err
}

// newStore lasts until the project is closed.
func (p *Project) newStore(ctx context.Context, list []*issues.Issue) (*issues.Store, error) {
	dir, err := os.MkdirTemp("", "easylink-issues-")
	if err != nil {
		return nil, err
	}
	p.cleanups = append(p.cleanups, func() error { return os.RemoveAll(dir) })
	store, err := issues.OpenStore(dir)
	if err != nil {
		return nil, err
	}
	p.cleanups = append(p.cleanups, store.Close)
	_, err = store.Put(ctx, list)
	return store, err
}

// Close saves what was embedded and read, and removes the project's temporary files.
func (p *Project) Close() (err error) {
	for _, cleanup := range slices.Backward(p.cleanups) {
		err = errors.Join(err, cleanup())
	}
	return err
}

// Evidence reads the commits as they were written.
func (p *Project) Evidence() evidence.Source {
	return evidence.Source{Repo: p.repo, History: p.linkSet.History}
}

// OnHead reports a commit that HEAD has.
func (p *Project) OnHead(commit index.Pos) bool { return p.onHead.Has(commit) }

// Sample draws up to n cases by a seed, and keeps their order.
func Sample(cases []Case, n int, seed uint64) []Case {
	drawn := rand.New(rand.NewPCG(seed, 0)).Perm(len(cases))
	drawn = drawn[:min(n, len(drawn))]
	slices.Sort(drawn)
	sample := make([]Case, len(drawn))
	for i, at := range drawn {
		sample[i] = cases[at]
	}
	return sample
}
