// Command patchcheck holds the twins and reverts that git easylink finds in a clone against git patch-id, which is
// what git cherry goes by. It prints each disagreement, and then the counts. It writes the clone's index.
//
//	go run ./internal/tools/patchcheck CLONE
package main

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"log"
	"maps"
	"os"
	"os/exec"
	"slices"
	"strings"

	"github.com/git-easylink/git-easylink/index"
	"github.com/git-easylink/git-easylink/internal/git"
	"github.com/git-easylink/git-easylink/internal/record/links"
	"github.com/git-easylink/git-easylink/internal/text/cite"
)

func main() {
	if len(os.Args) != 2 {
		log.Fatal("usage: patchcheck CLONE")
	}
	if err := run(context.Background(), os.Args[1]); err != nil {
		log.Fatal(err)
	}
}

type checker struct {
	*links.Set
	forward, inverse map[index.Pos]string // patch ids
	withID           map[string][]index.Pos
	counts           map[string]int
}

func run(ctx context.Context, dir string) error {
	repo, err := git.Open(ctx, dir)
	if err != nil {
		return err
	}
	h, err := index.Open(ctx, dir, index.Options{})
	if err != nil {
		return err
	}
	c := checker{Set: (&links.Set{History: h}).WithPatches(ctx, repo), withID: map[string][]index.Pos{}, counts: map[string]int{}}
	if c.forward, err = patchIDs(ctx, h, dir); err != nil {
		return err
	}
	if c.inverse, err = patchIDs(ctx, h, dir, "-R"); err != nil {
		return err
	}
	commits := slices.Sorted(maps.Keys(c.forward))
	for _, p := range commits {
		c.withID[c.forward[p]] = append(c.withID[c.forward[p]], p)
	}
	c.Prepare(commits)
	for _, p := range commits {
		c.checkTwins(p)
		c.checkReverts(p)
	}
	for _, kind := range slices.Sorted(maps.Keys(c.counts)) {
		fmt.Printf("%6d %s\n", c.counts[kind], kind)
	}
	return c.Err()
}

// patchIDs passes over the commits whose blobs the clone lacks, at each of which git gives up.
func patchIDs(ctx context.Context, h *index.History, dir string, options ...string) (map[index.Pos]string, error) {
	const mostFiles = 200
	var pending []string
	for p := range index.Pos(h.Len()) {
		if files := h.Commit(p).FileCount; files > 0 && files <= mostFiles {
			pending = append(pending, h.ID(p))
		}
	}
	ids := map[index.Pos]string{}
	for batches := slices.Collect(slices.Chunk(pending, 64)); len(batches) > 0; batches = batches[1:] {
		batch := batches[0]
		show := exec.CommandContext(ctx, "git", slices.Concat([]string{"-C", dir, "show", "--no-prefix", "--no-renames", "--format=commit %H"}, options, batch)...)
		show.Env = append(os.Environ(), "GIT_ALLOW_PROTOCOL=none")
		patches, err := show.Output()
		if failed := new(exec.ExitError); errors.As(err, &failed) {
			if len(batch) > 1 {
				batches = append(batches, batch[:len(batch)/2], batch[len(batch)/2:])
			}
			continue
		}
		identify := exec.CommandContext(ctx, "git", "patch-id", "--stable")
		identify.Stdin = bytes.NewReader(patches)
		out, err := identify.Output()
		if err != nil {
			return nil, err
		}
		for line := range strings.Lines(string(out)) {
			id, commit, _ := strings.Cut(strings.TrimSpace(line), " ")
			if p := h.Lookup(commit); p != index.None {
				ids[p] = id
			}
		}
	}
	return ids, nil
}

// checkTwins looks at the pairs of p and an earlier commit.
func (c *checker) checkTwins(p index.Pos) {
	h, twins := c.History, c.Twins(p)
	for _, q := range c.withID[c.forward[p]] {
		switch {
		case q >= p || h.IsAncestor(q, p) || h.IsAncestor(p, q):
		case slices.Contains(twins, q):
			c.counts["twins: agreed"]++
		default:
			c.report("twins: only by patch-id", q, p)
		}
	}
	for _, q := range twins {
		switch {
		case q >= p || c.forward[q] == "" || c.forward[q] == c.forward[p]:
		case slices.Contains(h.Twins(p), q):
			c.report("twins: only ours, in the index", q, p)
		default:
			c.report("twins: only ours, by name or patch", q, p)
		}
	}
}

// checkReverts expects p to undo the nearest ancestor of which it is the inverse.
func (c *checker) checkReverts(p index.Pos) {
	h, undone := c.History, c.Undoes(p)
	for _, q := range slices.Backward(c.withID[c.inverse[p]]) {
		if q == p || !h.IsAncestor(q, p) {
			continue
		}
		if slices.ContainsFunc(c.Twins(q), func(twin index.Pos) bool { return slices.Contains(undone, twin) }) {
			c.counts["reverts: agreed"]++
		} else {
			c.report("reverts: only by patch-id", q, p)
		}
		break
	}
	for _, q := range undone {
		switch {
		case c.forward[q] == "" || c.forward[q] == c.inverse[p]:
		case cite.SpeaksOfReverting(h.Commit(p).Message):
			c.report("reverts: only ours, worded", q, p)
		default:
			c.report("reverts: only ours, silent", q, p)
		}
	}
}

func (c *checker) report(kind string, commits ...index.Pos) {
	c.counts[kind]++
	fmt.Print(kind)
	for _, p := range commits {
		fmt.Printf("\t%.10s %.70q", c.History.ID(p), cite.Subject(c.History.Commit(p).Message))
	}
	fmt.Println()
}
