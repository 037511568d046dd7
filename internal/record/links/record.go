package links

import (
	"context"
	"slices"

	"github.com/git-easylink/git-easylink/index"
	"github.com/git-easylink/git-easylink/internal/git"
	"github.com/git-easylink/git-easylink/internal/record/decisions"
	"github.com/git-easylink/git-easylink/internal/record/finding"
	"github.com/git-easylink/git-easylink/internal/text/cite"
	"github.com/git-easylink/git-easylink/issues"
)

// Decide words a decision on a commit so that it outlasts a rebase.
func (s *Set) Decide(verb decisions.Verb, key issues.Key, p index.Pos) decisions.Decision {
	h := s.History
	return decisions.Decision{
		Verb: verb, Issue: key, Commit: h.ID(p)[:decisions.IDLength], Change: h.Mark(p), Note: cite.Subject(h.Commit(p).Message),
	}
}

// Standing returns a decision on record that says the same as another.
func (s *Set) Standing(d decisions.Decision) (decisions.Decision, bool) {
	about := s.targetOf(d)
	for _, old := range s.Decisions {
		if old.Verb == d.Verb && old.Automatic == d.Automatic && s.targetOf(old) == about {
			return old, true
		}
	}
	return d, false
}

// Save writes decisions to the work tree, and returns the earlier ones on the same targets,
// which they replace. The Set goes on answering as before.
func (s *Set) Save(ctx context.Context, repo *git.Repo, list ...decisions.Decision) (replaced []decisions.Decision, err error) {
	err = decisions.Edit(ctx, repo, s.Syntax, func(f *decisions.File) error {
		replaced = s.record(f, list)
		return s.Err()
	})
	return replaced, err
}

func (s *Set) record(f *decisions.File, list []decisions.Decision) (replaced []decisions.Decision) {
	lines, kept := map[target]string{}, map[target]bool{}
	for _, d := range list {
		lines[s.targetOf(d)] = d.String()
	}
	replaced = f.Remove(func(old decisions.Decision) bool {
		about := s.targetOf(old)
		line, decided := lines[about]
		if line == old.String() && !kept[about] {
			kept[about] = true
			return false
		}
		return decided
	})
	for _, d := range slices.Backward(list) {
		if about := s.targetOf(d); !kept[about] {
			kept[about] = true
			f.Add(d)
		}
	}
	return replaced
}

// target is what a decision is about; each has at most one. Waivers of different kinds stand side by side.
type target struct {
	issue  issues.Key
	commit string
	kinds  string
}

func (s *Set) targetOf(d decisions.Decision) target {
	m := target{issue: s.CurrentKey(d.Issue), commit: d.Commit, kinds: finding.Join(d.Kinds, ",")}
	if changes := s.Changes(d); len(changes) == 1 {
		m.commit = s.History.ID(changes[0])
	}
	return m
}
