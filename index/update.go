package index

import (
	"context"
	"encoding/hex"
	"slices"

	"github.com/git-easylink/git-easylink/internal/git"
	"github.com/git-easylink/git-easylink/internal/text/term"
)

// catchUp makes the graph for the current tips. It reads from git only the commits that the old graph lacks, and the
// result does not depend on the steps by which the repository got here. The twins wait for the new commits' files.
func (h *History) catchUp(ctx context.Context, d *draft) error {
	old, current := d.old, h.refs.tips
	fresh := slices.DeleteFunc(slices.Clone(current.all), func(id string) bool { return d.row(id) != None })
	if len(fresh) > 0 {
		var known []string
		for tip := range old.tips.positions {
			known = append(known, hex.EncodeToString(old.id(tip)))
		}
		progress := term.NewProgress(h.options.Progress, "Listing commits", -1)
		defer progress.Done()
		for commit, err := range h.repo.Walk(ctx, fresh, known) {
			if err != nil {
				return err
			}
			d.add(commit, h.rewrite(commit.Message))
			progress.Add(1)
		}
	}
	if err := d.linkParents(); err != nil {
		return err
	}
	if h.graph = d.layOut(current.all); h.Len() == 0 {
		return git.ErrEmpty
	}
	h.graph.derive(current)
	h.months = splitMonths(h)
	return nil
}

// findTwins completes a new graph. It reads the months that have not been read since they gained a commit.
func (h *History) findTwins(ctx context.Context, d *draft) error {
	g, added := h.graph, d.newCommits()
	unread := map[*month]bool{}
	for _, p := range added {
		if g.sketch(p).has(filesUnread) {
			unread[h.monthOf(p)] = true
		}
	}
	months := slices.DeleteFunc(slices.Clone(h.months), func(m *month) bool { return !unread[m] })
	if err := h.fill(ctx, months, func(*month, *records) {}); err != nil {
		return err
	}
	likenesses := g.fileNames
	g.fileNames = nil
	for _, p := range added {
		for _, key := range g.sketch(p).likenesses() {
			likenesses = append(likenesses, post(key, p))
		}
	}
	g.likenesses = d.old.likenesses.updated(d.moves, likenesses)
	if d.onlyAdds() && !d.mayJoinTwins && !slices.ContainsFunc(added, g.mayHaveTwin) {
		g.keepTwins(d.old, d.moves)
	} else {
		g.deriveTwins()
	}
	return ctx.Err()
}
