package rank

// longBefore and longAfter go on where the marks of the other times end.
var (
	longBeforeMarks = scale{-4 * year, -year, -60 * day, -14 * day}
	longAfterMarks  = scale{45 * day, year, 4 * year}
)

// historyFeatures place a candidate in the whole history, and not only among the commits of the time.
var historyFeatures = []feature{
	{
		name: "whole history", width: 5, withLead: true,
		measure: func(run *ranking, c *candidate, out inputs) {
			w := &run.words
			message, paths := float64(w.message[c.pos]), float64(w.paths[c.pos])
			out.set(2*run.wordScore(c.pos), 2*message/w.bestMessage, 2*paths/w.bestPaths, min(3, message/(w.weight+1)/2), min(3, paths/(w.weight+1)/2))
		},
		phrase: sharedWords,
	},
	{
		name: "outside the issue's time", width: len(longBeforeMarks) + len(longAfterMarks),
		measure: func(run *ranking, c *candidate, out inputs) {
			if before := run.created.until(c.time); run.created.known && before < -14*day {
				longBeforeMarks.spread(out, before)
			} else if after := run.resolved.until(c.time); run.resolved.known && after > 45*day {
				longAfterMarks.spread(out[len(longBeforeMarks):], after)
			}
		},
	},
}
