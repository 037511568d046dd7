package signal

import (
	"fmt"

	"github.com/git-easylink/git-easylink/internal/text/term"
	"github.com/git-easylink/git-easylink/rank/learn"
)

var boundSignals = []signal{{
	name: "bound", columns: "inside narrow outside in_all in_several late inferred inferred_narrow",
	measure: func(run *Evidence, c *Candidate, out values) {
		in := run.BoundOf(c.Pos)
		switch {
		case in.Bound == nil:
			out[2] = learn.Indicator(run.StatedBounds)
		case run.StatedBounds:
			out.set(1, 2-learn.Magnitude(len(in.Commits)), 0, learn.Indicator(in.Count == len(run.Bounds)), learn.Indicator(in.Count > 1), 2*learn.Nearness(in.Later/2))
		default:
			out[6:].set(1, 2-learn.Magnitude(len(in.Commits)))
		}
	},
	phrase: func(run *Evidence, c *Candidate) string {
		in := run.BoundOf(c.Pos)
		if in.Bound == nil || in.From == "" || in.To == "" || run.Advisory == nil && len(in.Commits) > 30 {
			return ""
		} else if len(in.Commits) == 1 {
			return fmt.Sprintf("the only commit between %s and %s", in.From, in.To)
		}
		return fmt.Sprintf("one of %s between %s and %s", term.Count(len(in.Commits), "commit"), in.From, in.To)
	},
}, {
	name: "words_in_bound", columns: "score", withLead: true,
	measure: func(run *Evidence, c *Candidate, out values) {
		if run.BoundOf(c.Pos).Bound != nil {
			out.set(2 * run.WordScore(c.Pos))
		}
	},
}}
