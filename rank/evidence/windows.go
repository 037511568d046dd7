package evidence

import (
	"math"
	"slices"

	"github.com/git-easylink/git-easylink/internal/text/paths"
	"github.com/git-easylink/git-easylink/internal/text/words"
)

const (
	mostWindows = 3
	windowLines = 5

	contextWeight = 0.4  // of a word in a line that was not changed
	pathShare     = 0.3  // of a word in the file's name
	shownWeight   = 0.35 // of a word that an earlier window has
	changedLine   = 0.01 // breaks the tie where nothing is shared
)

// scoredHunk is a hunk with the words in each of its lines.
type scoredHunk struct {
	hunk
	terms      [][]words.Term
	taken      []bool
	kind, name float64 // the weights of its file
}

// bestWindows picks the runs of lines that share most with the issue, each for what those before it lack.
func (s *sought) bestWindows(hunks []hunk) (windows []Window) {
	scored, uses := make([]scoredHunk, len(hunks)), map[words.Term]int{}
	for i, h := range hunks {
		scored[i] = scoredHunk{hunk: h, taken: make([]bool, len(h.lines)), kind: kindWeights[paths.KindOf(h.path)], name: pathShare * s.pathWeight(h.path)}
		for _, l := range h.lines {
			terms := s.termsOf(l.text)
			scored[i].terms = append(scored[i].terms, terms)
			for _, term := range terms {
				uses[term]++
			}
		}
	}
	// A word that is all over a commit does not tell its lines apart.
	weights := map[words.Term]float64{}
	for term, count := range uses {
		weights[term] = s.weights[term] / (1 + math.Log(float64(count))/4)
	}
	for range mostWindows {
		var best *scoredHunk
		var start int
		var highest float64
		for i := range scored {
			for from := range scored[i].lines {
				if score := scored[i].score(from, weights); score > highest {
					best, start, highest = &scored[i], from, score
				}
			}
		}
		if best == nil {
			break
		}
		windows = append(windows, best.take(start, weights))
	}
	return windows
}

// end is where a window that starts at a line ends.
func (h *scoredHunk) end(from int) int {
	to := from
	for to < min(from+windowLines, len(h.lines)) && !h.taken[to] {
		to++
	}
	return to
}

// isFiller reports a line that was not changed and has none of the words.
func (h *scoredHunk) isFiller(at int) bool { return h.lines[at].sign == ' ' && len(h.terms[at]) == 0 }

// score is zero for a window with no changed line.
func (h *scoredHunk) score(from int, weights map[words.Term]float64) (score float64) {
	var buffer [32]words.Term
	counted, changed, to := buffer[:0], 0, h.end(from)
	for _, inContext := range []bool{false, true} {
		for at := from; at < to; at++ {
			if inContext != (h.lines[at].sign == ' ') {
				continue
			}
			share := contextWeight
			if !inContext {
				share, changed = 1, changed+1
			}
			for _, term := range h.terms[at] {
				if !slices.Contains(counted, term) {
					counted, score = append(counted, term), score+share*weights[term]
				}
			}
		}
	}
	if changed == 0 {
		return 0
	}
	return (score + h.name + changedLine*float64(changed)) * h.kind
}

func (h *scoredHunk) take(from int, weights map[words.Term]float64) Window {
	to := h.end(from)
	for h.isFiller(from) {
		from++
	}
	for h.isFiller(to - 1) {
		to--
	}
	for at := from; at < to; at++ {
		h.taken[at] = true
		for _, term := range h.terms[at] {
			weights[term] *= shownWeight
		}
	}
	return windowOf(h.path, h.lines[from:to])
}
