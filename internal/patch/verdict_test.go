package patch

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/git-easylink/git-easylink/internal/git"
)

func patchOf(before, after []string) patch {
	old, now := strings.Join(before, "\n"), strings.Join(after, "\n")
	p := newPatch([]git.File{{Path: "pool.go", Old: "id " + old, New: "id " + now}})
	p[0].setLines(hashLines([]byte(old)), hashLines([]byte(now)))
	return p
}

// edit inserts, deletes, replaces or swaps lines at a place, and returns a copy.
type edit func(lines []string) []string

func randomEdit(random *rand.Rand, at int, name string) edit {
	kind, count := random.IntN(4), 1+random.IntN(4)
	return func(lines []string) []string {
		lines, i := slices.Clone(lines), slices.Index(lines, fmt.Sprint("line ", at))+1
		var added []string
		for n := range count {
			added = append(added, fmt.Sprint(name, n))
		}
		switch kind {
		case 0:
			return slices.Insert(lines, i, added...)
		case 1:
			return slices.Delete(lines, i, i+count)
		case 2:
			return slices.Replace(lines, i, i+count, added...)
		}
		lines[i], lines[i+1] = lines[i+1], lines[i]
		return lines
	}
}

func TestAChangeIsKnownWhateverElseTheFileHasBeenThrough(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 0))
	var base []string
	for line := range 40 {
		base = append(base, fmt.Sprint("line ", line))
	}
	for round := range 500 {
		fix, meanwhile, other := randomEdit(random, random.IntN(6), "fix "), randomEdit(random, 14+random.IntN(6), "meanwhile "), randomEdit(random, 28+random.IntN(6), "other ")
		original, moved := patchOf(base, fix(base)), meanwhile(base)
		for name, c := range map[string]struct {
			whole      patch
			want, none Verdict
		}{
			"its backport": {patchOf(moved, fix(moved)), Has, Undoes | Restores | AddsMore},
			"its revert":   {patchOf(fix(moved), moved), Undoes, HasAny | AddsMore},
			"its inverse":  {patchOf(fix(base), base), Restores, HasAny | AddsMore},
			"another":      {patchOf(fix(moved), other(fix(moved))), Dominates, HasAny | MostlyUndoes | Restores},
		} {
			if got := compare(original, c.whole); !got.Is(c.want) || got.Is(c.none) {
				t.Fatalf("round %d, %s: got %010b", round, name, got)
			}
		}
	}
}
