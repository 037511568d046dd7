package index

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/git-easylink/git-easylink/internal/testkit/testrepo"
)

func TestCommitsGoByTheirNames(t *testing.T) {
	r := testrepo.New(t)
	converted := r.Commit("Start\n\ngit-svn-id: https://example.org/trunk@12 13f79535-47bb-0310-9956-ffa450edef68")
	squashed := r.Commit("APP-7: Close idle sockets (#12)\n\nChange-Id: I8485e9024a")
	r.Commit("Follow #12 and r12 up")
	h := open(t, r.Dir)
	for name, want := range map[string][]string{
		"r12": {converted}, "#12": {squashed}, "I8485e9024a": {squashed}, `"close idle sockets."`: {squashed}, squashed[:7]: {squashed},
		"r13": nil, "#7": nil, `""`: nil, "": nil,
	} {
		wantIDs(t, h, h.Named(name), want...)
	}
}

// tangled imports a history of merges and wrong clocks, in which commits change a few of eight files.
// Every third merge keeps its first parent's files.
func tangled(t *testing.T, commits int) *History {
	random, r := rand.New(rand.NewPCG(1, 2)), testrepo.New(t)
	var stream strings.Builder
	for i := 1; i <= commits; i++ {
		fmt.Fprintf(&stream, "commit refs/heads/b%d\nmark :%[1]d\ncommitter A <a@example.org> %d +0000\ndata 7\nWork %02d\n",
			i, 1e9+40000*(i+random.IntN(5))*random.IntN(2)+40000*i, i%40)
		first := i - 1 - random.IntN(min(4, max(1, i-1)))
		if i > 1 {
			fmt.Fprintf(&stream, "from :%d\n", first)
		}
		if first > 3 && random.IntN(5) == 0 {
			if fmt.Fprintf(&stream, "merge :%d\n", first-1-random.IntN(3)); random.IntN(3) == 0 {
				continue
			}
		}
		for range 1 + random.IntN(3) {
			fmt.Fprintf(&stream, "M 644 inline f%d.go\ndata 4\n%03d\n\n", random.IntN(8), i)
		}
	}
	r.Pipe(stream.String(), "fast-import", "--quiet")
	return open(t, r.Dir)
}

func TestAncestryAgreesWithWholeWalksAmongLongBranches(t *testing.T) {
	for seed := range uint64(8) {
		random, r := rand.New(rand.NewPCG(seed, 0)), testrepo.New(t)
		var stream strings.Builder
		tips := make([]int, 2+seed)
		for i := 1; i <= 200; i++ {
			branch := random.IntN(len(tips))
			fmt.Fprintf(&stream, "commit refs/heads/b%d\nmark :%d\ncommitter A <a@example.org> %d +0000\ndata 4\n%03[2]d\n", branch, i, 1e9+100*i+random.IntN(500))
			if tips[branch] == 0 && i > 1 && random.IntN(4) > 0 {
				fmt.Fprintf(&stream, "from :%d\n", 1+random.IntN(i-1))
			} else if tips[branch] != 0 && random.IntN(8) == 0 {
				fmt.Fprintf(&stream, "merge :%d\n", 1+random.IntN(i-1))
			}
			tips[branch] = i
		}
		r.Pipe(stream.String(), "fast-import", "--quiet")
		checkAncestry(t, open(t, r.Dir), random)
	}
}

func checkAncestry(t *testing.T, h *History, random *rand.Rand) {
	t.Helper()
	ancestors, descendants := make([]bitSet, h.Len()), make([]CommitSet, h.Len())
	for tip := range Pos(h.Len()) {
		ancestors[tip], descendants[tip] = newBitSet(h.Len()), h.Descendants(tip)
		for stack := []Pos{tip}; len(stack) > 0; stack = stack[1:] {
			if !ancestors[tip].has(stack[0]) {
				ancestors[tip].add(stack[0])
				stack = append(stack, h.Parents(stack[0])...)
			}
		}
	}
	for tip := range Pos(h.Len()) {
		tips := []Pos{Pos(random.IntN(h.Len())), tip, Pos(random.IntN(h.Len()))}
		inTip, reached := h.Ancestry(tip), h.graph.reachOf(tips)
		for p := range Pos(h.Len()) {
			want := ancestors[tip].has(p)
			if h.IsAncestor(p, tip) != want || inTip.Has(p) != want || descendants[p].Has(tip) != want || want && h.Order(p, tip) > 0 {
				t.Fatalf("%d is an ancestor of %d: %v", p, tip, want)
			}
			if first := slices.IndexFunc(append(tips, p), func(tip Pos) bool { return ancestors[tip].has(p) }); reached.firstTip(p) != first {
				t.Fatalf("of %v, number %d is the first to have %d", tips, first, p)
			}
		}
	}
}

func TestShortcutsThroughTheGraphAgreeWithWholeWalks(t *testing.T) {
	h := tangled(t, 400)
	checkAncestry(t, h, rand.New(rand.NewPCG(1, 1)))
	dropped, alike := map[Pos][]Pos{}, 0
	for tip := range Pos(h.Len()) {
		inTip := h.Ancestry(tip)
		if first := h.graph.firstParent(tip); h.IsMerge(tip) && h.graph.haveSameFiles(tip, first) {
			inFirst := h.Ancestry(first)
			for p := range Pos(h.Len()) {
				if inTip.Has(p) && !inFirst.Has(p) && !h.IsMerge(p) {
					dropped[p] = append(dropped[p], tip)
				}
			}
		}
		// A link must be found from the side exactly if it is from the commit's.
		for _, other := range h.Alike(tip) {
			if alike++; !slices.Contains(h.Alike(other), tip) {
				t.Fatalf("%d is alike %d, but not the other way round", other, tip)
			}
		}
	}
	for p := range Pos(h.Len()) {
		if !slices.Equal(h.DroppedBy(p), dropped[p]) {
			t.Errorf("%d is dropped by %v, want %v", p, h.DroppedBy(p), dropped[p])
		}
	}
	if len(dropped) == 0 || alike == 0 {
		t.Errorf("the history has %d dropped commits and %d alike", len(dropped), alike)
	}
}
