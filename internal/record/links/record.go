package links

import (
	"context"
	"slices"

	"github.com/git-easylink/git-easylink/index"
	"github.com/git-easylink/git-easylink/internal/git"
	"github.com/git-easylink/git-easylink/internal/record/cite"
	"github.com/git-easylink/git-easylink/internal/record/decisions"
	"github.com/git-easylink/git-easylink/internal/release/finding"
	"github.com/git-easylink/git-easylink/issues"
)

// Decide words a decision on a commit so that it outlasts a rebase.
func (b *Set) Decide(verb decisions.Verb, key issues.Key, p index.Pos) decisions.Decision {
	h := b.History
	return decisions.Decision{
		Verb: verb, Issue: key, Commit: h.ID(p)[:decisions.IDLength], Change: h.Mark(p), Note: cite.Subject(h.Commit(p).Message),
	}
}

// Standing returns a decision on record that says the same as another.
func (b *Set) Standing(d decisions.Decision) (decisions.Decision, bool) {
	about := b.matterOf(d)
	for _, old := range b.Decisions {
		if old.Verb == d.Verb && old.Automatic == d.Automatic && b.matterOf(old) == about {
			return old, true
		}
	}
	return d, false
}

// Save writes decisions to the work tree, and returns the earlier ones on the same matters,
// which they replace. The Set goes on answering as before.
func (b *Set) Save(ctx context.Context, repo *git.Repo, list ...decisions.Decision) (replaced []decisions.Decision, err error) {
	err = decisions.Edit(ctx, repo, b.Syntax, func(f *decisions.File) error {
		replaced = b.record(f, list)
		return b.Err()
	})
	return replaced, err
}

func (b *Set) record(f *decisions.File, list []decisions.Decision) (replaced []decisions.Decision) {
	lines, kept := map[matter]string{}, map[matter]bool{}
	for _, d := range list {
		lines[b.matterOf(d)] = d.String()
	}
	replaced = f.Remove(func(old decisions.Decision) bool {
		about := b.matterOf(old)
		line, decided := lines[about]
		if line == old.String() && !kept[about] {
			kept[about] = true
			return false
		}
		return decided
	})
	for _, d := range slices.Backward(list) {
		if about := b.matterOf(d); !kept[about] {
			kept[about] = true
			f.Add(d)
		}
	}
	return replaced
}

// matter is what only one decision can be about. Waivers of different kinds stand side by side.
type matter struct {
	issue  issues.Key
	commit string
	kinds  string
}

func (b *Set) matterOf(d decisions.Decision) matter {
	m := matter{issue: b.CurrentKey(d.Issue), commit: d.Commit, kinds: finding.Join(d.Kinds, ",")}
	if changes := b.Changes(d); len(changes) == 1 {
		m.commit = b.History.ID(changes[0])
	}
	return m
}
