package signal

// longBefore and longAfter go on where the marks of the other times end.
var (
	longBeforeMarks = scale{-4 * year, -year, -60 * day, -14 * day}
	longAfterMarks  = scale{45 * day, year, 4 * year}
)

// historySignals place a candidate in the whole history, and not only among the commits of the time.
var historySignals = []signal{
	{
		name: "whole_history", columns: "both message paths message_strength path_strength", withLead: true,
		measure: func(run *Evidence, c *Candidate, out values) {
			w := &run.Words
			message, paths := float64(w.Message[c.Pos]), float64(w.Paths[c.Pos])
			out.set(2*run.WordScore(c.Pos), 2*message/w.BestMessage, 2*paths/w.BestPaths, min(3, message/(w.Weight+1)/2), min(3, paths/(w.Weight+1)/2))
		},
		phrase: sharedWords,
	},
	{
		name: "outside_window", columns: longBeforeMarks.columns("created") + longAfterMarks.columns("resolved"),
		measure: func(run *Evidence, c *Candidate, out values) {
			if before := run.Created.Until(c.Time); run.Created.Known && before < -14*day {
				longBeforeMarks.spread(out, before)
			} else if after := run.Resolved.Until(c.Time); run.Resolved.Known && after > 45*day {
				longAfterMarks.spread(out[len(longBeforeMarks):], after)
			}
		},
	},
}
