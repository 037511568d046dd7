package easylink

import (
	"fmt"
	"path/filepath"
	"reflect"
	"slices"

	"github.com/git-easylink/git-easylink/index"
	"github.com/git-easylink/git-easylink/internal/git"
	"github.com/git-easylink/git-easylink/internal/record/decisions"
	"github.com/git-easylink/git-easylink/internal/record/links"
	"github.com/git-easylink/git-easylink/internal/text/term"
	"github.com/git-easylink/git-easylink/issues"
)

// history returns the index, which has caught up with git. It stays the same throughout a call.
func (c *call) history() (history *index.History, err error) {
	if c.openHistory != nil {
		return c.openHistory, nil
	}
	events, releaseTags := c.events(), c.releaseTags()
	c.openHistory, err = c.owner.histories.get(c, source[*index.History]{
		key:     fmt.Sprintf("%q", releaseTags),
		current: func(h *index.History) bool { return h.Err() == nil && !c.owner.isDueForRenewal(h) && h.Current(c.ctx) },
		open: func() (*index.History, error) {
			return index.Open(git.WithRepo(c.ctx, c.repo), c.repo.Location, index.Options{Progress: events, ReleaseTags: releaseTags})
		},
		release: func(h *index.History) {
			if err := unsaved(h); err != nil {
				fmt.Fprintf(events, "The next query will be as slow, since %v.\n", err)
			}
			_ = h.Close() // it was only read
		},
	})
	return c.openHistory, err
}

// callsPerHistory bounds the memory of a Repository that is kept open. The history, the ranker and the link set
// keep what they have read, and all three start afresh with a new history. That costs about one cold call.
const callsPerHistory = 128

// isDueForRenewal counts a call, and reports a history that has served enough of them. One that could not be saved is too costly to open again.
func (r *Repository) isDueForRenewal(h *index.History) bool {
	return r.calls.Add(1)%callsPerHistory == 0 && h.WriteErr() == nil
}

// store returns the stored issues. They stay the same until the call itself stores some.
func (c *call) store() (store *issues.Store, err error) {
	if c.openStore == nil {
		dir := c.repo.StateDir()
		c.openStore, err = c.owner.stores.get(c, source[*issues.Store]{
			key:     contentOf(filepath.Join(dir, "issues", "manifest")),
			open:    func() (*issues.Store, error) { return issues.OpenStore(dir) },
			release: func(s *issues.Store) { _ = s.Close() },
		})
	}
	return c.openStore, err
}

// linkSet returns what is on record about issues and commits, with the decisions as they are now.
func (c *call) linkSet() (*links.Set, error) {
	stated, err := c.statedLinks()
	if err != nil {
		return nil, err
	}
	return c.withPatches(stated), nil
}

// withPatches adds what only patches show, for as long as the call lasts, and stores the comparisons at its end.
func (c *call) withPatches(stated *links.Set) *links.Set {
	linkSet := stated.WithPatches(c.ctx, c.repo)
	c.openRecords = append(c.openRecords, linkSet)
	c.atEnd(linkSet.SaveLater())
	return linkSet
}

// statedLinks is linkSet without the reverts and copies that only patches show. Calls share it.
func (c *call) statedLinks() (*links.Set, error) {
	history, err := c.history()
	if err != nil {
		return nil, err
	}
	fresh, err := c.linkSetOf(history)
	if err != nil {
		return nil, err
	}
	stated, err := c.owner.linkSets.get(c, source[*links.Set]{
		key: [...]any{history, fresh.Store},
		current: func(s *links.Set) bool {
			return s.Err() == nil && reflect.DeepEqual(s.Syntax, fresh.Syntax) && reflect.DeepEqual(s.Decisions, fresh.Decisions) &&
				slices.Equal(s.ForeignTips, fresh.ForeignTips)
		},
		open: func() (*links.Set, error) { return fresh, nil },
	})
	if err == nil {
		c.openRecords = append(c.openRecords, stated)
	}
	return stated, err
}

func (c *call) linkSetOf(history *index.History) (*links.Set, error) {
	syntax, err := c.syntax()
	if err != nil {
		return nil, err
	}
	store, err := c.store()
	if err != nil {
		return nil, err
	}
	foreign, err := c.clone().ForeignTips(syntax)
	if err != nil {
		return nil, err
	}
	decided, err := c.decisions(syntax)
	return &links.Set{History: history, Syntax: syntax, Store: store, Decisions: decided, ForeignTips: foreign}, err
}

// syntax says which references are this repository's issues.
func (c *call) syntax() (issues.Syntax, error) {
	store, err := c.store()
	if err != nil {
		return issues.Syntax{}, err
	}
	return c.clone().Syntax(store)
}

const badLinesShown = 20

// decisions reads .easylinks, and reports its bad lines once.
func (c *call) decisions(syntax issues.Syntax) ([]decisions.Decision, error) {
	file, err := decisions.Read(c.ctx, c.repo, syntax)
	if err != nil {
		return nil, err
	}
	var lines []string
	problems := file.Problems()
	for _, problem := range problems[:min(len(problems), badLinesShown)] {
		lines = append(lines, fmt.Sprintf("%v. The line is kept, and has no effect.", problem))
	}
	if more := len(problems) - badLinesShown; more > 0 {
		lines = append(lines, fmt.Sprintf("%s has %s.", decisions.Name, term.Count(more, "more bad line")))
	}
	if reported := c.owner.badLines.Swap(&lines); c.badLines == nil && (reported == nil || !slices.Equal(*reported, lines)) {
		for _, line := range lines {
			c.notify("%s", line)
		}
	}
	c.badLines = lines
	return file.Decisions(), nil
}
