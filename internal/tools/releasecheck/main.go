// Command releasecheck holds the releases that find names for 200 fixes against git tag --contains over the fixes'
// commits and their twins. It prints each disagreement with its cause, and then the counts. The clone needs its issues.
//
//	go run ./internal/tools/releasecheck CLONE
package main

import (
	"context"
	"fmt"
	"log"
	"maps"
	"math/rand/v2"
	"os"
	"os/exec"
	"slices"
	"strings"

	"github.com/git-easylink/git-easylink/easylink"
	"github.com/git-easylink/git-easylink/index"
	"github.com/git-easylink/git-easylink/internal/record/links"
	"github.com/git-easylink/git-easylink/internal/release"
	"github.com/git-easylink/git-easylink/internal/release/catalog"
	"github.com/git-easylink/git-easylink/issues"
	"github.com/git-easylink/git-easylink/rank"
)

const sampleSize = 200

func main() {
	if len(os.Args) != 2 {
		log.Fatal("usage: releasecheck CLONE")
	}
	if err := run(context.Background(), os.Args[1]); err != nil {
		log.Fatal(err)
	}
}

type checker struct {
	ctx      context.Context
	dir      string
	engine   *easylink.Repository
	releases *catalog.Catalog
}

func run(ctx context.Context, dir string) error {
	h, err := index.Open(ctx, dir, index.Options{})
	if err != nil {
		return err
	}
	c := checker{ctx: ctx, dir: dir, releases: catalog.New(h, nil)}
	if c.engine, err = easylink.Open(ctx, dir, easylink.Options{}); err != nil {
		return err
	}
	var keys []issues.Key
	for issue, err := range c.engine.Issues(ctx) {
		if err != nil {
			return err
		}
		if issue.Outcome() == issues.Fixed {
			keys = append(keys, issue.Key)
		}
	}
	counts, checked := map[string]int{}, 0
	for _, i := range rand.New(rand.NewPCG(1, 0)).Perm(len(keys)) {
		result, err := c.check(keys[i])
		if err != nil {
			return err
		}
		if result != "" {
			counts[result]++
			if checked++; checked == sampleSize {
				break
			}
		}
	}
	for _, result := range slices.Sorted(maps.Keys(counts)) {
		fmt.Printf("%4d %s\n", counts[result], result)
	}
	return nil
}

// check returns "agreed", the causes of a disagreement, or "" for an issue with no fix on record.
func (c checker) check(key issues.Key) (string, error) {
	answer, err := c.engine.Find(c.ctx, easylink.FindRequest{Issue: string(key), Ranking: easylink.Ranking{Method: rank.VSM, Limit: 1}})
	if err != nil || answer.Verdict != easylink.VerdictRecorded {
		return "", err
	}
	var fixes, twins []string
	for _, link := range answer.Recorded {
		if link.Relation.IsFix() {
			fixes, twins = append(fixes, link.Commit), append(twins, link.Twins...)
		}
	}
	containing, err := c.releasesWith(slices.Concat(fixes, twins))
	if err != nil {
		return "", err
	}
	var expected, causes []string
	for _, r := range c.releases.FirstOfEachLine(c.releases.Main, func(p index.Pos) bool { return containing[p] }) {
		if expected = append(expected, r.Text); slices.Contains(answer.Releases, r.Text) {
			continue
		}
		got, err := c.engine.Contains(c.ctx, easylink.ContainsRequest{Revision: r.Text, Issues: []string{string(key)}})
		if err != nil {
			return "", err
		}
		withOwn, err := c.releasesWith(fixes)
		if err != nil {
			return "", err
		}
		causes = append(causes, causeOf(got.Issues[0], withOwn[r.Commit]))
	}
	if slices.Equal(expected, answer.Releases) {
		return "agreed", nil
	}
	slices.Sort(causes)
	result := "differs: " + strings.Join(slices.Compact(causes), ", ")
	fmt.Printf("%s %s\n\tgit:  %v\n\tours: %v\n", key, result, expected, answer.Releases)
	return result, nil
}

// releasesWith asks git which releases have any of some commits.
func (c checker) releasesWith(commits []string) (map[index.Pos]bool, error) {
	args := []string{"-C", c.dir, "tag"}
	for _, id := range commits {
		args = append(args, "--contains", id)
	}
	out, err := exec.CommandContext(c.ctx, "git", args...).Output()
	containing := map[index.Pos]bool{}
	for tag := range strings.FieldsSeq(string(out)) {
		if r, ok := c.releases.Tagged(tag); ok {
			containing[r.Commit] = true
		}
	}
	return containing, err
}

func causeOf(fix release.ContainedFix, hasLinkedCommit bool) string {
	switch {
	case !hasLinkedCommit:
		return "only a twin that is on record for another issue"
	case len(fix.Reverts) > 0:
		return "a revert"
	case len(fix.DroppedBy) > 0:
		return "a merge that brought in no change"
	case fix.State == links.Partly:
		return "only some of its commits"
	}
	return "unexplained"
}
