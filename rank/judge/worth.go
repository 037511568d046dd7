package judge

import (
	"slices"

	"github.com/git-easylink/git-easylink/rank"
)

// Worth is how a model did on questions whose answers are known.
type Worth struct {
	Questions   int                 `json:"questions"`
	Fixed       int                 `json:"fixed"`        // those whose fix was not taken away
	RankerFirst int                 `json:"ranker_first"` // of these, how often the fix came first
	ModelFirst  int                 `json:"model_first"`
	Judgements  map[Judgement]Tally `json:"judgements"`
}

// Tally counts one judgement.
type Tally struct {
	Said     int     `json:"said"`
	Right    int     `json:"right"`    // the commit that it was said of was the fix
	Expected float64 `json:"expected"` // the sum of the ranker's confidences in those commits
}

// Add counts the answer to one question. isFix is nil if the fix was taken away.
func (w *Worth) Add(candidates []rank.Candidate, o Opinion, isFix func(rank.Candidate) bool) {
	first := slices.Concat(o.order, candidates)[0]
	tally := w.Judgements[o.Judgement]
	w.Questions, tally.Said, tally.Expected = w.Questions+1, tally.Said+1, tally.Expected+first.Confidence
	if isFix != nil {
		w.Fixed++
		if isFix(candidates[0]) {
			w.RankerFirst++
		}
		if isFix(first) {
			w.ModelFirst, tally.Right = w.ModelFirst+1, tally.Right+1
		}
	}
	if w.Judgements == nil {
		w.Judgements = map[Judgement]Tally{}
	}
	if o.Judgement != "" {
		w.Judgements[o.Judgement] = tally
	}
}

// Standing is what a model's opinion may do.
type Standing string

// The standings.
const (
	Unmeasured Standing = "unmeasured" // it may reorder, and lower a verdict
	Advisory   Standing = "advisory"   // the same: it orders better than the ranker, but its "shown" is too rare or too often wrong
	Trusted    Standing = "trusted"    // it also moves the confidences
	Worthless  Standing = "worthless"  // it changes nothing
)

// Standing takes a nil Worth for a model that has not been measured.
func (w *Worth) Standing() Standing {
	// A third of the questions have no fix, so a model that says "shown" to anything is right 67% of the time at most.
	const fewestShown, leastRight = 10, 0.85
	if w == nil {
		return Unmeasured
	}
	switch shown := w.Judgements[Shown]; {
	case shown.Said >= fewestShown && float64(shown.Right) >= leastRight*float64(shown.Said):
		return Trusted
	case w.ModelFirst > w.RankerFirst:
		return Advisory
	}
	return Worthless
}
